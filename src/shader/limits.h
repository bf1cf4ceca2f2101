#pragma once

#include <array>
#include <cstdint>

#include "ir/shader.h"

// The limits on shaders: GLSL's gl_Max* constants, the linker and glGet all read them here. A limit with "stage" in its
// name is the same for all six.
namespace tessera::shader::limits {

inline constexpr uint32_t max_vertex_attributes = 16;
inline constexpr uint32_t max_draw_buffers = ir::max_color_outputs;
inline constexpr uint32_t max_dual_source_draw_buffers = 1;
inline constexpr uint32_t max_clip_distances = ir::max_clip_distances;
inline constexpr uint32_t max_cull_distances = ir::max_cull_distances;
inline constexpr uint32_t max_combined_clip_and_cull_distances = 8;
inline constexpr uint32_t max_viewports = 16;
inline constexpr uint32_t max_samples = 8;  // Of images too.

// What one stage passes to the next: also the limit on each stage's input and output components.
inline constexpr uint32_t max_varying_components = 128;
inline constexpr uint32_t max_varying_vectors = max_varying_components / 4;

inline constexpr uint32_t max_patch_vertices = ir::max_patch_vertices;
inline constexpr uint32_t max_tess_gen_level = 64;
inline constexpr uint32_t max_tess_patch_components = 128;
inline constexpr uint32_t max_tess_control_total_output_components = 4096;

inline constexpr uint32_t max_geometry_output_vertices = 1024;
inline constexpr uint32_t max_geometry_total_output_components = 1024;
inline constexpr uint32_t max_geometry_invocations = 32;
inline constexpr uint32_t max_vertex_streams = ir::max_vertex_streams;

inline constexpr std::array<uint32_t, 3> max_work_group_count = {65535, 65535, 65535};
inline constexpr std::array<uint32_t, 3> max_work_group_size = {1024, 1024, 1024};  // Of variable ones too.
inline constexpr uint32_t max_work_group_invocations = 1024;                        // Likewise.
inline constexpr uint32_t max_shared_memory_size = 32768;
inline constexpr uint32_t subgroup_size = ir::subgroup_size;

inline constexpr uint32_t graphics_stage_count = 5;

inline constexpr uint32_t max_stage_uniform_components = 16384;  // Of the default block.
inline constexpr uint32_t max_stage_uniform_vectors = max_stage_uniform_components / 4;
inline constexpr uint32_t max_uniform_locations = graphics_stage_count * max_stage_uniform_components;
inline constexpr uint32_t max_stage_uniform_blocks = 15;
inline constexpr uint32_t max_combined_uniform_blocks = graphics_stage_count * max_stage_uniform_blocks;
inline constexpr uint32_t max_uniform_buffer_bindings = 120;
inline constexpr uint32_t max_uniform_block_size = 65536;
inline constexpr uint32_t max_combined_stage_uniform_components =
    max_stage_uniform_components + max_stage_uniform_blocks * max_uniform_block_size / 4;

inline constexpr uint32_t max_stage_storage_blocks = 16;
inline constexpr uint32_t max_combined_storage_blocks = graphics_stage_count * max_stage_storage_blocks;
inline constexpr uint32_t max_storage_buffer_bindings = max_combined_storage_blocks;
inline constexpr uint32_t max_storage_block_size = 1 << 27;

inline constexpr uint32_t max_stage_atomic_counters = 4096;
inline constexpr uint32_t max_combined_atomic_counters = 4096;
inline constexpr uint32_t max_stage_atomic_counter_buffers = 16;
inline constexpr uint32_t max_combined_atomic_counter_buffers = graphics_stage_count * max_stage_atomic_counter_buffers;
inline constexpr uint32_t max_atomic_counter_buffer_bindings = 16;
inline constexpr uint32_t max_atomic_counter_buffer_size = 16384;

inline constexpr uint32_t max_stage_texture_units = 32;
inline constexpr uint32_t max_combined_texture_units = graphics_stage_count * max_stage_texture_units;
inline constexpr int32_t min_texel_offset = -32;
inline constexpr int32_t max_texel_offset = 31;
inline constexpr int32_t min_gather_offset = -32;
inline constexpr int32_t max_gather_offset = 31;

inline constexpr uint32_t max_image_units = 256;
inline constexpr uint32_t max_stage_image_uniforms = 32;
inline constexpr uint32_t max_combined_image_uniforms = graphics_stage_count * max_stage_image_uniforms;
inline constexpr uint32_t max_combined_shader_output_resources =
    max_combined_image_uniforms + max_combined_storage_blocks + max_draw_buffers;

inline constexpr uint32_t max_subroutines = 256;
inline constexpr uint32_t max_subroutine_uniform_locations = 1024;

inline constexpr uint32_t max_feedback_buffers = ir::max_feedback_buffers;  // Also the limit on separate attributes.
inline constexpr uint32_t max_feedback_interleaved_components = 128;
inline constexpr uint32_t max_feedback_separate_components = 128;

// Of the compatibility profile, whose constants GLSL has up to version 1.30.
inline constexpr uint32_t max_lights = 8;
inline constexpr uint32_t max_program_matrices = 8;
inline constexpr uint32_t max_texture_coordinates = 8;
inline constexpr uint32_t max_fixed_function_texture_units = 8;

}  // namespace tessera::shader::limits
