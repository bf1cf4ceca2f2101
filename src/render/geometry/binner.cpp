#include "render/geometry/binner.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "kernels/program_layout.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

uint32_t tiles_in(TileSpan span) { return (span.right - span.left + 1) * (span.top - span.bottom + 1); }

uint8_t tile_of(int32_t pixel) { return static_cast<uint8_t>(pixel / tile_size); }

}  // namespace

template <class Visit>
void Binner::for_each_tile(uint32_t first_tile, TileSpan span, Visit visit) const {
  const uint32_t columns = grid_.columns;
  if (span.left == span.right && span.bottom == span.top) return visit(first_tile + span.bottom * columns + span.left);
  for (uint32_t row = span.bottom; row <= span.top; ++row) {
    for (uint32_t column = span.left; column <= span.right; ++column) visit(first_tile + row * columns + column);
  }
}

void Binner::reset(const TileGrid& grid) {
  arena_.reset();
  grid_ = grid;
  bins_.reset(grid.count());
  if (tile_cursors_.size() < grid.count()) tile_cursors_.resize(grid.count());
}

void Binner::add_clear(const Batch& batch) {
  const Batch* kept = arena_.copy(batch);
  const Rect& area = batch.item.clear->area;
  const TileSpan span{tile_of(area.left), tile_of(area.bottom), tile_of(area.right - 1), tile_of(area.top - 1)};
  for (uint32_t layer = 0; layer < grid_.layers; ++layer) {
    for_each_tile(layer * grid_.rows * grid_.columns, span,
                  [&](uint32_t tile) { add_segment(tile, kept, nullptr, 0); });
  }
}

void Binner::add_primitives(const Batch& batch, const Survivors& survivors) {
  const Batch* kept = arena_.copy(batch);
  const std::optional<uint32_t> layer_word =
      batch.item.draw->pipeline->layout->raster_inputs.word_of(ir::vertex_slot::layer);
  if (grid_.layers == 1 || !layer_word) return add_stretch({kept, survivors, 0, survivors.count, 0});
  add_layered(kept, survivors, *layer_word);
}

// A shader that draws a cube map changes layer with every primitive. Layers share no pixels, so a counting sort may
// bring the primitives of each together.
void Binner::add_layered(const Batch* batch, const Survivors& survivors, uint32_t layer_word) {
  uint32_t* const layers = layers_.with_room_for(survivors.count);
  layer_ends_.assign(grid_.layers + 1, 0);  // The last is for the layers that do not exist.
  for (uint32_t at = 0; at < survivors.count; ++at) {
    std::memcpy(&layers[at], batch->vertices + survivors.corners[0][at] + layer_word * sizeof *layers, sizeof *layers);
    layers[at] = std::min(layers[at], grid_.layers);
    ++layer_ends_[layers[at]];
  }
  std::exclusive_scan(layer_ends_.begin(), layer_ends_.end(), layer_ends_.begin(), 0U);
  if (!by_layer_) by_layer_ = std::make_unique<Survivors>();
  Survivors& sorted = *by_layer_;
  for (uint32_t at = 0; at < survivors.count; ++at) {
    const uint32_t to = layer_ends_[layers[at]]++;
    for (size_t corner = 0; corner < 3; ++corner) sorted.corners[corner][to] = survivors.corners[corner][at];
    sorted.labels[to] = survivors.labels[at];
    sorted.spans[to] = survivors.spans[at];
  }
  for (uint32_t layer = 0, begin = 0; layer < grid_.layers; begin = layer_ends_[layer++]) {
    if (begin != layer_ends_[layer])
      add_stretch({batch, sorted, begin, layer_ends_[layer], layer * grid_.rows * grid_.columns});
  }
}

void Binner::add_stretch(const Stretch& stretch) {
  // Neighbouring small primitives mostly have the same tiles, so they are counted and copied in groups.
  const Survivors::Words& spans = stretch.survivors.spans;
  uint32_t group_count = 0;
  for (uint32_t at = stretch.begin, previous = ~spans[at]; at < stretch.end; previous = spans[at++]) {
    group_starts_[group_count] = static_cast<uint16_t>(at);
    group_count += spans[at] != previous;
  }
  group_starts_[group_count] = static_cast<uint16_t>(stretch.end);

  TileSpan all = stretch.survivors.span(stretch.begin);
  size_t entries = 0;
  for (uint32_t group = 0; group < group_count; ++group) {
    const TileSpan span = stretch.survivors.span(group_starts_[group]);
    all = {std::min(all.left, span.left), std::min(all.bottom, span.bottom), std::max(all.right, span.right),
           std::max(all.top, span.top)};
    entries += size_t{tiles_in(span)} * (group_starts_[group + 1] - group_starts_[group]);
  }
  // A tile drops a primitive that misses it for little more than sorting costs. So sort only where most would miss,
  // and where the copies stay within bounds.
  constexpr size_t most_entries = 1 << 18;
  const size_t shared_entries = size_t{tiles_in(all)} * (stretch.end - stretch.begin);
  if (shared_entries <= entries + entries / 2 || entries > most_entries) return share_between_tiles(stretch, all);
  sort_into_tiles(stretch, group_count, entries);
}

void Binner::share_between_tiles(const Stretch& stretch, TileSpan tiles) {
  const uint32_t count = stretch.end - stretch.begin;
  Primitive* primitives = arena_.allocate_array<Primitive>(count);
  stretch.survivors.copy(stretch.begin, count, primitives);
  for_each_tile(stretch.first_tile, tiles, [&](uint32_t tile) { add_segment(tile, stretch.batch, primitives, count); });
}

// A counting sort, which keeps the order within each tile.
void Binner::sort_into_tiles(const Stretch& stretch, uint32_t group_count, size_t entries) {
  Primitive* const primitives = arena_.allocate_array<Primitive>(entries);
  uint32_t* const cursors = tile_cursors_.data();
  const auto for_each_group_and_tile = [&](auto visit) {
    for (uint32_t group = 0; group < group_count; ++group) {
      const uint32_t first = group_starts_[group];
      const uint32_t count = group_starts_[group + 1] - first;
      for_each_tile(stretch.first_tile, stretch.survivors.span(first),
                    [&](uint32_t tile) { visit(tile, first, count); });
    }
  };
  uint32_t* const tiles = counted_tiles_.with_room_for(grid_.count());
  size_t tile_count = 0;
  for_each_group_and_tile([&](uint32_t tile, uint32_t, uint32_t count) {
    if (cursors[tile] == 0) tiles[tile_count++] = tile;
    cursors[tile] += count;
  });
  uint32_t start = 0;
  for (const uint32_t tile : std::span(tiles, tile_count)) {
    add_segment(tile, stretch.batch, primitives + start, cursors[tile]);
    start += std::exchange(cursors[tile], start);
  }
  for_each_group_and_tile([&](uint32_t tile, uint32_t first, uint32_t count) {
    stretch.survivors.copy(first, count, primitives + cursors[tile]);
    cursors[tile] += count;
  });
  for (const uint32_t tile : std::span(tiles, tile_count)) cursors[tile] = 0;
}

void Binner::add_segment(uint32_t tile, const Batch* batch, const Primitive* primitives, uint32_t count) {
  bins_.add(tile, *arena_.copy(Segment{nullptr, batch, primitives, count}));
}

}  // namespace tessera::render
