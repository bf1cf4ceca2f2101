#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "kernels/fragment_lanes.h"
#include "render/geometry/mesh.h"
#include "render/pipeline.h"

namespace tessera::render {

// Carries the stipple pattern from one line of a strip or an outline to the next.
class StippleCounter {
 public:
  void restart() { pixels_ = 0; }

  // The label bits that start a line's pattern where the line before left off.
  uint32_t take_phase(const Pipeline& pipeline, const Mesh& mesh, uint32_t start, uint32_t end) {
    if (!pipeline.raster.stipples_lines) return 0;
    const float width = std::abs(mesh.header(end).x - mesh.header(start).x);
    const float height = std::abs(mesh.header(end).y - mesh.header(start).y);
    const float length =
        pipeline.draws_lines_as_rectangles ? std::sqrt(width * width + height * height) : std::max(width, height);
    const uint32_t phase = pixels_ % (16U * pipeline.raster.line_stipple_factor);
    pixels_ = phase + static_cast<uint32_t>(std::lround(length));
    return phase << kernels::stipple_phase_shift;
  }

 private:
  uint32_t pixels_ = 0;
};

}  // namespace tessera::render
