#include "gl/context.h"

#include <new>
#include <string>
#include <utility>

#include "base/problems.h"
#include "gl/buffer/buffer_state.h"
#include "gl/debug/debug_state.h"
#include "gl/debug/report.h"
#include "gl/draw/patch_state.h"
#include "gl/feedback/feedback_state.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/legacy/arrays/array_state.h"
#include "gl/legacy/assembly/assembly_state.h"
#include "gl/legacy/attribute_stack/attribute_stacks.h"
#include "gl/legacy/evaluators/evaluator_state.h"
#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/legacy/fixed_function/lighting_state.h"
#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/legacy/fixed_function/texturing_state.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/legacy/immediate/immediate_state.h"
#include "gl/legacy/lists/list_state.h"
#include "gl/legacy/pixels/accumulation.h"
#include "gl/legacy/pixels/pixel_transfer_state.h"
#include "gl/legacy/pixels/raster_position.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/name_table.h"
#include "gl/pixels/pixel_state.h"
#include "gl/program/program_state.h"
#include "gl/query/query_state.h"
#include "gl/state/fragment_state.h"
#include "gl/state/implementation_state.h"
#include "gl/state/raster_state.h"
#include "gl/state/state_tables.h"
#include "gl/texture/texture_state.h"
#include "gl/vertex/vertex_state.h"
#include "render/device.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

using Chapters = EnumArray<Chapter, std::unique_ptr<ChapterState>>;

template <class State, class... Arguments>
void create(Chapters& chapters, Arguments&&... arguments) {
  chapters[State::chapter] = std::make_unique<State>(std::forward<Arguments>(arguments)...);
}

void create_fixed_function(Chapters& chapters, Api api) {
  create<TransformState>(chapters);
  create<LightingState>(chapters);
  create<TexturingState>(chapters, api);
  create<EffectsState>(chapters);
  create<LegacyPipeline>(chapters);
  create<AssemblyState>(chapters);
  create<EvaluatorState>(chapters);
  create<SelectionState>(chapters);
  create<RasterPositionState>(chapters);
  create<PixelTransferState>(chapters);
  create<AccumulationState>(chapters);
  create<ImmediateState>(chapters);
  create<LegacyArrayState>(chapters);
  create<ListState>(chapters);
  create<AttributeStacks>(chapters);
}

}  // namespace

Context::Context(const ContextConfig& config, Context* share)
    : config_(config),
      recorder_(std::make_unique<render::Recorder>(share ? Ref(&share->device()) : make_ref<render::Device>())),
      device_(recorder_->device()) {
  for (size_t index = 0; index < names_.size(); ++index) {
    const auto space = static_cast<NameSpace>(index);
    names_[space] = share && is_shared(space) ? share->names_[space] : std::make_shared<NameTable>();
  }
  create<DebugState>(chapters_, config.debug);
  create<ImplementationState>(chapters_);
  create<BufferState>(chapters_);
  create<VertexState>(chapters_);
  create<RasterState>(chapters_, config.api);
  create<FragmentState>(chapters_, config.api);
  create<PatchState>(chapters_);
  create<FeedbackState>(chapters_);
  create<QueryState>(chapters_);
  create<ProgramState>(chapters_, *this, share);
  create<TextureState>(chapters_, config.api);
  create<FramebufferState>(chapters_, config.api);
  create<PixelState>(chapters_);
  if (has_fixed_function()) create_fixed_function(chapters_, config.api);
  state_tables_ = &StateTables::of(*this);
  report_slow_settings();
}

Context::~Context() = default;

void Context::set_drawables(Drawable* draw, Drawable* read) {
  // Only the first binding sets these, also if it has no surface (EGL 1.5, 3.7.3).
  if (!std::exchange(has_been_current_, true) && draw) {
    const WindowRect whole = {0, 0, draw->width(), draw->height()};
    state<RasterState>().viewports.fill(whole);
    state<FragmentState>().scissors.fill(whole);
  }
  state<FramebufferState>().set_drawables(draw, read);
  if (draw || draw_drawable_) mark_dirty(Dirty::framebuffer);
  draw_drawable_ = draw;
  read_drawable_ = read;
}

void Context::raise_formatted(GLenum error, fmt::string_view sentence, fmt::format_args arguments) {
  if (error_ == GL_NO_ERROR && (!config_.no_error || error == GL_OUT_OF_MEMORY)) error_ = error;
  DebugState& debug = state<DebugState>();
  if (!debug.output && !reports_problems()) return;
  try {
    const std::string message =
        fmt::format("{}: {} ({})", command_, fmt::vformat(sentence, arguments), EnumName{error});
    report_error(*this, {sentence.data(), sentence.size()}, message);
    debug.send({GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, error, GL_DEBUG_SEVERITY_HIGH}, message);
  } catch (const std::bad_alloc&) {
    // The error itself is recorded; only its message is lost.
  }
}

}  // namespace tessera::gl
