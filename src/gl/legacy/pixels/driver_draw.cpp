#include "gl/legacy/pixels/driver_draw.h"

#include <utility>

#include "gl/context.h"
#include "gl/feedback/feedback_state.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/query/query_state.h"

namespace tessera::gl {

DriverDraw::DriverDraw(Context& context, const PipelineOverride& stages)
    : context_(context),
      raster_(context.state<RasterState>()),
      was_feedback_paused_(std::exchange(context.state<FeedbackState>().bound->is_paused, true)) {
  flush_feedback_state(context);
  count_primitives(context, /*counts=*/false);
  context.state<LegacyPipeline>().set_override(context, stages);
  context.mark_dirty(Dirty::raster | Dirty::viewport);
}

DriverDraw::~DriverDraw() {
  count_primitives(context_, /*counts=*/true);
  context_.state<FeedbackState>().bound->is_paused = was_feedback_paused_;
  flush_feedback_state(context_);
  context_.state<RasterState>() = raster_;
  context_.mark_dirty(Dirty::raster | Dirty::viewport | Dirty::textures);
  reapply_render_mode(context_);
}

}  // namespace tessera::gl
