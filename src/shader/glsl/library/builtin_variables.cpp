#include "shader/glsl/library/builtin_variables.h"

#include <algorithm>

#include "shader/glsl/library/builtin_constants.h"
#include "shader/interface.h"
#include "shader/legacy/attributes.h"
#include "shader/legacy/state_uniforms.h"
#include "shader/limits.h"
#include "shader/stage_masks.h"

namespace tessera::shader::glsl {
namespace {

using namespace limits;
using namespace stage_masks;

using enum Extension;
using features::clip_distances;
using features::cull_distances;
using features::fixed_function;
using features::framebuffer_fetch;
using features::version3;

constexpr BasicType vec2 = vector_type(Scalar::float32, 2);
constexpr BasicType vec3 = vector_type(Scalar::float32, 3);
constexpr BasicType vec4 = vector_type(Scalar::float32, 4);
constexpr BasicType uvec3 = vector_type(Scalar::uint32, 3);

enum class Shape : uint8_t { single, sized_array, unsized_array };

struct VariableInfo {
  std::string_view name;
  BuiltIn built_in;
  StageMask input_of;
  StageMask output_of;
  BasicType type;
  Availability availability = {};
  Shape shape = Shape::single;
  uint32_t max_length = 0;
};

constexpr Availability deprecated = before(420, 300, arb_compatibility);
constexpr Availability draw_parameters{never, arb_shader_draw_parameters};
constexpr Availability samples = since(400, 320, arb_sample_shading | oes_sample_variables);
constexpr Availability depth_fetch{never, arm_shader_framebuffer_fetch_depth_stencil};
constexpr Availability ballots{never, arb_shader_ballot};
constexpr Availability early_routing{never, arb_shader_viewport_layer_array};
constexpr Availability viewports{410, arb_viewport_array | oes_viewport_array};
constexpr Availability viewport_input{430, arb_fragment_layer_viewport | oes_viewport_array};
constexpr Availability oes_box{never, oes_primitive_bounding_box};
constexpr Availability arb_box{never, arb_es3_2_compatibility};
constexpr Availability color_fetch{never, framebuffer_fetch};
constexpr Availability dual_source{never, ext_blend_func_extended};

// A name, its meaning, the stages that it is an input of, and those that it is an output of.
constexpr VariableInfo variables[] = {
    {"gl_VertexID", BuiltIn::vertex_id, vertex, 0, int_type, version3},
    {"gl_InstanceID", BuiltIn::instance_id, vertex, 0, int_type, since(140, 300, arb_draw_instanced | ext_gpu_shader4)},
    {"gl_InstanceIDARB", BuiltIn::instance_id, vertex, 0, int_type, {never, arb_draw_instanced}},
    {"gl_InstanceIDEXT", BuiltIn::instance_id, vertex, 0, int_type, {never, ext_draw_instanced}},
    {"gl_BaseVertex", BuiltIn::base_vertex, vertex, 0, int_type, {460}},
    {"gl_BaseInstance", BuiltIn::base_instance, vertex, 0, int_type, {460}},
    {"gl_DrawID", BuiltIn::draw_id, vertex, 0, int_type, {460}},
    {"gl_BaseVertexARB", BuiltIn::base_vertex, vertex, 0, int_type, draw_parameters},
    {"gl_BaseInstanceARB", BuiltIn::base_instance, vertex, 0, int_type, draw_parameters},
    {"gl_DrawIDARB", BuiltIn::draw_id, vertex, 0, int_type, draw_parameters},

    {"gl_Position", BuiltIn::position, 0, write_vertices, vec4},
    {"gl_PointSize", BuiltIn::point_size, 0, vertex, float_type},
    {"gl_PointSize", BuiltIn::point_size, 0, control | evaluation, float_type,
     since(110, never, oes_tessellation_point_size)},
    {"gl_PointSize", BuiltIn::point_size, 0, geometry, float_type, since(110, never, oes_geometry_point_size)},
    {"gl_ClipDistance", BuiltIn::clip_distance, fragment, write_vertices, float_type, clip_distances,
     Shape::unsized_array, max_clip_distances},
    {"gl_CullDistance", BuiltIn::cull_distance, fragment, write_vertices, float_type, cull_distances,
     Shape::unsized_array, max_cull_distances},
    {"gl_ClipVertex", BuiltIn::clip_vertex, 0, write_vertices, vec4, fixed_function},
    {"gl_PrimitiveIDIn", BuiltIn::primitive_id_in, geometry, 0, int_type},
    {"gl_PrimitiveID", BuiltIn::primitive_id_in, control | evaluation, 0, int_type},
    {"gl_PrimitiveID", BuiltIn::primitive_id, fragment, geometry, int_type,
     since(150, 320, ext_gpu_shader4 | oes_geometry_shader)},
    {"gl_Layer", BuiltIn::layer, 0, geometry, int_type},
    {"gl_Layer", BuiltIn::layer, fragment, 0, int_type,
     since(430, 320, arb_fragment_layer_viewport | oes_geometry_shader)},
    {"gl_Layer", BuiltIn::layer, 0, vertex | evaluation, int_type, early_routing},
    {"gl_Layer", BuiltIn::layer, 0, vertex, int_type, {never, amd_vertex_shader_layer}},
    {"gl_ViewportIndex", BuiltIn::viewport_index, 0, geometry, int_type, viewports},
    {"gl_ViewportIndex", BuiltIn::viewport_index, fragment, 0, int_type, viewport_input},
    {"gl_ViewportIndex", BuiltIn::viewport_index, 0, vertex | evaluation, int_type, early_routing},
    {"gl_ViewportIndex", BuiltIn::viewport_index, 0, vertex, int_type, {never, amd_vertex_shader_viewport_index}},

    {"gl_InvocationID", BuiltIn::invocation_id, control, 0, int_type},
    {"gl_InvocationID", BuiltIn::invocation_id, geometry, 0, int_type, since(400, 310, arb_gpu_shader5)},
    {"gl_PatchVerticesIn", BuiltIn::patch_vertices_in, control | evaluation, 0, int_type},
    {"gl_TessCoord", BuiltIn::tess_coord, evaluation, 0, vec3},
    {"gl_TessLevelOuter", BuiltIn::tess_level_outer, evaluation, control, float_type, {}, Shape::sized_array, 4},
    {"gl_TessLevelInner", BuiltIn::tess_level_inner, evaluation, control, float_type, {}, Shape::sized_array, 2},
    {"gl_BoundingBox", BuiltIn::bounding_box, 0, control, vec4, since(never, 320), Shape::sized_array, 2},
    {"gl_BoundingBoxEXT", BuiltIn::bounding_box, 0, control, vec4, oes_box, Shape::sized_array, 2},
    {"gl_BoundingBoxOES", BuiltIn::bounding_box, 0, control, vec4, oes_box, Shape::sized_array, 2},
    {"gl_BoundingBoxARB", BuiltIn::bounding_box, 0, control, vec4, arb_box, Shape::sized_array, 2},

    {"gl_FragCoord", BuiltIn::frag_coord, fragment, 0, vec4},
    {"gl_FrontFacing", BuiltIn::front_facing, fragment, 0, bool_type},
    {"gl_PointCoord", BuiltIn::point_coord, fragment, 0, vec2},
    {"gl_SampleID", BuiltIn::sample_id, fragment, 0, int_type, samples},
    {"gl_SamplePosition", BuiltIn::sample_position, fragment, 0, vec2, samples},
    {"gl_SampleMaskIn", BuiltIn::sample_mask_in, fragment, 0, int_type,
     since(400, 320, arb_gpu_shader5 | oes_sample_variables), Shape::sized_array, 1},
    {"gl_SampleMask", BuiltIn::sample_mask, 0, fragment, int_type, samples, Shape::sized_array, 1},
    {"gl_HelperInvocation", BuiltIn::helper_invocation, fragment, 0, bool_type,
     since(450, 310, arb_es3_1_compatibility)},
    {"gl_FragColor", BuiltIn::frag_color, 0, fragment, vec4, deprecated},
    {"gl_FragData", BuiltIn::frag_data, 0, fragment, vec4, deprecated, Shape::sized_array, max_draw_buffers},
    {"gl_LastFragData", BuiltIn::last_frag_data, fragment, 0, vec4, color_fetch, Shape::sized_array, max_draw_buffers},
    {"gl_LastFragDepthARM", BuiltIn::frag_depth, fragment, 0, float_type, depth_fetch},
    {"gl_LastFragStencilARM", BuiltIn::frag_stencil_ref, fragment, 0, int_type, depth_fetch},
    {"gl_SecondaryFragColorEXT", BuiltIn::secondary_frag_color, 0, fragment, vec4, dual_source},
    {"gl_SecondaryFragDataEXT", BuiltIn::secondary_frag_data, 0, fragment, vec4, dual_source, Shape::sized_array,
     max_dual_source_draw_buffers},
    {"gl_FragDepth", BuiltIn::frag_depth, 0, fragment, float_type, since(110, 300)},
    {"gl_FragDepthEXT", BuiltIn::frag_depth, 0, fragment, float_type, {never, ext_frag_depth}},
    {"gl_FragStencilRefARB", BuiltIn::frag_stencil_ref, 0, fragment, int_type, {never, arb_shader_stencil_export}},
    {"gl_FragStencilRefAMD", BuiltIn::frag_stencil_ref, 0, fragment, int_type, {never, amd_shader_stencil_export}},

    {"gl_NumWorkGroups", BuiltIn::num_work_groups, compute, 0, uvec3},
    {"gl_WorkGroupID", BuiltIn::work_group_id, compute, 0, uvec3},
    {"gl_LocalInvocationID", BuiltIn::local_invocation_id, compute, 0, uvec3},
    {"gl_GlobalInvocationID", BuiltIn::global_invocation_id, compute, 0, uvec3},
    {"gl_LocalInvocationIndex", BuiltIn::local_invocation_index, compute, 0, uint_type},
    {"gl_LocalGroupSizeARB", BuiltIn::local_group_size, compute, 0, uvec3, {never, arb_compute_variable_group_size}},

    {"gl_SubGroupSizeARB", BuiltIn::subgroup_size, every_stage, 0, uint_type, ballots},
    {"gl_SubGroupInvocationARB", BuiltIn::subgroup_invocation, every_stage, 0, uint_type, ballots},
    {"gl_SubGroupEqMaskARB", BuiltIn::subgroup_eq_mask, every_stage, 0, uint64_type, ballots},
    {"gl_SubGroupGeMaskARB", BuiltIn::subgroup_ge_mask, every_stage, 0, uint64_type, ballots},
    {"gl_SubGroupGtMaskARB", BuiltIn::subgroup_gt_mask, every_stage, 0, uint64_type, ballots},
    {"gl_SubGroupLeMaskARB", BuiltIn::subgroup_le_mask, every_stage, 0, uint64_type, ballots},
    {"gl_SubGroupLtMaskARB", BuiltIn::subgroup_lt_mask, every_stage, 0, uint64_type, ballots},

    {"gl_FrontColor", BuiltIn::front_color, 0, write_vertices, vec4, compatibility_only},
    {"gl_BackColor", BuiltIn::back_color, 0, write_vertices, vec4, compatibility_only},
    {"gl_FrontSecondaryColor", BuiltIn::front_secondary_color, 0, write_vertices, vec4, compatibility_only},
    {"gl_BackSecondaryColor", BuiltIn::back_secondary_color, 0, write_vertices, vec4, compatibility_only},
    {"gl_TexCoord", BuiltIn::texture_coordinate, fragment, write_vertices, vec4, compatibility_only,
     Shape::unsized_array, max_texture_coordinates},
    {"gl_FogFragCoord", BuiltIn::fog_coordinate, fragment, write_vertices, float_type, compatibility_only},
    {"gl_Color", BuiltIn::front_color, fragment, 0, vec4, compatibility_only},
    {"gl_SecondaryColor", BuiltIn::front_secondary_color, fragment, 0, vec4, compatibility_only},
};

// An input of the compatibility profile's vertex shaders.
struct AttributeInfo {
  std::string_view name;
  BasicType type;
  uint32_t location;
};

constexpr AttributeInfo attributes[] = {
    {"gl_Vertex", vec4, legacy_attribute::position},
    {"gl_Normal", vec3, legacy_attribute::normal},
    {"gl_Color", vec4, legacy_attribute::color},
    {"gl_SecondaryColor", vec4, legacy_attribute::secondary_color},
    {"gl_FogCoord", float_type, legacy_attribute::fog_coordinate},
    {"gl_MultiTexCoord0", vec4, legacy_attribute::texture_coordinate},
    {"gl_MultiTexCoord1", vec4, legacy_attribute::texture_coordinate + 1},
    {"gl_MultiTexCoord2", vec4, legacy_attribute::texture_coordinate + 2},
    {"gl_MultiTexCoord3", vec4, legacy_attribute::texture_coordinate + 3},
    {"gl_MultiTexCoord4", vec4, legacy_attribute::texture_coordinate + 4},
    {"gl_MultiTexCoord5", vec4, legacy_attribute::texture_coordinate + 5},
    {"gl_MultiTexCoord6", vec4, legacy_attribute::texture_coordinate + 6},
    {"gl_MultiTexCoord7", vec4, legacy_attribute::texture_coordinate + 7},
};

Type type_of(const VariableInfo& info) {
  if (info.shape == Shape::single) return info.type;
  return Type::array_of(info.type, info.shape == Shape::sized_array ? info.max_length : 0);
}

Qualifiers qualifiers_of(const VariableInfo& info) {
  return {.built_in = info.built_in,
          .interpolation = info.type.is_floating() ? Interpolation::unspecified : Interpolation::flat,
          .patch = is_per_patch(info.built_in)};
}

// Later versions declare their own outputs, with `inout` or an index.
bool is_for_old_outputs(BuiltIn built_in) {
  return built_in == BuiltIn::last_frag_data || built_in == BuiltIn::secondary_frag_color ||
         built_in == BuiltIn::secondary_frag_data;
}

// gl_in or gl_out.
Variable make_vertex_array(std::string_view name, Mode mode, const Language& language, Stage stage) {
  std::vector<Member> members;
  for (const VariableInfo& info : variables) {
    if ((info.output_of & stage_bit(stage)) == 0 || !is_per_vertex(info.built_in) || !language.has(info.availability))
      continue;
    members.push_back({std::string(info.name), type_of(info), qualifiers_of(info)});
  }
  Variable array{.name = std::string(name), .mode = mode};
  array.needed_member_lengths.resize(members.size());
  array.type = Type::array_of(Type::block("gl_PerVertex", std::move(members)), 0);
  return array;
}

Variable make_uniform(std::string_view name, Type type, BuiltIn built_in) {
  return {
      .name = std::string(name), .type = std::move(type), .mode = Mode::uniform, .qualifiers = {.built_in = built_in}};
}

std::optional<Variable> make_fixed_function_input(std::string_view name, Stage stage) {
  const auto* attribute = std::ranges::find(attributes, name, &AttributeInfo::name);
  if (attribute != std::end(attributes) && stage == Stage::vertex) {
    return Variable{.name = std::string(name),
                    .type = attribute->type,
                    .mode = Mode::input,
                    .qualifiers = {.built_in = BuiltIn::attribute, .location = attribute->location}};
  }
  std::optional<Type> type = state_uniform_type(name);
  if (!type) return std::nullopt;
  return make_uniform(name, *std::move(type), BuiltIn::state_uniform);
}

}  // namespace

std::optional<Variable> make_built_in_variable(std::string_view name, const Language& language, Stage stage) {
  for (const VariableInfo& info : variables) {
    const bool is_input = (info.input_of & stage_bit(stage)) != 0;
    const bool is_output = (info.output_of & stage_bit(stage)) != 0;
    if (info.name != name || !language.has(info.availability) || (!is_input && !is_output)) continue;
    if (is_for_old_outputs(info.built_in) && language.has(since(130, 300))) continue;
    return Variable{.name = std::string(name),
                    .type = type_of(info),
                    .mode = is_input ? Mode::input : Mode::output,
                    .qualifiers = qualifiers_of(info)};
  }
  if (name == "gl_in" && (stage_bit(stage) & read_vertices) != 0) {
    return make_vertex_array(name, Mode::input, language, stage);
  }
  if (name == "gl_out" && stage == Stage::tess_control) return make_vertex_array(name, Mode::output, language, stage);
  if (name == "gl_DepthRange") {
    return make_uniform(name, *make_built_in_structure("gl_DepthRangeParameters", language), BuiltIn::depth_range);
  }
  if (name == "gl_NumSamples" && stage == Stage::fragment && language.has(samples)) {
    return make_uniform(name, int_type, BuiltIn::num_samples);
  }
  if (std::optional<Variable> constant = make_built_in_constant(name, language)) return constant;
  return language.has(compatibility_only) ? make_fixed_function_input(name, stage) : std::nullopt;
}

std::optional<Type> make_built_in_structure(std::string_view name, const Language& language) {
  if (name == "gl_DepthRangeParameters") {
    return Type::structure(std::string(name), {{"near", float_type}, {"far", float_type}, {"diff", float_type}});
  }
  return language.has(compatibility_only) ? state_structure(name) : std::nullopt;
}

bool is_per_vertex(BuiltIn built_in) {
  // gl_PointSize has a row for each extension that brings it to a stage.
  return built_in == BuiltIn::point_size || std::ranges::any_of(variables, [&](const VariableInfo& info) {
           return info.built_in == built_in && info.output_of == write_vertices;
         });
}

bool is_per_fragment(const Variable& variable) {
  const BuiltIn built_in = variable.qualifiers.built_in;
  return variable.mode == Mode::input && is_per_vertex(built_in) && !is_distance(built_in);
}

void check_built_in_length(const Location& location, BuiltIn built_in, uint32_t length) {
  const auto* info = std::ranges::find(variables, built_in, &VariableInfo::built_in);
  if (info != std::end(variables) && info->shape != Shape::single && length > info->max_length) {
    fail(location, "{} has at most {} elements", info->name, info->max_length);
  }
}

}  // namespace tessera::shader::glsl
