#include "gl/draw/prepare_draw.h"

#include <bit>

#include "gl/context.h"
#include "gl/feedback/feedback_state.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/legacy/fixed_function/pipeline.h"
#include "gl/program/program_state.h"
#include "gl/query/query_state.h"
#include "gl/state/fragment_state.h"
#include "gl/state/raster_state.h"
#include "gl/texture/texture_state.h"
#include "gl/vertex/vertex_state.h"
#include "render/geometry/tessellator.h"

namespace tessera::gl {
namespace {

const shader::LinkedProgram& current_program(Context& context) {
  return context.state<ProgramState>().drawn().linked();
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

bool check_blend_state(Context& context) {
  return !context.is_dirty(Dirty::blend | Dirty::framebuffer | Dirty::program | Dirty::fixed_function) ||
         check_blending(context, draw_buffer_count(context), current_program(context).code->fragment.advanced_blends);
}

// The dirty bits stay set after a failure, so the next draw meets the same error.
bool flush_state(Context& context) {
  if (!flush_framebuffer_state(context) || !flush_program_state(context) || !check_blend_state(context)) return false;
  flush_texture_state(context);
  if (context.is_dirty(Dirty::vertex_array)) context.state<VertexState>().flushed_locations = 0;
  flush_raster_state(context, draw_framebuffer_samples(context));
  flush_fragment_state(context);
  context.clear_dirty(Dirty::all);
  return true;
}

bool check_patches_fit(Context& context, const PrimitiveMode& mode, const ir::Program& program) {
  const bool controls = program.stages[ir::Stage::tess_control] != nullptr;
  const bool evaluates = program.stages[ir::Stage::tess_evaluation] != nullptr;
  if (mode.name != GL_PATCHES) {
    return (!controls && !evaluates) ||
           context.reject(GL_INVALID_OPERATION, "mode is {}, but tessellation takes only GL_PATCHES", mode.spelling);
  }
  if (controls != evaluates && context.is_es()) {
    return context.reject(GL_INVALID_OPERATION, "OpenGL ES needs both tessellation shaders, or neither");
  }
  return evaluates || context.reject(GL_INVALID_OPERATION, "GL_PATCHES needs a tessellation evaluation shader");
}

// Each stage must take the primitives that the one before it makes (GL 4.6 core, 11.2, 11.3.1 and 13.3.2).
bool check_primitives_fit(Context& context, const PrimitiveMode& mode) {
  const ir::Program& program = *current_program(context).code;
  if (!check_patches_fit(context, mode, program)) return false;
  const char* source = mode.spelling;
  ir::PrimitiveKind kind = mode.kind;
  uint32_t vertices = mode.geometry_input_vertices;
  if (mode.name == GL_PATCHES) {
    source = "tessellation";
    kind = render::tessellated_kind(program.tessellation);
    vertices = static_cast<uint32_t>(kind) + 1;
  }
  if (program.stages[ir::Stage::geometry]) {
    if (program.geometry.input_vertices != vertices) {
      return context.reject(GL_INVALID_OPERATION,
                            "{} does not make the primitives of {} vertices that the geometry shader takes", source,
                            program.geometry.input_vertices);
    }
    source = "the geometry shader";
    kind = program.geometry.output;
  }
  const FeedbackState& feedback = context.state<FeedbackState>();
  return !feedback.is_active() || feedback.bound->primitives == kind ||
         context.reject(GL_INVALID_OPERATION, "{} does not make the primitives that transform feedback was begun with",
                        source);
}

}  // namespace

bool validate_pipeline(Context& context, const PrimitiveMode& mode) {
  if (context.has_fixed_function()) {
    context.state<LegacyPipeline>().set_primitives(context, mode.kind);
  }
  if (context.is_dirty(Dirty::all) && !flush_state(context)) return false;
  return check_primitives_fit(context, mode);
}

bool prepare_pipeline(Context& context, const PrimitiveMode& mode) {
  return validate_pipeline(context, mode) && passes_render_condition(context);
}

uint32_t used_locations(Context& context) { return current_program(context).attribute_mask; }

bool prepare_draw(Context& context, const PrimitiveMode& mode) {
  const VertexArray* array = checked_vertex_array(context);
  if (!array || !check_arrays_unmapped(context, *array)) return false;
  if (context.mode().compiles_list) return true;
  if (!prepare_pipeline(context, mode)) return false;
  flush_vertex_state(context, used_locations(context));
  // Fixed function makes no vertices without positions.
  return !context.has_fixed_function() || (array->fed_locations() & 1) ||
         !LegacyPipeline::is_fixed_function(context, ir::Stage::vertex);
}

}  // namespace tessera::gl
