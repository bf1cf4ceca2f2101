#pragma once

// Textures by direct state access.
#include "api/texture_helpers.h"

namespace tessera::test {

inline GLuint create_texture(GLenum target) {
  GLuint texture = 0;
  glCreateTextures(target, 1, &texture);
  return texture;
}

inline GLuint create_storage(GLenum format, int width, int height, int levels = 1) {
  const GLuint texture = create_texture(GL_TEXTURE_2D);
  glTextureStorage2D(texture, levels, format, width, height);
  return texture;
}

template <class Texel = Rgba8>
std::vector<Texel> texels_of(GLuint texture, size_t count, GLenum format = GL_RGBA, GLenum type = GL_UNSIGNED_BYTE,
                             int level = 0) {
  std::vector<Texel> texels(count);
  glGetTextureImage(texture, level, format, type, count * sizeof(Texel), texels.data());
  return texels;
}

inline GLint parameter_of(GLuint texture, GLenum pname) {
  GLint value = -1;
  glGetTextureParameteriv(texture, pname, &value);
  return value;
}

}  // namespace tessera::test
