#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/scratch.h"
#include "render/pass_items.h"
#include "render/tile/tile_layout.h"

namespace tessera::render {

// A texel past the end of every tile, where the lanes of a merge that cover nothing can store.
constexpr uint32_t spare_texel = plane_pitch * max_samples;

// One attachment's part of the tile that a thread is drawing. It is loaded when first needed, and stored if changed; a
// tile that is only cleared never touches its texels. Depth and stencil are held as 32-bit integers.
class TileBuffer {
 public:
  void begin(const Attachment& attachment, uint32_t layer, int32_t x, int32_t y, TileState& state);
  void end();

  std::byte* texels(Access access) {
    if (contents_ != Contents::loaded) load();
    is_changed_ |= access == Access::write;
    return texels_.data();
  }

  void clear(const AttachmentClear& clear, const Rect& area);
  // Spares loading or clearing texels that are all about to be overwritten.
  void forget();

  // The value of every texel, if a clear is the last thing that happened.
  const PackedTexel* clear_value() const { return contents_ == Contents::cleared ? &clear_value_ : nullptr; }
  // Says how the tile is about to be drawn. Returns true if the image still holds the outcome of that, which then
  // stays.
  bool already_holds(const TileRecipe& recipe);

  // For multisample colour. A pixel that is not split has one colour, in plane 0.
  PixelMask split_pixels(uint32_t block) const { return split_[block]; }
  bool may_be_split(uint32_t block) const {
    return contents_ == Contents::in_image || (contents_ == Contents::loaded && split_[block] != 0);
  }
  void join(uint32_t block, PixelMask pixels) { split_[block] &= ~pixels; }
  void split(uint32_t block, PixelMask pixels) {
    if ((pixels & ~split_[block]) != 0) spread_first_sample(block, pixels & ~split_[block]);
  }

 private:
  enum class Contents : uint8_t { in_image, cleared, loaded };

  void clear_texels(const AttachmentClear& clear, const Rect& part);
  void make_room();
  void load();
  void store();
  void fill();
  void spread_first_sample(uint32_t block, PixelMask pixels);
  void copy_plane(uint32_t sample, const Rect& part, Access access);
  template <class Visit>
  void for_each_block(Visit visit) const;
  std::byte* plane(uint32_t sample) const { return texels_.data() + size_t{sample} * plane_pitch * texel_bytes_; }

  Image* image_ = nullptr;
  uint32_t level_ = 0;
  uint32_t layer_ = 0;
  Rect pixels_;  // In the image, and cut off at its edges.
  TileState* state_ = nullptr;
  uint32_t texel_bytes_ = 0;
  uint32_t samples_ = 1;
  bool tracks_splits_ = false;

  Contents contents_ = Contents::in_image;
  bool was_cleared_ = false;
  bool is_changed_ = false;  // Since the tile was loaded, or cleared whole.
  PackedTexel clear_value_{};
  TileRecipe recipe_{};
  Scratch<std::byte> texels_;
  std::array<PixelMask, tile_blocks> split_{};
};

}  // namespace tessera::render
