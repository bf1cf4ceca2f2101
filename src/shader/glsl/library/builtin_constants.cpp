#include "shader/glsl/library/builtin_constants.h"

#include "shader/limits.h"
#include "shader/stage_masks.h"

namespace tessera::shader::glsl {
namespace {

using namespace limits;
using namespace features;

struct ConstantInfo {
  std::string_view name;
  int64_t value;
  Availability availability = {};
};

constexpr Availability texel_offsets = since(420, 300, arb_shading_language_420pack);

constexpr ConstantInfo constants[] = {
    {"gl_MaxVertexAttribs", max_vertex_attributes},
    {"gl_MaxVertexTextureImageUnits", max_stage_texture_units},
    {"gl_MaxTextureImageUnits", max_stage_texture_units},
    {"gl_MaxCombinedTextureImageUnits", max_combined_texture_units},
    {"gl_MaxDrawBuffers", max_draw_buffers},
    {"gl_MaxVertexUniformComponents", max_stage_uniform_components, desktop_only},
    {"gl_MaxFragmentUniformComponents", max_stage_uniform_components, desktop_only},
    {"gl_MaxVaryingFloats", max_varying_components, before(420, 0, arb_compatibility)},
    {"gl_MaxVertexUniformVectors", max_stage_uniform_vectors, since(410, 100)},
    {"gl_MaxFragmentUniformVectors", max_stage_uniform_vectors, since(410, 100)},
    {"gl_MaxVaryingVectors", max_varying_vectors, {.since = 410, .es_since = 100, .es_removed = 300}},
    {"gl_MaxVertexOutputVectors", max_varying_vectors, since(never, 300)},
    {"gl_MaxFragmentInputVectors", max_varying_vectors, since(never, 300)},
    {"gl_MaxDualSourceDrawBuffersEXT", max_dual_source_draw_buffers, {never, ext_blend_func_extended}},
    {"gl_MaxLights", max_lights, fixed_function},
    {"gl_MaxClipPlanes", max_clip_distances, fixed_function},
    {"gl_MaxTextureUnits", max_fixed_function_texture_units, fixed_function},
    {"gl_MaxTextureCoords", max_texture_coordinates, fixed_function},
    {"gl_MaxClipDistances", max_clip_distances, clip_distances},
    {"gl_MaxCullDistances", max_cull_distances, cull_distances},
    {"gl_MaxCombinedClipAndCullDistances", max_combined_clip_and_cull_distances, cull_distances},
    {"gl_MaxVaryingComponents", max_varying_components, {130}},
    {"gl_MaxVertexOutputComponents", max_varying_components, {150}},
    {"gl_MaxFragmentInputComponents", max_varying_components, {150}},
    {"gl_MinProgramTexelOffset", min_texel_offset, texel_offsets},
    {"gl_MaxProgramTexelOffset", max_texel_offset, texel_offsets},
    {"gl_MaxViewports", max_viewports, {410, arb_viewport_array | oes_viewport_array}},
    {"gl_MaxSamples", max_samples, since(450, 320, oes_sample_variables | arb_es3_1_compatibility)},
    {"gl_MaxTransformFeedbackBuffers", max_feedback_buffers, enhanced_layouts},
    {"gl_MaxTransformFeedbackInterleavedComponents", max_feedback_interleaved_components, enhanced_layouts},

    {"gl_MaxGeometryVaryingComponents", max_varying_components, {150}},
    {"gl_MaxGeometryOutputVertices", max_geometry_output_vertices, geometry},
    {"gl_MaxGeometryTotalOutputComponents", max_geometry_total_output_components, geometry},
    {"gl_MaxTessControlTotalOutputComponents", max_tess_control_total_output_components, tessellation},
    {"gl_MaxTessPatchComponents", max_tess_patch_components, tessellation},
    {"gl_MaxPatchVertices", max_patch_vertices, tessellation},
    {"gl_MaxTessGenLevel", max_tess_gen_level, tessellation},

    {"gl_MaxImageUnits", max_image_units, images},
    {"gl_MaxImageSamples", max_samples, desktop_images},
    {"gl_MaxCombinedImageUniforms", max_combined_image_uniforms, images},
    {"gl_MaxCombinedImageUnitsAndFragmentOutputs", max_combined_shader_output_resources, desktop_images},
    {"gl_MaxCombinedShaderOutputResources", max_combined_shader_output_resources,
     since(430, 310, arb_es3_1_compatibility)},
    {"gl_MaxCombinedAtomicCounters", max_combined_atomic_counters, atomic_counters},
    {"gl_MaxCombinedAtomicCounterBuffers", max_combined_atomic_counter_buffers, atomic_counters},
    {"gl_MaxAtomicCounterBindings", max_atomic_counter_buffer_bindings, atomic_counters},
    {"gl_MaxAtomicCounterBufferSize", max_atomic_counter_buffer_size, atomic_counters},
};

// The other names join a stage and a resource, as gl_MaxGeometryImageUniforms does.
struct StageInfo {
  std::string_view prefix;
  Stage stage;
  Availability availability;
};

constexpr StageInfo stages[] = {
    {"gl_MaxVertex", Stage::vertex, {}},
    {"gl_MaxTessControl", Stage::tess_control, tessellation},
    {"gl_MaxTessEvaluation", Stage::tess_evaluation, tessellation},
    {"gl_MaxGeometry", Stage::geometry, geometry},
    {"gl_MaxFragment", Stage::fragment, {}},
    {"gl_MaxCompute", Stage::compute, compute},
};

struct ResourceInfo {
  std::string_view suffix;
  uint32_t value;
  StageMask stages;
  Availability availability = {};
};

using stage_masks::every_stage;
using stage_masks::read_vertices;
constexpr StageMask newer_stages = read_vertices | stage_masks::compute;

constexpr ResourceInfo resources[] = {
    {"InputComponents", max_varying_components, read_vertices},
    {"OutputComponents", max_varying_components, read_vertices},
    {"TextureImageUnits", max_stage_texture_units, newer_stages},
    {"UniformComponents", max_stage_uniform_components, newer_stages},
    {"ImageUniforms", max_stage_image_uniforms, every_stage, images},
    {"AtomicCounters", max_stage_atomic_counters, every_stage, atomic_counters},
    {"AtomicCounterBuffers", max_stage_atomic_counter_buffers, every_stage, atomic_counters},
};

std::optional<uint32_t> find_limit(std::string_view name, const Language& language) {
  for (const ConstantInfo& info : constants) {
    if (info.name == name && language.has(info.availability)) return static_cast<uint32_t>(info.value);
  }
  for (const StageInfo& stage : stages) {
    if (!name.starts_with(stage.prefix)) continue;
    for (const ResourceInfo& resource : resources) {
      if (name.substr(stage.prefix.size()) != resource.suffix || (resource.stages & stage_bit(stage.stage)) == 0)
        continue;
      // The extensions for counters, images and compute each list their constants whether or not the others exist.
      const bool is_listed = stage.stage == Stage::compute ? language.has(stage.availability)
                             : resource.stages == every_stage && !language.is_es
                                 ? language.has(resource.availability)
                                 : language.has(stage.availability) && language.has(resource.availability);
      if (is_listed) return resource.value;
    }
  }
  return std::nullopt;
}

}  // namespace

Variable make_constant_variable(std::string_view name, Scalar scalar, std::span<const uint32_t> values) {
  return {.name = std::string(name),
          .type = vector_type(scalar, static_cast<uint32_t>(values.size())),
          .is_const = true,
          .is_constant = true,
          .value = {values.begin(), values.end()}};
}

std::optional<Variable> make_built_in_constant(std::string_view name, const Language& language) {
  if (const std::optional<uint32_t> limit = find_limit(name, language)) {
    return make_constant_variable(name, Scalar::int32, std::array{*limit});
  }
  if (!language.has(compute)) return std::nullopt;
  if (name == "gl_MaxComputeWorkGroupCount") return make_constant_variable(name, Scalar::int32, max_work_group_count);
  if (name == "gl_MaxComputeWorkGroupSize") return make_constant_variable(name, Scalar::int32, max_work_group_size);
  return std::nullopt;
}

}  // namespace tessera::shader::glsl
