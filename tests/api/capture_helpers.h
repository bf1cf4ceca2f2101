#pragma once

// Ways to see what the stages before the rasteriser make.
#include "api/gl_test.h"

namespace tessera::test {

// Links the shaders with these outputs captured, interleaved, and makes the program current.
inline GLuint use_capturing(std::initializer_list<ShaderSource> sources, std::initializer_list<const char*> outputs) {
  const GLuint program = attach_shaders(sources);
  glTransformFeedbackVaryings(program, static_cast<GLsizei>(outputs.size()), outputs.begin(), GL_INTERLEAVED_ATTRIBS);
  link_program(program);
  glUseProgram(program);
  return program;
}

// A new buffer of `count` integers, each -1, bound to a binding point of transform feedback.
inline GLuint bind_capture_buffer(GLuint index, size_t count) {
  const GLuint buffer = make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, std::vector<GLint>(count, -1));
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, index, buffer);
  return buffer;
}

template <class T = GLint>
std::vector<T> contents_of(GLuint buffer) {
  GLint size = 0;
  glBindBuffer(GL_COPY_READ_BUFFER, buffer);
  glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
  std::vector<T> values(size / sizeof(T));
  glGetBufferSubData(GL_COPY_READ_BUFFER, 0, size, values.data());
  return values;
}

// The first `count` words that `draw` captures in binding 0.
template <class T = GLint, class Draw>
std::vector<T> captured_by(GLenum primitives, size_t count, const Draw& draw) {
  const GLuint buffer = bind_capture_buffer(0, count);
  glBeginTransformFeedback(primitives);
  draw();
  glEndTransformFeedback();
  return contents_of<T>(buffer);
}

template <class Draw>
GLuint64 counted_by(GLenum target, const Draw& draw, GLuint index = 0) {
  const GLuint query = generate(glGenQueries);
  glBeginQueryIndexed(target, index, query);
  draw();
  glEndQueryIndexed(target, index);
  GLuint64 result = 0;
  glGetQueryObjectui64v(query, GL_QUERY_RESULT, &result);
  return result;
}

}  // namespace tessera::test
