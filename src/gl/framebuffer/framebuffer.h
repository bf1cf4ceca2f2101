#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "gl/checks.h"
#include "gl/drawable.h"
#include "gl/framebuffer/renderbuffer.h"
#include "gl/framebuffer/sample_locations.h"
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
inline constexpr uint32_t no_point = 32;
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
  uint32_t implicit_samples = 0;  // Of glFramebufferTexture2DMultisampleEXT.

  bool operator==(const Attachment&) const = default;
  const Object* object() const { return texture ? static_cast<const Object*>(texture.get()) : renderbuffer.get(); }
  // The whole level or face. Undefined if nothing is attached.
  StoredImage image() const;
};

// An undefined image gives an empty attachment. An sRGB image is seen as linear unless `applies_srgb`.
render::Attachment target_of(const StoredImage& image, Aspect aspect, bool applies_srgb);

// What a framebuffer with no attachments has instead.
struct FramebufferDefaults {
  GLint width = 0;
  GLint height = 0;
  GLint layers = 0;
  GLint samples = 0;
  GLint fixed_sample_locations = GL_FALSE;
};

// Whether a framebuffer is complete, and if it is, what its images have in common.
struct FramebufferSummary {
  GLenum code = GL_FRAMEBUFFER_COMPLETE;
  const char* reason = "";
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t layers = 1;
  uint32_t samples = 0;
  bool resolves_implicitly = false;

  bool is_complete() const { return code == GL_FRAMEBUFFER_COMPLETE; }
};

// The same with the images. Other threads cannot change these, as they can the attached objects.
struct FramebufferStatus : FramebufferSummary {
  std::array<StoredImage, point_count> images;  // Each has just the attached layers.

  // Null for a point that has nothing attached, and for `no_point`.
  const StoredImage* image_at(uint32_t point) const {
    return point < point_count && images[point] ? &images[point] : nullptr;
  }
};

// What the colour attachments of a framebuffer hold, whether or not it is complete.
struct ColorKinds {
  bool are_all_normalized = true;
  bool are_all_unsigned_normalized = true;
  bool has_integers = false;
  bool has_floats = false;

  void add(const TexelLayout& layout);
};

// A framebuffer object, or with the name zero a default framebuffer.
class Framebuffer : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::framebuffer;

  Framebuffer(GLuint name, Api api);

  bool is_default() const { return name() == 0; }
  // For a default framebuffer. Null leaves it undefined.
  void set_drawable(Drawable* drawable);
  void share_drawable_of(const Framebuffer& other);
  // False once the drawable has replaced any, even with one of the same size.
  bool has_images_of(Drawable* drawable) const;

  // Worked out at each call: to keep the images would keep their memory, long after a texture has let go of it.
  FramebufferStatus status() const;
  const FramebufferSummary& summary() const {
    if (summary_revision_ != image_revision.load(std::memory_order_acquire)) summarise();
    return summary_;
  }
  const ColorKinds& color_kinds() const {
    summary();
    return color_kinds_;
  }
  // Whoever changes `attachments` or `defaults` calls this.
  void forget_summary() { summary_revision_ = 0; }

  // What draws and clears write to, of a complete framebuffer. Attachments outside `points` are left out.
  render::Framebuffer target(const FramebufferStatus& status, bool encodes_srgb, PointSet points = ~0u) const;

  // The attachment points that a valid draw or read buffer names, and that have something attached.
  PointSet color_points(GLenum buffer) const;
  bool draws_front_and_back() const { return color_points(draw_buffers[0]) == (1 << front_point | 1 << back_point); }
  // The one of those that is read, or drawn to; `no_point` and an empty attachment if there are none.
  uint32_t color_point(GLenum buffer) const { return std::countr_zero(color_points(buffer)); }
  uint32_t point_to_read(Aspect aspect) const;
  const Attachment& color_attachment(GLenum buffer) const { return attachment_at(color_point(buffer)); }
  const Attachment& attachment_to_read(Aspect aspect) const { return attachment_at(point_to_read(aspect)); }

  std::array<Attachment, point_count> attachments;
  std::array<GLenum, max_draw_buffers> draw_buffers{};
  GLenum read_buffer = GL_NONE;
  FramebufferDefaults defaults;
  SampleLocations sample_locations;

 private:
  const Attachment& attachment_at(uint32_t point) const {
    return point < point_count ? attachments[point] : no_attachment_;
  }
  FramebufferSummary summary_without_attachments() const;
  void summarise() const;
  void note_new_drawable();

  const Api api_;
  const Attachment no_attachment_;
  bool has_had_drawable_ = false;
  mutable FramebufferSummary summary_;
  mutable ColorKinds color_kinds_;
  mutable uint64_t summary_revision_ = 0;
};

inline bool check_framebuffer_target(Context& context, GLenum target) {
  return check_enum(context, "target", target, {GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER});
}

// The points of a framebuffer object that `attachment` names. None after an error.
PointSet parse_attachment(Context& context, GLenum attachment);

}  // namespace tessera::gl
