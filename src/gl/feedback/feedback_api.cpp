#include "gl/feedback/feedback_api.h"

#include <optional>

#include "gl/context.h"
#include "gl/feedback/feedback_state.h"
#include "gl/program/program_state.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

std::optional<ir::PrimitiveKind> to_primitive_kind(GLenum mode) {
  switch (mode) {
    case GL_POINTS: return ir::PrimitiveKind::point;
    case GL_LINES: return ir::PrimitiveKind::line;
    case GL_TRIANGLES: return ir::PrimitiveKind::triangle;
    default: return std::nullopt;
  }
}

}  // namespace

void begin_transform_feedback(Context& context, GLenum primitive_mode) {
  const std::optional<ir::PrimitiveKind> primitives = to_primitive_kind(primitive_mode);
  if (!primitives) {
    return context.raise(GL_INVALID_ENUM, "primitiveMode is {}, but must be GL_POINTS, GL_LINES or GL_TRIANGLES",
                         EnumName{primitive_mode});
  }
  FeedbackState& state = context.state<FeedbackState>();
  if (state.is_active()) return context.raise(GL_INVALID_OPERATION, "transform feedback is already active");
  const ProgramState& programs = context.state<ProgramState>();
  const ir::Program* program = programs.executable() ? programs.executable()->linked().code.get() : nullptr;
  if (!program || program->feedback.words.empty()) {
    return context.raise(GL_INVALID_OPERATION, "the current program has no outputs to capture, or there is none");
  }
  const auto target = make_ref<render::FeedbackTarget>();
  for (size_t index = 0; index < state.bindings.size(); ++index) {
    if (program->feedback.strides[index] == 0) continue;
    if (!state.bindings[index].buffer) {
      return context.raise(GL_INVALID_OPERATION, "the program writes to binding {}, which has no buffer", index);
    }
    target->buffers[index] = state.bindings[index].range();
  }
  context.recorder().set_feedback_target(target);
  state.target = target;
  state.program = programs.program();
  state.primitives = *primitives;
}

void end_transform_feedback(Context& context) {
  FeedbackState& state = context.state<FeedbackState>();
  if (!state.is_active()) return context.raise(GL_INVALID_OPERATION, "transform feedback is not active");
  context.recorder().set_feedback_target(nullptr);
  state.target = nullptr;
  state.program = nullptr;
}

}  // namespace tessera::gl
