// Inputs, outputs, uniforms, their blocks and their layouts (GLSL 3.30, 4.3).
#include <algorithm>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/declarations.h"
#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

using enum QualifierKind;

bool is_vertex_input(Mode mode, Stage stage) { return mode == Mode::input && stage == Stage::vertex; }
bool is_fragment_output(Mode mode, Stage stage) { return mode == Mode::output && stage == Stage::fragment; }

std::string describe_interface(Mode mode, Stage stage) {
  return fmt::format("a {} shader's {}", stage_name(stage), mode == Mode::input ? "input" : "output");
}

bool can_be_invariant(Mode mode, const Unit& unit) {
  if (is_fragment_output(mode, unit.stage)) return unit.has(features::invariant_fragment_outputs);
  return (mode == Mode::input || mode == Mode::output) && !is_vertex_input(mode, unit.stage);
}

void check_binding(const Variable& variable) {
  const std::optional<uint32_t>& first = variable.qualifiers.binding;
  if (!first) return;
  if (!variable.is_block() && !variable.type.without_arrays().is_opaque()) {
    fail(variable.location, "only a sampler or a uniform block can have a binding");
  }
  uint64_t count = 1;
  for (const Type* type = &variable.type; type->is_array(); type = &type->element())
    count *= std::max(type->length(), 1U);
  const uint32_t limit = variable.is_block() ? limits::max_uniform_buffer_bindings : limits::max_combined_texture_units;
  if (*first + count > limit)
    fail(variable.location, "the bindings of '{}' must be below {}", variable.linked_name(), limit);
}

template <class T>
void set_once(std::optional<T>& setting, T value, const Location& location, std::string_view subject) {
  if (setting && setting != value) fail(location, "an earlier layout gave another {}", subject);
  setting = value;
}

OutputPrimitive to_output_primitive(Primitive primitive, const Location& location) {
  switch (primitive) {
    case Primitive::points: return OutputPrimitive::points;
    case Primitive::line_strip: return OutputPrimitive::line_strip;
    case Primitive::triangle_strip: return OutputPrimitive::triangle_strip;
    default: fail(location, "an output primitive must be points, line_strip or triangle_strip");
  }
}

InputPrimitive to_input_primitive(Primitive primitive, const Location& location) {
  switch (primitive) {
    case Primitive::points: return InputPrimitive::points;
    case Primitive::lines: return InputPrimitive::lines;
    case Primitive::lines_adjacency: return InputPrimitive::lines_adjacency;
    case Primitive::triangles: return InputPrimitive::triangles;
    case Primitive::triangles_adjacency: return InputPrimitive::triangles_adjacency;
    default: fail(location, "an input primitive cannot be a strip");
  }
}

}  // namespace

Mode Declarations::global_mode(const WrittenQualifiers& qualifiers) const {
  const Location& location = qualifiers.location;
  switch (qualifiers.storage) {
    case StorageKeyword::none: return Mode::global;
    case StorageKeyword::uniform: return Mode::uniform;
    case StorageKeyword::attribute:
      if (unit_.stage != Stage::vertex) fail(location, "only a vertex shader has attributes");
      qualifiers.forbid(layout, "an 'attribute', unlike an 'in',");
      return Mode::input;
    case StorageKeyword::varying:
      if (unit_.stage == Stage::geometry && !unit_.language.has(compatibility_only)) {
        fail(location, "a geometry shader must say 'in' or 'out', not 'varying'");
      }
      qualifiers.forbid(interpolation, "a 'varying'");
      return unit_.stage == Stage::fragment ? Mode::input : Mode::output;
    case StorageKeyword::in:
    case StorageKeyword::out:
      unit_.require(features::in_and_out, location);
      return qualifiers.storage == StorageKeyword::in ? Mode::input : Mode::output;
    default: fail(location, "only a parameter can be 'inout'");
  }
}

void Declarations::qualify_global(Variable& variable, const WrittenQualifiers& qualifiers) const {
  variable.mode = global_mode(qualifiers);
  variable.layout = qualifiers.layout;
  if (variable.mode == Mode::global) return qualifiers.allow_only({constant, precision}, "an ordinary global variable");
  if (variable.mode == Mode::uniform) {
    qualifiers.allow_only({layout, storage, precision}, "a uniform");
    // ARB_uniform_buffer_object lets a matrix order stand on any uniform, where it means nothing.
    qualifiers.allow_only({LayoutKind::binding, LayoutKind::row_major}, "a uniform outside a block");
    variable.qualifiers.binding = qualifiers.layout[LayoutKind::binding];
    return check_binding(variable);
  }
  if (variable.name == "gl_FragCoord") {
    qualifiers.allow_only({LayoutKind::origin_upper_left, LayoutKind::pixel_center_integer}, variable.name);
  } else if (variable.name == "gl_FragDepth") {
    qualifiers.allow_only({LayoutKind::depth}, variable.name);
  } else if (is_vertex_input(variable.mode, unit_.stage)) {
    qualifiers.allow_only({LayoutKind::location}, "a vertex shader's input");
  } else if (is_fragment_output(variable.mode, unit_.stage)) {
    qualifiers.allow_only({LayoutKind::location, LayoutKind::index}, "a fragment shader's output");
  } else {
    qualifiers.allow_only(std::initializer_list<LayoutKind>{}, describe_interface(variable.mode, unit_.stage));
  }
  variable.qualifiers = qualify_interface(variable.mode, variable.type, qualifiers);
}

Qualifiers Declarations::qualify_interface(Mode mode, const Type& type, const WrittenQualifiers& written) const {
  const std::string subject = describe_interface(mode, unit_.stage);
  written.forbid(constant, subject);
  if (!can_be_invariant(mode, unit_)) written.forbid(invariant, subject);
  if (is_vertex_input(mode, unit_.stage) || is_fragment_output(mode, unit_.stage)) {
    written.forbid(interpolation, subject);
    written.forbid(sampling, subject);
  }
  check_interface_type(mode, type, written);
  const Qualifiers qualifiers{.interpolation = written.interpolation,
                              .sampling = written.sampling,
                              .invariant = written.has(invariant),
                              .location = written.layout[LayoutKind::location],
                              .index = written.layout[LayoutKind::index]};
  if (qualifiers.index && !qualifiers.location) fail(written.location, "an output with an index needs a location too");
  if (qualifiers.index > 1U) fail(written.location, "an output's index must be 0 or 1");
  return qualifiers;
}

void Declarations::check_interface_type(Mode mode, const Type& type, const WrittenQualifiers& qualifiers) const {
  const Location& location = qualifiers.location;
  const Type& innermost = type.without_arrays();
  bool is_valid = !type.contains([](const Type& part) { return part.is_boolean() || part.is_opaque(); });
  if (is_vertex_input(mode, unit_.stage)) {
    is_valid &= !innermost.is_structure();
    if (type.is_array()) unit_.require(features::vertex_input_arrays, location);
  } else if (is_fragment_output(mode, unit_.stage)) {
    is_valid &= !innermost.is_structure() && !innermost.is_matrix();
  } else if (innermost.is_structure()) {
    unit_.require(features::structure_varyings, location);
  }
  if (!is_valid) fail(location, "{} cannot have the type {}", describe_interface(mode, unit_.stage), type_name(type));
  if (!type.contains([](const Type& part) { return part.is_integer(); })) return;
  unit_.require(features::integer_interface, location);
  if (mode == Mode::input && unit_.stage == Stage::fragment && qualifiers.interpolation != Interpolation::flat) {
    fail(location, "a fragment shader's integer input must be 'flat'");
  }
}

void Declarations::declare_invariant(const Token& name) {
  if (!scopes_.is_global()) fail(name.location, "'invariant' can be used only outside functions");
  const Symbol* symbol = find(name.text);
  if (!symbol || !symbol->variable) fail(name.location, "'{}' is not a declared variable", name.text);
  Variable& variable = *symbol->variable;
  if (!can_be_invariant(variable.mode, unit_))
    fail(name.location, "'{}' does not pass between stages, so it cannot be invariant", name.text);
  if (variable.is_used && !symbol->member)
    fail(name.location, "'{}' must be made invariant before it is used", name.text);
  if (!symbol->member) variable.qualifiers.invariant = true;
}

// ---- Blocks ----

Member Declarations::make_block_member(const Declarator& member, const Variable& block,
                                       const WrittenQualifiers& outer) const {
  const auto& [qualifiers, type, name] = member;
  if (qualifiers.has(storage) && qualifiers.storage != outer.storage)
    qualifiers.forbid(storage, "a member of this block");
  if (block.mode != Mode::uniform) {
    qualifiers.forbid(layout, "a member of an input or output block");
    return {std::string(name.text), type, qualify_interface(block.mode, type, qualifiers)};
  }
  qualifiers.allow_only({layout, storage, precision}, "a member of a uniform block");
  qualifiers.allow_only({LayoutKind::row_major}, "a member of a uniform block");
  if (contains_opaque(type)) fail(name.location, "a uniform block cannot hold a sampler");
  const uint32_t inherited = outer.layout[LayoutKind::row_major].value_or(row_major_by_default_);
  return {
      std::string(name.text), type, {.row_major = qualifiers.layout[LayoutKind::row_major].value_or(inherited) != 0}};
}

void Declarations::declare_block(const Token& name, std::span<const Declarator> members, const Declarator& instance) {
  const WrittenQualifiers& qualifiers = instance.qualifiers;
  Variable block{.name = std::string(instance.name.text), .location = name.location, .mode = block_mode(qualifiers)};
  if (!block.name.empty()) unit_.require(features::block_instance_names, instance.name.location);
  check_members(members);
  std::vector<Member> checked;
  for (const Declarator& member : members) checked.push_back(make_block_member(member, block, qualifiers));
  block.type = with_innermost(name.location, instance.type, Type::block(std::string(name.text), std::move(checked)));
  block.needed_member_lengths.resize(members.size());
  block.qualifiers.binding = qualifiers.layout[LayoutKind::binding];
  if (block.type.is_array() &&
      (block.type.element().is_unsized_array() || (block.mode == Mode::uniform && block.type.is_unsized_array()))) {
    fail(instance.name.location, "this array of blocks needs a length");
  }
  check_binding(block);
  if (name.is("gl_PerVertex")) return redeclare_per_vertex(std::move(block));

  if (!block_names_.emplace(block.mode, name.text).second)
    fail(name.location, "the block '{}' is already declared", name.text);
  claim(name, {.kind = Symbol::Kind::block_name});
  Variable& added = add_variable(std::move(block));
  if (!added.name.empty()) claim(instance.name, {.variable = &added});
  for (uint32_t i = 0; i < members.size(); ++i) {
    check_name_is_free_to_declare(members[i].name);
    if (added.name.empty()) claim(members[i].name, {.variable = &added, .member = i});
  }
}

Mode Declarations::block_mode(const WrittenQualifiers& qualifiers) const {
  const Location& location = qualifiers.location;
  if (!scopes_.is_global()) fail(location, "a block must be declared outside functions");
  qualifiers.allow_only({layout, storage}, "a block");
  if (qualifiers.storage == StorageKeyword::uniform) {
    unit_.require(features::uniform_blocks, location);
    qualifiers.allow_only({LayoutKind::packing, LayoutKind::row_major, LayoutKind::binding}, "a uniform block");
    return Mode::uniform;
  }
  if (qualifiers.storage != StorageKeyword::in && qualifiers.storage != StorageKeyword::out) {
    fail(location, "a block must be 'in', 'out' or 'uniform'");
  }
  unit_.require(features::interface_blocks, location);
  qualifiers.forbid(layout, "an input or output block");
  const Mode mode = global_mode(qualifiers);
  if (is_vertex_input(mode, unit_.stage) || is_fragment_output(mode, unit_.stage)) {
    fail(location, "{} cannot be a block", describe_interface(mode, unit_.stage));
  }
  return mode;
}

// ---- Layouts of a whole shader ----

void Declarations::declare_defaults(const WrittenQualifiers& qualifiers) {
  if (!scopes_.is_global() || !qualifiers.has(layout)) fail(qualifiers.location, "these qualifiers declare nothing");
  qualifiers.allow_only({layout, storage}, "a default layout");
  if (qualifiers.storage == StorageKeyword::uniform) {
    qualifiers.allow_only({LayoutKind::packing, LayoutKind::row_major}, "the default for uniform blocks");
    row_major_by_default_ = qualifiers.layout[LayoutKind::row_major].value_or(row_major_by_default_) != 0;
  } else if (unit_.stage == Stage::geometry && global_mode(qualifiers) != Mode::global) {
    declare_geometry_layout(qualifiers);
  } else {
    fail(qualifiers.location, "this layout needs a variable to qualify");
  }
}

void Declarations::declare_geometry_layout(const WrittenQualifiers& qualifiers) {
  const Location& location = qualifiers.location;
  const std::optional<uint32_t>& primitive = qualifiers.layout[LayoutKind::primitive];
  StageLayout& stage = unit_.layout;
  if (qualifiers.storage == StorageKeyword::in) {
    qualifiers.allow_only({LayoutKind::primitive}, "a geometry shader's input");
    const bool is_repeated = stage.input_primitive.has_value();
    set_once(stage.input_primitive, to_input_primitive(static_cast<Primitive>(*primitive), location), location,
             "input primitive");
    if (is_repeated) return;
    for (Variable* variable : unit_.globals) {
      if (variable->mode == Mode::input) size_geometry_input(*variable);
    }
    return;
  }
  qualifiers.allow_only({LayoutKind::primitive, LayoutKind::max_vertices}, "a geometry shader's output");
  if (primitive) {
    set_once(stage.output_primitive, to_output_primitive(static_cast<Primitive>(*primitive), location), location,
             "output primitive");
  }
  if (const std::optional<uint32_t>& count = qualifiers.layout[LayoutKind::max_vertices]) {
    if (*count > limits::max_geometry_output_vertices) {
      fail(location, "max_vertices is above the limit of {}", limits::max_geometry_output_vertices);
    }
    set_once(stage.max_vertices, *count, location, "max_vertices");
  }
}

void Declarations::size_geometry_input(Variable& variable) {
  if (unit_.stage != Stage::geometry || variable.qualifiers.built_in != BuiltIn::none) return;
  if (!variable.type.is_array()) fail(variable.location, "a geometry shader's input must be an array");
  if (unit_.layout.input_primitive) return size_for_primitive(variable, *unit_.layout.input_primitive);
  if (variable.type.is_unsized_array()) return;
  if (input_vertex_count_.value_or(variable.type.length()) != variable.type.length()) {
    fail(variable.location, "'{}' must have {} elements, like the earlier inputs", variable.name, *input_vertex_count_);
  }
  input_vertex_count_ = variable.type.length();
}

}  // namespace tessera::shader::glsl
