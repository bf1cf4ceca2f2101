#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace tessera::shader::glsl {

// Extensions that differ only in their vendor's prefix are one.
enum class Extension : uint8_t {
  amd_gpu_shader_int64,
  amd_shader_stencil_export,
  amd_shader_trinary_minmax,
  amd_texture_texture4,
  amd_vertex_shader_layer,
  amd_vertex_shader_viewport_index,
  android_extension_pack_es31a,
  arb_arrays_of_arrays,
  arb_compatibility,  // On in every shader of the compatibility profile.
  arb_compute_shader,
  arb_compute_variable_group_size,
  arb_conservative_depth,
  arb_cull_distance,
  arb_derivative_control,
  arb_draw_buffers,
  arb_draw_instanced,
  arb_enhanced_layouts,
  arb_es3_1_compatibility,
  arb_es3_2_compatibility,
  arb_explicit_attrib_location,
  arb_explicit_uniform_location,
  arb_fragment_coord_conventions,
  arb_fragment_layer_viewport,
  arb_gpu_shader5,
  arb_gpu_shader_fp64,
  arb_gpu_shader_int64,
  arb_post_depth_coverage,
  arb_sample_shading,
  arb_separate_shader_objects,
  arb_shader_atomic_counter_ops,
  arb_shader_atomic_counters,
  arb_shader_ballot,
  arb_shader_bit_encoding,
  arb_shader_draw_parameters,
  arb_shader_group_vote,
  arb_shader_image_load_store,
  arb_shader_image_size,
  arb_shader_precision,
  arb_shader_stencil_export,
  arb_shader_storage_buffer_object,
  arb_shader_subroutine,
  arb_shader_texture_image_samples,
  arb_shader_texture_lod,
  arb_shader_viewport_layer_array,
  arb_shading_language_420pack,
  arb_shading_language_include,
  arb_shading_language_packing,
  arb_tessellation_shader,
  arb_texture_cube_map_array,
  arb_texture_gather,
  arb_texture_multisample,
  arb_texture_query_levels,
  arb_texture_query_lod,
  arb_texture_rectangle,
  arb_uniform_buffer_object,
  arb_vertex_attrib_64bit,
  arb_viewport_array,
  arm_shader_framebuffer_fetch_depth_stencil,
  ext_blend_func_extended,
  ext_clip_cull_distance,
  ext_draw_buffers,
  ext_draw_instanced,
  ext_frag_depth,
  ext_gpu_shader4,
  ext_separate_shader_objects,
  ext_shader_framebuffer_fetch,
  ext_shader_framebuffer_fetch_non_coherent,
  ext_shader_group_vote,
  ext_shader_image_load_formatted,
  ext_shader_implicit_conversions,
  ext_shader_integer_mix,
  ext_shader_non_constant_global_initializers,
  ext_shader_texture_lod,
  ext_shadow_samplers,
  ext_texture_array,
  ext_texture_query_lod,
  ext_texture_shadow_lod,
  intel_shader_atomic_float_minmax,
  khr_blend_equation_advanced,
  mesa_shader_integer_functions,
  nv_image_formats,
  nv_shader_atomic_float,
  nv_shader_noperspective_interpolation,
  oes_egl_image_external,
  oes_egl_image_external_essl3,
  oes_geometry_point_size,
  oes_geometry_shader,
  oes_gpu_shader5,
  oes_primitive_bounding_box,
  oes_sample_variables,
  oes_shader_image_atomic,
  oes_shader_io_blocks,
  oes_shader_multisample_interpolation,
  oes_standard_derivatives,
  oes_tessellation_point_size,
  oes_tessellation_shader,
  oes_texture_3d,
  oes_texture_buffer,
  oes_texture_cube_map_array,
  oes_texture_storage_multisample_2d_array,
  oes_viewport_array,
  count,
};

class ExtensionSet {
 public:
  constexpr ExtensionSet() = default;
  constexpr ExtensionSet(Extension extension) {
    words_[static_cast<size_t>(extension) / 64] = uint64_t{1} << static_cast<unsigned>(extension) % 64;
  }
  constexpr bool intersects(ExtensionSet other) const {
    return ((words_[0] & other.words_[0]) | (words_[1] & other.words_[1])) != 0;
  }
  constexpr bool is_empty() const { return !intersects(*this); }
  constexpr void set(ExtensionSet other, bool on) {
    for (size_t i = 0; i < words_.size(); ++i)
      words_[i] = on ? words_[i] | other.words_[i] : words_[i] & ~other.words_[i];
  }

 private:
  std::array<uint64_t, 2> words_ = {};
};
static_assert(static_cast<size_t>(Extension::count) <= 8 * sizeof(ExtensionSet));

constexpr ExtensionSet operator|(ExtensionSet left, ExtensionSet right) {
  left.set(right, true);
  return left;
}
constexpr ExtensionSet operator|(Extension left, Extension right) { return ExtensionSet(left) | right; }

constexpr uint16_t never = 0xffff;

// Which shaders have a keyword, rule, built-in variable or built-in function. Unless told otherwise, GLSL ES has just
// what every desktop version has.
struct Availability {
  uint16_t since = 110;
  ExtensionSet extensions = {};  // Any one of these gives it to every version.
  uint16_t removed = never;      // The first version that lacks it again.
  uint16_t es_since = since == 110 && removed == never ? 100 : never;
  uint16_t es_removed = never;
};

// From these versions of GLSL and GLSL ES on. Either may be `never`.
constexpr Availability since(uint16_t desktop, uint16_t es, ExtensionSet extensions = {}) {
  return {desktop, extensions, never, es};
}
// Only in the versions before these. Zero means in none.
constexpr Availability before(uint16_t desktop, uint16_t es, ExtensionSet extensions = {}) {
  return {110, extensions, desktop, 100, es};
}

constexpr Availability compatibility_only{never, Extension::arb_compatibility};
constexpr Availability desktop_only = since(110, never);
constexpr Availability es_only = since(never, 100);

// What the context offers its shaders. The desktop profiles take GLSL ES too.
enum class Profile : uint8_t { core, compatibility, es };

// The dialect of one shader, as its directives chose it.
struct Language {
  uint16_t version = 110;
  ExtensionSet extensions;
  bool is_es = false;

  constexpr bool has(const Availability& availability) const {
    const bool is_in_version = is_es ? version >= availability.es_since && version < availability.es_removed
                                     : version >= availability.since && version < availability.removed;
    return is_in_version || extensions.intersects(availability.extensions);
  }
  constexpr bool has(ExtensionSet any_of) const { return extensions.intersects(any_of); }
};

struct ExtensionInfo {
  std::string_view name;
  Extension extension;
  uint16_t since;  // The first versions of GLSL and GLSL ES that offer it.
  uint16_t es_since;
  ExtensionSet implied = {};  // Switching it on switches these on too.

  constexpr bool is_offered_in(const Language& language) const {
    return language.version >= (language.is_es ? es_since : since);
  }
};
std::span<const ExtensionInfo> known_extensions();

// The numbers that #version accepts, lowest first.
std::span<const uint16_t> known_versions(bool is_es);

}  // namespace tessera::shader::glsl
