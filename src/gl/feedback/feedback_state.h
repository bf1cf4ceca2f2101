#pragma once

#include <array>

#include "gl/buffer/buffer.h"
#include "gl/chapter.h"
#include "shader/limits.h"

namespace tessera::render {
struct FeedbackTarget;
}

namespace tessera::gl {

struct FeedbackState : ChapterState {
  static constexpr Chapter chapter = Chapter::feedback;
  FeedbackState();
  ~FeedbackState() override;

  bool is_active() const { return program != nullptr; }
  bool uses(const Object& candidate) const { return program == &candidate; }

  std::array<BufferBinding, shader::limits::max_feedback_buffers> bindings;

  // These are set from glBeginTransformFeedback to glEndTransformFeedback.
  Ref<const Object> program;
  Ref<render::FeedbackTarget> target;
  GLenum primitive_mode = GL_POINTS;
};

}  // namespace tessera::gl
