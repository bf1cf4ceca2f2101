#include "shader/link/planned_storage.h"

#include "ir/shader_ops.h"
#include "shader/legacy/state_uniforms.h"
#include "shader/link/system_inputs.h"
#include "shader/type_parts.h"
#include "shader/variables/indices.h"
#include "shader/variables/values.h"

namespace tessera::shader {
namespace {

// A part of an input or an output. Slots are constants, so a computed index becomes a choice among components.
struct InterfacePart {
  Type type;
  ir::Int vertex;                       // Unset if the path stops short of it, or there is none.
  ir::Int first = 0;                    // The part's first component.
  std::vector<uint32_t> choices = {0};  // All that it may be.
};

InterfacePart find_interface_part(Stage stage, const InterfaceVariable& variable, AccessPath path) {
  InterfacePart part = {variable.type};
  if (has_vertex_index(stage, variable) && !path.empty()) {
    part.vertex = bounded_index(part.type, path[0]);
    part.type = variable.type.element();
    path = path.subspan(1);
  }
  for (const AccessStep& step : path) {
    const Type whole = std::exchange(part.type, part_type(part.type, step.index));
    const uint32_t size = part.type.component_count();
    if (const std::optional<uint32_t> index = constant_index(whole, step)) {
      const uint32_t offset = first_component_of_part(whole, *index);
      part.first += offset;
      for (uint32_t& choice : part.choices) choice += offset;
      continue;
    }
    part.first += bounded_index(whole, step) * size;
    for (const uint32_t choice : std::exchange(part.choices, {})) {
      for (uint32_t i = 0; i < part_count(whole); ++i) part.choices.push_back(choice + i * size);
    }
  }
  return part;
}

ir::UInt read_slot(uint32_t slot, const InputSite& site) {
  if (site.point) return ir::load_input_at(slot, *site.point);
  return site.vertex.has_value() ? ir::load_input(slot, site.vertex) : ir::load_input(slot);
}

std::optional<uint32_t> built_in_fragment_slot(BuiltIn built_in, uint32_t component) {
  namespace slot = ir::fragment_slot;
  switch (built_in) {
    case BuiltIn::frag_depth: return slot::depth;
    case BuiltIn::frag_stencil_ref: return slot::stencil;
    case BuiltIn::sample_mask: return component == 0 ? std::optional(slot::sample_mask) : std::nullopt;
    case BuiltIn::secondary_frag_color:
    case BuiltIn::secondary_frag_data: return slot::second_color + component % words_per_location;
    default: return slot::color + component % slot::second_color;
  }
}

}  // namespace

// ---- Inputs and outputs ----

ir::Value PlannedStorage::load_input(uint32_t variable, uint32_t component) {
  const InterfaceVariable& input = plan_.module.variables[variable];
  if (!has_vertex_index(stage(), input)) return read({variable, component}, {});
  const uint32_t vertex_size = input.type.element().component_count();
  return read({variable, component % vertex_size}, {component / vertex_size});
}

ir::Value PlannedStorage::interpolate(uint32_t variable, uint32_t component, const ir::InterpolationPoint& point) {
  const InterfaceWord place = {variable, component};
  const bool is_flat = declaration_of(plan_.module, place).qualifiers.interpolation == Interpolation::flat;
  return read(place, {.point = is_flat ? nullptr : &point});
}

ir::Value PlannedStorage::load_built_in(BuiltIn built_in, uint32_t component) {
  const Scalar scalar = built_in == BuiltIn::front_facing ? Scalar::boolean : Scalar::float32;
  return read_built_in({{.built_in = built_in}, scalar, component}, {});
}

ir::Value PlannedStorage::load_attribute(uint32_t location, uint32_t component) {
  return from_words(Scalar::float32, ir::load_input(ir::attribute_slot(location, component)));
}

ir::Value PlannedStorage::read(InterfaceWord place, const InputSite& site) {
  const Declaration declaration = declaration_of(plan_.module, place);
  const bool is_input = plan_.module.variables[place.variable].storage == Storage::input;
  if (is_input && declaration.qualifiers.built_in != BuiltIn::none) return read_built_in(declaration, site);
  const ir::UInt low = read_word(place, declaration, site);
  place.is_high = true;
  return from_words(declaration.scalar, low, is_wide(declaration.scalar) ? read_word(place, declaration, site) : 0);
}

ir::UInt PlannedStorage::read_word(InterfaceWord place, const Declaration& declaration, const InputSite& site) {
  if (plan_.module.variables[place.variable].storage == Storage::output) {
    const std::optional<uint32_t> slot = output_slot(place, declaration);
    if (!slot) return 0;
    return stage() == Stage::fragment ? ir::load_framebuffer(*slot) : ir::load_output(*slot, site.vertex);
  }
  if (stage() == Stage::vertex) return ir::load_input(located_slot(place));
  const std::optional<InterfaceWord> source = plan_.matches.source_of(place);
  return source ? read_varying(*source, declaration.qualifiers, site) : 0;
}

ir::Value PlannedStorage::read_built_in(const Declaration& input, const InputSite& site) {
  const BuiltIn built_in = input.qualifiers.built_in;
  if (built_in == BuiltIn::attribute) return load_attribute(*input.qualifiers.location, input.component);
  if (const ir::Value value = load_system_input(plan_.module, input); value.has_value()) return value;
  const std::optional<uint32_t> slot = fixed_slot(input);
  return from_words(input.scalar, slot
                                      ? read_slot(*slot, site)
                                      : read_varying(built_in_word(built_in, input.component), input.qualifiers, site));
}

ir::UInt PlannedStorage::read_varying(InterfaceWord source, const Qualifiers& qualifiers, const InputSite& site) {
  const auto [varying, is_new] = varying_of_source_.try_emplace(source, varyings_.size());
  if (is_new) varyings_.push_back({source, qualifiers});
  return read_slot(first_unpacked_slot + varying->second, site);
}

void PlannedStorage::store_output(uint32_t variable, uint32_t component, ir::Value value) {
  const Declaration output = declaration_of(plan_.module, {variable, component});
  if (output.qualifiers.built_in != BuiltIn::none) {
    return store_built_in(output.qualifiers.built_in, output.component, value);
  }
  for (uint32_t word = 0; word < words_per_component(output.scalar); ++word) {
    const std::optional<uint32_t> slot = output_slot({variable, component, word == 1}, output);
    if (!slot) continue;
    if (stage() == Stage::fragment) return store_color(*slot, value);
    ir::store_output(*slot, to_word(value, word == 1));
  }
}

void PlannedStorage::store_built_in(BuiltIn built_in, uint32_t component, ir::Value value) {
  const std::optional<uint32_t> slot = output_slot({}, {.qualifiers = {.built_in = built_in}, .component = component});
  if (!slot) return;
  if (stage() == Stage::fragment && *slot < ir::fragment_slot::depth) return store_color(*slot, value);
  ir::store_output(*slot, value);
}

void PlannedStorage::store_color(uint32_t slot, ir::Value value) { ir::store_output(slot, value); }

// None if nothing reads the output.
std::optional<uint32_t> PlannedStorage::output_slot(InterfaceWord place, const Declaration& output) {
  const BuiltIn built_in = output.qualifiers.built_in;
  if (stage() == Stage::fragment) {
    return built_in == BuiltIn::none ? located_slot(place) : built_in_fragment_slot(built_in, output.component);
  }
  if (const std::optional<uint32_t> slot = fixed_slot(output)) return slot;
  if (built_in != BuiltIn::none) place = built_in_word(built_in, output.component);
  // A control shader may read back whatever it writes.
  if (stage() != Stage::tess_control || built_in == BuiltIn::bounding_box) return plan_.outputs.find(place);
  return plan_.outputs.add(place, output.qualifiers.patch);
}

// Each column of an attribute or a fragment output starts a location.
uint32_t PlannedStorage::located_slot(InterfaceWord place) const {
  const InterfaceVariable& variable = plan_.module.variables[place.variable];
  const BasicType type = variable.type.without_arrays().basic();
  const LocationBinding binding = plan_.locations[place.variable];
  const uint32_t location = binding.location + place.component / type.rows;
  const uint32_t word = variable.qualifiers.component.value_or(0) +
                        place.component % type.rows * words_per_component(type) + place.is_high;
  if (stage() == Stage::vertex) return ir::attribute_slot(location, word % (2 * words_per_location));
  const uint32_t first = binding.index == 1 ? ir::fragment_slot::second_color : ir::fragment_slot::color;
  return first + location * words_per_location + word % words_per_location;
}

// ---- Paths ----

void PlannedStorage::load(uint32_t variable, AccessPath path, std::vector<ir::Value>& components) {
  const InterfaceVariable& declared = plan_.module.variables[variable];
  if (declared.storage != Storage::input && declared.storage != Storage::output) {
    const Address address = plan_.uniforms.find(stage(), variable, path);
    const BuiltIn built_in = declared.qualifiers.built_in;
    if (built_in == BuiltIn::none) return address.load(components);
    if (built_in == BuiltIn::state_uniform) return load_state_uniform(declared, path, *this, components);
    return load_system_uniform(built_in, path, components);
  }
  const InterfacePart part = find_interface_part(stage(), declared, path);
  for (uint32_t i = 0; i < part.type.component_count(); ++i) {
    ir::Value chosen = path.empty() ? load_input(variable, i) : read({variable, part.choices[0] + i}, {part.vertex});
    for (const uint32_t choice : std::span(part.choices).subspan(1)) {
      chosen = ir::select(part.first == choice, read({variable, choice + i}, {part.vertex}), chosen);
    }
    components.push_back(chosen);
  }
}

void PlannedStorage::store(uint32_t variable, AccessPath path, std::span<const ir::Value> components) {
  const InterfaceVariable& declared = plan_.module.variables[variable];
  if (declared.storage != Storage::output) return plan_.uniforms.find(stage(), variable, path).store(components);
  // An invocation may write only its own vertex, whatever the index says.
  if (path.empty() && has_vertex_index(stage(), declared)) return;
  const InterfacePart part = find_interface_part(stage(), declared, path);
  with_constant(part.first, part.choices, [&](uint32_t first) {
    for (uint32_t i = 0; i < components.size(); ++i) store_output(variable, first + i, components[i]);
    return ir::Words{};
  });
}

ir::Value PlannedStorage::atomic(uint32_t variable, AccessPath path, const ir::Atomic& operation) {
  return plan_.uniforms.find(stage(), variable, path).atomic(operation);
}

ir::Value PlannedStorage::runtime_length(uint32_t variable, AccessPath path) {
  return plan_.uniforms.find(stage(), variable, path).runtime_length();
}

// ---- Atomic counters ----

ir::Value PlannedStorage::at_counter(ir::Value counter,
                                     FunctionRef<ir::UInt(uint16_t slot, ir::Int offset)> access) const {
  const ir::Int offset = ir::Int(counter) & ((1 << counter_offset_bits) - 1);
  return with_constant(ir::Int(counter) >> counter_offset_bits, plan_.uniforms.slots_of(atomic_counter_type),
                       [&](uint32_t slot) { return ir::Words{access(slot, offset)}; })[0];
}

ir::Value PlannedStorage::counter_atomic(ir::Value counter, const ir::Atomic& operation) {
  return at_counter(counter,
                    [&](uint16_t slot, ir::Int offset) { return memory_atomic(ir::Memory{slot}, offset, operation); });
}

ir::Value PlannedStorage::load_counter(ir::Value counter) {
  return at_counter(counter, [](uint16_t slot, ir::Int offset) { return read_memory(ir::Memory{slot}, offset)[0]; });
}

// ---- State ----

ir::Value PlannedStorage::load_state(const StateValue& value, uint32_t component) {
  return load_indexed_state(value, 1, ir::Int(0), component);
}

ir::Value PlannedStorage::load_indexed_state(const StateValue& first, uint32_t count, ir::Value offset,
                                             uint32_t component) {
  const ir::Int index = ir::Int(min(ir::UInt(offset), count - 1));
  // Each draw must fetch every value that the code can reach.
  const std::optional<uint64_t> known = constant_bits(index);
  StateValue start = first;
  start.index += known.value_or(0);
  const uint32_t place = plan_.uniforms.place_state(start, known ? 1 : count);
  return from_words(Scalar::float32, known ? ir::load_uniforms(0, place + 4 * component)[0]
                                           : ir::load_uniforms(0, index * 16 + place, 4)[component]);
}

}  // namespace tessera::shader
