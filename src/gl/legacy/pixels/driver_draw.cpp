#include "gl/legacy/pixels/driver_draw.h"

#include <utility>

#include "gl/context.h"
#include "gl/feedback/feedback_state.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/query/query_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

void count_primitives(Context& context, bool counts) {
  if (const Ref<Query>& query = context.state<QueryState>().active[QuerySlot::primitives_generated]) {
    context.recorder().set_query(render::Counter::primitives_generated, counts ? query->result : nullptr);
  }
  if (const Ref<render::FeedbackTarget>& target = context.state<FeedbackState>().target) {
    context.recorder().set_feedback_target(counts ? target : nullptr);
  }
}

}  // namespace

DriverDraw::DriverDraw(Context& context, const PipelineOverride& stages)
    : context_(context),
      raster_(context.state<RasterState>()),
      feedback_program_(std::exchange(context.state<FeedbackState>().program, nullptr)) {
  count_primitives(context, false);
  context.state<LegacyPipeline>().set_override(context, stages);
  context.mark_dirty(Dirty::raster | Dirty::viewport);
}

DriverDraw::~DriverDraw() {
  count_primitives(context_, true);
  context_.state<FeedbackState>().program = feedback_program_;
  context_.state<RasterState>() = raster_;
  context_.mark_dirty(Dirty::raster | Dirty::viewport | Dirty::textures);
  reapply_render_mode(context_);
}

}  // namespace tessera::gl
