#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tessera::render {

struct DrawItem;

struct IndexRange {
  uint32_t lowest;
  uint32_t highest;
};

// Loops over indices and clip codes, built for each instruction set.
struct IndexFunctions {
  // The first element from `start` on that holds the restart index, or the draw's count.
  uint32_t (*find_restart)(const DrawItem& draw, uint32_t start);
  // The ids of the vertices at consecutive elements.
  void (*read_consecutive)(const DrawItem& draw, uint32_t first_element, std::span<uint32_t> ids);
  // Replaces elements by the ids of their vertices.
  void (*read_in_place)(const DrawItem& draw, std::span<uint32_t> elements);
  IndexRange (*range_of)(std::span<const uint32_t> values);
  // to[i] = from[i] + amount, wrapping. The two may be the same.
  void (*add)(std::span<const uint32_t> from, uint32_t amount, uint32_t* to);
  // Fills `values` with copies of its first `length`, each `step` higher than the one before.
  void (*repeat)(std::span<uint32_t> values, size_t length, uint32_t step);
  // values[i] = first + i * step.
  void (*count_up)(std::span<uint32_t> values, uint32_t first, uint32_t step);
  uint32_t (*bits_in_any)(std::span<const uint32_t> values);
  uint32_t (*bits_in_all)(std::span<const uint32_t> values);
};

const IndexFunctions& index_functions();

}  // namespace tessera::render
