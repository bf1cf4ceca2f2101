#pragma once

// Flushing and sync objects (GL 4.6 core, 2.3.3 and 4.1).
#include "gl/types.h"

namespace tessera::gl {

void flush(Context&);
void finish(Context&);

GLsync fence_sync(Context&, GLenum condition, GLbitfield flags);
void delete_sync(Context&, GLsync handle);
GLboolean is_sync(Context&, GLsync handle);
GLenum client_wait_sync(Context&, GLsync handle, GLbitfield flags, GLuint64 timeout);
void wait_sync(Context&, GLsync handle, GLbitfield flags, GLuint64 timeout);
void get_synciv(Context&, GLsync handle, GLenum name, GLsizei count, GLsizei* length, GLint* values);

}  // namespace tessera::gl
