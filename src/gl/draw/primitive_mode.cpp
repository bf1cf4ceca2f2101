#include "gl/draw/primitive_mode.h"

#include <algorithm>
#include <iterator>

#include "gl/context.h"
#include "render/draw_state.h"

namespace tessera::gl {
namespace {

using enum ir::PrimitiveKind;
using render::Topology;

// In the order of their values.
constexpr PrimitiveMode primitive_modes[] = {
    // name, spelling, topology, kind, vertices for a geometry shader, step, overlap
    {GL_POINTS, "GL_POINTS", Topology::points, point, 1, 1, 0},
    {GL_LINES, "GL_LINES", Topology::lines, line, 2, 2, 0},
    {GL_LINE_LOOP, "GL_LINE_LOOP", Topology::line_loop, line, 2, 0, 0},
    {GL_LINE_STRIP, "GL_LINE_STRIP", Topology::line_strip, line, 2, 1, 1},
    {GL_TRIANGLES, "GL_TRIANGLES", Topology::triangles, triangle, 3, 3, 0},
    {GL_TRIANGLE_STRIP, "GL_TRIANGLE_STRIP", Topology::triangle_strip, triangle, 3, 2, 2},
    {GL_TRIANGLE_FAN, "GL_TRIANGLE_FAN", Topology::triangle_fan, triangle, 3, 0, 0},
    {GL_QUADS, "GL_QUADS", Topology::quads, triangle, 0, 4, 0},
    {GL_QUAD_STRIP, "GL_QUAD_STRIP", Topology::quad_strip, triangle, 0, 2, 2},
    {GL_POLYGON, "GL_POLYGON", Topology::polygon, triangle, 0, 0, 0},
    {GL_LINES_ADJACENCY, "GL_LINES_ADJACENCY", Topology::lines_adjacency, line, 4, 4, 0},
    {GL_LINE_STRIP_ADJACENCY, "GL_LINE_STRIP_ADJACENCY", Topology::line_strip_adjacency, line, 4, 1, 3},
    {GL_TRIANGLES_ADJACENCY, "GL_TRIANGLES_ADJACENCY", Topology::triangles_adjacency, triangle, 6, 6, 0},
    {GL_TRIANGLE_STRIP_ADJACENCY, "GL_TRIANGLE_STRIP_ADJACENCY", Topology::triangle_strip_adjacency, triangle, 6, 0, 0},
    {GL_PATCHES, "GL_PATCHES", Topology::patches, triangle, 0, 0, 0},
};
static_assert(std::end(primitive_modes)[-1].name == std::size(primitive_modes) - 1);

}  // namespace

const PrimitiveMode* find_primitive_mode(const Context& context, GLenum name) {
  const bool is_legacy = name >= GL_QUADS && name <= GL_POLYGON;
  if (name >= std::size(primitive_modes) || (is_legacy && !context.is_compatibility_profile())) return nullptr;
  if (name > GL_POLYGON && context.is_es1()) return nullptr;
  return &primitive_modes[name];
}

const PrimitiveMode& primitive_mode_of(Topology topology) {
  return *std::ranges::find(primitive_modes, topology, &PrimitiveMode::topology);
}

const PrimitiveMode* checked_primitive_mode(Context& context, GLenum name) {
  const PrimitiveMode* mode = find_primitive_mode(context, name);
  if (!mode) context.raise(GL_INVALID_ENUM, "mode {} is not a type of primitive in this context", EnumName{name});
  return mode;
}

}  // namespace tessera::gl
