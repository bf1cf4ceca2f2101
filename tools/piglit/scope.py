"""The rule for which tests count. It never looks at what the driver advertises."""

import enum
from collections.abc import Iterable

# The extensions that OpenGL 4.6 contains, from the appendices of its specification. Those that changed when they were
# folded in are left out, as their tests need the original: EXT_gpu_shader4, ARB_geometry_shader4, NV_half_float and
# NV_primitive_restart.
FOLDED_EXTENSIONS = frozenset(
    """
    arb_blend_func_extended arb_color_buffer_float arb_copy_buffer arb_depth_buffer_float arb_depth_clamp
    arb_depth_texture arb_draw_buffers arb_draw_elements_base_vertex arb_draw_instanced arb_explicit_attrib_location
    arb_fragment_coord_conventions arb_fragment_shader arb_framebuffer_object arb_framebuffer_srgb
    arb_half_float_pixel arb_half_float_vertex arb_instanced_arrays arb_map_buffer_range arb_multisample
    arb_multitexture arb_occlusion_query arb_occlusion_query2 arb_pixel_buffer_object arb_point_parameters
    arb_point_sprite arb_provoking_vertex arb_sampler_objects arb_seamless_cube_map arb_shader_bit_encoding
    arb_shader_objects arb_shader_texture_lod arb_shading_language_100 arb_shadow arb_sync arb_texture_border_clamp
    arb_texture_buffer_object arb_texture_compression arb_texture_compression_rgtc arb_texture_cube_map
    arb_texture_env_add arb_texture_env_combine arb_texture_env_crossbar arb_texture_env_dot3 arb_texture_float
    arb_texture_mirrored_repeat arb_texture_multisample arb_texture_non_power_of_two arb_texture_rectangle
    arb_texture_rg arb_texture_rgb10_a2ui arb_texture_swizzle arb_timer_query arb_uniform_buffer_object
    arb_vertex_array_bgra arb_vertex_array_object arb_vertex_buffer_object arb_vertex_shader
    arb_vertex_type_2_10_10_10_rev
    ext_blend_equation_separate ext_draw_buffers2 ext_draw_instanced ext_fog_coord ext_framebuffer_blit
    ext_framebuffer_multisample ext_framebuffer_object ext_framebuffer_srgb ext_packed_depth_stencil ext_packed_float
    ext_pixel_buffer_object ext_provoking_vertex ext_texture_array ext_texture_compression_rgtc ext_texture_integer
    ext_texture_lod_bias ext_texture_shared_exponent ext_texture_snorm ext_texture_srgb ext_texture_swizzle
    ext_timer_query ext_transform_feedback ext_vertex_array_bgra nv_conditional_render sgis_generate_mipmap

    arb_arrays_of_arrays arb_base_instance arb_buffer_storage arb_clear_buffer_object arb_clear_texture
    arb_clip_control arb_compressed_texture_pixel_storage arb_compute_shader arb_conditional_render_inverted
    arb_conservative_depth arb_copy_image arb_cull_distance arb_debug_output arb_derivative_control
    arb_direct_state_access arb_draw_buffers_blend arb_draw_indirect arb_enhanced_layouts arb_es2_compatibility
    arb_es3_1_compatibility arb_es3_compatibility arb_explicit_uniform_location arb_fragment_layer_viewport
    arb_framebuffer_no_attachments arb_get_program_binary arb_get_texture_sub_image arb_gl_spirv arb_gpu_shader5
    arb_gpu_shader_fp64 arb_indirect_parameters arb_internalformat_query arb_internalformat_query2
    arb_invalidate_subdata arb_map_buffer_alignment arb_multi_bind arb_multi_draw_indirect
    arb_pipeline_statistics_query arb_polygon_offset_clamp arb_program_interface_query arb_query_buffer_object
    arb_robust_buffer_access_behavior arb_robustness arb_sample_shading arb_separate_shader_objects
    arb_shader_atomic_counter_ops arb_shader_atomic_counters arb_shader_draw_parameters arb_shader_group_vote
    arb_shader_image_load_store arb_shader_image_size arb_shader_precision arb_shader_storage_buffer_object
    arb_shader_subroutine arb_shader_texture_image_samples arb_shading_language_420pack arb_shading_language_packing
    arb_spirv_extensions arb_stencil_texturing arb_tessellation_shader arb_texture_barrier
    arb_texture_buffer_object_rgb32 arb_texture_buffer_range arb_texture_compression_bptc arb_texture_cube_map_array
    arb_texture_filter_anisotropic arb_texture_gather arb_texture_mirror_clamp_to_edge arb_texture_query_levels
    arb_texture_query_lod arb_texture_stencil8 arb_texture_storage arb_texture_storage_multisample arb_texture_view
    arb_transform_feedback2 arb_transform_feedback3 arb_transform_feedback_instanced
    arb_transform_feedback_overflow_query arb_vertex_attrib_64bit arb_vertex_attrib_binding
    arb_vertex_type_10f_11f_11f_rev arb_viewport_array ext_polygon_offset_clamp ext_shader_integer_mix
    ext_transform_feedback2 khr_context_flush_control khr_debug khr_no_error khr_robust_buffer_access_behavior
    khr_robustness nv_texture_barrier
    """.split()
)

# Those that OpenGL ES 1.1 and 3.2 contain.
FOLDED_ES_EXTENSIONS = frozenset(
    """
    ext_color_buffer_float ext_copy_image ext_draw_buffers ext_draw_buffers_indexed ext_draw_elements_base_vertex
    ext_frag_depth ext_geometry_shader ext_gpu_shader5 ext_occlusion_query_boolean ext_primitive_bounding_box
    ext_separate_shader_objects ext_shader_io_blocks ext_tessellation_shader ext_texture_border_clamp
    ext_texture_buffer ext_texture_cube_map_array ext_texture_storage ext_unpack_subimage khr_blend_equation_advanced
    khr_texture_compression_astc khr_texture_compression_astc_ldr oes_compressed_paletted_texture oes_copy_image
    oes_depth24 oes_depth_texture oes_draw_buffers_indexed oes_draw_elements_base_vertex oes_fixed_point
    oes_framebuffer_object oes_geometry_shader oes_gpu_shader5 oes_matrix_get
    oes_packed_depth_stencil oes_point_sprite oes_primitive_bounding_box oes_read_format oes_required_internalformat
    oes_sample_shading oes_sample_variables oes_shader_image_atomic oes_shader_io_blocks
    oes_shader_multisample_interpolation oes_standard_derivatives oes_tessellation_shader oes_texture_3d
    oes_texture_border_clamp oes_texture_buffer oes_texture_cube_map_array oes_texture_float oes_texture_half_float
    oes_texture_stencil8 oes_texture_storage_multisample_2d_array oes_vertex_array_object oes_vertex_half_float
    """.split()
)

# In no version, but Tessera promises them.
PROMISED_EXTENSIONS = frozenset(
    """
    amd_conservative_depth amd_gpu_shader_int64 amd_shader_stencil_export amd_shader_trinary_minmax
    amd_vertex_shader_layer amd_vertex_shader_viewport_index arb_compatibility arb_compute_variable_group_size
    arb_es3_2_compatibility arb_fragment_program arb_fragment_program_shadow arb_gpu_shader_int64
    arb_parallel_shader_compile arb_shader_ballot arb_shader_stencil_export arb_shader_viewport_layer_array
    arb_texture_filter_minmax arb_vertex_program ext_compiled_vertex_array ext_depth_bounds_test
    ext_direct_state_access ext_gpu_program_parameters ext_gpu_shader4 ext_shader_framebuffer_fetch
    ext_shader_framebuffer_fetch_non_coherent ext_texture_compression_s3tc ext_texture_env_combine
    ext_texture_filter_anisotropic ext_texture_filter_minmax ext_texture_srgb_decode intel_shader_atomic_float_minmax
    khr_blend_equation_advanced_coherent khr_parallel_shader_compile nv_shader_atomic_float

    ext_base_instance ext_blend_func_extended ext_buffer_storage ext_clear_texture ext_clip_cull_distance
    ext_color_buffer_half_float ext_disjoint_timer_query ext_geometry_point_size ext_multisampled_render_to_texture
    ext_render_snorm ext_srgb_write_control ext_texture_compression_bptc ext_texture_format_bgra8888
    ext_texture_norm16 khr_texture_compression_astc_sliced_3d nv_image_formats oes_compressed_etc1_rgb8_texture
    oes_egl_image oes_egl_image_external oes_egl_image_external_essl3 oes_geometry_point_size
    oes_texture_float_linear oes_texture_half_float_linear oes_texture_view oes_viewport_array

    egl_ext_buffer_age egl_ext_client_extensions egl_ext_device_base egl_ext_device_enumeration egl_ext_device_query
    egl_ext_platform_device egl_khr_create_context egl_khr_fence_sync egl_khr_get_all_proc_addresses
    egl_khr_gl_colorspace egl_khr_gl_image egl_khr_surfaceless_context egl_khr_wait_sync egl_mesa_platform_surfaceless

    glx_arb_context_flush_control glx_arb_create_context glx_arb_create_context_es2_profile
    glx_arb_create_context_no_error glx_arb_create_context_profile glx_arb_create_context_robustness
    glx_ext_buffer_age glx_ext_create_context_es2_profile glx_ext_no_config_context glx_ext_swap_control
    """.split()
)


class Scope(enum.Enum):
    CORE = "core"  # Accepts a core context.
    COMPATIBILITY = "compatibility"  # Demands the compatibility profile.
    ES = "es"  # Is for OpenGL ES.
    WINDOW_SYSTEM = "window-system"  # Is about GLX or EGL.
    OTHER = "other"  # Needs another extension.


def has_extension(name: str) -> bool:
    name = name.lower().removeprefix("gl_")
    return name in FOLDED_EXTENSIONS or name in FOLDED_ES_EXTENSIONS or name in PROMISED_EXTENSIONS


def is_about_window_system(test_name: str) -> bool:
    return test_name.startswith(("glx@", "spec@egl"))


def is_group_within(test_name: str) -> bool:
    """Piglit files each test under the version or the extension that it is about."""
    top, group = test_name.split("@")[:2]
    if top == "glx":
        return not group.startswith("glx_") or has_extension(group)
    if top != "spec":
        return top != "wgl"
    is_version = group.startswith(("!opengl ", "gl-", "glsl-", "egl "))
    return is_version or group == "scope_limits_in_loop" or has_extension(group)


def scope_of_versions(es: int, core: int, compatibility: int) -> Scope:
    """From the least version that a test accepts of each API, or zero."""
    return Scope.CORE if core else Scope.COMPATIBILITY if compatibility else Scope.ES if es else Scope.OTHER


def scope_of_shader(api: str, gl_version: int, glsl_version: int, extensions: Iterable[str]) -> Scope:
    """For shader_runner and glslparsertest, which ask for a core context only from OpenGL 3.1 or GLSL 1.40 on."""
    if not all(map(has_extension, extensions)):
        return Scope.OTHER
    if api.startswith("gles"):
        return Scope.ES
    return Scope.CORE if api == "core" and (gl_version >= 31 or glsl_version >= 140) else Scope.COMPATIBILITY


def needs_lack_of_feature(command: list[str]) -> bool:
    """Some compiler tests are for drivers that do not have an extension, which they give as !NAME."""
    if command[0].endswith("tex-miplevel-selection") and any(word.startswith("GPU4") for word in command):
        return True  # It skips these wherever GLSL is later than 1.20.
    return any(word.startswith("!") and has_extension(word[1:]) for word in command)
