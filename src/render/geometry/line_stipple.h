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
    const uint32_t period = 16U * pipeline.raster.line_stipple_factor;
    const uint32_t phase = static_cast<uint32_t>(std::lround(pixels_)) % period;
    pixels_ =
        std::fmod(pixels_ + length_of(pipeline, mesh.header(start), mesh.header(end)), static_cast<float>(period));
    return phase << kernels::stipple_phase_shift;
  }

 private:
  // An aliased line counts the pixels that it lights (GL 4.6 compatibility, 14.5.2.1), as lit_columns() finds them.
  // Rounding each length instead would stop the pattern of a curve whose steps are shorter than half a pixel.
  static float length_of(const Pipeline& pipeline, const kernels::VertexHeader& start,
                         const kernels::VertexHeader& end) {
    const float width = std::abs(end.x - start.x);
    const float height = std::abs(end.y - start.y);
    if (pipeline.draws_lines_as_rectangles) return std::sqrt(width * width + height * height);
    const bool is_steep = height > width;
    const float forwards = (is_steep ? end.y > start.y : end.x > start.x) ? 1 : -1;
    const auto next_column = [&](const kernels::VertexHeader& at) {
      const float along = forwards * (is_steep ? at.y : at.x);
      const bool in_diamond =
          std::abs(at.x - std::floor(at.x) - 0.5f) + std::abs(at.y - std::floor(at.y) - 0.5f) < 0.5f;
      return in_diamond ? std::floor(along) : std::ceil(along - 0.5f);
    };
    return std::max(next_column(end) - next_column(start), 0.0f);
  }

  float pixels_ = 0;
};

}  // namespace tessera::render
