// glBlitFramebuffer (GL 4.6 core, 18.3.1).
#include <cstdlib>

#include "base/arithmetic.h"
#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/framebuffer/implicit_samples.h"
#include "gl/query/query_state.h"
#include "gl/state/fragment_state.h"

namespace tessera::gl {
namespace {

struct BlitEnd {
  const Framebuffer& framebuffer;
  FramebufferStatus status;
  render::Rect corners;

  // Null if there is none.
  const StoredImage* image_to_read(Aspect aspect) const { return status.image_at(framebuffer.point_to_read(aspect)); }
};

// EXT_framebuffer_multisample_blit_scaled.
bool is_scaled_resolve(GLenum filter) {
  return is_one_of(filter, {GL_SCALED_RESOLVE_FASTEST_EXT, GL_SCALED_RESOLVE_NICEST_EXT});
}

bool have_same_size(const render::Rect& a, const render::Rect& b) {
  const auto length = [](int64_t start, int64_t end) { return std::abs(end - start); };
  return length(a.left, a.right) == length(b.left, b.right) && length(a.bottom, a.top) == length(b.bottom, b.top);
}

bool check_samples(Context& context, const BlitEnd& from, const BlitEnd& to, GLenum filter) {
  const uint32_t read = from.status.resolves_implicitly ? 0 : from.status.samples;
  const uint32_t draw = to.status.samples;
  if (is_scaled_resolve(filter)) {
    return (read != 0 && draw == 0) ||
           context.reject(GL_INVALID_OPERATION, "filter is {}, but the blit does not resolve", EnumName{filter});
  }
  if (context.is_es() && (draw != 0 || (read != 0 && from.corners != to.corners))) {
    return context.reject(GL_INVALID_OPERATION,
                          "OpenGL ES can only resolve samples, and only between equal rectangles");
  }
  if (read != 0 && draw != 0 && read != draw) {
    return context.reject(GL_INVALID_OPERATION,
                          "the read framebuffer has {} samples and the draw framebuffer {}, but they must agree", read,
                          draw);
  }
  return (read == 0 && draw == 0) || have_same_size(from.corners, to.corners) ||
         context.reject(GL_INVALID_OPERATION, "the rectangles differ in size, but a multisample blit cannot scale");
}

// The points of the draw framebuffer that get pixels. A buffer that either framebuffer lacks is left out.
PointSet written_points(const BlitEnd& from, const BlitEnd& to, GLbitfield mask) {
  PointSet points = 0;
  if ((mask & GL_COLOR_BUFFER_BIT) && from.image_to_read(Aspect::color)) {
    for (const GLenum buffer : to.framebuffer.draw_buffers) points |= to.framebuffer.color_points(buffer);
  }
  const auto both_have = [&](uint32_t point) { return from.status.image_at(point) && to.status.image_at(point); };
  if ((mask & GL_DEPTH_BUFFER_BIT) && both_have(depth_point)) points |= 1 << depth_point;
  if ((mask & GL_STENCIL_BUFFER_BIT) && both_have(stencil_point)) points |= 1 << stencil_point;
  return points;
}

bool are_compatible(Aspect aspect, const InternalFormat& from, const InternalFormat& to) {
  if (aspect != Aspect::color) return !from.has(Aspect::depth) || !to.has(Aspect::depth) || from.format == to.format;
  if (!from.is_integer_color() && !to.is_integer_color()) return true;
  return from.info().layout.encoding == to.info().layout.encoding;
}

// ES 3.2, 16.2.1.
bool check_es_images(Context& context, const StoredImage& from, const StoredImage& to) {
  if (from.storage == to.storage && from.level == to.level && from.first_layer == to.first_layer) {
    return context.reject(GL_INVALID_OPERATION, "OpenGL ES cannot blit from a buffer to itself");
  }
  return from.samples == 0 || !from.format->has(Aspect::color) ||
         linear_twin(from.format->format) == linear_twin(to.format->format) ||
         context.reject(GL_INVALID_OPERATION, "OpenGL ES cannot convert {} to {} as it resolves",
                        EnumName{from.format->name}, EnumName{to.format->name});
}

bool check_images(Context& context, const BlitEnd& read, const BlitEnd& draw, PointSet points, GLenum filter) {
  for (uint32_t point = 0; point < point_count; ++point) {
    if ((points >> point & 1) == 0) continue;
    const StoredImage& from = *read.image_to_read(aspect_at(point));
    const StoredImage& to = draw.status.images[point];
    if (!are_compatible(aspect_at(point), *from.format, *to.format)) {
      return context.reject(GL_INVALID_OPERATION, "a blit cannot convert {} to {}", EnumName{from.format->name},
                            EnumName{to.format->name});
    }
    if (filter != GL_NEAREST && from.format->is_integer_color()) {
      return context.reject(GL_INVALID_OPERATION, "filter is {}, but the read buffer has integer format {}",
                            EnumName{filter}, EnumName{from.format->name});
    }
    if (context.is_es() && !check_es_images(context, from, to)) return false;
  }
  return true;
}

void record_blits(Context& context, const BlitEnd& from, const BlitEnd& to, PointSet points, GLenum filter) {
  const FragmentState& fragment = context.state<FragmentState>();
  resolve_implicit_samples(context);
  for_each_bit(points, [&](unsigned point) {
    const Aspect aspect = aspect_at(point);
    const auto side = [&](const StoredImage& image, const render::Rect& corners) {
      const render::Attachment target = target_of(image, aspect, fragment.framebuffer_srgb);
      return render::BlitSide{target.image.get(), target.level, target.first_layer, target.format, corners};
    };
    render::blit(context.recorder(), {.to = side(to.status.images[point], to.corners),
                                      .from = side(*from.image_to_read(aspect), from.corners),
                                      .scissor = fragment.scissor_area(),
                                      .is_linear = filter != GL_NEAREST});
  });
}

void blit(Context& context, const BlitEnd& from, const BlitEnd& to, GLbitfield mask, GLenum filter) {
  if (!check_buffer_mask(context, mask) ||
      !check_enum(context, "filter", filter,
                  {GL_NEAREST, GL_LINEAR, GL_SCALED_RESOLVE_FASTEST_EXT, GL_SCALED_RESOLVE_NICEST_EXT}) ||
      !check_complete(context, from.status, "read") || !check_complete(context, to.status, "draw")) {
    return;
  }
  if (filter != GL_NEAREST && (mask & ~GL_COLOR_BUFFER_BIT) != 0) {
    return context.raise(GL_INVALID_OPERATION, "filter is {}, but depth and stencil need GL_NEAREST", EnumName{filter});
  }
  const PointSet points = written_points(from, to, mask);
  if (check_samples(context, from, to, filter) && check_images(context, from, to, points, filter) &&
      passes_render_condition(context)) {
    record_blits(context, from, to, points, filter);
  }
}

}  // namespace

void blit_framebuffer(Context& context, const FramebufferChoice& read_choice, const FramebufferChoice& draw_choice,
                      const render::Rect& from, const render::Rect& to, GLbitfield mask, GLenum filter) {
  const Framebuffer* read = find_framebuffer(context, read_choice, GL_READ_FRAMEBUFFER);
  const Framebuffer* draw = read ? find_framebuffer(context, draw_choice) : nullptr;
  if (draw) blit(context, {*read, read->status(), from}, {*draw, draw->status(), to}, mask, filter);
}

}  // namespace tessera::gl
