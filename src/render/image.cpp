#include "render/image.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>
#include <span>
#include <vector>

#include "base/arithmetic.h"
#include "base/profile.h"
#include "base/repeat_bytes.h"
#include "base/task_pool.h"
#include "render/buffer.h"
#include "render/decoded_texels.h"

namespace tessera::render {
namespace {

uint64_t row_pitch_for(uint64_t row_bytes) {
  if (row_bytes < 64) return round_up(row_bytes, 4);
  // The rows of a tile would otherwise compete for a few sets of the cache.
  return round_up(row_bytes, 64) + (round_up(row_bytes, 64) % 512 == 0 ? 64 : 0);
}

uint32_t checked_size(uint64_t bytes) {
  if (bytes > max_storage_size) throw std::bad_alloc();
  return static_cast<uint32_t>(bytes);
}

struct PendingClear {
  uint32_t level;
  uint32_t layer;
  Rect area;
  const PackedTexel* value;
};

// Neighbours with one value are stored together, in longer rows.
void add_clear(std::vector<PendingClear>& clears, const PendingClear& clear) {
  PendingClear* const last = clears.empty() ? nullptr : &clears.back();
  if (last && last->area.bottom == clear.area.bottom && last->area.right == clear.area.left &&
      *last->value == *clear.value) {
    last->area.right = clear.area.right;
  } else {
    clears.push_back(clear);
  }
}

void store_clear(const Image& image, const PendingClear& clear) {
  const profile::Timer timer(profile::Stage::tile_memory);
  const size_t texel_bytes = format_info(image.format()).bytes;
  const Rect& area = clear.area;
  const std::span first_row(image.texel(clear.level, clear.layer, area.left, area.bottom), area.width() * texel_bytes);
  repeat_bytes(first_row, std::as_bytes(std::span(*clear.value)).first(texel_bytes));

  const bool has_split_map = image.split_map().offset != 0;
  for (uint32_t sample = 0; sample < (has_split_map ? 1 : image.shape().samples); ++sample) {
    for (int32_t y = area.bottom + (sample == 0); y < area.top; ++y) {
      std::ranges::copy(first_row, image.texel(clear.level, clear.layer, area.left, y, sample));
    }
  }
  if (!has_split_map) return;
  for (int32_t y = area.bottom; y < area.top; y += block_size) {
    std::memset(image.split_flag(clear.layer, area.left / block_size, y / block_size), 0,
                divide_rounding_up(area.width(), block_size));
  }
}

}  // namespace

// Readers on different threads may meet the same pending clears, hence the mutex.
struct Image::Tiles {
  std::mutex mutex;
  std::array<std::vector<TileState>, max_image_levels> levels;
};

Image::Image(const ImageShape& shape) : shape_(shape), texel_bytes_(format_info(shape.format).bytes) {
  const FormatInfo& format = format_info(shape.format);
  uint64_t size = 0;
  uint64_t filtered_size = 0;
  for (uint32_t index = 0; index < shape.levels; ++index) {
    LevelLayout& level = levels_[index];
    level.width = std::max(shape.width >> index, 1U);
    level.height = std::max(shape.height >> index, 1U);
    level.layers = shape.is_volume ? std::max(shape.layers >> index, 1U) : shape.layers;
    const auto border = [&](uint32_t axis) -> uint64_t { return axis < shape.border_axes; };
    // A whole cache line before each row keeps the rows aligned.
    const uint64_t margin = border(0) * 64;
    const uint64_t columns = divide_rounding_up<uint64_t>(level.width, format.block_width) + border(0);
    const uint64_t rows = divide_rounding_up<uint64_t>(level.height, format.block_height) + 2 * border(1);
    level.row_pitch = checked_size(row_pitch_for(margin + columns * format.bytes));
    level.layer_pitch = checked_size(rows * level.row_pitch);
    level.sample_pitch = checked_size(level.layer_pitch * (level.layers + 2 * border(2)));
    level.offset = checked_size(size + margin + border(1) * level.row_pitch + border(2) * level.layer_pitch);
    size = round_up(size + uint64_t{level.sample_pitch} * shape.samples, 64);
    // A linear filter reads, but does not use, the row and the slice after the last.
    filtered_size = std::max(filtered_size, size + level.row_pitch + (shape.is_volume ? level.layer_pitch : 0));
  }
  if (shape.samples > 1 && format.aspect == Aspect::color) {
    split_map_.offset = checked_size(size);
    split_map_.row_pitch = divide_rounding_up(shape.width, block_size);
    split_map_.layer_pitch = split_map_.row_pitch * divide_rounding_up(shape.height, block_size);
    size += uint64_t{split_map_.layer_pitch} * shape.layers;
  }
  memory_ = MemoryBlock(checked_size(std::max(size, filtered_size)));
  if (format.is_compressed()) decoded_ = std::make_unique<DecodedTexels>(*this);
}

Image::~Image() = default;

Image& Image::decoded_as(Format format) { return decoded_ ? decoded_->seen_as(format) : *this; }

LevelLayout Image::level_with_border(uint32_t index) const {
  LevelLayout level = levels_[index];
  const auto grow = [&](uint32_t axis, uint32_t& length, uint32_t pitch) {
    if (axis >= shape_.border_axes) return;
    length += 2;
    level.offset -= pitch;
  };
  grow(0, level.width, texel_bytes_);
  grow(1, level.height, level.row_pitch);
  grow(2, level.layers, level.layer_pitch);
  return level;
}

size_t Image::tile_number(uint32_t level, uint32_t layer, uint32_t column, uint32_t row) const {
  const size_t columns = divide_rounding_up(levels_[level].width, tile_size);
  const size_t rows = divide_rounding_up(levels_[level].height, tile_size);
  return (layer * rows + row) * columns + column;
}

TileState* Image::tiles_for_drawing(uint32_t level, uint32_t first_layer) {
  if (!has_tiles_) tiles_ = std::make_unique<Tiles>();
  has_tiles_ = true;
  const std::lock_guard lock(tiles_->mutex);
  tiles_->levels[level].resize(tile_number(level, levels_[level].layers, 0, 0));
  may_have_pending_clears_ = true;
  return &tiles_->levels[level][tile_number(level, first_layer, 0, 0)];
}

void Image::prepare_to_read() {
  if (!may_have_pending_clears_) return;
  for (uint32_t level = 0; level < shape_.levels; ++level) {
    for (uint32_t layer = 0; layer < levels_[level].layers; ++layer) prepare_to_read(level, layer, Rect::everything());
  }
  may_have_pending_clears_ = false;
}

void Image::prepare_to_read(uint32_t level, uint32_t layer, const Rect& area) {
  if (may_have_pending_clears_) resolve_tiles(level, layer, area, Access::read, false);
}

void Image::prepare_to_write(uint32_t level, uint32_t layer, const Rect& area, bool overwrites) {
  if (has_tiles_) resolve_tiles(level, layer, area, Access::write, overwrites);
}

void Image::resolve_tiles(uint32_t level, uint32_t layer, const Rect& area, Access access, bool overwrites) {
  const LevelLayout& layout = levels_[level];
  const Rect whole = Rect::sized(0, 0, layout.width, layout.height);
  const Rect touched = area.intersection(whole);

  const std::lock_guard lock(tiles_->mutex);
  // Nothing draws into a border, so it has no tiles.
  if (tiles_->levels[level].empty() || touched.is_empty() || layer >= layout.layers) return;
  std::vector<PendingClear> clears;
  for (uint32_t row = touched.bottom / tile_size; row <= (touched.top - 1) / tile_size; ++row) {
    for (uint32_t column = touched.left / tile_size; column <= (touched.right - 1) / tile_size; ++column) {
      TileState& tile = tiles_->levels[level][tile_number(level, layer, column, row)];
      if (tile.contents == TileState::Contents::clear_pending) {
        // For all, so that nothing can fail once a tile counts as stored.
        if (clears.empty()) clears.reserve(tile_number(level, 1, 0, 0));
        const Rect pixels = Rect::sized(column * tile_size, row * tile_size, tile_size, tile_size).intersection(whole);
        if (!overwrites || !touched.contains(pixels)) add_clear(clears, {level, layer, pixels, &tile.clear_value});
        tile.contents = TileState::Contents::clear_stored;
      }
      if (access == Access::write || tile.contents == TileState::Contents::clear_stored) tile.recipe = {};
      if (access == Access::write) tile.contents = TileState::Contents::drawn;
    }
  }
  if (clears.empty()) return;
  constexpr size_t texels_worth_spreading = 32 * tile_size * tile_size;
  size_t texels = 0;
  for (const PendingClear& clear : clears) texels += size_t{1} * clear.area.width() * clear.area.height();
  parallel_for(
      clears.size(), [&](uint32_t index) { store_clear(*this, clears[index]); }, texels >= texels_worth_spreading);
}

}  // namespace tessera::render
