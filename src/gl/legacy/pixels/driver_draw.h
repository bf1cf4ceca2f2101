#pragma once

#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/state/raster_state.h"

namespace tessera::gl {

// While this lives, draws are the driver's own: they run with `stages`, and are neither captured nor counted as
// primitives. The raster state may be changed, and is put back at the end.
class DriverDraw {
 public:
  DriverDraw(Context& context, const PipelineOverride& stages);
  ~DriverDraw();
  DriverDraw(const DriverDraw&) = delete;
  DriverDraw& operator=(const DriverDraw&) = delete;

 private:
  Context& context_;
  RasterState raster_;
  bool was_feedback_paused_;
};

}  // namespace tessera::gl
