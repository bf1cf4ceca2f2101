#include "cli/kit/target.h"

#include <fmt/core.h>

#include <stdexcept>

namespace tessera::kit {

void set_sampling(GLenum target, GLenum minification, GLenum wrap) {
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(minification));
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, minification == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTexParameteri(target, axis, static_cast<GLint>(wrap));
  }
}

Target::Target(Size size) : size_(size), framebuffer_(generate(glGenFramebuffers)) { bind(); }

Target Target::with_textures(Size size, std::initializer_list<GLenum> formats, Depth depth) {
  Target target(size);
  std::vector<GLenum> attachments;
  for (const GLenum format : formats) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(attachments.size()));
    target.add_texture(attachments.back(), format, GL_RGBA);
  }
  glDrawBuffers(static_cast<GLsizei>(attachments.size()), attachments.data());
  if (depth == Depth::buffer) target.add_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 0);
  target.check_complete();
  return target;
}

Target Target::with_renderbuffers(Size size, GLenum format, int samples, Depth depth) {
  Target target(size);
  target.add_renderbuffer(GL_COLOR_ATTACHMENT0, format, samples);
  if (depth == Depth::buffer) target.add_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
  target.check_complete();
  return target;
}

Target Target::shadow_map(int side) {
  Target target({side, side});
  target.add_texture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  target.check_complete();
  return target;
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, size_.width, size_.height);
}

void Target::clear(const vec4& colour) const {
  bind();
  glClearColor(colour.r, colour.g, colour.b, colour.a);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Target::copy_to(const Target& destination) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination.framebuffer_);
  glBlitFramebuffer(0, 0, size_.width, size_.height, 0, 0, size_.width, size_.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void Target::read(Picture& picture) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
  glReadPixels(0, 0, picture.size.width, picture.size.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes.data());
}

void Target::add_texture(GLenum attachment, GLenum internal_format, GLenum format) {
  textures_.push_back(generate(glGenTextures));
  glBindTexture(GL_TEXTURE_2D, textures_.back());
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(internal_format), size_.width, size_.height, 0, format, GL_FLOAT,
               nullptr);
  set_sampling(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
  glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, textures_.back(), 0);
}

void Target::add_renderbuffer(GLenum attachment, GLenum internal_format, int samples) {
  const GLuint renderbuffer = generate(glGenRenderbuffers);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, internal_format, size_.width, size_.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

void Target::check_complete() const {
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
  throw std::runtime_error(fmt::format("the driver cannot make a framebuffer of {}x{}", size_.width, size_.height));
}

}  // namespace tessera::kit
