#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/memory_block.h"
#include "format/format.h"
#include "format/level_layout.h"
#include "render/rect.h"
#include "render/resource.h"

namespace tessera::render {

class DecodedTexels;

constexpr uint32_t max_image_size = 16384;
constexpr uint32_t max_image_levels = 15;
constexpr uint32_t max_samples = 8;
constexpr uint32_t tile_size = 64;
constexpr uint32_t block_size = 4;

struct ImageShape {
  Format format = Format::none;
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t layers = 1;  // Array layers, cube faces, or the depth of a volume.
  uint32_t levels = 1;
  uint32_t samples = 1;
  bool is_volume = false;   // The number of layers halves with each level.
  uint8_t border_axes = 0;  // So many axes, from x on, have a further texel at each end: at -1 and at their size.

  bool operator==(const ImageShape&) const = default;
};

// One texel, as stored.
using PackedTexel = std::array<uint32_t, 4>;

// A hash of all that went into a tile, or zeros if that is not known. See tile/depth_recipe.h.
using TileRecipe = std::array<uint64_t, 2>;

// Clearing a whole tile only changes this.
struct TileState {
  enum class Contents : uint8_t {
    drawn,          // Memory holds the texels.
    clear_pending,  // Every texel is `clear_value`, but memory does not say so yet.
    clear_stored,   // Every texel is `clear_value`, in memory too: the same clear again costs nothing.
  };
  Contents contents = Contents::drawn;
  PackedTexel clear_value{};
  TileRecipe recipe{};  // Of what memory holds, which a pending clear has not changed.
};

// The texels of one aspect (colour, depth or stencil): all levels, layers and samples in one block, zero at first.
class Image final : public Resource {
 public:
  explicit Image(const ImageShape& shape);  // Throws std::bad_alloc.
  ~Image() override;

  const ImageShape& shape() const { return shape_; }
  Format format() const { return shape_.format; }
  const LevelLayout& level(uint32_t index) const { return levels_[index]; }
  LevelLayout level_with_border(uint32_t index) const;  // As if the border were part of the level.
  const SplitMapLayout& split_map() const { return split_map_; }
  MemoryBlock& memory() { return memory_; }
  std::byte* data() const { return memory_.data(); }

  void note_write() override { write_count_.fetch_add(1, std::memory_order_relaxed); }
  // Of the commands that write the image, and of the transfers that did so at once.
  uint32_t write_count() const { return write_count_.load(std::memory_order_relaxed); }

  // For a compressed format, x and y count blocks. The sum wraps round for a border's coordinate of -1.
  std::byte* texel(uint32_t level, uint32_t layer, uint32_t x, uint32_t y, uint32_t sample = 0) const {
    const LevelLayout& layout = levels_[level];
    return data() + (layout.offset + sample * layout.sample_pitch + layer * layout.layer_pitch + y * layout.row_pitch +
                     x * texel_bytes_);
  }
  uint8_t* split_flag(uint32_t layer, uint32_t block_x, uint32_t block_y) const {
    return reinterpret_cast<uint8_t*>(data()) + split_map_.offset + layer * split_map_.layer_pitch +
           block_y * split_map_.row_pitch + block_x;
  }

  // Whoever touches memory directly calls one of these first: from Command::execute before it spreads its work, or on
  // the calling thread once the image is idle. They store the pending clears that the access would meet.
  void prepare_to_read();
  void prepare_to_read(uint32_t level, uint32_t layer, const Rect& area);
  // With `overwrites`, the caller promises to write every bit of every texel in `area`.
  void prepare_to_write(uint32_t level, uint32_t layer, const Rect& area, bool overwrites);

  // The tiles from one layer on, for a pass that is about to draw into them.
  TileState* tiles_for_drawing(uint32_t level, uint32_t first_layer);
  size_t tile_number(uint32_t level, uint32_t layer, uint32_t column, uint32_t row) const;

  DecodedTexels* decoded() const { return decoded_.get(); }  // Null unless the image is compressed.
  // The image that holds the uncompressed texels for a view of this format, which may be this one.
  Image& decoded_as(Format format);

 private:
  struct Tiles;
  void resolve_tiles(uint32_t level, uint32_t layer, const Rect& area, Access access, bool overwrites);

  ImageShape shape_;
  uint32_t texel_bytes_ = 0;
  std::array<LevelLayout, max_image_levels> levels_{};
  SplitMapLayout split_map_;
  MemoryBlock memory_;
  std::unique_ptr<DecodedTexels> decoded_;
  std::unique_ptr<Tiles> tiles_;
  std::atomic<uint32_t> write_count_{0};
  std::atomic<bool> has_tiles_{false};  // Set once something has drawn into the image, and `tiles_` exists.
  std::atomic<bool> may_have_pending_clears_{false};
};

}  // namespace tessera::render
