#include "render/tile/tile_buffer.h"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

#include "base/arithmetic.h"
#include "base/profile.h"
#include "base/repeat_bytes.h"
#include "render/tile/tile_copy.h"

namespace tessera::render {
namespace {

// Those of a block's pixels that lie in `area`, which counts from the tile's corner.
PixelMask pixels_within(const Rect& area, int32_t x, int32_t y) {
  constexpr PixelMask left_of[] = {0x0000, 0x0505, 0x0f0f, 0x5f5f, 0xffff};
  constexpr PixelMask below[] = {0x0000, 0x0033, 0x00ff, 0x33ff, 0xffff};
  const auto before = [](const auto& masks, int32_t edge) { return masks[std::clamp<int32_t>(edge, 0, block_size)]; };
  return before(left_of, area.right - x) & ~before(left_of, area.left - x) & before(below, area.top - y) &
         ~before(below, area.bottom - y);
}

template <class Texel>
Texel cleared(Texel stored, const AttachmentClear& clear) {
  if constexpr (std::is_integral_v<Texel>) {
    const auto low_bits = [](const PackedTexel& words) {
      return static_cast<Texel>(words[0] | uint64_t{words[1]} << 32);
    };
    return stored ^ ((stored ^ low_bits(clear.value)) & ~low_bits(clear.kept_bits));
  } else {
    for (size_t word = 0; word < stored.size(); ++word) {
      stored[word] ^= (stored[word] ^ clear.value[word]) & ~clear.kept_bits[word];
    }
    return stored;
  }
}

template <class Texel>
void clear_block(Texel* block, PixelMask pixels, const AttachmentClear clear) {
  if (pixels != whole_block) return for_each_bit(pixels, [&](unsigned at) { block[at] = cleared(block[at], clear); });
  for (uint32_t at = 0; at < block_pixels; ++at) block[at] = cleared(block[at], clear);
}

}  // namespace

void TileBuffer::begin(const Attachment& attachment, uint32_t layer, int32_t x, int32_t y, TileState& state) {
  image_ = attachment.image.get();
  level_ = attachment.level;
  layer_ = attachment.first_layer + layer;
  const LevelLayout& level = image_->level(level_);
  pixels_ = Rect::sized(x, y, tile_size, tile_size).intersection(Rect::sized(0, 0, level.width, level.height));
  state_ = &state;
  const FormatInfo& format = format_info(image_->format());
  texel_bytes_ = format.aspect == Aspect::color ? format.bytes : sizeof(int32_t);
  samples_ = image_->shape().samples;
  tracks_splits_ = samples_ > 1 && format.aspect == Aspect::color;
  contents_ = state.contents == TileState::Contents::drawn ? Contents::in_image : Contents::cleared;
  clear_value_ = state.clear_value;
  recipe_ = {};
  was_cleared_ = false;
  is_changed_ = false;
}

void TileBuffer::end() {
  if (is_changed_) {
    store();
    state_->contents = TileState::Contents::drawn;
    state_->recipe = recipe_;
  } else if (state_->contents == TileState::Contents::drawn ? was_cleared_ : state_->clear_value != clear_value_) {
    state_->contents = TileState::Contents::clear_pending;
    state_->clear_value = clear_value_;
  }
}

bool TileBuffer::already_holds(const TileRecipe& recipe) {
  recipe_ = recipe;
  if (state_->recipe != recipe) return false;
  state_->contents = TileState::Contents::drawn;
  contents_ = Contents::in_image;
  was_cleared_ = false;
  return true;
}

void TileBuffer::forget() {
  if (contents_ != Contents::loaded) make_room();
  contents_ = Contents::loaded;
}

void TileBuffer::clear(const AttachmentClear& clear, const Rect& area) {
  if (!area.contains(pixels_) || (clear.kept_bits != PackedTexel{} && contents_ != Contents::cleared)) {
    const Rect part = area.intersection(pixels_);
    return clear_texels(
        clear, Rect::sized(part.left - pixels_.left, part.bottom - pixels_.bottom, part.width(), part.height()));
  }
  contents_ = Contents::cleared;
  clear_value_ = cleared(clear_value_, clear);
  was_cleared_ = true;
  is_changed_ = false;
}

void TileBuffer::clear_texels(const AttachmentClear& clear, const Rect& part) {
  texels(Access::write);
  with_texel_type(texel_bytes_, [&]<class Texel>(Texel) {
    for (int32_t y = part.bottom / block_size * block_size; y < part.top; y += block_size) {
      for (int32_t x = part.left / block_size * block_size; x < part.right; x += block_size) {
        const uint32_t first = texel_index(x, y);
        const PixelMask pixels = pixels_within(part, x, y);
        const uint32_t planes = tracks_splits_ && split_[first / block_pixels] == 0 ? 1 : samples_;
        for (uint32_t sample = 0; sample < planes; ++sample) {
          clear_block(reinterpret_cast<Texel*>(plane(sample)) + first, pixels, clear);
        }
        if (clear.kept_bits == PackedTexel{}) join(first / block_pixels, pixels);
      }
    }
  });
}

// Calls `visit` with the number, the pixels and the image's split flag of each block that lies in the image.
template <class Visit>
void TileBuffer::for_each_block(Visit visit) const {
  const Rect whole = Rect::sized(0, 0, pixels_.width(), pixels_.height());
  for (int32_t y = 0; y < whole.top; y += block_size) {
    uint8_t* flag = image_->split_flag(layer_, pixels_.left / block_size, (pixels_.bottom + y) / block_size);
    for (int32_t x = 0; x < whole.right; x += block_size) {
      visit(texel_index(x, y) / block_pixels, Rect::sized(x, y, block_size, block_size).intersection(whole), *flag++);
    }
  }
}

void TileBuffer::make_room() {
  texels_.with_room_for(size_t{spare_texel + block_pixels} * texel_bytes_);
  if (tracks_splits_) split_.fill(0);
}

void TileBuffer::load() {
  const profile::Timer timer(profile::Stage::tile_memory);
  make_room();
  if (std::exchange(contents_, Contents::loaded) == Contents::cleared) return fill();

  const Rect whole = Rect::sized(0, 0, pixels_.width(), pixels_.height());
  for (uint32_t sample = 0; sample < (tracks_splits_ ? 1 : samples_); ++sample) copy_plane(sample, whole, Access::read);
  if (!tracks_splits_) return;
  for_each_block([&](uint32_t block, const Rect& part, uint8_t flag) {
    if (flag == 0) return;
    split_[block] = whole_block;
    for (uint32_t sample = 1; sample < samples_; ++sample) copy_plane(sample, part, Access::read);
  });
}

void TileBuffer::store() {
  const profile::Timer timer(profile::Stage::tile_memory);
  const Rect whole = Rect::sized(0, 0, pixels_.width(), pixels_.height());
  for (uint32_t sample = 0; sample < (tracks_splits_ ? 1 : samples_); ++sample)
    copy_plane(sample, whole, Access::write);
  if (!tracks_splits_) return;
  for_each_block([&](uint32_t block, const Rect& part, uint8_t& flag) {
    flag = split_[block] != 0;
    if (flag == 0) return;
    split(block, whole_block);
    for (uint32_t sample = 1; sample < samples_; ++sample) copy_plane(sample, part, Access::write);
  });
}

void TileBuffer::fill() {
  const size_t count =
      size_t{divide_rounding_up<uint32_t>(pixels_.height(), block_size)} * blocks_across * block_pixels;
  for (uint32_t sample = 0; sample < (tracks_splits_ ? 1 : samples_); ++sample) {
    repeat_bytes({plane(sample), count * texel_bytes_}, std::as_bytes(std::span(clear_value_)).first(texel_bytes_));
  }
}

void TileBuffer::spread_first_sample(uint32_t block, PixelMask pixels) {
  with_texel_type(texel_bytes_, [&]<class Texel>(Texel) {
    Texel* first = reinterpret_cast<Texel*>(texels_.data()) + size_t{block} * block_pixels;
    if (split_[block] == 0) {  // The other planes hold nothing yet, so whole blocks can be copied.
      for (size_t sample = 1; sample < samples_; ++sample)
        std::copy_n(first, block_pixels, first + sample * plane_pitch);
      return;
    }
    for_each_bit(pixels, [&](unsigned pixel) {
      for (size_t sample = 1; sample < samples_; ++sample) first[sample * plane_pitch + pixel] = first[pixel];
    });
  });
  split_[block] |= pixels;
}

void TileBuffer::copy_plane(uint32_t sample, const Rect& part, Access access) {
  const LevelLayout& level = image_->level(level_);
  const TilePlane texels{.rows = image_->texel(level_, layer_, pixels_.left, pixels_.bottom, sample),
                         .row_pitch = level.row_pitch,
                         .bytes_in_image = format_info(image_->format()).bytes,
                         .blocks = plane(sample),
                         .bytes_in_tile = texel_bytes_};
  // An image this large would be gone from the caches before anything read it.
  constexpr size_t least_streamed_bytes = 12 << 20;
  if (access == Access::write && part == Rect::sized(0, 0, tile_size, tile_size) &&
      size_t{level.sample_pitch} * (tracks_splits_ ? 1 : samples_) >= least_streamed_bytes) {
    return stream_tile_plane(texels);
  }
  copy_tile_plane(texels, part, access);
}

}  // namespace tessera::render
