// glBlitFramebuffer (GL 4.6 core, 18.3.1).
#include <cstdlib>

#include "base/arithmetic.h"
#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/query/query_state.h"
#include "gl/state/fragment_state.h"

namespace tessera::gl {
namespace {

struct BlitEnd {
  const Framebuffer& framebuffer;
  render::Rect corners;
};

bool have_same_size(const render::Rect& a, const render::Rect& b) {
  const auto length = [](int64_t start, int64_t end) { return std::abs(end - start); };
  return length(a.left, a.right) == length(b.left, b.right) && length(a.bottom, a.top) == length(b.bottom, b.top);
}

bool check_samples(Context& context, uint32_t read, uint32_t draw, const BlitEnd& from, const BlitEnd& to) {
  if (read != 0 && draw != 0 && read != draw) {
    return context.reject(GL_INVALID_OPERATION,
                          "the read framebuffer has {} samples and the draw framebuffer {}, but they must agree", read,
                          draw);
  }
  return (read == 0 && draw == 0) || have_same_size(from.corners, to.corners) ||
         context.reject(GL_INVALID_OPERATION, "the rectangles differ in size, but a multisample blit cannot scale");
}

// The points of the draw framebuffer that get pixels. A buffer that either framebuffer lacks is left out.
PointSet written_points(const Framebuffer& read, const Framebuffer& draw, GLbitfield mask) {
  PointSet points = 0;
  if ((mask & GL_COLOR_BUFFER_BIT) && read.attachment_to_read(Aspect::color).object()) {
    for (const GLenum buffer : draw.draw_buffers) points |= draw.color_points(buffer);
  }
  const auto both_have = [&](uint32_t point) {
    return read.attachments[point].object() && draw.attachments[point].object();
  };
  if ((mask & GL_DEPTH_BUFFER_BIT) && both_have(depth_point)) points |= 1 << depth_point;
  if ((mask & GL_STENCIL_BUFFER_BIT) && both_have(stencil_point)) points |= 1 << stencil_point;
  return points;
}

bool are_compatible(Aspect aspect, const InternalFormat& from, const InternalFormat& to) {
  if (aspect != Aspect::color) return !from.has(Aspect::depth) || !to.has(Aspect::depth) || from.format == to.format;
  if (!from.is_integer_color() && !to.is_integer_color()) return true;
  return from.info().layout.encoding == to.info().layout.encoding;
}

bool check_formats(Context& context, const Framebuffer& read, const Framebuffer& draw, PointSet points, GLenum filter) {
  for (uint32_t point = 0; point < point_count; ++point) {
    if ((points >> point & 1) == 0) continue;
    const InternalFormat& from = *read.attachment_to_read(aspect_at(point)).image()->format;
    const InternalFormat& to = *draw.attachments[point].image()->format;
    if (!are_compatible(aspect_at(point), from, to)) {
      return context.reject(GL_INVALID_OPERATION, "a blit cannot convert {} to {}", EnumName{from.name},
                            EnumName{to.name});
    }
    if (filter == GL_LINEAR && from.is_integer_color()) {
      return context.reject(GL_INVALID_OPERATION, "filter is GL_LINEAR, but the read buffer has integer format {}",
                            EnumName{from.name});
    }
  }
  return true;
}

void record_blits(Context& context, const BlitEnd& from, const BlitEnd& to, PointSet points, GLenum filter) {
  const FragmentState& fragment = context.state<FragmentState>();
  for_each_bit(points, [&](unsigned point) {
    const Aspect aspect = aspect_at(point);
    const auto side = [&](const Attachment& attachment, const render::Rect& corners) {
      const render::Attachment target = attachment.target(aspect, fragment.framebuffer_srgb);
      return render::BlitSide{target.image.get(), target.level, target.first_layer, target.format, corners};
    };
    render::blit(context.recorder(), {.to = side(to.framebuffer.attachments[point], to.corners),
                                      .from = side(from.framebuffer.attachment_to_read(aspect), from.corners),
                                      .scissor = fragment.scissor_area(),
                                      .is_linear = filter == GL_LINEAR});
  });
}

void blit(Context& context, const BlitEnd& from, const BlitEnd& to, GLbitfield mask, GLenum filter) {
  if (!check_buffer_mask(context, mask) || !check_enum(context, "filter", filter, {GL_NEAREST, GL_LINEAR})) return;
  const FramebufferStatus read = from.framebuffer.status();
  const FramebufferStatus draw = to.framebuffer.status();
  if (!check_complete(context, read, "read") || !check_complete(context, draw, "draw")) return;
  if (filter == GL_LINEAR && (mask & ~GL_COLOR_BUFFER_BIT) != 0) {
    return context.raise(GL_INVALID_OPERATION, "filter is GL_LINEAR, but depth and stencil need GL_NEAREST");
  }
  const PointSet points = written_points(from.framebuffer, to.framebuffer, mask);
  if (check_samples(context, read.samples, draw.samples, from, to) &&
      check_formats(context, from.framebuffer, to.framebuffer, points, filter) && passes_render_condition(context)) {
    record_blits(context, from, to, points, filter);
  }
}

}  // namespace

void blit_framebuffer(Context& context, const render::Rect& from, const render::Rect& to, GLbitfield mask,
                      GLenum filter) {
  const FramebufferState& state = context.state<FramebufferState>();
  blit(context, {*state.read, from}, {*state.draw, to}, mask, filter);
}

}  // namespace tessera::gl
