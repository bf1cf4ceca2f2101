#include "gl/state/raster_api.h"

#include "gl/checks.h"
#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/state/raster_state.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

template <class T>
void set_raster(Context& context, T RasterState::* member, const std::type_identity_t<T>& value) {
  update(context, member_of(context, member), value, Dirty::raster);
}

}  // namespace

void provoking_vertex(Context& context, GLenum mode) {
  if (!check_enum(context, "mode", mode, {GL_FIRST_VERTEX_CONVENTION, GL_LAST_VERTEX_CONVENTION})) return;
  set_raster(context, &RasterState::provoking_vertex, mode);
}

void point_size(Context& context, GLfloat size) {
  if (!(size > 0)) return context.raise(GL_INVALID_VALUE, "size is {}, but must be positive", size);
  set_raster(context, &RasterState::point_size, size);
}

void point_parameter(Context& context, Arity arity, GLenum name, InputValues values) {
  if (context.has_fixed_function() && set_legacy_point_parameter(context, name, values, arity)) return;
  if (!check_enum(context, "pname", name, {GL_POINT_FADE_THRESHOLD_SIZE, GL_POINT_SPRITE_COORD_ORIGIN})) return;
  if (name == GL_POINT_FADE_THRESHOLD_SIZE) {
    const float size = values.as_float();
    if (size < 0) return context.raise(GL_INVALID_VALUE, "the threshold is {}, but must not be negative", size);
    set_raster(context, &RasterState::point_fade_threshold, size);
  } else if (check_enum(context, "the origin", values.as_enum(), {GL_LOWER_LEFT, GL_UPPER_LEFT})) {
    set_raster(context, &RasterState::point_origin, values.as_enum());
  }
}

void line_width(Context& context, GLfloat width) {
  if (!(width > 0)) return context.raise(GL_INVALID_VALUE, "width is {}, but must be positive", width);
  if (width > 1 && context.config().forward_compatible) {
    return context.raise(GL_INVALID_VALUE, "width is {}, but a forward-compatible context has no wide lines", width);
  }
  set_raster(context, &RasterState::line_width, width);
}

void cull_face(Context& context, GLenum mode) {
  if (check_enum(context, "mode", mode, {GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}))
    set_raster(context, &RasterState::cull_mode, mode);
}

void front_face(Context& context, GLenum mode) {
  if (check_enum(context, "mode", mode, {GL_CW, GL_CCW})) set_raster(context, &RasterState::front_face, mode);
}

void polygon_mode(Context& context, GLenum face, GLenum mode) {
  const bool is_one_side = context.is_compatibility_profile() && is_one_of(face, {GL_FRONT, GL_BACK});
  if (!is_one_side && !check_enum(context, "face", face, {GL_FRONT_AND_BACK})) return;
  if (!check_enum(context, "mode", mode, {GL_POINT, GL_LINE, GL_FILL})) return;
  if (face != GL_BACK) set_raster(context, &RasterState::front_polygon_mode, mode);
  if (face != GL_FRONT) set_raster(context, &RasterState::back_polygon_mode, mode);
}

void polygon_offset(Context& context, GLfloat factor, GLfloat units, GLfloat clamp) {
  set_raster(context, &RasterState::offset_factor, factor);
  set_raster(context, &RasterState::offset_units, units);
  set_raster(context, &RasterState::offset_clamp, clamp);
}

void sample_coverage(Context& context, GLfloat value, GLboolean invert) {
  set_raster(context, &RasterState::sample_coverage_value, clamp_to_unit(value));
  set_raster(context, &RasterState::sample_coverage_invert, invert);
}

void sample_maski(Context& context, GLuint index, GLbitfield mask) {
  if (check_index(context, "maskNumber", index, sample_mask_words))
    set_raster(context, &RasterState::sample_mask_value, mask);
}

void min_sample_shading(Context& context, GLfloat value) {
  set_raster(context, &RasterState::min_sample_shading, clamp_to_unit(value));
}

}  // namespace tessera::gl
