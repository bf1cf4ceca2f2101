#pragma once

#include "gl/chapter.h"

namespace tessera::gl {

// What the driver says about itself, and the hints, which it remembers but has no use for.
struct ImplementationState : ChapterState {
  static constexpr Chapter chapter = Chapter::implementation;
  std::span<const StateVariable> variables() const override;

  GLenum line_smooth_hint = GL_DONT_CARE;
  GLenum polygon_smooth_hint = GL_DONT_CARE;
  GLenum texture_compression_hint = GL_DONT_CARE;
  GLenum derivative_hint = GL_DONT_CARE;
};

}  // namespace tessera::gl
