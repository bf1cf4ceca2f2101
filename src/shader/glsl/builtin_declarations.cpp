// Built-in variables as a shader first names or redeclares them (GLSL 3.30, 7.1).
#include <algorithm>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/builtin_variables.h"
#include "shader/glsl/declarations.h"
#include "shader/varyings.h"

namespace tessera::shader::glsl {
namespace {

void redeclare_color(Variable& earlier, const Variable& later, Stage stage) {
  // This names a member of gl_in, where interpolation has no effect.
  const bool is_geometry_input = stage == Stage::geometry && later.mode == Mode::input;
  if (earlier.type != later.type || (earlier.mode != later.mode && !is_geometry_input)) {
    fail(later.location, "'{}' cannot change its type or storage", later.name);
  }
  if (is_geometry_input) return;
  earlier.qualifiers.interpolation = later.qualifiers.interpolation;
  earlier.qualifiers.sampling = later.qualifiers.sampling;
}

}  // namespace

const Symbol* Declarations::find_built_in(std::string_view name) {
  const std::string key(name);
  if (const auto found = built_ins_.find(key); found != built_ins_.end()) return &found->second;
  if (std::optional<Type> structure = make_built_in_structure(name, unit_.language)) {
    return &(built_ins_[key] = {.kind = Symbol::Kind::structure, .structure = *std::move(structure)});
  }
  std::optional<Variable> variable = make_built_in_variable(name, unit_.language, unit_.stage);
  if (!variable) return nullptr;
  // A redeclared gl_PerVertex has only the members that it lists.
  if (unit_.layout.per_vertex_outputs && is_per_vertex(variable->qualifiers.built_in)) return nullptr;
  if (const Type& innermost = variable->type.without_arrays(); innermost.is_structure()) {
    variable->type = with_innermost({}, variable->type, find_built_in(innermost.record_name())->structure);
  }
  return &(built_ins_[key] = {.variable = &add_variable(*std::move(variable))});
}

void Declarations::redeclare_built_in(const Variable& variable) {
  const Location& location = variable.location;
  Variable* earlier = find_built_in(variable.name)->variable;
  if (!earlier) fail(location, "'{}' cannot be redeclared", variable.name);
  const BuiltIn built_in = earlier->qualifiers.built_in;
  if (unit_.layout.per_vertex_outputs && is_per_vertex(built_in)) {
    fail(location, "'{}' is already redeclared in gl_PerVertex", variable.name);
  }
  if (built_in == BuiltIn::frag_coord || built_in == BuiltIn::frag_depth) {
    unit_.require(built_in == BuiltIn::frag_coord ? features::frag_coord_layout : features::frag_depth_layout,
                  location);
    if (earlier->type != variable.type || earlier->mode != variable.mode) {
      fail(location, "'{}' cannot change its type or storage", variable.name);
    }
    if (earlier->is_redeclared && earlier->layout != variable.layout) {
      fail(location, "'{}' was redeclared before with another layout", variable.name);
    }
    if (!earlier->is_redeclared && earlier->is_used)
      fail(location, "'{}' must be redeclared before it is used", variable.name);
    earlier->layout = variable.layout;
  } else if (is_color(built_in)) {
    unit_.require(features::color_interpolation, location);
    redeclare_color(*earlier, variable, unit_.stage);
  } else if (!resize_array(*earlier, variable)) {
    fail(location, "'{}' cannot be redeclared like this", variable.name);
  }
  earlier->is_redeclared = true;
  earlier->qualifiers.invariant |= variable.qualifiers.invariant;
}

Member Declarations::redeclare_per_vertex_member(const Member& member, const Location& location) const {
  const std::optional<Variable> model = make_built_in_variable(member.name, unit_.language, unit_.stage);
  if (!model || !is_per_vertex(model->qualifiers.built_in))
    fail(location, "gl_PerVertex has no member '{}'", member.name);
  if (sized_like(model->type, member.type) != member.type) {
    fail(location, "'{}' must have the type {}", member.name, type_name(model->type));
  }
  Member checked = member;
  checked.qualifiers.built_in = model->qualifiers.built_in;
  if (member.type.is_array()) check_built_in_length(location, checked.qualifiers.built_in, member.type.length());
  return checked;
}

void Declarations::redeclare_per_vertex(Variable block) {
  const Location location = block.location;
  const bool is_input = block.mode == Mode::input;
  if (block.mode == Mode::uniform || (is_input && unit_.stage != Stage::geometry)) {
    fail(location, "a {} shader has no such gl_PerVertex to redeclare", stage_name(unit_.stage));
  }
  if (is_input && (block.name != "gl_in" || !block.type.is_array() || block.type.element().is_array()))
    fail(location, "the input gl_PerVertex must be called gl_in[]");
  if (!is_input && !block.name.empty()) fail(location, "the output gl_PerVertex cannot have an instance name");
  const auto is_part_of_block = [&](const Variable* variable) {
    return is_input ? variable->name == "gl_in" : is_per_vertex(variable->qualifiers.built_in);
  };
  if (std::ranges::any_of(unit_.globals, is_part_of_block)) {
    fail(location, "gl_PerVertex must be redeclared once, before any other mention of its members");
  }

  std::vector<Member> members;
  for (const Member& member : block.type.without_arrays().members())
    members.push_back(redeclare_per_vertex_member(member, location));
  const Type type = Type::block("gl_PerVertex", std::move(members));
  if (is_input) {
    block.type = Type::array_of(type, block.type.length());
    unit_.layout.per_vertex_inputs = type;
    built_ins_["gl_in"] = {.variable = &add_variable(std::move(block))};
    return;
  }
  unit_.layout.per_vertex_outputs = type;
  for (const Member& member : type.members()) {
    built_ins_[member.name] = {
        .variable = &add_variable({member.name, member.type, location, Mode::output, member.qualifiers})};
  }
}

}  // namespace tessera::shader::glsl
