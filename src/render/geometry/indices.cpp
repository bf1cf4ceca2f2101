#include "render/geometry/indices.h"

#include <cstring>

#include "base/simd.h"
#include "render/pass_items.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/geometry/indices.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These loops are plain enough for the compiler to vectorise, once it may use the target's instructions.
HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {
namespace {

// Index buffers may be bound at any offset.
template <class Index>
HWY_INLINE uint32_t index_at(const std::byte* indices, size_t element) {
  Index index;
  std::memcpy(&index, indices + element * sizeof(Index), sizeof(Index));
  return index;
}

template <class Index>
uint32_t find_restart_in(const DrawItem& draw, uint32_t start) {
  constexpr uint32_t group = 32;
  for (; draw.count - start >= group; start += group) {
    uint32_t matches = 0;
    for (size_t offset = 0; offset < group; ++offset) {
      matches |= index_at<Index>(draw.indices, start + offset) == draw.restart_index;
    }
    if (matches != 0) break;
  }
  while (start < draw.count && index_at<Index>(draw.indices, start) != draw.restart_index) ++start;
  return start;
}

uint32_t find_restart(const DrawItem& draw, uint32_t start) {
  if (draw.index_size == 1) return find_restart_in<uint8_t>(draw, start);
  return draw.index_size == 2 ? find_restart_in<uint16_t>(draw, start) : find_restart_in<uint32_t>(draw, start);
}

void add(std::span<const uint32_t> from, uint32_t amount, uint32_t* to) {
  if (from.data() == to) {
    for (uint32_t& value : std::span(to, from.size())) value += amount;  // Spares the compiler's test for overlap.
  } else {
    for (size_t at = 0; at < from.size(); ++at) to[at] = from[at] + amount;
  }
}

void count_up(std::span<uint32_t> values, uint32_t first, uint32_t step) {
  for (uint32_t& value : values) {
    value = first;
    first += step;
  }
}

// Doubling what is there keeps the loops long, however short the pattern.
void repeat(std::span<uint32_t> values, size_t length, uint32_t step) {
  for (; length != 0 && length < values.size(); length *= 2, step *= 2) {
    add(values.first(HWY_MIN(length, values.size() - length)), step, &values[length]);
  }
}

template <class Index>
void widen(const std::byte* HWY_RESTRICT indices, size_t first, uint32_t base, std::span<uint32_t> ids) {
  for (size_t at = 0; at < ids.size(); ++at) ids[at] = index_at<Index>(indices, first + at) + base;
}

void read_consecutive(const DrawItem& draw, uint32_t first_element, std::span<uint32_t> ids) {
  switch (draw.index_size) {
    case 0: return count_up(ids, draw.base_vertex + first_element, 1);
    case 1: return widen<uint8_t>(draw.indices, first_element, draw.base_vertex, ids);
    case 2: return widen<uint16_t>(draw.indices, first_element, draw.base_vertex, ids);
    default: return widen<uint32_t>(draw.indices, first_element, draw.base_vertex, ids);
  }
}

template <class Index>
void look_up(const std::byte* indices, uint32_t base, std::span<uint32_t> elements) {
  for (uint32_t& element : elements) element = index_at<Index>(indices, element) + base;
}

void read_in_place(const DrawItem& draw, std::span<uint32_t> elements) {
  switch (draw.index_size) {
    case 0: return add(elements, draw.base_vertex, elements.data());
    case 1: return look_up<uint8_t>(draw.indices, draw.base_vertex, elements);
    case 2: return look_up<uint16_t>(draw.indices, draw.base_vertex, elements);
    default: return look_up<uint32_t>(draw.indices, draw.base_vertex, elements);
  }
}

IndexRange range_of(std::span<const uint32_t> values) {
  uint32_t lowest = UINT32_MAX;
  uint32_t highest = 0;
  for (const uint32_t value : values) {
    lowest = value < lowest ? value : lowest;
    highest = value > highest ? value : highest;
  }
  return {lowest, highest};
}

uint32_t bits_in_any(std::span<const uint32_t> values) {
  uint32_t bits = 0;
  for (const uint32_t value : values) bits |= value;
  return bits;
}

uint32_t bits_in_all(std::span<const uint32_t> values) {
  uint32_t bits = ~0U;
  for (const uint32_t value : values) bits &= value;
  return bits;
}

constexpr IndexFunctions index_table = {find_restart, read_consecutive, read_in_place, range_of,   add,
                                        repeat,       count_up,         bits_in_any,   bits_in_all};

}  // namespace
}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::render {

const IndexFunctions& index_functions() {
  static const IndexFunctions* const best = TESSERA_BEST_TARGET(index_table);
  return *best;
}

}  // namespace tessera::render
#endif
