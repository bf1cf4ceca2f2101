#pragma once

#include <initializer_list>
#include <span>
#include <string>

#include "cli/kit/opengl.h"

namespace tessera::kit {

inline void set_uniform(GLint location, int value) { glUniform1i(location, value); }
inline void set_uniform(GLint location, float value) { glUniform1f(location, value); }
inline void set_uniform(GLint location, const vec2& value) { glUniform2fv(location, 1, &value.x); }
inline void set_uniform(GLint location, const vec3& value) { glUniform3fv(location, 1, &value.x); }
inline void set_uniform(GLint location, const vec4& value) { glUniform4fv(location, 1, &value.x); }
inline void set_uniform(GLint location, const mat4& value) { glUniformMatrix4fv(location, 1, GL_FALSE, &value[0].x); }
inline void set_uniform(GLint location, std::span<const vec4> values) {
  glUniform4fv(location, static_cast<GLsizei>(values.size()), &values[0].x);
}

// These throw std::runtime_error with the log.
void attach_shader(GLuint program, GLenum stage, const std::string& source);
void link_program(GLuint program);

class Program {
 public:
  using Pieces = std::initializer_list<const char*>;

  struct Shader {
    GLenum stage;
    Pieces pieces;
  };

  // Each shader is its pieces in order, after "#version 330 core". Throws std::runtime_error with the log.
  Program(Pieces vertex, Pieces fragment);
  // The same for any stages, after "#version 430 core". Transform feedback interleaves the `captured` outputs.
  explicit Program(std::initializer_list<Shader> shaders, Pieces captured = {});

  void use() const { glUseProgram(name_); }
  GLint location(const char* uniform) const { return glGetUniformLocation(name_, uniform); }

  // These need the program to be in use.
  template <class Value>
  void set(const char* uniform, const Value& value) const {
    set_uniform(location(uniform), value);
  }
  void bind_texture(const char* uniform, int unit, GLuint texture, GLenum target = GL_TEXTURE_2D) const;

 private:
  GLuint name_;
};

}  // namespace tessera::kit
