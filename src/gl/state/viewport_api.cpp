#include "gl/state/viewport_api.h"

#include <algorithm>
#include <array>

#include "gl/checks.h"
#include "gl/framebuffer/surface_events.h"
#include "gl/state/fragment_state.h"
#include "gl/state/raster_state.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

template <class T>
void set_all(Context& context, std::array<T, max_viewports>& values, const T& value) {
  if (values[0] == value && !context.state<RasterState>().viewports_may_differ) return;
  values.fill(value);
  context.mark_dirty(Dirty::viewport);
}

// `read(at)` gives the value for index `first + at`.
template <class T, class Read>
void set_some(Context& context, std::array<T, max_viewports>& values, GLuint first, GLsizei count, const Read& read) {
  for (GLsizei at = 0; at < count; ++at) values[first + at] = read(at);
  context.state<RasterState>().viewports_may_differ = true;
  context.mark_dirty(Dirty::viewport);
}

bool check_span(Context& context, GLuint first, GLsizei count) {
  return check_not_negative(context, "count", count) &&
         (uint64_t{first} + count <= max_viewports ||
          context.reject(GL_INVALID_VALUE, "{} viewports from {} on reach past the {} that exist", count, first,
                         max_viewports));
}

// Each rectangle is four values.
bool check_sizes(Context& context, GLsizei count, InputValues values) {
  for (GLsizei at = 0; at < count; ++at) {
    if (values.as_float(4 * at + 2) < 0 || values.as_float(4 * at + 3) < 0)
      return context.reject(GL_INVALID_VALUE, "rectangle {} has a negative width or height", at);
  }
  return true;
}

}  // namespace

ViewportArea ViewportArea::within_limits() const {
  // A NaN becomes the lower bound.
  const auto limit = [](float value, float least, float most) { return value > least ? std::min(value, most) : least; };
  return {limit(x, -viewport_bound, viewport_bound), limit(y, -viewport_bound, viewport_bound),
          limit(width, 0, max_viewport_size), limit(height, 0, max_viewport_size)};
}

void viewport(Context& context, GLint x, GLint y, GLsizei width, GLsizei height) {
  if (!check_not_negative(context, "width", width) || !check_not_negative(context, "height", height)) return;
  set_all(context, context.state<RasterState>().viewports,
          ViewportArea(WindowRect{x, y, width, height}).within_limits());
  tell_surface_of_viewport(context, x, y, width, height);
}

void set_viewports(Context& context, GLuint first, GLsizei count, InputValues values) {
  if (!check_span(context, first, count) || !check_sizes(context, count, values)) return;
  set_some(context, context.state<RasterState>().viewports, first, count, [&](size_t at) {
    return ViewportArea(values.as_float(4 * at), values.as_float(4 * at + 1), values.as_float(4 * at + 2),
                        values.as_float(4 * at + 3))
        .within_limits();
  });
}

void depth_range(Context& context, GLdouble near, GLdouble far) {
  set_all(context, context.state<RasterState>().depth_ranges, {clamp_to_unit(near), clamp_to_unit(far)});
}

void set_depth_ranges(Context& context, GLuint first, GLsizei count, InputValues values) {
  if (!check_span(context, first, count)) return;
  set_some(context, context.state<RasterState>().depth_ranges, first, count, [&](size_t at) {
    return DepthRange{clamp_to_unit(values.as_double(2 * at)), clamp_to_unit(values.as_double(2 * at + 1))};
  });
}

void scissor(Context& context, GLint x, GLint y, GLsizei width, GLsizei height) {
  if (!check_not_negative(context, "width", width) || !check_not_negative(context, "height", height)) return;
  set_all(context, context.state<FragmentState>().scissors, {x, y, width, height});
}

void set_scissors(Context& context, GLuint first, GLsizei count, InputValues values) {
  if (!check_span(context, first, count) || !check_sizes(context, count, values)) return;
  set_some(context, context.state<FragmentState>().scissors, first, count, [&](size_t at) {
    return WindowRect{values.as_int(4 * at), values.as_int(4 * at + 1), values.as_int(4 * at + 2),
                      values.as_int(4 * at + 3)};
  });
}

void clip_control(Context& context, GLenum origin, GLenum depth_mode) {
  if (!check_enum(context, "origin", origin, {GL_LOWER_LEFT, GL_UPPER_LEFT})) return;
  if (!check_enum(context, "depth", depth_mode, {GL_NEGATIVE_ONE_TO_ONE, GL_ZERO_TO_ONE})) return;
  RasterState& state = context.state<RasterState>();
  update(context, state.clip_origin, origin, Dirty::viewport);
  update(context, state.clip_depth_mode, depth_mode, Dirty::viewport);
}

}  // namespace tessera::gl
