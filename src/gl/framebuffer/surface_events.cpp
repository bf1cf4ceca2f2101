#include "gl/framebuffer/surface_events.h"

#include <algorithm>

#include "gl/context.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_state.h"

namespace tessera::gl {
namespace {

bool names_front(const Framebuffer& framebuffer, GLenum buffer) {
  return buffer != GL_NONE && (framebuffer.color_points(buffer) >> front_point & 1) != 0;
}

bool draws_to_front(Context& context) {
  const Framebuffer& framebuffer = *context.state<FramebufferState>().default_draw;
  return std::ranges::any_of(framebuffer.draw_buffers, [&](GLenum buffer) { return names_front(framebuffer, buffer); });
}

}  // namespace

void tell_surface_of_flush(Context& context) {
  if (Drawable* drawable = context.draw_drawable()) drawable->flushed(context, draws_to_front(context));
}

void tell_surfaces_of_buffer_choice(Context& context) {
  if (!context.draw_drawable()) return;
  if (draws_to_front(context)) context.draw_drawable()->front_selected(context, /*for_drawing=*/true);
  const Framebuffer& read = *context.state<FramebufferState>().default_read;
  if (names_front(read, read.read_buffer)) context.read_drawable()->front_selected(context, /*for_drawing=*/false);
}

// Asking a server for a window's size is slow, so viewports that fit inside it, as in a split view, do not.
void tell_surface_of_viewport(Context& context, int x, int y, int width, int height) {
  Drawable* drawable = context.draw_drawable();
  if (!drawable || !context.state<FramebufferState>().draw->is_default()) return;
  const int64_t spare_width = int64_t{drawable->width()} - x - width;
  const int64_t spare_height = int64_t{drawable->height()} - y - height;
  const bool has_shrunk = x == 0 && y == 0 && (spare_width > 0 || spare_height > 0);
  if (has_shrunk || spare_width < 0 || spare_height < 0)
    drawable->check_size(context, int64_t{x} + width, int64_t{y} + height);
}

bool has_stale_surface_images(Context& context) {
  const FramebufferState& state = context.state<FramebufferState>();
  return !state.default_draw->has_images_of(context.draw_drawable()) ||
         !state.default_read->has_images_of(context.read_drawable());
}

}  // namespace tessera::gl
