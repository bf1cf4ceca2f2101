#pragma once

#include <string>
#include <vector>

#include "api/gl_test.h"

namespace tessera::test {

// A new texture, left bound to `target`, that needs no mipmaps and filters nothing.
inline GLuint make_texture(GLenum target) {
  const GLuint texture = generate(glGenTextures);
  glBindTexture(target, texture);
  if (target != GL_TEXTURE_BUFFER && target != GL_TEXTURE_2D_MULTISAMPLE && target != GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  }
  return texture;
}

inline void define_solid(GLenum target, int level, int width, int height, Rgba8 colour) {
  const std::vector<Rgba8> texels(width * height, colour);
  glTexImage2D(target, level, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
}

inline GLint level_parameter(GLenum target, GLenum pname, int level = 0) {
  GLint value = -1;
  glGetTexLevelParameteriv(target, level, pname, &value);
  return value;
}

inline size_t texel_count(GLenum target, int level = 0) {
  return size_t{1} * level_parameter(target, GL_TEXTURE_WIDTH, level) *
         level_parameter(target, GL_TEXTURE_HEIGHT, level) * level_parameter(target, GL_TEXTURE_DEPTH, level);
}

// `Texel` is one whole pixel of the format and type.
template <class Texel = Rgba8>
std::vector<Texel> get_texels(GLenum target, int level = 0, GLenum format = GL_RGBA, GLenum type = GL_UNSIGNED_BYTE) {
  std::vector<Texel> texels(texel_count(target, level));
  glGetTexImage(target, level, format, type, texels.data());
  return texels;
}

// No two are the same, for up to 65,536 texels.
inline std::vector<Rgba8> numbered_texels(size_t count) {
  std::vector<Rgba8> texels(count);
  for (size_t index = 0; index < count; ++index) {
    texels[index] = {uint8_t(index), uint8_t(index >> 8), uint8_t(index * 7 + 1), uint8_t(254 - index * 3)};
  }
  return texels;
}

// Fills the viewport with `lookup`, a GLSL expression in which `image` is a sampler on unit 0.
inline void draw_lookup(const std::string& sampler_type, const std::string& lookup) {
  use_fragment_shader("uniform " + sampler_type + " image; in vec2 uv; out vec4 colour; void main() { colour = vec4(" +
                      lookup + "); }");
  fill_viewport();
}

inline Rgba8 look_up(const std::string& sampler_type, const std::string& lookup) {
  draw_lookup(sampler_type, lookup);
  return read_pixel(0, 0);
}

inline GLuint bind_new_framebuffer(GLenum target = GL_FRAMEBUFFER) {
  const GLuint framebuffer = generate(glGenFramebuffers);
  glBindFramebuffer(target, framebuffer);
  return framebuffer;
}

inline GLuint attach_new_renderbuffer(GLenum attachment, GLenum format, int width, int height, int samples = 0) {
  const GLuint renderbuffer = generate(glGenRenderbuffers);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
  return renderbuffer;
}

inline void clear_to(Rgba8 colour) {
  glClearColor(colour.r / 255.0f, colour.g / 255.0f, colour.b / 255.0f, colour.a / 255.0f);
  glClear(GL_COLOR_BUFFER_BIT);
}

}  // namespace tessera::test
