#pragma once

// Buffer objects (GL 4.6 core, 6).
#include "gl/buffer/buffer_name.h"
#include "gl/values.h"

namespace tessera::gl {

void gen_buffers(Context&, GLsizei count, GLuint* names);
void create_buffers(Context&, GLsizei count, GLuint* names);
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
// GL: BindBuffersBase -> $0, $1, $2, $3, nullptr, nullptr
// GL: BindBuffersRange
void bind_buffers(Context&, GLenum target, GLuint first, GLsizei count, const GLuint* names, const GLintptr* offsets,
                  const GLsizeiptr* sizes);

// GL: BufferData -> buffer_at($0), $1, $2, $3
// GL: NamedBufferData -> buffer_named($0), $1, $2, $3
// GL: NamedBufferDataEXT -> any_buffer_named($0), $1, $2, $3
void buffer_data(Context&, BufferName name, GLsizeiptr size, const void* data, GLenum usage);
// GL: BufferStorage -> buffer_at($0), $1, $2, $3
// GL: NamedBufferStorage -> buffer_named($0), $1, $2, $3
// GL: NamedBufferStorageEXT -> any_buffer_named($0), $1, $2, $3
void buffer_storage(Context&, BufferName name, GLsizeiptr size, const void* data, GLbitfield flags);
// GL: BufferSubData -> buffer_at($0), $1, $2, $3
// GL: NamedBufferSubData -> buffer_named($0), $1, $2, $3
// GL: NamedBufferSubDataEXT -> any_buffer_named($0), $1, $2, $3
void buffer_sub_data(Context&, BufferName name, GLintptr offset, GLsizeiptr size, const void* data);
// GL: GetBufferSubData -> buffer_at($0), $1, $2, $3
// GL: GetNamedBufferSubData -> buffer_named($0), $1, $2, $3
// GL: GetNamedBufferSubDataEXT -> any_buffer_named($0), $1, $2, $3
void get_buffer_sub_data(Context&, BufferName name, GLintptr offset, GLsizeiptr size, void* data);
// GL: CopyBufferSubData -> buffer_at($0), buffer_at($1), $2, $3, $4
// GL: CopyNamedBufferSubData -> buffer_named($0), buffer_named($1), $2, $3, $4
// GL: NamedCopyBufferSubDataEXT -> any_buffer_named($0), any_buffer_named($1), $2, $3, $4
void copy_buffer_sub_data(Context&, BufferName read_name, BufferName write_name, GLintptr read_offset,
                          GLintptr write_offset, GLsizeiptr size);
// With no `size`, the whole buffer.
// GL: ClearBufferData -> buffer_at($0), $1, 0, nullptr, $2, $3, $4
// GL: ClearNamedBufferData -> buffer_named($0), $1, 0, nullptr, $2, $3, $4
// GL: ClearNamedBufferDataEXT -> any_buffer_named($0), $1, 0, nullptr, $2, $3, $4
// GL: ClearBufferSubData -> buffer_at($0), $1, $2, &$3, $4, $5, $6
// GL: ClearNamedBufferSubData -> buffer_named($0), $1, $2, &$3, $4, $5, $6
// GL: ClearNamedBufferSubDataEXT -> any_buffer_named($0), $1, $2, &$3, $4, $5, $6
void clear_buffer_contents(Context&, BufferName name, GLenum internal_format, GLintptr offset, const GLsizeiptr* size,
                           GLenum format, GLenum type, const void* value);
// GL: InvalidateBufferData -> $0, 0, nullptr
// GL: InvalidateBufferSubData -> $0, $1, &$2
void invalidate_buffer(Context&, GLuint name, GLintptr offset, const GLsizeiptr* length);

// GL: MapBuffer -> buffer_at($0), $1
// GL: MapNamedBuffer -> buffer_named($0), $1
// GL: MapNamedBufferEXT -> any_buffer_named($0), $1
void* map_buffer(Context&, BufferName name, GLenum access);
// GL: MapBufferRange -> buffer_at($0), $1, $2, $3
// GL: MapNamedBufferRange -> buffer_named($0), $1, $2, $3
// GL: MapNamedBufferRangeEXT -> any_buffer_named($0), $1, $2, $3
void* map_buffer_range(Context&, BufferName name, GLintptr offset, GLsizeiptr length, GLbitfield access);
// GL: FlushMappedBufferRange -> buffer_at($0), $1, $2
// GL: FlushMappedNamedBufferRange -> buffer_named($0), $1, $2
// GL: FlushMappedNamedBufferRangeEXT -> any_buffer_named($0), $1, $2
void flush_mapped_buffer_range(Context&, BufferName name, GLintptr offset, GLsizeiptr length);
// GL: UnmapBuffer -> buffer_at($0)
// GL: UnmapNamedBuffer -> buffer_named($0)
// GL: UnmapNamedBufferEXT -> any_buffer_named($0)
GLboolean unmap_buffer(Context&, BufferName name);

// GL: GetBufferParameteri(64)?v -> buffer_at($0), $1, $2
// GL: GetNamedBufferParameteri(64)?v -> buffer_named($0), $1, $2
// GL: GetNamedBufferParameterivEXT -> any_buffer_named($0), $1, $2
void get_buffer_parameter(Context&, BufferName name, GLenum parameter, OutputValues out);
// GL: GetBufferPointerv -> buffer_at($0), $1, $2
// GL: GetNamedBufferPointerv -> buffer_named($0), $1, $2
// GL: GetNamedBufferPointervEXT -> any_buffer_named($0), $1, $2
void get_buffer_pointerv(Context&, BufferName name, GLenum parameter, void** pointer);

}  // namespace tessera::gl
