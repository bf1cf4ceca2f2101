#include "gl/legacy/pixels/raster_position.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <span>

#include "base/arithmetic.h"
#include "base/float_environment.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/fixed_function/effects_state.h"
#include "gl/legacy/fixed_function/lighting_state.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/legacy/fixed_function/texturing_state.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/legacy/pixels/driver_draw.h"
#include "gl/legacy/pixels/raster_api.h"
#include "gl/legacy/pixels/raster_lighting.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/pixels/pixel_state.h"
#include "gl/program/program_state.h"
#include "gl/state_rows.h"
#include "gl/texture/texture_state.h"
#include "gl/vertex/vertex_state.h"
#include "render/draw_state.h"
#include "render/framebuffer.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

RasterPosition& current(Context& context) { return context.state<RasterPositionState>().current; }

constexpr StateVariable raster_position_variables[] = {
    {GL_CURRENT_RASTER_POSITION_VALID,
     [](Context& context, GLuint, OutputValues out) { out.put(current(context).is_valid); }},
    {GL_CURRENT_RASTER_POSITION,
     [](Context& context, GLuint, OutputValues out) { put_vector(out, current(context).position); }},
    {GL_CURRENT_RASTER_DISTANCE,
     [](Context& context, GLuint, OutputValues out) { out.put(current(context).distance); }},
    {GL_CURRENT_RASTER_COLOR,
     [](Context& context, GLuint, OutputValues out) { put_color(out, current(context).color); }},
    {GL_CURRENT_RASTER_SECONDARY_COLOR,
     [](Context& context, GLuint, OutputValues out) { put_color(out, current(context).secondary_color); }},
    {GL_CURRENT_RASTER_TEXTURE_COORDS,
     [](Context& context, GLuint, OutputValues out) {
       if (const auto unit = checked_coordinate_unit(context))
         put_vector(out, current(context).texture_coordinates[*unit]);
     }},
    constant_row<1>(GL_CURRENT_RASTER_INDEX),
};

Vec4 to_vector(int size, InputValues coordinates) {
  Vec4 vector = {0, 0, 0, 1};
  for (int index = 0; index < size; ++index) vector[index] = coordinates.as_float(index);
  return vector;
}

Vec4 as_vertex_color(Context& context, Vec4 color) {
  if (!clamps_vertex_colors(context)) return color;
  for (float& channel : color) channel = std::clamp(channel, 0.0f, 1.0f);
  return color;
}

// With the current attributes as they are. `eye_distance` counts unless fog has a coordinate of its own.
RasterPosition untransformed(Context& context, const Vec4& position, float eye_distance) {
  const VertexState& vertices = context.state<VertexState>();
  RasterPosition raster;
  raster.position = position;
  const bool has_fog_coordinate = context.state<EffectsState>().fog.source == GL_FOG_COORD;
  raster.distance = has_fog_coordinate ? vertices.current_floats(legacy_attribute::fog_coordinate)[0] : eye_distance;
  raster.color = as_vertex_color(context, vertices.current_floats(legacy_attribute::color));
  raster.secondary_color = as_vertex_color(context, vertices.current_floats(legacy_attribute::secondary_color));
  for (uint32_t set = 0; set < raster.texture_coordinates.size(); ++set) {
    raster.texture_coordinates[set] = vertices.current_floats(legacy_attribute::texture_coordinate + set);
  }
  return raster;
}

// `depth` runs from 0 at the near plane to 1 at the far one.
float window_depth(const RasterState& state, float depth) {
  return static_cast<float>(
      std::lerp(state.depth_ranges[0].near, state.depth_ranges[0].far, std::clamp(depth, 0.0f, 1.0f)));
}

// Labels are mostly placed by matrices alone, and perhaps lit. That is done here, since a draw would wait for all
// before it.
bool is_plain_fixed_function(Context& context) {
  return LegacyPipeline::is_fixed_function(context, shader::Stage::vertex) &&
         context.state<TexturingState>().generated_units == std::array<uint8_t, 4>{} &&
         context.state<RasterState>().clip_distances == 0;
}

std::optional<RasterPosition> transform_directly(Context& context, const Vec4& vertex) {
  const FloatEnvironment environment;
  TransformState& transform = context.state<TransformState>();
  const RasterState& state = context.state<RasterState>();
  const auto [x, y, z, w] = transform.modelview_projection().top() * vertex;
  const float depth = state.clip_depth_mode == GL_ZERO_TO_ONE ? z / w : (z / w + 1) / 2;
  if (!(w > 0 && std::abs(x) <= w && std::abs(y) <= w && (state.depth_clamp || (depth >= 0 && depth <= 1)))) {
    return std::nullopt;
  }
  const auto to_window = [](float normalized, float start, float size) {
    return static_cast<float>(start + (normalized + 1.0) / 2 * size);
  };
  const ViewportArea& viewport = state.viewports[0];
  const Vec4 position = {to_window(x / w, viewport.x, viewport.width),
                         to_window(state.clip_origin == GL_UPPER_LEFT ? -y / w : y / w, viewport.y, viewport.height),
                         window_depth(state, depth), w};
  const Vec4 eye = transform.modelview.top() * vertex;
  RasterPosition raster = untransformed(context, position, std::abs(eye[2]));
  if (context.state<LightingState>().lighting) {
    const LitColors lit = light_vertex(context, eye);
    raster.color = as_vertex_color(context, lit.primary);
    raster.secondary_color = as_vertex_color(context, lit.secondary);
  }
  for_each_bit(transform.texture_matrices, [&](unsigned set) {
    raster.texture_coordinates[set] = transform.textures[set].top() * raster.texture_coordinates[set];
  });
  return raster;
}

RasterPosition from_logged_vertex(std::span<const float> words) {
  const auto vector_at = [&](uint32_t word) {
    return Vec4{words[word], words[word + 1], words[word + 2], words[word + 3]};
  };
  RasterPosition raster;
  raster.position = vector_at(0);
  words = words.subspan(raster.position.size());
  raster.distance = words[shader::logged_word::fog_coordinate];
  raster.color = vector_at(shader::logged_word::front_color);
  raster.secondary_color = vector_at(shader::logged_word::secondary_color);
  for (uint32_t set = 0; set < raster.texture_coordinates.size(); ++set) {
    raster.texture_coordinates[set] = vector_at(shader::logged_word::texture_coordinates + 4 * set);
  }
  return raster;
}

// Draws a point into a log. The draw framebuffer has no part in that, and need not be complete.
std::optional<RasterPosition> transform_by_pipeline(Context& context, const Vec4& vertex) {
  flush_vertices(context);
  const DriverDraw scope(context, {.logged_words = shader::logged_word::count, .skips_geometry_stage = true});
  context.state<RasterState>().rasterizer_discard = false;
  context.mark_dirty(Dirty::all);
  if (!flush_program_state(context)) return std::nullopt;
  const shader::LinkedProgram& program = context.state<ProgramState>().drawn().linked();
  flush_texture_state(context);
  flush_raster_state(context, 1);

  render::Recorder& recorder = context.recorder();
  for_each_bit(program.attribute_mask, [&](unsigned location) {
    recorder.set_vertex_attribute(location, current_source(context.state<VertexState>(), location));
  });
  recorder.set_vertex_attribute(legacy_attribute::position, {.constant = std::bit_cast<AttributeValue>(vertex)});
  const auto log = make_ref<render::PrimitiveLog>(shader::logged_word::count);
  recorder.set_framebuffer({.width = 1, .height = 1});
  recorder.set_primitive_log(log);
  recorder.draw({.topology = render::Topology::points, .count = 1});
  recorder.set_primitive_log(nullptr);
  recorder.wait_until_idle(*log, render::Access::read);
  if (log->entries.empty()) return std::nullopt;
  return from_logged_vertex(log->words);
}

// Bitmaps that are waiting have their places already, but take all else from the raster position when they are drawn.
bool have_same_fragments(const RasterPosition& a, const RasterPosition& b) {
  return a.position[2] == b.position[2] && a.distance == b.distance && a.color == b.color &&
         a.secondary_color == b.secondary_color && a.texture_coordinates == b.texture_coordinates;
}

void set_raster_position(Context& context, const RasterPosition& raster) {
  const RasterPositionState& state = context.state<RasterPositionState>();
  if (!state.bitmaps.is_empty() && !have_same_fragments(state.current, raster)) flush_vertices(context);
  current(context) = raster;
  report_new_raster_position(context, raster.position[2]);
}

}  // namespace

std::span<const StateVariable> RasterPositionState::variables() const { return raster_position_variables; }

void RasterPositionState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_CURRENT_BIT)) saved.keep(Dirty::none, current);
}

void raster_pos(Context& context, int size, InputValues coordinates) {
  const Vec4 vertex = to_vector(size, coordinates);
  const std::optional<RasterPosition> raster =
      is_plain_fixed_function(context) ? transform_directly(context, vertex) : transform_by_pipeline(context, vertex);
  if (raster) return set_raster_position(context, *raster);
  current(context).is_valid = false;
}

void window_pos(Context& context, int size, InputValues coordinates) {
  Vec4 position = to_vector(size, coordinates);
  position[2] = window_depth(context.state<RasterState>(), position[2]);
  set_raster_position(context, untransformed(context, position, 0));
}

}  // namespace tessera::gl
