// Built-in variables as a shader first names or redeclares them (GLSL 3.30, 7.1).
#include <algorithm>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/check/declarations.h"
#include "shader/glsl/library/builtin_constants.h"
#include "shader/glsl/library/builtin_variables.h"
#include "shader/interface.h"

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

// The specifications show these declarations, so shaders copy them.
bool is_restated(const Variable& earlier, const Variable& later) {
  constexpr BuiltIn restatable[] = {BuiltIn::frag_stencil_ref, BuiltIn::sample_mask, BuiltIn::sample_mask_in};
  return std::ranges::count(restatable, earlier.qualifiers.built_in) > 0 && earlier.mode == later.mode &&
         sized_like(later.type, earlier.type) == earlier.type;
}

}  // namespace

const Symbol* Declarations::find_built_in(std::string_view name) {
  const std::string key(name);
  if (const auto found = built_ins_.find(key); found != built_ins_.end()) return &found->second;
  if (std::optional<Type> structure = make_built_in_structure(name, unit_.language)) {
    return &(built_ins_[key] = {.kind = Symbol::Kind::type, .type = *std::move(structure)});
  }
  std::optional<Variable> variable = make_built_in_variable(name, unit_.language, unit_.stage);
  if (name == "gl_WorkGroupSize" && unit_.layout.local_size) {
    variable = make_constant_variable(name, Scalar::uint32, *unit_.layout.local_size);
  }
  if (!variable) return nullptr;
  // A redeclared block has only the members that it lists.
  if (unit_.layout.per_vertex_inputs && is_per_fragment(*variable)) return nullptr;
  const bool has_loose_members = !unit_.layout.per_vertex_outputs && unit_.stage != Stage::tess_control;
  if (!has_loose_members && is_per_vertex(variable->qualifiers.built_in)) return nullptr;
  if (const Type& innermost = variable->type.without_arrays(); innermost.is_structure()) {
    variable->type = with_innermost({}, variable->type, find_built_in(innermost.record_name())->type);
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
  if (unit_.layout.per_vertex_inputs && is_per_fragment(*earlier)) {
    fail(location, "'{}' is already redeclared in gl_PerFragment", variable.name);
  }
  if (variable.name.starts_with("gl_LastFrag")) {
    if (earlier->type != variable.type || variable.mode != Mode::global || earlier->is_used) {
      fail(location, "'{}' can be given only a precision and a layout, before it is used", variable.name);
    }
  } else if (built_in == BuiltIn::frag_coord || built_in == BuiltIn::frag_depth) {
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
  } else if (!is_restated(*earlier, variable) && !resize_array(*earlier, variable)) {
    fail(location, "'{}' cannot be redeclared like this", variable.name);
  }
  earlier->is_redeclared = true;
  earlier->is_precise |= variable.is_precise;
  earlier->qualifiers.invariant |= variable.qualifiers.invariant;
  if (variable.qualifiers.xfb_offset) {
    earlier->qualifiers.xfb_offset = variable.qualifiers.xfb_offset;
    earlier->qualifiers.xfb_buffer = variable.qualifiers.xfb_buffer;
  }
}

Member Declarations::redeclare_member(const Member& member, const Variable& block) const {
  const Location& location = block.location;
  const std::optional<Variable> model = make_built_in_variable(member.name, unit_.language, unit_.stage);
  if (!model ||
      !(unit_.stage == Stage::fragment ? is_per_fragment(*model) : is_per_vertex(model->qualifiers.built_in))) {
    fail(location, "{} has no member '{}'", block.linked_name(), member.name);
  }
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
  const bool is_array = is_input || unit_.stage == Stage::tess_control;
  const std::string name = !is_array ? "" : is_input ? "gl_in" : "gl_out";
  if ((!is_input && block.mode != Mode::output) || unit_.stage == Stage::fragment) {
    fail(location, "a {} shader has no such gl_PerVertex to redeclare", stage_name(unit_.stage));
  }
  if (block.name != name || block.type.is_array() != is_array || (is_array && block.type.element().is_array())) {
    if (is_array) fail(location, "this gl_PerVertex must be called {}[]", name);
    fail(location, "the output gl_PerVertex cannot have an instance name");
  }
  const auto is_part_of_block = [&](const Variable* variable) {
    return is_array ? variable->name == name : is_per_vertex(variable->qualifiers.built_in);
  };
  if (std::ranges::any_of(unit_.globals, is_part_of_block)) {
    fail(location, "gl_PerVertex must be redeclared once, before any other mention of its members");
  }

  std::vector<Member> members;
  for (const Member& member : block.type.without_arrays().members()) {
    // The extensions that let earlier stages write these two put them in the block, but they take no part in matching.
    const bool is_routing = (member.name == "gl_Layer" || member.name == "gl_ViewportIndex") && member.type == int_type;
    if (is_routing && !is_array && unit_.stage != Stage::geometry && find_built_in(member.name)) continue;
    members.push_back(redeclare_member(member, block));
  }
  const Type type = Type::block("gl_PerVertex", std::move(members));
  (is_input ? unit_.layout.per_vertex_inputs : unit_.layout.per_vertex_outputs) = type;
  if (!is_array) return add_loose_members(block, type);
  block.type = Type::array_of(type, block.type.length());
  built_ins_[name] = {.variable = &add_variable(std::move(block))};
}

// GLSL 4.60, 7.1.7.
void Declarations::redeclare_per_fragment(const Variable& block) {
  if (unit_.stage != Stage::fragment || block.mode != Mode::input || !block.name.empty()) {
    fail(block.location, "gl_PerFragment is an input of fragment shaders, and has no instance name");
  }
  if (std::ranges::any_of(unit_.globals, [](const Variable* variable) { return is_per_fragment(*variable); })) {
    fail(block.location, "gl_PerFragment must be redeclared once, before any other mention of its members");
  }
  std::vector<Member> members;
  for (const Member& member : block.type.members()) members.push_back(redeclare_member(member, block));
  unit_.layout.per_vertex_inputs = Type::block("gl_PerFragment", std::move(members));
  add_loose_members(block, *unit_.layout.per_vertex_inputs);
}

// Each member becomes a variable, so it needs its own share of the block's xfb_offset.
void Declarations::add_loose_members(const Variable& block, const Type& type) {
  std::optional<uint32_t> next_offset = block.qualifiers.xfb_offset;
  for (const Member& member : type.members()) {
    Variable variable = {member.name, member.type, block.location, block.mode, member.qualifiers};
    variable.is_precise = block.is_precise;
    std::optional<uint32_t>& offset = variable.qualifiers.xfb_offset;
    if (!offset) offset = next_offset;
    if (next_offset) next_offset = *offset + 4 * member.type.component_count();
    built_ins_[member.name] = {.variable = &add_variable(std::move(variable))};
  }
}

}  // namespace tessera::shader::glsl
