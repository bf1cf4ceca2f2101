"""The rule for which tests count. It never looks at what the driver advertises."""

import enum
import re
from collections.abc import Iterable

GL_VERSION = 33
GLSL_VERSION = 330

# The extensions that OpenGL 3.3 contains, from the appendices of its specification. Those that changed when they were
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
    """.split()
)

# Not in OpenGL 3.3, but Tessera promises them.
PROMISED_EXTENSIONS = frozenset(
    """
    arb_clip_control arb_compatibility arb_debug_output arb_fragment_program arb_fragment_program_shadow
    arb_texture_filter_anisotropic arb_vertex_program ext_compiled_vertex_array ext_gpu_program_parameters
    ext_texture_compression_s3tc ext_texture_env_combine ext_texture_filter_anisotropic khr_debug

    egl_ext_buffer_age egl_ext_client_extensions egl_ext_device_base egl_ext_device_enumeration egl_ext_device_query
    egl_ext_platform_device egl_khr_create_context egl_khr_fence_sync egl_khr_get_all_proc_addresses
    egl_khr_gl_colorspace egl_khr_gl_image egl_khr_surfaceless_context egl_khr_wait_sync egl_mesa_platform_surfaceless

    glx_arb_context_flush_control glx_arb_create_context glx_arb_create_context_profile glx_ext_buffer_age
    glx_ext_no_config_context glx_ext_swap_control
    """.split()
)


class Scope(enum.Enum):
    CORE = "core"  # Accepts a core context.
    COMPATIBILITY = "compatibility"  # Demands the compatibility profile.
    WINDOW_SYSTEM = "window-system"  # Is about GLX or EGL.
    OTHER = "other"  # Needs a later version, another extension or OpenGL ES.


def has_extension(name: str) -> bool:
    name = name.lower().removeprefix("gl_")
    return name in FOLDED_EXTENSIONS or name in PROMISED_EXTENSIONS


def is_about_window_system(test_name: str) -> bool:
    return test_name.startswith(("glx@", "spec@egl"))


def is_group_within(test_name: str) -> bool:
    """Piglit files each test under the version or the extension that it is about."""
    top, group = test_name.split("@")[:2]
    if top == "glx":
        return not group.startswith("glx_") or has_extension(group)
    if top != "spec":
        return top != "wgl"
    if version := re.fullmatch(r"!opengl (\d)\.(\d)", group):
        return int(version[1] + version[2]) <= GL_VERSION
    if version := re.fullmatch(r"glsl-(\d)\.(\d\d)", group):
        return int(version[1] + version[2]) <= GLSL_VERSION
    return group in ("egl 1.4", "scope_limits_in_loop") or has_extension(group)


def scope_of_versions(core: int, compatibility: int) -> Scope:
    """From the least version that a test accepts in each profile, or zero."""
    if 0 < core <= GL_VERSION:
        return Scope.CORE
    return Scope.COMPATIBILITY if 0 < compatibility <= GL_VERSION else Scope.OTHER


def scope_of_shader(api: str, gl_version: int, glsl_version: int, extensions: Iterable[str]) -> Scope:
    """For shader_runner and glslparsertest, which ask for a core context only from OpenGL 3.1 or GLSL 1.40 on."""
    needs_more = not all(map(has_extension, extensions))
    if api.startswith("gles") or gl_version > GL_VERSION or glsl_version > GLSL_VERSION or needs_more:
        return Scope.OTHER
    return Scope.CORE if api == "core" and (gl_version >= 31 or glsl_version >= 140) else Scope.COMPATIBILITY


def needs_lack_of_feature(command: list[str]) -> bool:
    """Some compiler tests are for drivers that do not have an extension, which they give as !NAME."""
    return any(word.startswith("!") and has_extension(word[1:]) for word in command)
