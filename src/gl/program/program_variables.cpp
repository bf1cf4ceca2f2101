// The state variables of shaders and programs, which are nearly all limits.
#include <array>
#include <span>

#include "gl/program/program_pipeline.h"
#include "gl/program/program_state.h"
#include "gl/state_rows.h"
#include "shader/limits.h"

namespace tessera::gl {
namespace {

namespace limits = shader::limits;

template <const std::array<uint32_t, 3>& values>
constexpr StateVariable axes_row(GLenum name) {
  return {name, [](Context&, GLuint axis, OutputValues out) { out.put(values[axis]); }, values.size()};
}

#define TESSERA_STAGE_LIMITS(STAGE)                                                                              \
  constant_row<limits::max_stage_uniform_components>(GL_MAX_##STAGE##_UNIFORM_COMPONENTS),                       \
      constant_row<limits::max_combined_stage_uniform_components>(GL_MAX_COMBINED_##STAGE##_UNIFORM_COMPONENTS), \
      constant_row<limits::max_stage_uniform_blocks>(GL_MAX_##STAGE##_UNIFORM_BLOCKS),                           \
      constant_row<limits::max_stage_storage_blocks>(GL_MAX_##STAGE##_SHADER_STORAGE_BLOCKS),                    \
      constant_row<limits::max_stage_atomic_counters>(GL_MAX_##STAGE##_ATOMIC_COUNTERS),                         \
      constant_row<limits::max_stage_atomic_counter_buffers>(GL_MAX_##STAGE##_ATOMIC_COUNTER_BUFFERS),           \
      constant_row<limits::max_stage_image_uniforms>(GL_MAX_##STAGE##_IMAGE_UNIFORMS)

constexpr StateVariable program_variables[] = {
    {GL_CURRENT_PROGRAM,
     [](Context& context, GLuint, OutputValues out) { out.put(name_of(context.state<ProgramState>().program())); }},
    {GL_PROGRAM_PIPELINE_BINDING,
     [](Context& context, GLuint, OutputValues out) { out.put(name_of(context.state<ProgramState>().pipeline())); }},
    {GL_MAX_SHADER_COMPILER_THREADS_KHR,
     [](Context& context, GLuint, OutputValues out) {
       out.put(static_cast<GLint>(context.state<ProgramState>().compiler_threads));
     }},
    constant_row<true>(GL_SHADER_COMPILER),
    {GL_MIN_FRAGMENT_INTERPOLATION_OFFSET, [](Context&, GLuint, OutputValues out) { out.put(-0.5f); }},
    {GL_MAX_FRAGMENT_INTERPOLATION_OFFSET, [](Context&, GLuint, OutputValues out) { out.put(0.5f); }},
    constant_row<8>(GL_FRAGMENT_INTERPOLATION_OFFSET_BITS),
    constant_row<true>(GL_FRAGMENT_SHADER_DISCARDS_SAMPLES_EXT),
    constant_row<UINT32_MAX>(GL_MAX_ELEMENT_INDEX),
    {GL_NUM_SHADER_BINARY_FORMATS,
     [](Context& context, GLuint, OutputValues out) { out.put(context.is_es() ? 0 : 1); }},
    {GL_SHADER_BINARY_FORMATS,
     [](Context& context, GLuint, OutputValues out) {
       if (!context.is_es()) out.put(GL_SHADER_BINARY_FORMAT_SPIR_V);
     }},
    constant_row<1>(GL_NUM_PROGRAM_BINARY_FORMATS),
    constant_row<program_binary_format>(GL_PROGRAM_BINARY_FORMATS),
    axes_row<limits::max_work_group_count>(GL_MAX_COMPUTE_WORK_GROUP_COUNT),
    axes_row<limits::max_work_group_size>(GL_MAX_COMPUTE_WORK_GROUP_SIZE),
    axes_row<limits::max_work_group_size>(GL_MAX_COMPUTE_VARIABLE_GROUP_SIZE_ARB),
    TESSERA_STAGE_LIMITS(VERTEX),
    TESSERA_STAGE_LIMITS(TESS_CONTROL),
    TESSERA_STAGE_LIMITS(TESS_EVALUATION),
    TESSERA_STAGE_LIMITS(GEOMETRY),
    TESSERA_STAGE_LIMITS(FRAGMENT),
    TESSERA_STAGE_LIMITS(COMPUTE),
    constant_row<limits::max_vertex_attributes>(GL_MAX_VERTEX_ATTRIBS),
    constant_row<limits::max_clip_distances>(GL_MAX_CLIP_DISTANCES),
    constant_row<limits::max_cull_distances>(GL_MAX_CULL_DISTANCES),
    constant_row<limits::max_combined_clip_and_cull_distances>(GL_MAX_COMBINED_CLIP_AND_CULL_DISTANCES),
    constant_row<limits::max_dual_source_draw_buffers>(GL_MAX_DUAL_SOURCE_DRAW_BUFFERS),
    constant_row<limits::max_varying_components>(GL_MAX_VARYING_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_VERTEX_OUTPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_TESS_CONTROL_INPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_TESS_CONTROL_OUTPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_TESS_EVALUATION_INPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_TESS_EVALUATION_OUTPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_GEOMETRY_INPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_GEOMETRY_OUTPUT_COMPONENTS),
    constant_row<limits::max_varying_components>(GL_MAX_FRAGMENT_INPUT_COMPONENTS),
    constant_row<limits::max_varying_vectors>(GL_MAX_VARYING_VECTORS),
    constant_row<limits::max_patch_vertices>(GL_MAX_PATCH_VERTICES),
    constant_row<limits::max_tess_gen_level>(GL_MAX_TESS_GEN_LEVEL),
    constant_row<limits::max_tess_patch_components>(GL_MAX_TESS_PATCH_COMPONENTS),
    constant_row<limits::max_tess_control_total_output_components>(GL_MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS),
    constant_row<limits::max_geometry_output_vertices>(GL_MAX_GEOMETRY_OUTPUT_VERTICES),
    constant_row<limits::max_geometry_total_output_components>(GL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS),
    constant_row<limits::max_geometry_invocations>(GL_MAX_GEOMETRY_SHADER_INVOCATIONS),
    constant_row<limits::max_vertex_streams>(GL_MAX_VERTEX_STREAMS),
    constant_row<limits::max_work_group_invocations>(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
    constant_row<limits::max_work_group_invocations>(GL_MAX_COMPUTE_VARIABLE_GROUP_INVOCATIONS_ARB),
    constant_row<limits::max_shared_memory_size>(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
    constant_row<limits::max_stage_uniform_vectors>(GL_MAX_VERTEX_UNIFORM_VECTORS),
    constant_row<limits::max_stage_uniform_vectors>(GL_MAX_FRAGMENT_UNIFORM_VECTORS),
    constant_row<limits::max_uniform_locations>(GL_MAX_UNIFORM_LOCATIONS),
    constant_row<limits::max_combined_uniform_blocks>(GL_MAX_COMBINED_UNIFORM_BLOCKS),
    constant_row<limits::max_uniform_buffer_bindings>(GL_MAX_UNIFORM_BUFFER_BINDINGS),
    constant_row<limits::max_uniform_block_size>(GL_MAX_UNIFORM_BLOCK_SIZE),
    constant_row<limits::max_combined_storage_blocks>(GL_MAX_COMBINED_SHADER_STORAGE_BLOCKS),
    constant_row<limits::max_storage_buffer_bindings>(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS),
    constant_row<limits::max_storage_block_size>(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
    constant_row<limits::max_combined_atomic_counters>(GL_MAX_COMBINED_ATOMIC_COUNTERS),
    constant_row<limits::max_combined_atomic_counter_buffers>(GL_MAX_COMBINED_ATOMIC_COUNTER_BUFFERS),
    constant_row<limits::max_atomic_counter_buffer_bindings>(GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS),
    constant_row<limits::max_atomic_counter_buffer_size>(GL_MAX_ATOMIC_COUNTER_BUFFER_SIZE),
    constant_row<limits::max_stage_texture_units>(GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS),
    constant_row<limits::max_stage_texture_units>(GL_MAX_TESS_CONTROL_TEXTURE_IMAGE_UNITS),
    constant_row<limits::max_stage_texture_units>(GL_MAX_TESS_EVALUATION_TEXTURE_IMAGE_UNITS),
    constant_row<limits::max_stage_texture_units>(GL_MAX_GEOMETRY_TEXTURE_IMAGE_UNITS),
    constant_row<limits::max_stage_texture_units>(GL_MAX_TEXTURE_IMAGE_UNITS),
    constant_row<limits::max_stage_texture_units>(GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS),
    constant_row<limits::max_combined_texture_units>(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS),
    constant_row<limits::min_texel_offset>(GL_MIN_PROGRAM_TEXEL_OFFSET),
    constant_row<limits::max_texel_offset>(GL_MAX_PROGRAM_TEXEL_OFFSET),
    constant_row<limits::min_gather_offset>(GL_MIN_PROGRAM_TEXTURE_GATHER_OFFSET),
    constant_row<limits::max_gather_offset>(GL_MAX_PROGRAM_TEXTURE_GATHER_OFFSET),
    constant_row<4>(GL_MAX_PROGRAM_TEXTURE_GATHER_COMPONENTS_ARB),
    constant_row<limits::max_combined_image_uniforms>(GL_MAX_COMBINED_IMAGE_UNIFORMS),
    constant_row<limits::max_combined_shader_output_resources>(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES),
    constant_row<limits::max_subroutines>(GL_MAX_SUBROUTINES),
    constant_row<limits::max_subroutine_uniform_locations>(GL_MAX_SUBROUTINE_UNIFORM_LOCATIONS),
    constant_row<limits::max_feedback_buffers>(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS),
    constant_row<limits::max_feedback_buffers>(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS),
    constant_row<limits::max_feedback_separate_components>(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS),
    constant_row<limits::max_feedback_interleaved_components>(GL_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS),
};

#undef TESSERA_STAGE_LIMITS

}  // namespace

std::span<const StateVariable> ProgramState::variables() const { return program_variables; }

}  // namespace tessera::gl
