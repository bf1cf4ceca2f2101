#pragma once

#include "gl/checks.h"

namespace tessera::gl {

// glBindTextures and its like. A bad name raises its error in `bind`, and the other units are still bound.
inline void bind_each(Context& context, GLuint first, GLsizei count, const GLuint* names, uint32_t unit_count,
                      void (*bind)(Context& context, uint32_t unit, GLuint name)) {
  if (!check_not_negative(context, "count", count)) return;
  if (uint64_t{first} + count > unit_count) {
    return context.raise(GL_INVALID_OPERATION, "first is {} and count is {}, but there are only {} units", first, count,
                         unit_count);
  }
  for (GLsizei index = 0; index < count; ++index) bind(context, first + index, names ? names[index] : 0);
}

}  // namespace tessera::gl
