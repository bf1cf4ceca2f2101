#include "gl/feedback/feedback_api.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "gl/checks.h"
#include "gl/feedback/feedback_state.h"
#include "gl/names.h"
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

template <auto value>
constexpr StateVariable bound_row(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) {
            out.put(std::invoke(value, *context.state<FeedbackState>().bound));
          }};
}

constexpr StateVariable feedback_variables[] = {
    bound_row<&Feedback::name>(GL_TRANSFORM_FEEDBACK_BINDING),
    bound_row<&Feedback::has_begun>(GL_TRANSFORM_FEEDBACK_ACTIVE),
    bound_row<&Feedback::is_paused>(GL_TRANSFORM_FEEDBACK_PAUSED),
};

}  // namespace

std::span<const StateVariable> FeedbackState::variables() const { return feedback_variables; }

bool FeedbackState::uses(const Object& program) const {
  return std::ranges::any_of(begun, [&](const Ref<Feedback>& feedback) { return feedback->program == &program; });
}

Ref<Feedback> checked_feedback(Context& context, GLuint name) {
  return name == 0 ? context.state<FeedbackState>().default_object : checked_object<Feedback>(context, name);
}

void flush_feedback_state(Context& context) {
  const FeedbackState& state = context.state<FeedbackState>();
  context.recorder().set_feedback_target(state.is_active() ? state.bound->target : nullptr);
}

void gen_transform_feedbacks(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::feedback, count, names);
}

void create_transform_feedbacks(Context& context, GLsizei count, GLuint* names) {
  create_objects<Feedback>(context, count, names);
}

void delete_transform_feedbacks(Context& context, GLsizei count, const GLuint* names) {
  for (GLsizei index = 0; names && index < count; ++index) {
    if (const Ref<Feedback> feedback = find_object<Feedback>(context, names[index]);
        feedback && feedback->has_begun()) {
      return context.raise(GL_INVALID_OPERATION, "transform feedback {} is active", names[index]);
    }
  }
  FeedbackState& state = context.state<FeedbackState>();
  delete_objects<Feedback>(context, count, names, [&](const Feedback& feedback) {
    if (state.bound == &feedback) state.bound = state.default_object;
  });
  flush_feedback_state(context);
}

GLboolean is_transform_feedback(Context& context, GLuint name) {
  return has_object(context, Feedback::name_space, name);
}

void bind_transform_feedback(Context& context, GLenum target, GLuint name) {
  if (!check_enum(context, "target", target, {GL_TRANSFORM_FEEDBACK})) return;
  FeedbackState& state = context.state<FeedbackState>();
  if (state.is_active())
    return context.raise(GL_INVALID_OPERATION, "the bound transform feedback is active, and not paused");
  Ref<Feedback> feedback =
      name == 0 ? state.default_object : find_or_create_object<Feedback>(context, name, UnusedName::rejected);
  if (feedback) state.bound = std::move(feedback);
}

void get_transform_feedbackiv(Context& context, GLuint name, GLenum parameter, OutputValues out) {
  const Ref<Feedback> feedback = checked_feedback(context, name);
  if (!feedback ||
      !check_enum(context, "pname", parameter, {GL_TRANSFORM_FEEDBACK_ACTIVE, GL_TRANSFORM_FEEDBACK_PAUSED}))
    return;
  out.put(parameter == GL_TRANSFORM_FEEDBACK_ACTIVE ? feedback->has_begun() : feedback->is_paused);
}

void get_feedback_binding(Context& context, GLuint name, GLenum parameter, GLuint index, OutputValues out) {
  const Ref<Feedback> feedback = checked_feedback(context, name);
  if (!feedback || !check_index(context, "index", index, feedback->bindings.size())) return;
  const BufferBinding& binding = feedback->bindings[index];
  if (out.type() != ValueType::i64) {
    if (check_enum(context, "pname", parameter, {GL_TRANSFORM_FEEDBACK_BUFFER_BINDING}))
      out.put(name_of(binding.buffer));
  } else if (check_enum(context, "pname", parameter,
                        {GL_TRANSFORM_FEEDBACK_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_SIZE})) {
    out.put(parameter == GL_TRANSFORM_FEEDBACK_BUFFER_START ? binding.offset : binding.size);
  }
}

void begin_transform_feedback(Context& context, GLenum primitive_mode) {
  const std::optional<ir::PrimitiveKind> primitives = to_primitive_kind(primitive_mode);
  if (!primitives) {
    return context.raise(GL_INVALID_ENUM, "primitiveMode is {}, but must be GL_POINTS, GL_LINES or GL_TRIANGLES",
                         EnumName{primitive_mode});
  }
  FeedbackState& state = context.state<FeedbackState>();
  Feedback& feedback = *state.bound;
  if (feedback.has_begun()) return context.raise(GL_INVALID_OPERATION, "transform feedback is already active");
  const ProgramState& programs = context.state<ProgramState>();
  const ir::Program* program = programs.executable() ? programs.executable()->linked().code.get() : nullptr;
  if (!program || program->feedback.words.empty()) {
    return context.raise(GL_INVALID_OPERATION, "the current program has no outputs to capture, or there is none");
  }
  const auto target = make_ref<render::FeedbackTarget>();
  for (size_t index = 0; index < feedback.bindings.size(); ++index) {
    if (program->feedback.strides[index] == 0) continue;
    if (!feedback.bindings[index].buffer) {
      return context.raise(GL_INVALID_OPERATION, "the program writes to binding {}, which has no buffer", index);
    }
    target->buffers[index] = feedback.bindings[index].range();
  }
  state.begun.push_back(state.bound);
  feedback.target = target;
  feedback.program = programs.feedback_program();
  feedback.primitives = *primitives;
  flush_feedback_state(context);
}

void pause_transform_feedback(Context& context) {
  FeedbackState& state = context.state<FeedbackState>();
  if (!state.is_active())
    return context.raise(GL_INVALID_OPERATION, "transform feedback is not active, or is paused already");
  state.bound->is_paused = true;
  flush_feedback_state(context);
}

void resume_transform_feedback(Context& context) {
  Feedback& feedback = *context.state<FeedbackState>().bound;
  if (!feedback.is_paused) return context.raise(GL_INVALID_OPERATION, "transform feedback is not paused");
  if (feedback.program != context.state<ProgramState>().feedback_program()) {
    return context.raise(GL_INVALID_OPERATION, "program {}, which transform feedback began with, is not in use",
                         feedback.program->name());
  }
  feedback.is_paused = false;
  flush_feedback_state(context);
}

void end_transform_feedback(Context& context) {
  FeedbackState& state = context.state<FeedbackState>();
  Feedback& feedback = *state.bound;
  if (!feedback.has_begun()) return context.raise(GL_INVALID_OPERATION, "transform feedback is not active");
  std::erase(state.begun, state.bound);
  feedback.last_ended = std::exchange(feedback.target, nullptr);
  feedback.program = nullptr;
  feedback.is_paused = false;
  flush_feedback_state(context);
}

}  // namespace tessera::gl
