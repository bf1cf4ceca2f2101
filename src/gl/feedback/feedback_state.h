#pragma once

#include <array>
#include <span>
#include <vector>

#include "gl/buffer/buffer.h"
#include "gl/chapter.h"
#include "ir/shader.h"
#include "render/draw_state.h"
#include "shader/limits.h"

namespace tessera::gl {

// A transform feedback object.
class Feedback : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::feedback;

  explicit Feedback(GLuint name) : Object(GL_TRANSFORM_FEEDBACK, name) {}

  bool has_begun() const { return target != nullptr; }

  std::array<BufferBinding, shader::limits::max_feedback_buffers> bindings;

  // These hold from glBeginTransformFeedback to glEndTransformFeedback.
  Ref<const Object> program;
  Ref<render::FeedbackTarget> target;
  ir::PrimitiveKind primitives = ir::PrimitiveKind::point;
  bool is_paused = false;

  Ref<render::FeedbackTarget> last_ended;  // Its counts are what glDrawTransformFeedback draws.
};

struct FeedbackState : ChapterState {
  static constexpr Chapter chapter = Chapter::feedback;
  std::span<const StateVariable> variables() const override;

  // Whether draws are being captured: the bound object has begun, and is not paused.
  bool is_active() const { return bound->has_begun() && !bound->is_paused; }
  // Whether any object, bound or not, has begun with this program.
  bool uses(const Object& program) const;
  std::span<BufferBinding> bindings() const { return bound->bindings; }

  const Ref<Feedback> default_object = make_ref<Feedback>(0);
  Ref<Feedback> bound = default_object;
  std::vector<Ref<Feedback>> begun;
};

// Zero names the default object. Raises GL_INVALID_OPERATION and gives null if there is no such object.
Ref<Feedback> checked_feedback(Context& context, GLuint name);

// Tells the recorder whether, and where, draws are captured.
void flush_feedback_state(Context& context);

}  // namespace tessera::gl
