#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/arithmetic.h"
#include "ir/shader.h"
#include "render/pass_items.h"

// What geometry hands to the tiles.
namespace tessera::render {

// Corners are offsets of vertex records, in the order that kernels::FragmentLanes gives. A triangle's run
// anticlockwise, whichever way it faces.
struct Primitive {
  std::array<uint32_t, 3> corners;
  uint32_t label;  // The primitive's id, and kernels::back_facing_bit.
};

// Primitives of one kind from one draw, whose vertices are in one block of memory. Or a clear.
struct Batch {
  PassItem item;
  const std::byte* vertices = nullptr;
  ir::PrimitiveKind kind = ir::PrimitiveKind::triangle;
  uint64_t order = 0;  // Batches are drawn in this order.
};

// The primitives of one batch that may touch one tile.
struct Segment {
  // Another core wrote the vertices, in an order that no hardware prefetcher can guess.
  void prefetch_vertices(uint32_t first) const {
    constexpr uint32_t look_ahead = 32;
    for (uint32_t at = first; at < count && at < first + look_ahead; ++at) {
      __builtin_prefetch(batch->vertices + primitives[at].corners[1]);
    }
  }

  const Segment* next;
  const Batch* batch;
  const Primitive* primitives;
  uint32_t count;
};

// Numbers the tiles of a framebuffer: row by row, then layer by layer.
struct TileGrid {
  TileGrid() = default;
  explicit TileGrid(const Framebuffer& framebuffer)
      : columns(divide_rounding_up(framebuffer.width, tile_size)),
        rows(divide_rounding_up(framebuffer.height, tile_size)),
        layers(framebuffer.layers) {}

  uint32_t count() const { return columns * rows * layers; }

  uint32_t columns = 0;
  uint32_t rows = 0;
  uint32_t layers = 0;
};

// Each thread that does geometry fills bins of its own, and a tile merges what they hold for it.
class Bins {
 public:
  // Empties the bins.
  void reset(uint32_t tile_count) {
    for (const uint32_t tile : used_tiles_) latest_[tile] = nullptr;
    used_tiles_.clear();
    if (latest_.size() < tile_count) latest_.resize(tile_count);
  }

  void add(uint32_t tile, Segment& segment) {
    if (!latest_[tile]) used_tiles_.push_back(tile);
    segment.next = latest_[tile];
    latest_[tile] = &segment;
  }

  std::span<const uint32_t> used_tiles() const { return used_tiles_; }
  const Segment* latest(uint32_t tile) const { return latest_[tile]; }  // Its `next` is the one before.

 private:
  std::vector<const Segment*> latest_;
  std::vector<uint32_t> used_tiles_;
};

}  // namespace tessera::render
