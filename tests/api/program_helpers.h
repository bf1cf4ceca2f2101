#pragma once

#include "api/gl_test.h"

namespace tessera::test {

// The log of a link that must fail.
inline std::string link_error(GLuint program) {
  glLinkProgram(program);
  EXPECT_FALSE(is_linked(program));
  return program_log(program);
}

// Makes a program of one shader current, or gives the logs if it does not link.
inline std::string use_alone(GLuint shader) {
  const GLuint program = glCreateProgram();
  glAttachShader(program, shader);
  glLinkProgram(program);
  if (!is_linked(program)) return shader_log(shader) + program_log(program);
  glUseProgram(program);
  return "";
}

inline GLuint make_separable(std::initializer_list<ShaderSource> sources) {
  const GLuint program = attach_shaders(sources);
  glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
  link_program(program);
  return program;
}

inline GLint program_parameter(GLuint program, GLenum parameter) {
  GLint value = -1;
  glGetProgramiv(program, parameter, &value);
  return value;
}

template <class T>
std::vector<T> buffer_values(GLuint buffer, size_t count) {
  std::vector<T> values(count);
  glGetNamedBufferSubData(buffer, 0, static_cast<GLsizeiptr>(count * sizeof(T)), values.data());
  return values;
}

}  // namespace tessera::test
