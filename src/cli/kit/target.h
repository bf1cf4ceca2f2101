#pragma once

#include <initializer_list>
#include <vector>

#include "cli/kit/opengl.h"
#include "cli/kit/picture.h"

namespace tessera::kit {

// Sets the filters and the wrap mode of the texture that is bound to `target`.
void set_sampling(GLenum target, GLenum minification, GLenum wrap);

// A framebuffer object. Its constructors throw std::runtime_error if it is not complete.
class Target {
 public:
  enum class Depth : bool { none, buffer };

  // Each colour attachment is a bilinear, clamped texture.
  static Target with_textures(Size size, std::initializer_list<GLenum> formats, Depth depth);
  // A renderbuffer for colour, and one for depth if that is wanted.
  static Target with_renderbuffers(Size size, GLenum format, int samples = 0, Depth depth = Depth::buffer);
  // A depth texture alone, set up for sampler2DShadow.
  static Target shadow_map(int side);

  Size size() const { return size_; }
  GLuint texture(size_t index = 0) const { return textures_.at(index); }

  // For drawing and reading, with the viewport over all of it.
  void bind() const;
  // Binds it, and clears colour and depth.
  void clear(const vec4& colour) const;
  // Copies the colour, resolving samples, to a target of the same size.
  void copy_to(const Target& destination) const;
  void read(Picture& picture) const;

 private:
  explicit Target(Size size);
  void add_texture(GLenum attachment, GLenum internal_format, GLenum format);
  void add_renderbuffer(GLenum attachment, GLenum internal_format, int samples);
  void check_complete() const;

  Size size_;
  GLuint framebuffer_;
  std::vector<GLuint> textures_;
};

}  // namespace tessera::kit
