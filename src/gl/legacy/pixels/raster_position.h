#pragma once

#include <array>
#include <span>

#include "gl/chapter.h"
#include "gl/legacy/fixed_function/matrix.h"
#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/legacy/pixels/bitmap_batch.h"
#include "shader/legacy/pixel_rectangle.h"

namespace tessera::gl {

// GL 3.3 compatibility, 2.24.
struct RasterPosition {
  RasterPosition() { texture_coordinates.fill({0, 0, 0, 1}); }

  bool is_valid = true;
  Vec4 position = {0, 0, 0, 1};  // x, y and z in the window, and w in clip space.
  float distance = 0;
  Vec4 color = {1, 1, 1, 1};
  Vec4 secondary_color = {0, 0, 0, 1};
  std::array<Vec4, shader::limits::max_texture_coordinates> texture_coordinates;
};

struct RasterPositionState : ChapterState {
  static constexpr Chapter chapter = Chapter::raster_position;
  std::span<const StateVariable> variables() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  RasterPosition current;
  BitmapBatch bitmaps;

  // For the rectangles that are drawn there. The stage is made at the first.
  SubstituteStage rectangle_stage;
  std::array<Vec4, shader::rectangle_value::count> rectangle_values{};
};

}  // namespace tessera::gl
