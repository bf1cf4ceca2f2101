#pragma once

#include <array>
#include <cstdint>

#include "gl/drawable.h"
#include "gl/framebuffer/renderbuffer.h"
#include "gl/texture/texture.h"
#include "render/framebuffer.h"
#include "shader/limits.h"

namespace tessera::gl {

inline constexpr uint32_t max_color_attachments = 8;
using shader::limits::max_draw_buffers;

// Attachment points are numbered: the colours first. A default framebuffer has its front and back buffers there.
inline constexpr uint32_t front_point = 0;
inline constexpr uint32_t back_point = 1;
inline constexpr uint32_t depth_point = max_color_attachments;
inline constexpr uint32_t stencil_point = depth_point + 1;
inline constexpr uint32_t point_count = stencil_point + 1;
using PointSet = uint32_t;  // A bit for each.

constexpr Aspect aspect_at(uint32_t point) {
  if (point < depth_point) return Aspect::color;
  return point == depth_point ? Aspect::depth : Aspect::stencil;
}

// Also those past our limit, which are another error than a constant that is no attachment at all.
constexpr bool is_color_attachment_name(GLenum name) {
  return name >= GL_COLOR_ATTACHMENT0 && name <= GL_COLOR_ATTACHMENT31;
}

struct Attachment {
  Ref<Renderbuffer> renderbuffer;  // At most one of these two is set.
  Ref<Texture> texture;
  uint32_t level = 0;
  uint32_t face = 0;
  uint32_t layer = 0;
  bool is_layered = false;

  bool operator==(const Attachment&) const = default;
  const Object* object() const { return texture ? static_cast<const Object*>(texture.get()) : renderbuffer.get(); }
  // Null if nothing is attached, or if what is attached has not been defined.
  const StoredImage* image() const;
  // An attachment with no image gives an empty one. An sRGB image is seen as linear unless `applies_srgb`.
  render::Attachment target(Aspect aspect, bool applies_srgb) const;
  uint32_t layer_count() const;
};

// Whether a framebuffer is complete, and if it is, what its attachments have in common.
struct FramebufferStatus {
  GLenum code = GL_FRAMEBUFFER_COMPLETE;
  const char* reason = "";
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t layers = 1;
  uint32_t samples = 0;

  bool is_complete() const { return code == GL_FRAMEBUFFER_COMPLETE; }
};

// A framebuffer object, or with the name zero a default framebuffer.
class Framebuffer : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::framebuffer;

  explicit Framebuffer(GLuint name);

  bool is_default() const { return name() == 0; }
  // For a default framebuffer. Null leaves it undefined.
  void set_drawable(Drawable* drawable);

  // Cheap enough to work out anew after each change, which spares textures from knowing where they are attached.
  FramebufferStatus status() const;

  // What draws and clears write to, of a complete framebuffer. Attachments outside `points` are left out.
  render::Framebuffer target(const FramebufferStatus& status, bool encodes_srgb, PointSet points = ~0u) const;

  // The attachment points that a valid draw or read buffer names, and that have something attached.
  PointSet color_points(GLenum buffer) const;
  bool draws_front_and_back() const { return color_points(draw_buffers[0]) == (1 << front_point | 1 << back_point); }
  // The one of those that is read, or drawn to. It is empty if there are none.
  const Attachment& color_attachment(GLenum buffer) const;
  const Attachment& attachment_to_read(Aspect aspect) const;

  std::array<Attachment, point_count> attachments;
  std::array<GLenum, max_draw_buffers> draw_buffers{};
  GLenum read_buffer = GL_NONE;

 private:
  const Attachment no_attachment_;
  bool has_had_drawable_ = false;
};

}  // namespace tessera::gl
