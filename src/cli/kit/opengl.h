#pragma once

// The kit is what the tessera command and the benchmark share as programs that use OpenGL. It works on any driver.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include <cstddef>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/mat4x4.hpp>

namespace tessera::kit {

using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;

constexpr float pi = 3.14159265f;

// One new name from glGenBuffers, glGenTextures and their like. Objects live as long as the context.
inline GLuint generate(void (*gen_function)(GLsizei, GLuint*)) {
  GLuint name = 0;
  gen_function(1, &name);
  return name;
}

// Enables an array of floats in the bound buffer.
inline void set_attribute(GLuint index, int components, size_t stride, size_t offset) {
  glEnableVertexAttribArray(index);
  glVertexAttribPointer(index, components, GL_FLOAT, GL_FALSE, static_cast<GLsizei>(stride),
                        reinterpret_cast<void*>(offset));
}

}  // namespace tessera::kit
