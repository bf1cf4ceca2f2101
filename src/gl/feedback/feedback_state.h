#pragma once

#include <array>

#include "gl/buffer/buffer.h"
#include "gl/chapter.h"
#include "ir/shader.h"
#include "render/draw_state.h"
#include "shader/limits.h"

namespace tessera::gl {

struct FeedbackState : ChapterState {
  static constexpr Chapter chapter = Chapter::feedback;

  bool is_active() const { return program != nullptr; }
  bool uses(const Object& candidate) const { return program == &candidate; }

  std::array<BufferBinding, shader::limits::max_feedback_buffers> bindings;

  // These hold from glBeginTransformFeedback to glEndTransformFeedback.
  Ref<const Object> program;
  Ref<render::FeedbackTarget> target;
  ir::PrimitiveKind primitives = ir::PrimitiveKind::point;
};

}  // namespace tessera::gl
