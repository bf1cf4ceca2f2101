#include "gl/draw/prepare_draw.h"

#include <algorithm>
#include <bit>

#include "gl/context.h"
#include "gl/feedback/feedback_state.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/program/program_state.h"
#include "gl/query/query_state.h"
#include "gl/state/fragment_state.h"
#include "gl/state/raster_state.h"
#include "gl/texture/texture_state.h"
#include "gl/vertex/vertex_state.h"
#include "render/draw_state.h"

namespace tessera::gl {
namespace {

using ir::PrimitiveKind;
using render::Topology;

struct PrimitiveMode {
  GLenum name;
  const char* spelling;  // The values are too small for EnumName to tell.
  Topology topology;
  PrimitiveKind kind;
  uint32_t geometry_input_vertices;
};

constexpr PrimitiveMode primitive_modes[] = {
    {GL_TRIANGLES, "GL_TRIANGLES", Topology::triangles, PrimitiveKind::triangle, 3},
    {GL_TRIANGLE_STRIP, "GL_TRIANGLE_STRIP", Topology::triangle_strip, PrimitiveKind::triangle, 3},
    {GL_TRIANGLE_FAN, "GL_TRIANGLE_FAN", Topology::triangle_fan, PrimitiveKind::triangle, 3},
    {GL_POINTS, "GL_POINTS", Topology::points, PrimitiveKind::point, 1},
    {GL_LINES, "GL_LINES", Topology::lines, PrimitiveKind::line, 2},
    {GL_LINE_STRIP, "GL_LINE_STRIP", Topology::line_strip, PrimitiveKind::line, 2},
    {GL_LINE_LOOP, "GL_LINE_LOOP", Topology::line_loop, PrimitiveKind::line, 2},
    {GL_LINES_ADJACENCY, "GL_LINES_ADJACENCY", Topology::lines_adjacency, PrimitiveKind::line, 4},
    {GL_LINE_STRIP_ADJACENCY, "GL_LINE_STRIP_ADJACENCY", Topology::line_strip_adjacency, PrimitiveKind::line, 4},
    {GL_TRIANGLES_ADJACENCY, "GL_TRIANGLES_ADJACENCY", Topology::triangles_adjacency, PrimitiveKind::triangle, 6},
    {GL_TRIANGLE_STRIP_ADJACENCY, "GL_TRIANGLE_STRIP_ADJACENCY", Topology::triangle_strip_adjacency,
     PrimitiveKind::triangle, 6},
};

const shader::LinkedProgram& current_program(Context& context) {
  return context.state<ProgramState>().executable()->linked();
}

// Any context may map a buffer at any time, so this result cannot be kept.
bool check_arrays_unmapped(Context& context, const VertexArray& array) {
  for (uint32_t left = array.enabled; left != 0; left &= left - 1) {
    const int index = std::countr_zero(left);
    const Buffer* buffer = array.bindings[array.attributes[index].binding].buffer.get();
    if (buffer && buffer->is_mapped_exclusively()) {
      return context.reject(GL_INVALID_OPERATION, "buffer {}, which holds attribute {}, is mapped", buffer->name(),
                            index);
    }
  }
  return true;
}

bool check_dual_source_blending(Context& context) {
  constexpr uint32_t limit = shader::limits::max_dual_source_draw_buffers;
  if (!context.is_dirty(Dirty::blend | Dirty::framebuffer)) return true;
  if (draw_buffer_count(context) <= limit || !context.state<FragmentState>().blends_two_sources()) return true;
  return context.reject(GL_INVALID_OPERATION, "blending from two sources allows only {} draw buffer", limit);
}

// The dirty bits stay set after a failure, so the next draw meets the same error.
bool flush_state(Context& context) {
  if (!flush_framebuffer_state(context) || !check_dual_source_blending(context) || !flush_program_state(context))
    return false;
  flush_texture_state(context);
  flush_vertex_state(context, current_program(context).attribute_mask);
  flush_raster_state(context, draw_framebuffer_samples(context));
  flush_fragment_state(context);
  context.clear_dirty();
  return true;
}

// Each stage must take the primitives that the one before it makes (GL 4.6 core, 11.3.1 and 13.3.2).
bool check_primitives_fit(Context& context, const PrimitiveMode& mode) {
  const ir::Program& program = *current_program(context).code;
  const bool has_geometry_stage = program.stages[ir::Stage::geometry] != nullptr;
  if (has_geometry_stage && program.geometry.input_vertices != mode.geometry_input_vertices) {
    return context.reject(GL_INVALID_OPERATION,
                          "mode {} does not make the primitives of {} vertices that the geometry shader takes",
                          mode.spelling, program.geometry.input_vertices);
  }
  const FeedbackState& feedback = context.state<FeedbackState>();
  if (!feedback.is_active() || feedback.primitives == (has_geometry_stage ? program.geometry.output : mode.kind))
    return true;
  return context.reject(GL_INVALID_OPERATION, "{} does not make the primitives that transform feedback was begun with",
                        has_geometry_stage ? "the geometry shader" : mode.spelling);
}

}  // namespace

bool prepare_draw(Context& context, GLenum mode_name, render::Draw& draw) {
  const PrimitiveMode* mode = std::ranges::find(primitive_modes, mode_name, &PrimitiveMode::name);
  if (mode == std::end(primitive_modes)) {
    return context.reject(GL_INVALID_ENUM, "mode {} is not a type of primitive in this context", EnumName{mode_name});
  }
  draw.topology = mode->topology;
  const VertexArray* array = checked_vertex_array(context);
  if (!array || !check_arrays_unmapped(context, *array)) return false;
  if (context.is_dirty(Dirty::all) && !flush_state(context)) return false;
  return check_primitives_fit(context, *mode) && passes_render_condition(context);
}

}  // namespace tessera::gl
