#include "shader/varyings.h"

#include <algorithm>

namespace tessera::shader {
namespace {

Interpolation resolve(Interpolation interpolation) {
  return interpolation == Interpolation::unspecified ? Interpolation::smooth : interpolation;
}

bool is_built_in(const InterfaceVariable& variable) { return variable.interface_name().starts_with("gl_"); }

// `centroid` need not match. GLSL dropped that rule in 4.30, and programs for earlier versions break it.
std::string_view qualifier_mismatch(const Module& producer, const Qualifiers& output, const Qualifiers& input) {
  if (resolve(output.interpolation) != resolve(input.interpolation)) return "interpolation";
  return output.invariant != input.invariant && !producer.layout.all_outputs_invariant ? "invariance" : "";
}

void check_pair(const Module& producer, const InterfaceVariable& output, const Module& consumer,
                const InterfaceVariable& input, LinkLog& log) {
  const Type& input_type = per_vertex_type(consumer, input);
  const bool is_arrayed = &input_type != &input.type;
  const bool sizes_may_differ = output.can_grow_to(input_type) || (!is_arrayed && input.can_grow_to(output.type));
  if (!output.type.matches(input_type) && !sizes_may_differ) {
    if (input.is_block()) {
      return log.error("block '{}' is declared differently in the {} and {} shaders", input.interface_name(),
                       stage_name(producer.stage), stage_name(consumer.stage));
    }
    return log.error("'{}' has type {} in the {} shader, but {} in the {} shader", input.name, type_name(output.type),
                     stage_name(producer.stage), type_name(input_type), stage_name(consumer.stage));
  }
  const auto check_qualifiers = [&](const std::string& name, const Qualifiers& written, const Qualifiers& read) {
    const std::string_view mismatch = qualifier_mismatch(producer, written, read);
    if (mismatch.empty()) return;
    log.error("the {} of '{}' differs between the {} and {} shaders", mismatch, name, stage_name(producer.stage),
              stage_name(consumer.stage));
  };
  if (!input.is_block()) return check_qualifiers(input.name, output.qualifiers, input.qualifiers);
  const std::vector<Member>& members = input_type.without_arrays().members();
  for (size_t i = 0; i < members.size(); ++i) {
    check_qualifiers(members[i].name, output.type.without_arrays().members()[i].qualifiers, members[i].qualifiers);
  }
}

// A stage that reads a redeclared gl_PerVertex must redeclare it alike (GLSL 4.10, 7.1).
void check_per_vertex_blocks(const Module& producer, const Module& consumer, LinkLog& log) {
  const std::optional<Type>& written = producer.layout.per_vertex_outputs;
  const std::optional<Type>& read = consumer.layout.per_vertex_inputs;
  if (!written) return;
  if (read && std::ranges::equal(written->members(), read->members(), {}, &Member::name, &Member::name)) return;
  log.error("the {} and {} shaders must redeclare gl_PerVertex alike", stage_name(producer.stage),
            stage_name(consumer.stage));
}

// The colours of both faces must be declared as the input that they feed (GLSL 3.30, 4.3.9.1).
void check_color(const Module& producer, const InterfaceVariable& input, LinkLog& log) {
  const BuiltIn front = input.qualifiers.built_in;
  if (front != BuiltIn::front_color && front != BuiltIn::front_secondary_color) return;
  const BuiltIn back = front == BuiltIn::front_color ? BuiltIn::back_color : BuiltIn::back_secondary_color;
  for (const InterfaceVariable& output : producer.variables) {
    if (!output.used || (output.qualifiers.built_in != front && output.qualifiers.built_in != back)) continue;
    if (output.qualifiers.interpolation != input.qualifiers.interpolation) {
      log.error("'{}' and '{}' must be declared with the same interpolation", output.name, input.name);
    }
  }
}

}  // namespace

bool has_vertex_index(Stage stage, const InterfaceVariable& variable) {
  const bool has_vertices = variable.storage == Storage::input
                                ? stage > Stage::vertex && stage < Stage::fragment
                                : variable.storage == Storage::output && stage == Stage::tess_control;
  const BuiltIn built_in = variable.qualifiers.built_in;
  const bool is_of_patch = variable.qualifiers.patch || built_in == BuiltIn::tess_level_outer ||
                           built_in == BuiltIn::tess_level_inner || built_in == BuiltIn::bounding_box;
  return has_vertices && variable.type.is_array() && !is_of_patch;
}

const Type& per_vertex_type(const Module& module, const InterfaceVariable& variable) {
  const bool is_arrayed = module.stage == Stage::geometry && variable.storage == Storage::input;
  return is_arrayed && variable.type.is_array() ? variable.type.element() : variable.type;
}

Declaration declaration_of(const Module& module, InterfaceComponent place) {
  const InterfaceVariable& variable = module.variables[place.variable];
  const Type& type = per_vertex_type(module, variable);
  Declaration declaration = {variable.qualifiers, type.basic_type_at(place.component).scalar, place.component};
  if (!variable.is_block()) return declaration;
  declaration.component %= type.without_arrays().component_count();
  for (const Member& member : type.without_arrays().members()) {
    declaration.qualifiers = member.qualifiers;
    if (declaration.component < member.type.component_count()) break;
    declaration.component -= member.type.component_count();
  }
  return declaration;
}

std::optional<uint32_t> fixed_vertex_slot(const Declaration& declaration) {
  switch (declaration.qualifiers.built_in) {
    case BuiltIn::position: return ir::vertex_slot::position + declaration.component;
    case BuiltIn::point_size: return ir::vertex_slot::point_size;
    case BuiltIn::clip_distance: return ir::vertex_slot::clip_distance + declaration.component;
    case BuiltIn::layer: return ir::vertex_slot::layer;
    case BuiltIn::primitive_id: return ir::vertex_slot::primitive_id;
    default: return std::nullopt;
  }
}

VaryingMatches match_varyings(const Module& producer, const Module& consumer, LinkLog& log) {
  VaryingMatches matches(consumer.variables.size());
  for (size_t i = 0; i < consumer.variables.size(); ++i) {
    const InterfaceVariable& input = consumer.variables[i];
    if (input.storage != Storage::input) continue;
    const auto output = std::ranges::find_if(producer.variables, [&](const InterfaceVariable& candidate) {
      return candidate.storage == Storage::output && candidate.is_same_as(input);
    });
    const bool is_declared = output != producer.variables.end();
    if (is_declared && output->used) matches[i] = static_cast<uint32_t>(output - producer.variables.begin());
    if (input.is_block() && is_built_in(input)) check_per_vertex_blocks(producer, consumer, log);
    if (input.used) check_color(producer, input, log);
    if (is_built_in(input)) continue;

    if (is_declared) check_pair(producer, *output, consumer, input, log);
    // Since GLSL 1.30, it is enough that the output is declared.
    const bool must_be_written = std::max(producer.version, consumer.version) < 130;
    if (input.used && (!is_declared || (must_be_written && !output->used))) {
      log.error("the {} shader reads '{}', which the {} shader does not {}", stage_name(consumer.stage),
                input.interface_name(), stage_name(producer.stage), is_declared ? "write" : "declare as an output");
    }
  }
  return matches;
}

}  // namespace tessera::shader
