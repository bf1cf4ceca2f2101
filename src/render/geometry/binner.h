#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/arena.h"
#include "base/scratch.h"
#include "render/bins.h"

namespace tessera::render {

// The tiles that a primitive may touch, a byte for each bound. The upper bounds are inclusive.
struct TileSpan {
  uint8_t left;
  uint8_t bottom;
  uint8_t right;
  uint8_t top;
};
static_assert(max_image_size / tile_size <= 256);

// Primitives that survived culling and wait to be binned, a field to an array.
struct Survivors {
  static constexpr uint32_t capacity = 4096;
  static constexpr uint32_t padding = 16;  // For a vector that is stored whole.
  using Words = std::array<uint32_t, capacity + padding>;

  void copy(size_t first, size_t number, Primitive* __restrict to) const {
    const auto primitive = [this](size_t at) {
      return Primitive{{corners[0][at], corners[1][at], corners[2][at]}, labels[at]};
    };
    to[0] = primitive(first);  // Often the only one, and then not worth entering a vector loop for.
    for (size_t index = 1; index < number; ++index) to[index] = primitive(first + index);
  }
  TileSpan span(uint32_t at) const { return std::bit_cast<TileSpan>(spans[at]); }

  uint32_t count = 0;
  std::array<Words, 3> corners;
  Words labels;
  Words spans;
};

// Sorts one thread's primitives into its bins.
class Binner {
 public:
  void reset(const TileGrid& grid);

  void add_clear(const Batch& batch);
  void add_primitives(const Batch& batch, const Survivors& survivors);

  bool is_layered() const { return grid_.layers > 1; }
  const Bins& bins() const { return bins_; }
  size_t bytes_used() const { return arena_.bytes_used(); }

 private:
  struct Stretch {
    const Batch* batch;
    const Survivors& survivors;
    uint32_t begin;
    uint32_t end;
    uint32_t first_tile;  // Of the layer.
  };

  void add_layered(const Batch* batch, const Survivors& survivors, uint32_t layer_word);
  void add_stretch(const Stretch& stretch);
  void share_between_tiles(const Stretch& stretch, TileSpan tiles);
  void sort_into_tiles(const Stretch& stretch, uint32_t group_count, size_t entries);
  void add_segment(uint32_t tile, const Batch* batch, const Primitive* primitives, uint32_t count);
  template <class Visit>
  void for_each_tile(uint32_t first_tile, TileSpan span, Visit visit) const;

  TileGrid grid_;
  Bins bins_;
  Arena arena_;
  std::vector<uint32_t> tile_cursors_;  // All zero between batches.
  Scratch<uint32_t> counted_tiles_;
  Scratch<uint32_t> layers_;
  std::vector<uint32_t> layer_ends_;
  std::unique_ptr<Survivors> by_layer_;
  std::array<uint16_t, Survivors::capacity + 1> group_starts_;
};

}  // namespace tessera::render
