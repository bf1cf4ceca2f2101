#pragma once

#include <cstddef>
#include <cstdint>

#include "base/float_environment.h"
#include "base/function_ref.h"
#include "render/transfer.h"

namespace tessera::render {

// Rows that follow each other in one layer.
struct Strip {
  uint32_t y;
  uint32_t height;
  uint32_t layer;
};

// Rows of texels or of blocks, in any memory.
struct Rows {
  std::byte* start = nullptr;
  ptrdiff_t row_pitch = 0;
  ptrdiff_t layer_pitch = 0;
  uint32_t swap_size = 1;

  std::byte* row(uint32_t y, uint32_t layer = 0) const { return start + y * row_pitch + layer * layer_pitch; }
  Rows of(const Strip& strip) const { return {row(strip.y, strip.layer), row_pitch, layer_pitch, swap_size}; }
  Rows upside_down(uint32_t height) const { return {row(height - 1), -row_pitch, layer_pitch, swap_size}; }
};

// Computing a texel takes about as long as moving this many bytes.
constexpr size_t arithmetic_effort = 16;

// Covers the rows with strips, on several threads if that pays. A row takes as long as moving `row_effort` bytes.
// A visitor that computes with floats needs a FloatEnvironment of its own, which would double the time of a small copy.
void for_each_strip(uint32_t height, uint32_t layers, size_t row_effort, FunctionRef<void(const Strip&)> visit);

// The same, with a call of visit(y, layer) for each row, inside a FloatEnvironment.
template <class Visit>
void for_each_row(uint32_t height, uint32_t layers, size_t row_effort, const Visit& visit) {
  for_each_strip(height, layers, row_effort, [&](const Strip& strip) {
    const FloatEnvironment environment;
    for (uint32_t y = strip.y; y < strip.y + strip.height; ++y) visit(y, strip.layer);
  });
}

// On this thread, in one layer. A row may overlap its copy.
void copy_rows(const Rows& to, const Rows& from, size_t row_bytes, uint32_t height);

void copy_bytes(const Rows& to, const Rows& from, const Extent& bytes);

}  // namespace tessera::render
