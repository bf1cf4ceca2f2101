#pragma once

// Buffer objects (GL 4.6 core, 6).
#include "gl/values.h"

namespace tessera::gl {

void gen_buffers(Context&, GLsizei count, GLuint* names);
void delete_buffers(Context&, GLsizei count, const GLuint* names);
GLboolean is_buffer(Context&, GLuint name);
// GL: TransformFeedbackBufferBase -> $0, $1, $2, 0, nullptr
// GL: TransformFeedbackBufferRange -> $0, $1, $2, $3, &$4
void bind_feedback_buffer(Context&, GLuint feedback, GLuint index, GLuint name, GLintptr offset,
                          const GLsizeiptr* size);
void bind_buffer(Context&, GLenum target, GLuint name);
// GL: BindBufferBase -> $0, $1, $2, 0
// GL: BindBufferOffsetEXT
void bind_buffer_offset(Context&, GLenum target, GLuint index, GLuint name, GLintptr offset);
void bind_buffer_range(Context&, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size);

void buffer_data(Context&, GLenum target, GLsizeiptr size, const void* data, GLenum usage);
void buffer_storage(Context&, GLenum target, GLsizeiptr size, const void* data, GLbitfield flags);
void buffer_sub_data(Context&, GLenum target, GLintptr offset, GLsizeiptr size, const void* data);
void get_buffer_sub_data(Context&, GLenum target, GLintptr offset, GLsizeiptr size, void* data);
void copy_buffer_sub_data(Context&, GLenum read_target, GLenum write_target, GLintptr read_offset,
                          GLintptr write_offset, GLsizeiptr size);
// GL: InvalidateBufferData -> $0, 0, nullptr
// GL: InvalidateBufferSubData -> $0, $1, &$2
void invalidate_buffer(Context&, GLuint name, GLintptr offset, const GLsizeiptr* length);

void* map_buffer(Context&, GLenum target, GLenum access);
void* map_buffer_range(Context&, GLenum target, GLintptr offset, GLsizeiptr length, GLbitfield access);
void flush_mapped_buffer_range(Context&, GLenum target, GLintptr offset, GLsizeiptr length);
GLboolean unmap_buffer(Context&, GLenum target);

// GL: GetBufferParameteri(64)?v
void get_buffer_parameter(Context&, GLenum target, GLenum name, OutputValues out);
void get_buffer_pointerv(Context&, GLenum target, GLenum name, void** pointer);

}  // namespace tessera::gl
