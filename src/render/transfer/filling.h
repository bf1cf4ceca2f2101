#pragma once

#include <array>
#include <cstdint>

#include "format/level_layout.h"
#include "kernels/transfer_kernels.h"
#include "render/image.h"
#include "render/transfer.h"

// The two ways to fill one image from another, done at once: the caller has ordered them against everything else that
// touches the images.
namespace tessera::render {

// A box of an image that is not compressed, and how to see its texels.
struct Texels {
  ImageBox box;
  Format format;

  uint32_t samples() const { return box.image->shape().samples; }
};

// Between boxes of one size.
void copy_box(const Texels& to, const Texels& from, bool flips_rows = false);

// Where the centres of the destination's texels fall along one axis of the source, in its texels.
struct Spacing {
  double start;
  double step;

  double at(uint32_t index) const { return start + step * index; }
};

// Fills the box by sampling the source's `level`, which is clamped at its edges. Only a volume filters its layers.
void stretch(const Texels& to, const Texels& from, const LevelLayout& level, const std::array<Spacing, 3>& spacing,
             kernels::Filter filter, bool is_volume);

}  // namespace tessera::render
