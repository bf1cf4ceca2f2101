#include "shader/glsl/language.h"

namespace tessera::shader::glsl {
namespace {

using enum Extension;

constexpr ExtensionSet es31_pack = khr_blend_equation_advanced | oes_geometry_shader | oes_gpu_shader5 |
                                   oes_primitive_bounding_box | oes_sample_variables | oes_shader_image_atomic |
                                   oes_shader_io_blocks | oes_shader_multisample_interpolation |
                                   oes_tessellation_shader | oes_texture_buffer | oes_texture_cube_map_array |
                                   oes_texture_storage_multisample_2d_array;

constexpr ExtensionInfo extensions[] = {
    {"GL_AMD_conservative_depth", arb_conservative_depth, 110, never},
    {"GL_AMD_gpu_shader_int64", amd_gpu_shader_int64, 110, never},
    {"GL_AMD_shader_stencil_export", amd_shader_stencil_export, 110, never},
    {"GL_AMD_shader_trinary_minmax", amd_shader_trinary_minmax, 110, never},
    {"GL_AMD_texture_texture4", amd_texture_texture4, 110, never},
    {"GL_AMD_vertex_shader_layer", amd_vertex_shader_layer, 110, never},
    {"GL_AMD_vertex_shader_viewport_index", amd_vertex_shader_viewport_index, 110, never},
    {"GL_ANDROID_extension_pack_es31a", android_extension_pack_es31a, never, 310, es31_pack},
    {"GL_ARB_arrays_of_arrays", arb_arrays_of_arrays, 110, never},
    {"GL_ARB_compatibility", arb_compatibility, 110, never},
    {"GL_ARB_compute_shader", arb_compute_shader, 110, never},
    {"GL_ARB_compute_variable_group_size", arb_compute_variable_group_size, 110, never},
    {"GL_ARB_conservative_depth", arb_conservative_depth, 110, never},
    {"GL_ARB_cull_distance", arb_cull_distance, 110, never},
    {"GL_ARB_derivative_control", arb_derivative_control, 110, never},
    {"GL_ARB_draw_buffers", arb_draw_buffers, 110, never},
    {"GL_ARB_draw_instanced", arb_draw_instanced, 110, never},
    {"GL_ARB_enhanced_layouts", arb_enhanced_layouts, 110, never},
    {"GL_ARB_ES3_1_compatibility", arb_es3_1_compatibility, 110, never},
    {"GL_ARB_ES3_2_compatibility", arb_es3_2_compatibility, 110, never},
    {"GL_ARB_explicit_attrib_location", arb_explicit_attrib_location, 110, never},
    {"GL_ARB_explicit_uniform_location", arb_explicit_uniform_location, 110, never},
    {"GL_ARB_fragment_coord_conventions", arb_fragment_coord_conventions, 110, never},
    {"GL_ARB_fragment_layer_viewport", arb_fragment_layer_viewport, 110, never},
    {"GL_ARB_gpu_shader5", arb_gpu_shader5, 110, never},
    {"GL_ARB_gpu_shader_fp64", arb_gpu_shader_fp64, 110, never},
    {"GL_ARB_gpu_shader_int64", arb_gpu_shader_int64, 110, never},
    {"GL_ARB_post_depth_coverage", arb_post_depth_coverage, 110, never},
    {"GL_ARB_sample_shading", arb_sample_shading, 110, never},
    {"GL_ARB_separate_shader_objects", arb_separate_shader_objects, 110, never},
    {"GL_ARB_shader_atomic_counter_ops", arb_shader_atomic_counter_ops, 110, never},
    {"GL_ARB_shader_atomic_counters", arb_shader_atomic_counters, 110, never},
    {"GL_ARB_shader_ballot", arb_shader_ballot, 110, never},
    {"GL_ARB_shader_bit_encoding", arb_shader_bit_encoding, 110, never},
    {"GL_ARB_shader_draw_parameters", arb_shader_draw_parameters, 110, never},
    {"GL_ARB_shader_group_vote", arb_shader_group_vote, 110, never},
    {"GL_ARB_shader_image_load_store", arb_shader_image_load_store, 110, never},
    {"GL_ARB_shader_image_size", arb_shader_image_size, 110, never},
    {"GL_ARB_shader_precision", arb_shader_precision, 110, never},
    {"GL_ARB_shader_stencil_export", arb_shader_stencil_export, 110, never},
    {"GL_ARB_shader_storage_buffer_object", arb_shader_storage_buffer_object, 110, never},
    {"GL_ARB_shader_subroutine", arb_shader_subroutine, 110, never},
    {"GL_ARB_shader_texture_image_samples", arb_shader_texture_image_samples, 110, never},
    {"GL_ARB_shader_texture_lod", arb_shader_texture_lod, 110, never},
    {"GL_ARB_shader_viewport_layer_array", arb_shader_viewport_layer_array, 110, never},
    {"GL_ARB_shading_language_420pack", arb_shading_language_420pack, 110, never},
    {"GL_ARB_shading_language_include", arb_shading_language_include, 110, never},
    {"GL_ARB_shading_language_packing", arb_shading_language_packing, 110, never},
    {"GL_ARB_tessellation_shader", arb_tessellation_shader, 110, never},
    {"GL_ARB_texture_cube_map_array", arb_texture_cube_map_array, 110, never},
    {"GL_ARB_texture_gather", arb_texture_gather, 110, never},
    {"GL_ARB_texture_multisample", arb_texture_multisample, 110, never},
    {"GL_ARB_texture_query_levels", arb_texture_query_levels, 110, never},
    {"GL_ARB_texture_query_lod", arb_texture_query_lod, 110, never},
    {"GL_ARB_texture_rectangle", arb_texture_rectangle, 110, never},
    {"GL_ARB_uniform_buffer_object", arb_uniform_buffer_object, 110, never},
    {"GL_ARB_vertex_attrib_64bit", arb_vertex_attrib_64bit, 110, never},
    {"GL_ARB_viewport_array", arb_viewport_array, 110, never},
    {"GL_ARM_shader_framebuffer_fetch_depth_stencil", arm_shader_framebuffer_fetch_depth_stencil, 110, 100},
    {"GL_EXT_blend_func_extended", ext_blend_func_extended, never, 100},
    {"GL_EXT_clip_cull_distance", ext_clip_cull_distance, never, 300},
    {"GL_EXT_conservative_depth", arb_conservative_depth, never, 300},
    {"GL_EXT_draw_buffers", ext_draw_buffers, never, 100},
    {"GL_EXT_draw_instanced", ext_draw_instanced, 110, 100},
    {"GL_EXT_frag_depth", ext_frag_depth, never, 100},
    {"GL_EXT_geometry_point_size", oes_geometry_point_size, never, 310, oes_geometry_shader | oes_shader_io_blocks},
    {"GL_EXT_geometry_shader", oes_geometry_shader, never, 310, oes_shader_io_blocks},
    {"GL_EXT_gpu_shader4", ext_gpu_shader4, 110, never},
    {"GL_EXT_gpu_shader5", oes_gpu_shader5, never, 310},
    {"GL_EXT_primitive_bounding_box", oes_primitive_bounding_box, never, 310},
    {"GL_EXT_separate_shader_objects", ext_separate_shader_objects, never, 100},
    {"GL_EXT_shader_framebuffer_fetch", ext_shader_framebuffer_fetch, 110, 100},
    {"GL_EXT_shader_framebuffer_fetch_non_coherent", ext_shader_framebuffer_fetch_non_coherent, 110, 100},
    {"GL_EXT_shader_group_vote", ext_shader_group_vote, never, 300},
    {"GL_EXT_shader_image_load_formatted", ext_shader_image_load_formatted, 110, never},
    {"GL_EXT_shader_implicit_conversions", ext_shader_implicit_conversions, never, 310},
    {"GL_EXT_shader_integer_mix", ext_shader_integer_mix, 130, 300},
    {"GL_EXT_shader_io_blocks", oes_shader_io_blocks, never, 310},
    {"GL_EXT_shader_non_constant_global_initializers", ext_shader_non_constant_global_initializers, never, 100},
    {"GL_EXT_shader_texture_lod", ext_shader_texture_lod, never, 100},
    {"GL_EXT_shadow_samplers", ext_shadow_samplers, never, 100},
    {"GL_EXT_tessellation_point_size", oes_tessellation_point_size, never, 310,
     oes_tessellation_shader | oes_shader_io_blocks},
    {"GL_EXT_tessellation_shader", oes_tessellation_shader, never, 310, oes_shader_io_blocks},
    {"GL_EXT_texture_array", ext_texture_array, 110, never},
    {"GL_EXT_texture_buffer", oes_texture_buffer, never, 310},
    {"GL_EXT_texture_cube_map_array", oes_texture_cube_map_array, never, 310},
    {"GL_EXT_texture_query_lod", ext_texture_query_lod, never, 300},
    {"GL_EXT_texture_shadow_lod", ext_texture_shadow_lod, 130, 300},
    {"GL_INTEL_shader_atomic_float_minmax", intel_shader_atomic_float_minmax, 110, never},
    {"GL_KHR_blend_equation_advanced", khr_blend_equation_advanced, 110, 100},
    {"GL_MESA_shader_integer_functions", mesa_shader_integer_functions, 130, 300},
    {"GL_NV_image_formats", nv_image_formats, never, 310},
    {"GL_NV_shader_atomic_float", nv_shader_atomic_float, 110, never},
    {"GL_NV_shader_noperspective_interpolation", nv_shader_noperspective_interpolation, never, 300},
    {"GL_OES_EGL_image_external", oes_egl_image_external, never, 100},
    {"GL_OES_EGL_image_external_essl3", oes_egl_image_external_essl3, never, 300},
    {"GL_OES_geometry_point_size", oes_geometry_point_size, never, 310, oes_geometry_shader | oes_shader_io_blocks},
    {"GL_OES_geometry_shader", oes_geometry_shader, never, 310, oes_shader_io_blocks},
    {"GL_OES_gpu_shader5", oes_gpu_shader5, never, 310},
    {"GL_OES_primitive_bounding_box", oes_primitive_bounding_box, never, 310},
    {"GL_OES_sample_variables", oes_sample_variables, never, 300},
    {"GL_OES_shader_image_atomic", oes_shader_image_atomic, never, 310},
    {"GL_OES_shader_io_blocks", oes_shader_io_blocks, never, 310},
    {"GL_OES_shader_multisample_interpolation", oes_shader_multisample_interpolation, never, 300},
    {"GL_OES_standard_derivatives", oes_standard_derivatives, never, 100},
    {"GL_OES_tessellation_point_size", oes_tessellation_point_size, never, 310,
     oes_tessellation_shader | oes_shader_io_blocks},
    {"GL_OES_tessellation_shader", oes_tessellation_shader, never, 310, oes_shader_io_blocks},
    {"GL_OES_texture_3D", oes_texture_3d, never, 100},
    {"GL_OES_texture_buffer", oes_texture_buffer, never, 310},
    {"GL_OES_texture_cube_map_array", oes_texture_cube_map_array, never, 310},
    {"GL_OES_texture_storage_multisample_2d_array", oes_texture_storage_multisample_2d_array, never, 310},
    {"GL_OES_viewport_array", oes_viewport_array, never, 310},
};

constexpr uint16_t desktop_versions[] = {110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
constexpr uint16_t es_versions[] = {100, 300, 310, 320};

}  // namespace

std::span<const ExtensionInfo> known_extensions() { return extensions; }

std::span<const uint16_t> known_versions(bool is_es) {
  return is_es ? std::span<const uint16_t>(es_versions) : desktop_versions;
}

}  // namespace tessera::shader::glsl
