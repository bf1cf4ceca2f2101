#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include "render/image.h"
#include "render/transfer.h"

namespace tessera::render {

// A compressed image keeps its blocks, and is sampled through a copy of its texels. A level is decoded when it is first
// needed, and the copies that have gone unused the longest give their memory back once the process holds too much.
// Their addresses never change, so descriptors stay valid.
class DecodedTexels {
 public:
  using Clock = std::chrono::steady_clock;

  explicit DecodedTexels(Image& blocks);
  ~DecodedTexels();

  // A view that takes signed blocks for unsigned, or the reverse, needs a second copy: add_view makes it, while the
  // image is idle. The texels mean something only during a DecodedUse.
  bool has_view(Format format) const;
  void add_view(Format format);
  Image& seen_as(Format format) const { return is_own(format) ? *own_ : *reinterpreted_; }

  // Follows every change of the blocks.
  void note_change(const ImageBox& box);
  // Makes the blocks around the box from the texels, which have been written during a DecodedUse.
  void encode(const ImageBox& box);

  // Frees copies that were last used before `cutoff`, until no more than `budget` bytes are held. Returns those bytes.
  static size_t trim(size_t budget, Clock::time_point cutoff);

 private:
  friend class DecodedUse;
  struct Cache;
  static Cache cache;

  bool is_own(Format format) const { return linear_twin(format) == linear_twin(blocks_.format()); }
  void decode(const ImageBox& box) const;
  void decode_levels(uint32_t levels);

  Image& blocks_;
  Ref<Image> own_;
  Ref<Image> reinterpreted_;
  Format reinterpreted_format_ = Format::none;

  std::mutex mutex_;             // For the next member, and for decoding.
  uint32_t current_levels_ = 0;  // A bit for each that the copies hold.

  // The cache's mutex guards these.
  DecodedTexels* older_ = nullptr;
  DecodedTexels* newer_ = nullptr;
  size_t counted_bytes_ = 0;  // Zero outside the cache.
  uint32_t users_ = 0;
  Clock::time_point last_use_;
};

// While it lives, the decoded texels of some levels are there to be used. It does nothing if the image is not
// compressed.
class DecodedUse {
 public:
  explicit DecodedUse(Image& image, uint32_t levels = ~0U);  // A bit for each.
  explicit DecodedUse(const ImageBox& box) : DecodedUse(*box.image, 1U << box.level) {}
  DecodedUse(DecodedUse&& other) noexcept : texels_(std::exchange(other.texels_, nullptr)) {}
  ~DecodedUse();

 private:
  explicit DecodedUse(DecodedTexels* texels);

  DecodedTexels* texels_;
};

}  // namespace tessera::render
