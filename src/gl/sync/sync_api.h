#pragma once

// Flushing, barriers and sync objects (GL 4.6 core, 2.3.3, 4.1 and 7.13.2).
#include "gl/types.h"

namespace tessera::gl {

void flush(Context&);
void finish(Context&);

void memory_barrier(Context&, GLbitfield barriers);
void memory_barrier_by_region(Context&, GLbitfield barriers);
// GL: BlendBarrier|FramebufferFetchBarrierEXT
void blend_barrier(Context&);

GLsync fence_sync(Context&, GLenum condition, GLbitfield flags);
void delete_sync(Context&, GLsync handle);
GLboolean is_sync(Context&, GLsync handle);
GLenum client_wait_sync(Context&, GLsync handle, GLbitfield flags, GLuint64 timeout);
void wait_sync(Context&, GLsync handle, GLbitfield flags, GLuint64 timeout);
void get_synciv(Context&, GLsync handle, GLenum name, GLsizei count, GLsizei* length, GLint* values);

}  // namespace tessera::gl
