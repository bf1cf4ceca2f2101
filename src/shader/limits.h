#pragma once

#include <cstdint>

#include "ir/shader.h"

// The limits on shaders: GLSL's gl_Max* constants, the linker and glGet all read them here.
namespace tessera::shader::limits {

inline constexpr uint32_t max_vertex_attributes = 16;
inline constexpr uint32_t max_draw_buffers = ir::max_color_outputs;
inline constexpr uint32_t max_dual_source_draw_buffers = 1;
inline constexpr uint32_t max_clip_distances = ir::max_clip_distances;

// What one stage passes to the next: also the limit on each stage's input and output components.
inline constexpr uint32_t max_varying_components = 128;

inline constexpr uint32_t max_geometry_output_vertices = 256;
inline constexpr uint32_t max_geometry_total_output_components = 1024;

inline constexpr uint32_t max_stage_uniform_components = 16384;  // Of the default block.
inline constexpr uint32_t max_stage_uniform_blocks = 14;
inline constexpr uint32_t max_combined_uniform_blocks = 3 * max_stage_uniform_blocks;
inline constexpr uint32_t max_uniform_buffer_bindings = 84;
inline constexpr uint32_t max_uniform_block_size = 65536;
inline constexpr uint32_t max_storage_buffer_bindings = 96;
inline constexpr uint32_t max_atomic_counter_buffer_bindings = 16;
inline constexpr uint32_t max_combined_stage_uniform_components =
    max_stage_uniform_components + max_stage_uniform_blocks * max_uniform_block_size / 4;

inline constexpr uint32_t max_stage_texture_units = 32;
inline constexpr uint32_t max_combined_texture_units = 3 * max_stage_texture_units;
inline constexpr int32_t min_texel_offset = -8;
inline constexpr int32_t max_texel_offset = 7;

inline constexpr uint32_t max_feedback_buffers = ir::max_feedback_buffers;  // Also the limit on separate attributes.
inline constexpr uint32_t max_feedback_interleaved_components = 128;
inline constexpr uint32_t max_feedback_separate_components = 128;

// Of the compatibility profile, whose constants GLSL has up to version 1.30.
inline constexpr uint32_t max_lights = 8;
inline constexpr uint32_t max_program_matrices = 8;
inline constexpr uint32_t max_texture_coordinates = 8;
inline constexpr uint32_t max_fixed_function_texture_units = 8;

// Feedback may capture a whole set of varyings that the next stage does not read.
static_assert(ir::vertex_slot::first_varying + 2 * max_varying_components <= ir::vertex_slot::count);
static_assert(max_combined_uniform_blocks < ir::max_uniform_buffers);
static_assert(max_combined_texture_units <= ir::max_sampler_slots);

}  // namespace tessera::shader::limits
