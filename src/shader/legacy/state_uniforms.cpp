#include "shader/legacy/state_uniforms.h"

#include <algorithm>

#include "shader/legacy/state_value.h"
#include "shader/limits.h"
#include "shader/type_parts.h"
#include "shader/variables/indices.h"

namespace tessera::shader {
namespace {

using enum StateKind;

constexpr BasicType vec3 = vector_type(Scalar::float32, 3);
constexpr BasicType vec4 = vector_type(Scalar::float32, 4);
constexpr BasicType mat3 = matrix_type(Scalar::float32, 3, 3);
constexpr BasicType mat4 = matrix_type(Scalar::float32, 4, 4);

// Where a member of a structure, or a uniform that is no structure, finds its value.
struct Field {
  std::string_view name;
  BasicType type;
  StateKind kind = modelview_matrix;
  uint8_t first_component = 0;
};

struct Structure {
  std::string_view name;
  std::span<const Field> fields;
};

struct Uniform {
  Field field;
  uint32_t length = 0;  // If it is an array.
  uint8_t variant = 0;
  const Structure* structure = nullptr;
};

constexpr Field point_fields[] = {
    {"size", float_type, point_size, 0},
    {"sizeMin", float_type, point_size, 1},
    {"sizeMax", float_type, point_size, 2},
    {"fadeThresholdSize", float_type, point_size, 3},
    {"distanceConstantAttenuation", float_type, point_attenuation, 0},
    {"distanceLinearAttenuation", float_type, point_attenuation, 1},
    {"distanceQuadraticAttenuation", float_type, point_attenuation, 2},
};
constexpr Field material_fields[] = {
    {"emission", vec4, material_emission},         {"ambient", vec4, material_ambient},
    {"diffuse", vec4, material_diffuse},           {"specular", vec4, material_specular},
    {"shininess", float_type, material_shininess},
};
constexpr Field light_fields[] = {
    {"ambient", vec4, light_ambient},
    {"diffuse", vec4, light_diffuse},
    {"specular", vec4, light_specular},
    {"position", vec4, light_position},
    {"halfVector", vec4, light_half_vector},
    {"spotDirection", vec3, light_spot_direction},
    {"spotExponent", float_type, light_attenuation, 3},
    {"spotCutoff", float_type, light_spot_cutoff},
    {"spotCosCutoff", float_type, light_spot_direction, 3},
    {"constantAttenuation", float_type, light_attenuation, 0},
    {"linearAttenuation", float_type, light_attenuation, 1},
    {"quadraticAttenuation", float_type, light_attenuation, 2},
};
constexpr Field light_model_fields[] = {{"ambient", vec4, light_model_ambient}};
constexpr Field model_product_fields[] = {{"sceneColor", vec4, scene_color}};
constexpr Field product_fields[] = {
    {"ambient", vec4, ambient_product},
    {"diffuse", vec4, diffuse_product},
    {"specular", vec4, specular_product},
};
constexpr Field fog_fields[] = {
    {"color", vec4, fog_color},
    {"density", float_type, fog_parameters, 0},
    {"start", float_type, fog_parameters, 1},
    {"end", float_type, fog_parameters, 2},
    {"scale", float_type, fog_parameters, 3},
};

constexpr Structure point = {"gl_PointParameters", point_fields};
constexpr Structure material = {"gl_MaterialParameters", material_fields};
constexpr Structure light = {"gl_LightSourceParameters", light_fields};
constexpr Structure light_model = {"gl_LightModelParameters", light_model_fields};
constexpr Structure model_products = {"gl_LightModelProducts", model_product_fields};
constexpr Structure products = {"gl_LightProducts", product_fields};
constexpr Structure fog = {"gl_FogParameters", fog_fields};

constexpr uint32_t single = 0;
constexpr uint32_t sets = limits::max_texture_coordinates;
constexpr uint8_t front = 0;
constexpr uint8_t back = 1;
constexpr auto inverse = static_cast<uint8_t>(MatrixForm::inverse);
constexpr auto transpose = static_cast<uint8_t>(MatrixForm::transpose);
constexpr auto inverse_transpose = static_cast<uint8_t>(MatrixForm::inverse_transpose);

constexpr Uniform structured(std::string_view name, const Structure& structure, uint32_t length = single,
                             uint8_t face = front) {
  return {{name}, length, face, &structure};
}

constexpr Uniform uniforms[] = {
    {{"gl_ModelViewMatrix", mat4, modelview_matrix}},
    {{"gl_ModelViewMatrixInverse", mat4, modelview_matrix}, single, inverse},
    {{"gl_ModelViewMatrixTranspose", mat4, modelview_matrix}, single, transpose},
    {{"gl_ModelViewMatrixInverseTranspose", mat4, modelview_matrix}, single, inverse_transpose},
    {{"gl_NormalMatrix", mat3, modelview_matrix}, single, inverse_transpose},
    {{"gl_ProjectionMatrix", mat4, projection_matrix}},
    {{"gl_ProjectionMatrixInverse", mat4, projection_matrix}, single, inverse},
    {{"gl_ProjectionMatrixTranspose", mat4, projection_matrix}, single, transpose},
    {{"gl_ProjectionMatrixInverseTranspose", mat4, projection_matrix}, single, inverse_transpose},
    {{"gl_ModelViewProjectionMatrix", mat4, modelview_projection_matrix}},
    {{"gl_ModelViewProjectionMatrixInverse", mat4, modelview_projection_matrix}, single, inverse},
    {{"gl_ModelViewProjectionMatrixTranspose", mat4, modelview_projection_matrix}, single, transpose},
    {{"gl_ModelViewProjectionMatrixInverseTranspose", mat4, modelview_projection_matrix}, single, inverse_transpose},
    {{"gl_TextureMatrix", mat4, texture_matrix}, sets},
    {{"gl_TextureMatrixInverse", mat4, texture_matrix}, sets, inverse},
    {{"gl_TextureMatrixTranspose", mat4, texture_matrix}, sets, transpose},
    {{"gl_TextureMatrixInverseTranspose", mat4, texture_matrix}, sets, inverse_transpose},
    {{"gl_NormalScale", float_type, normal_scale}},
    {{"gl_ClipPlane", vec4, clip_plane}, limits::max_clip_distances},
    {{"gl_TextureEnvColor", vec4, environment_color}, limits::max_fixed_function_texture_units},
    {{"gl_EyePlaneS", vec4, eye_plane}, sets, 0},
    {{"gl_EyePlaneT", vec4, eye_plane}, sets, 1},
    {{"gl_EyePlaneR", vec4, eye_plane}, sets, 2},
    {{"gl_EyePlaneQ", vec4, eye_plane}, sets, 3},
    {{"gl_ObjectPlaneS", vec4, object_plane}, sets, 0},
    {{"gl_ObjectPlaneT", vec4, object_plane}, sets, 1},
    {{"gl_ObjectPlaneR", vec4, object_plane}, sets, 2},
    {{"gl_ObjectPlaneQ", vec4, object_plane}, sets, 3},
    structured("gl_Point", point),
    structured("gl_FrontMaterial", material),
    structured("gl_BackMaterial", material, single, back),
    structured("gl_LightSource", light, limits::max_lights),
    structured("gl_LightModel", light_model),
    structured("gl_FrontLightModelProduct", model_products),
    structured("gl_BackLightModelProduct", model_products, single, back),
    structured("gl_FrontLightProduct", products, limits::max_lights),
    structured("gl_BackLightProduct", products, limits::max_lights, back),
    structured("gl_Fog", fog),
};

const Uniform* find_uniform(std::string_view name) {
  const auto* found = std::ranges::find(uniforms, name, [](const Uniform& uniform) { return uniform.field.name; });
  return found == std::end(uniforms) ? nullptr : found;
}

Type type_of(const Structure& structure) {
  std::vector<Member> members;
  for (const Field& field : structure.fields) members.push_back({std::string(field.name), field.type});
  return Type::structure(std::string(structure.name), std::move(members));
}

// A part of a uniform, and the state that it stands for.
struct StatePart {
  const Uniform& uniform;
  Type type;
  const Field* field = &uniform.field;
  ir::Int index = 0;      // As in StateValue.
  ir::Int component = 0;  // Of the field.

  uint32_t indices_per_element() const { return field->type.is_matrix() ? 4 : 1; }

  StatePart part(const AccessStep& step) const {
    StatePart part = *this;
    part.type = part_type(type, step.index);
    if (type.is_record()) {
      part.field = &uniform.structure->fields[step.index];
    } else if (type.is_array()) {
      part.index = bounded_index(type, step) * indices_per_element();
    } else if (type.is_matrix()) {
      part.index += bounded_index(type, step);
    } else {
      part.component = bounded_index(type, step);
    }
    return part;
  }

  ir::Float load_component(StageStorage& storage, uint32_t which) const {
    const std::optional<uint64_t> known = constant_bits(index);
    const StateValue value = {field->kind, static_cast<uint16_t>(known.value_or(0)), uniform.variant};
    const uint32_t count = std::max(uniform.length, 1U) * indices_per_element();
    return ir::Float(known ? storage.load_state(value, field->first_component + which)
                           : storage.load_indexed_state(value, count, index, field->first_component + which));
  }

  ir::Float load_scalar(StageStorage& storage) const {
    if (const std::optional<uint64_t> known = constant_bits(component)) {
      return load_component(storage, static_cast<uint32_t>(*known));
    }
    ir::Float chosen = load_component(storage, 0);
    for (uint32_t i = 1; i < field->type.rows; ++i) chosen = select(component == i, load_component(storage, i), chosen);
    return chosen;
  }

  void load(StageStorage& storage, std::vector<ir::Value>& components) const {
    if (type.is_scalar()) return components.push_back(load_scalar(storage));
    for (uint32_t i = 0; i < part_count(type); ++i) part({i}).load(storage, components);
  }

  void load(std::span<const AccessStep> path, StageStorage& storage, std::vector<ir::Value>& components) const {
    if (path.empty()) return load(storage, components);
    part(path.front()).load(path.subspan(1), storage, components);
  }
};

}  // namespace

std::optional<Type> state_uniform_type(std::string_view name) {
  const Uniform* uniform = find_uniform(name);
  if (!uniform) return std::nullopt;
  const Type element = uniform->structure ? type_of(*uniform->structure) : Type(uniform->field.type);
  return uniform->length == single ? element : Type::array_of(element, uniform->length);
}

std::optional<Type> state_structure(std::string_view name) {
  for (const Uniform& uniform : uniforms) {
    if (uniform.structure && uniform.structure->name == name) return type_of(*uniform.structure);
  }
  return std::nullopt;
}

void load_state_uniform(const InterfaceVariable& variable, std::span<const AccessStep> path, StageStorage& storage,
                        std::vector<ir::Value>& components) {
  StatePart{*find_uniform(variable.name), variable.type}.load(path, storage, components);
}

}  // namespace tessera::shader
