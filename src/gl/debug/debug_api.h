#pragma once

// Errors and debug output (GL 4.6 core, 2.3.1, 2.3.2 and 20).
#include "gl/debug/device_failures.h"
#include "render/device.h"

namespace tessera::gl {

// Some programs ask after every command, so this is part of its entry point.
inline GLenum get_error(Context& context) {
  if (context.device().has_failed()) [[unlikely]]
    raise_failures_of_device(context);
  return context.take_error();
}
GLenum get_graphics_reset_status(Context&);

void debug_message_callback(Context&, GLDEBUGPROC callback, const void* argument);
void debug_message_control(Context&, GLenum source, GLenum type, GLenum severity, GLsizei count, const GLuint* ids,
                           GLboolean enabled);
void debug_message_insert(Context&, GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                          const GLchar* text);
GLuint get_debug_message_log(Context&, GLuint count, GLsizei buffer_size, GLenum* sources, GLenum* types, GLuint* ids,
                             GLenum* severities, GLsizei* lengths, GLchar* texts);
void push_debug_group(Context&, GLenum source, GLuint id, GLsizei length, const GLchar* text);
void pop_debug_group(Context&);

void object_label(Context&, GLenum identifier, GLuint name, GLsizei length, const GLchar* label);
void object_ptr_label(Context&, const void* sync, GLsizei length, const GLchar* label);
void get_object_label(Context&, GLenum identifier, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* label);
void get_object_ptr_label(Context&, const void* sync, GLsizei buffer_size, GLsizei* length, GLchar* label);

// EXT_debug_label.
void label_object_ext(Context&, GLenum type, GLuint name, GLsizei length, const GLchar* label);
void get_object_label_ext(Context&, GLenum type, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* label);

}  // namespace tessera::gl
