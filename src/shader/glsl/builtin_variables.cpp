#include "shader/glsl/builtin_variables.h"

#include <algorithm>

#include "shader/legacy/attributes.h"
#include "shader/legacy/state_uniforms.h"
#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

using namespace limits;

constexpr StageMask vertex = stage_bit(Stage::vertex);
constexpr StageMask geometry = stage_bit(Stage::geometry);
constexpr StageMask fragment = stage_bit(Stage::fragment);
constexpr BasicType vec2 = vector_type(Scalar::float32, 2);
constexpr BasicType vec3 = vector_type(Scalar::float32, 3);
constexpr BasicType vec4 = vector_type(Scalar::float32, 4);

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

constexpr Availability fixed_function{.extensions = Extension::arb_compatibility, .removed = 140};
constexpr Availability deprecated{.extensions = Extension::arb_compatibility, .removed = 420};

// clang-format off
constexpr VariableInfo variables[] = {
    // name              meaning                   input of  output of          type
    {"gl_VertexID",      BuiltIn::vertex_id,       vertex,   0,                 int_type,   {130}},
    {"gl_InstanceID",    BuiltIn::instance_id,     vertex,   0,                 int_type,   {140, Extension::arb_draw_instanced}},
    {"gl_InstanceIDARB", BuiltIn::instance_id,     vertex,   0,                 int_type,   {never, Extension::arb_draw_instanced}},
    {"gl_Position",      BuiltIn::position,        0,        vertex | geometry, vec4},
    {"gl_PointSize",     BuiltIn::point_size,      0,        vertex | geometry, float_type},
    {"gl_ClipDistance",  BuiltIn::clip_distance,   fragment, vertex | geometry, float_type, {130}, Shape::unsized_array, max_clip_distances},
    {"gl_ClipVertex",    BuiltIn::clip_vertex,     0,        vertex | geometry, vec4,       fixed_function},
    {"gl_PrimitiveIDIn", BuiltIn::primitive_id_in, geometry, 0,                 int_type,   {150}},
    {"gl_PrimitiveID",   BuiltIn::primitive_id,    fragment, geometry,          int_type,   {150}},
    {"gl_Layer",         BuiltIn::layer,           0,        geometry,          int_type,   {150}},
    {"gl_FragCoord",     BuiltIn::frag_coord,      fragment, 0,                 vec4},
    {"gl_FrontFacing",   BuiltIn::front_facing,    fragment, 0,                 bool_type},
    {"gl_PointCoord",    BuiltIn::point_coord,     fragment, 0,                 vec2},
    {"gl_FragColor",     BuiltIn::frag_color,      0,        fragment,          vec4,       deprecated},
    {"gl_FragData",      BuiltIn::frag_data,       0,        fragment,          vec4,       deprecated, Shape::sized_array, max_draw_buffers},
    {"gl_FragDepth",     BuiltIn::frag_depth,      0,        fragment,          float_type},

    {"gl_FrontColor",          BuiltIn::front_color,           0,        vertex | geometry, vec4,       compatibility_only},
    {"gl_BackColor",           BuiltIn::back_color,            0,        vertex | geometry, vec4,       compatibility_only},
    {"gl_FrontSecondaryColor", BuiltIn::front_secondary_color, 0,        vertex | geometry, vec4,       compatibility_only},
    {"gl_BackSecondaryColor",  BuiltIn::back_secondary_color,  0,        vertex | geometry, vec4,       compatibility_only},
    {"gl_TexCoord",            BuiltIn::texture_coordinate,    fragment, vertex | geometry, vec4,       compatibility_only, Shape::unsized_array, max_texture_coordinates},
    {"gl_FogFragCoord",        BuiltIn::fog_coordinate,        fragment, vertex | geometry, float_type, compatibility_only},
    {"gl_Color",               BuiltIn::front_color,           fragment, 0,                 vec4,       compatibility_only},
    {"gl_SecondaryColor",      BuiltIn::front_secondary_color, fragment, 0,                 vec4,       compatibility_only},
};
// clang-format on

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

struct ConstantInfo {
  std::string_view name;
  int64_t value;
  Availability availability = {};
};

constexpr ConstantInfo constants[] = {
    {"gl_MaxVertexAttribs", max_vertex_attributes},
    {"gl_MaxVertexUniformComponents", max_stage_uniform_components},
    {"gl_MaxFragmentUniformComponents", max_stage_uniform_components},
    {"gl_MaxVaryingFloats", max_varying_components},
    {"gl_MaxVertexTextureImageUnits", max_stage_texture_units},
    {"gl_MaxTextureImageUnits", max_stage_texture_units},
    {"gl_MaxCombinedTextureImageUnits", max_combined_texture_units},
    {"gl_MaxDrawBuffers", max_draw_buffers},
    {"gl_MaxLights", max_lights, fixed_function},
    {"gl_MaxClipPlanes", max_clip_distances, fixed_function},
    {"gl_MaxTextureUnits", max_fixed_function_texture_units, fixed_function},
    {"gl_MaxTextureCoords", max_texture_coordinates, fixed_function},
    {"gl_MaxClipDistances", max_clip_distances, {130}},
    {"gl_MaxVaryingComponents", max_varying_components, {130}},
    {"gl_MaxVertexOutputComponents", max_varying_components, {150}},
    {"gl_MaxGeometryInputComponents", max_varying_components, {150}},
    {"gl_MaxGeometryOutputComponents", max_varying_components, {150}},
    {"gl_MaxGeometryVaryingComponents", max_varying_components, {150}},
    {"gl_MaxFragmentInputComponents", max_varying_components, {150}},
    {"gl_MaxGeometryTextureImageUnits", max_stage_texture_units, {150}},
    {"gl_MaxGeometryOutputVertices", max_geometry_output_vertices, {150}},
    {"gl_MaxGeometryTotalOutputComponents", max_geometry_total_output_components, {150}},
    {"gl_MaxGeometryUniformComponents", max_stage_uniform_components, {150}},
    {"gl_MinProgramTexelOffset", min_texel_offset, features::pack420},
    {"gl_MaxProgramTexelOffset", max_texel_offset, features::pack420},
};

Type type_of(const VariableInfo& info) {
  if (info.shape == Shape::single) return info.type;
  return Type::array_of(info.type, info.shape == Shape::sized_array ? info.max_length : 0);
}

Qualifiers qualifiers_of(const VariableInfo& info) {
  return {.built_in = info.built_in,
          .interpolation = info.type.is_floating() ? Interpolation::unspecified : Interpolation::flat};
}

Variable make_vertex_inputs(const Language& language) {
  std::vector<Member> members;
  for (const VariableInfo& info : variables) {
    if ((info.output_of & vertex) == 0 || !language.has(info.availability)) continue;
    members.push_back({std::string(info.name), type_of(info), qualifiers_of(info)});
  }
  Variable inputs{.name = "gl_in", .mode = Mode::input};
  inputs.needed_member_lengths.resize(members.size());
  inputs.type = Type::array_of(Type::block("gl_PerVertex", std::move(members)), 0);
  return inputs;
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
  return Variable{.name = std::string(name),
                  .type = *std::move(type),
                  .mode = Mode::uniform,
                  .qualifiers = {.built_in = BuiltIn::state_uniform}};
}

}  // namespace

std::optional<Variable> make_built_in_variable(std::string_view name, const Language& language, Stage stage) {
  for (const VariableInfo& info : variables) {
    const bool is_input = (info.input_of & stage_bit(stage)) != 0;
    const bool is_output = (info.output_of & stage_bit(stage)) != 0;
    if (info.name != name || !language.has(info.availability) || (!is_input && !is_output)) continue;
    return Variable{.name = std::string(name),
                    .type = type_of(info),
                    .mode = is_input ? Mode::input : Mode::output,
                    .qualifiers = qualifiers_of(info)};
  }
  for (const ConstantInfo& info : constants) {
    if (info.name != name || !language.has(info.availability)) continue;
    return Variable{.name = std::string(name),
                    .type = int_type,
                    .is_const = true,
                    .is_constant = true,
                    .value = {static_cast<uint32_t>(info.value)}};
  }
  if (name == "gl_in" && stage == Stage::geometry) return make_vertex_inputs(language);
  if (name == "gl_DepthRange") {
    return Variable{.name = std::string(name),
                    .type = *make_built_in_structure("gl_DepthRangeParameters", language),
                    .mode = Mode::uniform,
                    .qualifiers = {.built_in = BuiltIn::depth_range}};
  }
  return language.has(compatibility_only) ? make_fixed_function_input(name, stage) : std::nullopt;
}

std::optional<Type> make_built_in_structure(std::string_view name, const Language& language) {
  if (name == "gl_DepthRangeParameters") {
    return Type::structure(std::string(name), {{"near", float_type}, {"far", float_type}, {"diff", float_type}});
  }
  return language.has(compatibility_only) ? state_structure(name) : std::nullopt;
}

bool is_per_vertex(BuiltIn built_in) {
  return std::ranges::any_of(
      variables, [&](const VariableInfo& info) { return info.built_in == built_in && (info.output_of & vertex) != 0; });
}

void check_built_in_length(const Location& location, BuiltIn built_in, uint32_t length) {
  const auto* info = std::ranges::find(variables, built_in, &VariableInfo::built_in);
  if (info != std::end(variables) && length > info->max_length) {
    fail(location, "{} has at most {} elements", info->name, info->max_length);
  }
}

}  // namespace tessera::shader::glsl
