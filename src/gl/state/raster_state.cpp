#include "gl/state/raster_state.h"

#include <cmath>
#include <span>

#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/state/fragment_state.h"
#include "gl/state_rows.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

const RasterState& raster(Context& context) { return context.state<RasterState>(); }

void put_point_size_range(Context&, GLuint, OutputValues out) { out.put(1, render::max_point_size); }
void put_line_width_range(Context&, GLuint, OutputValues out) { out.put(1, render::max_line_width); }
void put_size_granularity(Context&, GLuint, OutputValues out) { out.put(0.125f); }

// The vertex that chooses a primitive's layer and viewport.
void put_selecting_vertex(Context& context, GLuint, OutputValues out) {
  out.put(context.is_es() ? GL_LAST_VERTEX_CONVENTION : GL_PROVOKING_VERTEX);
}

void put_viewport(Context& context, GLuint index, OutputValues out) {
  const ViewportArea& area = raster(context).viewports[index];
  out.put(area.x, area.y, area.width, area.height);
}

void put_depth_range(Context& context, GLuint index, OutputValues out) {
  out.put_normalized(raster(context).depth_ranges[index].near);
  out.put_normalized(raster(context).depth_ranges[index].far);
}

static_assert(max_viewports == render::viewport_count);

constexpr StateVariable raster_variables[] = {
    {GL_VIEWPORT, put_viewport},
    {GL_VIEWPORT, put_viewport, max_viewports},
    {GL_DEPTH_RANGE, put_depth_range},
    {GL_DEPTH_RANGE, put_depth_range, max_viewports},
    member_row<&RasterState::min_sample_shading>(GL_MIN_SAMPLE_SHADING_VALUE),
    member_row<&RasterState::clip_origin>(GL_CLIP_ORIGIN),
    member_row<&RasterState::clip_depth_mode>(GL_CLIP_DEPTH_MODE),
    member_row<&RasterState::provoking_vertex>(GL_PROVOKING_VERTEX),
    member_row<&RasterState::point_size>(GL_POINT_SIZE),
    member_row<&RasterState::point_fade_threshold>(GL_POINT_FADE_THRESHOLD_SIZE),
    member_row<&RasterState::point_origin>(GL_POINT_SPRITE_COORD_ORIGIN),
    member_row<&RasterState::line_width>(GL_LINE_WIDTH),
    member_row<&RasterState::cull_mode>(GL_CULL_FACE_MODE),
    member_row<&RasterState::front_face>(GL_FRONT_FACE),
    {GL_POLYGON_MODE,
     [](Context& context, GLuint, OutputValues out) {
       out.put(raster(context).front_polygon_mode, raster(context).back_polygon_mode);
     }},
    member_row<&RasterState::offset_factor>(GL_POLYGON_OFFSET_FACTOR),
    member_row<&RasterState::offset_units>(GL_POLYGON_OFFSET_UNITS),
    member_row<&RasterState::offset_clamp>(GL_POLYGON_OFFSET_CLAMP),
    member_row<&RasterState::sample_coverage_value>(GL_SAMPLE_COVERAGE_VALUE),
    member_row<&RasterState::sample_coverage_invert>(GL_SAMPLE_COVERAGE_INVERT),
    {GL_SAMPLE_MASK_VALUE,
     [](Context& context, GLuint, OutputValues out) { out.put(static_cast<GLint>(raster(context).sample_mask_value)); },
     sample_mask_words},

    constant_row<max_viewport_size, max_viewport_size>(GL_MAX_VIEWPORT_DIMS),
    {GL_LAYER_PROVOKING_VERTEX, put_selecting_vertex},
    {GL_VIEWPORT_INDEX_PROVOKING_VERTEX, put_selecting_vertex},
    constant_row<max_viewports>(GL_MAX_VIEWPORTS),
    {GL_VIEWPORT_BOUNDS_RANGE, [](Context&, GLuint, OutputValues out) { out.put(-viewport_bound, viewport_bound); }},
    constant_row<render::subpixel_bits>(GL_VIEWPORT_SUBPIXEL_BITS),
    constant_row<sample_mask_words>(GL_MAX_SAMPLE_MASK_WORDS),
    constant_row<render::subpixel_bits>(GL_SUBPIXEL_BITS),
    {GL_POINT_SIZE_RANGE, put_point_size_range},
    {GL_POINT_SIZE_GRANULARITY, put_size_granularity},
    {GL_ALIASED_LINE_WIDTH_RANGE, put_line_width_range},
    {GL_SMOOTH_LINE_WIDTH_RANGE, put_line_width_range},
    {GL_SMOOTH_LINE_WIDTH_GRANULARITY, put_size_granularity},

    only(es_only, StateVariable{GL_MULTISAMPLE_LINE_WIDTH_RANGE, put_line_width_range}),
    only(es_only, StateVariable{GL_MULTISAMPLE_LINE_WIDTH_GRANULARITY, put_size_granularity}),

    legacy(StateVariable{GL_ALIASED_POINT_SIZE_RANGE, put_point_size_range}),
    legacy(constant_row<true>(GL_QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION)),
    legacy(member_row<&RasterState::line_stipple_pattern>(GL_LINE_STIPPLE_PATTERN)),
    legacy(member_row<&RasterState::line_stipple_repeat>(GL_LINE_STIPPLE_REPEAT)),
};

template <bool RasterState::* member>
constexpr Capability raster_flag(GLenum name) {
  return flag_row<member, Dirty::raster>(name);
}

template <uint32_t plane>
constexpr Capability clip_distance_row() {
  static_assert(plane < shader::limits::max_clip_distances);
  return bit_row<&RasterState::clip_distances, Dirty::raster, plane>(GL_CLIP_DISTANCE0);
}

constexpr Capability raster_capabilities[] = {
    raster_flag<&RasterState::cull_face>(GL_CULL_FACE),
    raster_flag<&RasterState::depth_clamp>(GL_DEPTH_CLAMP),
    raster_flag<&RasterState::rasterizer_discard>(GL_RASTERIZER_DISCARD),
    raster_flag<&RasterState::program_point_size>(GL_PROGRAM_POINT_SIZE),
    raster_flag<&RasterState::line_smooth>(GL_LINE_SMOOTH),
    raster_flag<&RasterState::polygon_smooth>(GL_POLYGON_SMOOTH),
    raster_flag<&RasterState::offset_fill>(GL_POLYGON_OFFSET_FILL),
    raster_flag<&RasterState::offset_line>(GL_POLYGON_OFFSET_LINE),
    raster_flag<&RasterState::offset_point>(GL_POLYGON_OFFSET_POINT),
    raster_flag<&RasterState::multisample>(GL_MULTISAMPLE),
    raster_flag<&RasterState::alpha_to_coverage>(GL_SAMPLE_ALPHA_TO_COVERAGE),
    raster_flag<&RasterState::alpha_to_one>(GL_SAMPLE_ALPHA_TO_ONE),
    raster_flag<&RasterState::sample_coverage>(GL_SAMPLE_COVERAGE),
    raster_flag<&RasterState::sample_mask>(GL_SAMPLE_MASK),
    raster_flag<&RasterState::sample_shading>(GL_SAMPLE_SHADING),
    clip_distance_row<0>(),
    clip_distance_row<1>(),
    clip_distance_row<2>(),
    clip_distance_row<3>(),
    clip_distance_row<4>(),
    clip_distance_row<5>(),
    clip_distance_row<6>(),
    clip_distance_row<7>(),
    legacy(raster_flag<&RasterState::point_smooth>(GL_POINT_SMOOTH)),
    legacy(raster_flag<&RasterState::line_stipple>(GL_LINE_STIPPLE)),
    legacy(raster_flag<&RasterState::polygon_stipple>(GL_POLYGON_STIPPLE)),
};

render::PolygonMode to_polygon_mode(GLenum mode) {
  return mode == GL_FILL   ? render::PolygonMode::fill
         : mode == GL_LINE ? render::PolygonMode::line
                           : render::PolygonMode::point;
}

uint32_t enabled_samples(const RasterState& state, uint32_t samples) {
  uint32_t mask = state.sample_mask ? state.sample_mask_value : ~0u;
  if (state.sample_coverage) {
    const uint32_t covered = (1u << std::lround(state.sample_coverage_value * static_cast<float>(samples))) - 1;
    mask &= state.sample_coverage_invert ? ~covered : covered;
  }
  return mask;
}

render::RasterState to_raster_state(const RasterState& state, uint32_t samples) {
  return {
      .discards_primitives = state.rasterizer_discard,
      .culls_front = state.cull_face && state.cull_mode != GL_BACK,
      .culls_back = state.cull_face && state.cull_mode != GL_FRONT,
      .front_is_clockwise = state.front_face == GL_CW,
      .first_vertex_provokes = state.provoking_vertex == GL_FIRST_VERTEX_CONVENTION,
      .front_mode = to_polygon_mode(state.front_polygon_mode),
      .back_mode = to_polygon_mode(state.back_polygon_mode),
      .offsets_polygons = {state.offset_fill, state.offset_line, state.offset_point},
      .offset_factor = state.offset_factor,
      .offset_units = state.offset_units,
      .offset_clamp = state.offset_clamp,
      .line_width = state.line_width,
      .point_size = state.point_size,
      .program_sets_point_size = state.program_point_size,
      .point_origin_lower_left = state.point_origin == GL_LOWER_LEFT,
      .smooth_polygons = state.polygon_smooth,
      .smooth_lines = state.line_smooth,
      .smooth_points = state.point_smooth,
      .stipples_lines = state.line_stipple,
      .line_stipple = state.line_stipple_pattern,
      .line_stipple_factor = state.line_stipple_repeat,
      .stipples_polygons = state.polygon_stipple,
      .clamps_depth = state.depth_clamp,
      .clip_distances = state.clip_distances,
      .multisample = state.multisample,
      .alpha_to_coverage = state.alpha_to_coverage,
      .alpha_to_one = state.alpha_to_one,
      .sample_mask = enabled_samples(state, samples),
      .min_sample_shading = state.sample_shading ? state.min_sample_shading : 0,
  };
}

render::Viewport to_viewport(const RasterState& state, uint32_t index, const render::Rect& scissor) {
  const ViewportArea& area = state.viewports[index];
  return {
      .x = area.x,
      .y = area.y,
      .width = area.width,
      .height = area.height,
      .near = static_cast<float>(state.depth_ranges[index].near),
      .far = static_cast<float>(state.depth_ranges[index].far),
      .origin_upper_left = state.clip_origin == GL_UPPER_LEFT,
      .depth_zero_to_one = state.clip_depth_mode == GL_ZERO_TO_ONE,
      .scissor = scissor,
  };
}

}  // namespace

std::span<const StateVariable> RasterState::variables() const { return raster_variables; }
std::span<const Capability> RasterState::capabilities() const { return raster_capabilities; }

void RasterState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_VIEWPORT_BIT)) saved.keep(Dirty::viewport, viewports, depth_ranges);
  if (saved.has(GL_TRANSFORM_BIT)) saved.keep(Dirty::raster | Dirty::viewport, clip_origin, clip_depth_mode);
  if (saved.has(GL_LIGHTING_BIT)) saved.keep(Dirty::raster, provoking_vertex);
  if (saved.has(GL_POINT_BIT)) saved.keep(Dirty::raster, point_size, point_fade_threshold, point_origin);
  if (saved.has(GL_LINE_BIT)) saved.keep(Dirty::raster, line_width, line_stipple_pattern, line_stipple_repeat);
  if (saved.has(GL_POLYGON_BIT)) {
    saved.keep(Dirty::raster, cull_mode, front_face, front_polygon_mode, back_polygon_mode, offset_factor, offset_units,
               offset_clamp);
  }
  if (saved.has(GL_POLYGON_STIPPLE_BIT)) saved.keep(Dirty::raster, polygon_stipple_rows);
  if (saved.has(GL_MULTISAMPLE_BIT))
    saved.keep(Dirty::raster, sample_coverage_value, sample_coverage_invert, min_sample_shading);
}

void flush_raster_state(Context& context, uint32_t samples) {
  if (context.is_dirty(Dirty::raster | Dirty::framebuffer)) {
    render::RasterState state = to_raster_state(raster(context), samples);
    state.cuts_points_at_viewport = context.is_in(es_only);  // ES 3.2, 12.5.
    if (context.has_fixed_function()) context.state<LegacyPipeline>().adapt_points(context, state);
    context.recorder().set_raster_state(state);
    if (raster(context).polygon_stipple) context.recorder().set_polygon_stipple(raster(context).polygon_stipple_rows);
  }
  if (context.is_dirty(Dirty::viewport)) {
    const FragmentState& fragment = context.state<FragmentState>();
    const bool may_differ =
        raster(context).viewports_may_differ || (fragment.scissor_tests != 0 && fragment.scissor_tests != UINT16_MAX);
    for (uint32_t index = 0; index < (may_differ ? max_viewports : 1); ++index)
      context.recorder().set_viewport(to_viewport(raster(context), index, fragment.scissor_area(index)), index);
  }
}

}  // namespace tessera::gl
