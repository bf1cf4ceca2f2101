#pragma once

// Query objects and conditional rendering (GL 4.6 core, 4.2, 4.3 and 10.9).
#include "gl/values.h"

namespace tessera::gl {

void gen_queries(Context&, GLsizei count, GLuint* names);
void create_queries(Context&, GLenum target, GLsizei count, GLuint* names);
void delete_queries(Context&, GLsizei count, const GLuint* names);
GLboolean is_query(Context&, GLuint name);

// GL: BeginQuery -> $0, 0, $1
// GL: BeginQueryIndexed
void begin_query(Context&, GLenum target, GLuint index, GLuint name);
// GL: EndQuery -> $0, 0
// GL: EndQueryIndexed
void end_query(Context&, GLenum target, GLuint index);
void query_counter(Context&, GLuint name, GLenum target);
// GL: GetQueryiv -> $0, 0, $1, $2
// GL: GetQueryIndexediv
void get_query(Context&, GLenum target, GLuint index, GLenum parameter, OutputValues out);
// While a query buffer is bound, `values` is an offset into it.
// GL: GetQueryObjectu?i(64)?v -> $0, $1, $2, OutputValues($2).type()
void get_query_object(Context&, GLuint name, GLenum parameter, void* values, ValueType type);
// GL: GetQueryBufferObjectiv -> $0, $1, $2, $3, ValueType::i32
// GL: GetQueryBufferObjectuiv -> $0, $1, $2, $3, ValueType::u32
// GL: GetQueryBufferObjecti64v -> $0, $1, $2, $3, ValueType::i64
// GL: GetQueryBufferObjectui64v -> $0, $1, $2, $3, ValueType::u64
void get_query_buffer_object(Context&, GLuint name, GLuint buffer, GLenum parameter, GLintptr offset, ValueType type);

void begin_conditional_render(Context&, GLuint name, GLenum mode);
void end_conditional_render(Context&);

}  // namespace tessera::gl
