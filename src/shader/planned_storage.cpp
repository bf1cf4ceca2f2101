#include "shader/planned_storage.h"

#include "ir/shader_ops.h"
#include "shader/legacy/state_uniforms.h"
#include "shader/uniform_access.h"

namespace tessera::shader {
namespace {

constexpr uint32_t slots_per_location = 4;

std::optional<ir::SystemValue> system_value_of(const Declaration& declaration) {
  const auto component_of = [&](ir::SystemValue first) {
    return static_cast<ir::SystemValue>(static_cast<uint32_t>(first) + declaration.component);
  };
  switch (declaration.qualifiers.built_in) {
    case BuiltIn::vertex_id: return ir::SystemValue::vertex_id;
    case BuiltIn::instance_id: return ir::SystemValue::instance_id;
    case BuiltIn::primitive_id_in: return ir::SystemValue::primitive_id;
    case BuiltIn::frag_coord: return component_of(ir::SystemValue::frag_coord_x);
    case BuiltIn::front_facing: return ir::SystemValue::front_facing;
    case BuiltIn::point_coord: return component_of(ir::SystemValue::point_coord_x);
    default: return std::nullopt;
  }
}

}  // namespace

ir::Value PlannedStorage::load_input(uint32_t variable, uint32_t component) {
  const uint32_t vertex_size = per_vertex_type(plan_.module, plan_.module.variables[variable]).component_count();
  const InterfaceComponent place = {variable, component % vertex_size};
  const uint32_t vertex = component / vertex_size;
  const Declaration input = declaration_of(plan_.module, place);
  if (input.qualifiers.built_in != BuiltIn::none) return read_built_in(input, vertex);
  if (stage() == Stage::vertex) return read_slot(located_slot(place), input.scalar, vertex);
  const std::optional<uint32_t> output = plan_.matches[variable];
  return output ? read_varying({*output, place.component}, input, vertex) : from_word(input.scalar, 0U);
}

ir::Value PlannedStorage::load_built_in(BuiltIn built_in, uint32_t component) {
  const Scalar scalar = built_in == BuiltIn::front_facing ? Scalar::boolean : Scalar::float32;
  return read_built_in({{.built_in = built_in}, scalar, component}, 0);
}

ir::Value PlannedStorage::load_attribute(uint32_t location, uint32_t component) {
  return read_slot(location * slots_per_location + component, Scalar::float32, 0);
}

ir::Value PlannedStorage::read_built_in(const Declaration& input, uint32_t vertex) {
  const BuiltIn built_in = input.qualifiers.built_in;
  if (built_in == BuiltIn::attribute) return load_attribute(*input.qualifiers.location, input.component);
  if (const std::optional<ir::SystemValue> system_value = system_value_of(input)) {
    return from_word(input.scalar, load_system_value(*system_value));
  }
  if (const std::optional<uint32_t> slot = fixed_vertex_slot(input)) return read_slot(*slot, input.scalar, vertex);
  return read_varying(built_in_component(built_in, input.component), input, vertex);
}

ir::Value PlannedStorage::read_slot(uint32_t slot, Scalar scalar, uint32_t vertex) const {
  return from_word(scalar, stage() == Stage::geometry ? ir::load_input(slot, vertex) : ir::load_input(slot));
}

ir::Value PlannedStorage::read_varying(InterfaceComponent source, const Declaration& input, uint32_t vertex) {
  const uint32_t slot = input_slots_.add(source);
  if (input_slots_.size() > varyings_.size()) varyings_.push_back({source, input.qualifiers});
  return read_slot(slot, input.scalar, vertex);
}

void PlannedStorage::store_output(uint32_t variable, uint32_t component, ir::Value value) {
  const InterfaceComponent place = {variable, component};
  const Declaration output = declaration_of(plan_.module, place);
  if (output.qualifiers.built_in != BuiltIn::none) {
    store_built_in(output.qualifiers.built_in, output.component, value);
  } else if (stage() == Stage::fragment) {
    const bool is_second = plan_.locations.of_variables[variable].index == 1;
    store_color((is_second ? ir::fragment_slot::second_color : ir::fragment_slot::color) + located_slot(place), value);
  } else if (const std::optional<uint32_t> slot = plan_.outputs.find(place)) {
    ir::store_output(*slot, value);
  }
}

void PlannedStorage::store_built_in(BuiltIn built_in, uint32_t component, ir::Value value) {
  if (built_in == BuiltIn::frag_depth) return ir::store_output(ir::fragment_slot::depth, value);
  if (stage() == Stage::fragment) return store_color(ir::fragment_slot::color + component, value);
  std::optional<uint32_t> slot = fixed_vertex_slot({.qualifiers = {.built_in = built_in}, .component = component});
  if (!slot) slot = plan_.outputs.find(built_in_component(built_in, component));
  if (slot) ir::store_output(*slot, value);
}

void PlannedStorage::store_color(uint32_t slot, ir::Value value) { ir::store_output(slot, value); }

// Each column of an attribute or a fragment output starts a location.
uint32_t PlannedStorage::located_slot(InterfaceComponent place) const {
  const uint32_t rows = plan_.module.variables[place.variable].type.without_arrays().rows;
  const uint32_t location = plan_.locations.of_variables[place.variable].location + place.component / rows;
  return location * slots_per_location + place.component % rows;
}

void PlannedStorage::load(uint32_t variable, std::span<const AccessStep> path, std::vector<ir::Value>& components) {
  plan_.uniforms.load(stage(), variable, path, components);
  const InterfaceVariable& uniform = plan_.module.variables[variable];
  if (uniform.qualifiers.built_in == BuiltIn::state_uniform) load_state_uniform(uniform, path, *this, components);
}

ir::Value PlannedStorage::load_state(const StateValue& value, uint32_t component) {
  return load_indexed_state(value, 1, ir::Int(0), component);
}

ir::Value PlannedStorage::load_indexed_state(const StateValue& first, uint32_t count, ir::Value offset,
                                             uint32_t component) {
  const ir::Int index = ir::Int(min(ir::UInt(offset), count - 1));
  StateValue start = first;
  ir::Int word = index * 4 + component;
  // Each draw must fetch every value that the code can reach.
  if (const std::optional<uint64_t> known = constant_bits(index)) {
    start.index += *known;
    count = 1;
    word = component;
  }
  return from_word(Scalar::float32, ir::load_uniform(0, word * 4 + plan_.uniforms.place_state(start, count)));
}

}  // namespace tessera::shader
