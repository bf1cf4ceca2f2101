// The global variables of several shaders, as those of one stage (GLSL 4.60, 4.2 and 4.3).

#include <algorithm>
#include <map>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/combine/linkage.h"
#include "shader/glsl/library/builtin_variables.h"
#include "shader/interface.h"
#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

void merge_qualifiers(Variable& merged, const Variable& other) {
  const std::string subject = fmt::format("the qualifiers of '{}'", other.linked_name());
  Qualifiers expected = other.qualifiers;
  for (const auto setting :
       {&Qualifiers::location, &Qualifiers::index, &Qualifiers::binding, &Qualifiers::xfb_offset}) {
    merge_setting(merged.qualifiers.*setting, expected.*setting, other.location, subject);
    expected.*setting = merged.qualifiers.*setting;
  }
  // A shader may use a built-in variable without repeating that it is invariant.
  if (other.is_built_in()) expected.invariant = merged.qualifiers.invariant |= expected.invariant;
  const bool names_agree =
      merged.mode >= Mode::uniform ? merged.name.empty() == other.name.empty() : merged.name == other.name;
  if (merged.mode != other.mode || merged.is_const != other.is_const || merged.qualifiers != expected || !names_agree) {
    fail(other.location, "the shaders disagree on {}", subject);
  }
  const BuiltIn built_in = other.qualifiers.built_in;
  if ((built_in == BuiltIn::frag_coord || built_in == BuiltIn::frag_depth) &&
      (merged.is_redeclared != other.is_redeclared || merged.layout != other.layout)) {
    fail(other.location, "all shaders that use {} must redeclare it alike", other.name);
  }
}

void merge_initializers(Variable& merged, const Variable& other) {
  if (!other.has_initializer) return;
  if (merged.has_initializer && (other.value.empty() || merged.value != other.value)) {
    fail(other.location, "the initializers of '{}' must all be the same constant", other.name);
  }
  merged.has_initializer = true;
  merged.value = other.value;
}

void merge_variable(Variable& merged, const Variable& other) {
  const std::optional<Type> type = reconcile(merged.type, other.type);
  if (!type && other.is_block()) fail(other.location, "the shaders disagree on the block '{}'", other.linked_name());
  if (!type)
    fail(other.location, "'{}' is declared as both {} and {}", other.name, type_name(merged.type),
         type_name(other.type));
  merged.type = *type;
  merge_qualifiers(merged, other);
  merge_initializers(merged, other);
  merged.is_precise |= other.is_precise;
  merged.is_used |= other.is_used;
  merged.is_written |= other.is_written;
  merged.longest_dynamic_range = std::max(merged.longest_dynamic_range, other.longest_dynamic_range);
  merged.needed_length = std::max(merged.needed_length, other.needed_length);
  for (size_t i = 0; i < other.needed_member_lengths.size(); ++i) {
    merged.needed_member_lengths[i] = std::max(merged.needed_member_lengths[i], other.needed_member_lengths[i]);
  }
}

void merge_globals(Linkage& linkage, Units units) {
  // Each interface has block names of its own, apart from those of variables.
  std::map<std::pair<Mode, std::string_view>, uint32_t> by_name;
  for (const Unit* unit : units) {
    for (const Variable* variable : unit->globals) {
      const Mode space = variable->is_block() ? variable->mode : Mode::global;
      const auto [entry, is_new] = by_name.try_emplace({space, variable->linked_name()}, linkage.globals.size());
      linkage.global_of[variable] = entry->second;
      if (is_new) {
        linkage.globals.push_back(*variable);
      } else {
        merge_variable(linkage.globals[entry->second], *variable);
      }
    }
  }
}

// The members of a block without an instance name are global names too.
void check_member_names(const std::vector<Variable>& globals) {
  std::unordered_map<std::string_view, const Variable*> owners;
  const auto claim = [&](std::string_view name, const Variable& owner) {
    if (!owners.emplace(name, &owner).second)
      fail(owner.location, "the shaders declare '{}' in different blocks", name);
  };
  for (const Variable& variable : globals) {
    if (!variable.is_block()) claim(variable.name, variable);
    if (!variable.name.empty()) continue;
    for (const Member& member : variable.type.members()) claim(member.name, variable);
  }
}

void check_per_vertex_blocks(const StageLayout& merged, const Unit& unit) {
  const auto is_alike = [](const std::optional<Type>& own, const std::optional<Type>& others) {
    return !others || (own && reconcile(*own, *others));
  };
  for (const Variable* variable : unit.globals) {
    if (is_per_fragment(*variable) && !is_alike(unit.layout.per_vertex_inputs, merged.per_vertex_inputs)) {
      fail(variable->location, "all shaders that use gl_PerFragment must redeclare it alike");
    }
    if ((variable->name == "gl_in" && !is_alike(unit.layout.per_vertex_inputs, merged.per_vertex_inputs)) ||
        ((variable->name == "gl_out" || is_per_vertex(variable->qualifiers.built_in)) &&
         !is_alike(unit.layout.per_vertex_outputs, merged.per_vertex_outputs))) {
      fail(variable->location, "all shaders that use gl_PerVertex must redeclare it alike");
    }
  }
}

void check_distance_count(const std::vector<Variable>& globals, Mode mode) {
  uint32_t count = 0;
  const auto add = [&](const Qualifiers& qualifiers, const Type& type) {
    if (is_distance(qualifiers.built_in)) count += type.length();
  };
  for (const Variable& variable : globals) {
    if (variable.mode != mode) continue;
    add(variable.qualifiers, variable.type);
    if (!variable.is_block()) continue;
    const std::vector<Member>& members = variable.type.without_arrays().members();
    for (size_t i = 0; i < members.size(); ++i) {
      // A member that nothing indexes has one element, which is not a distance.
      if (variable.needed_member_lengths[i] > 0 || members[i].type.component_count() > 1)
        add(members[i].qualifiers, members[i].type);
    }
  }
  if (count > limits::max_combined_clip_and_cull_distances) {
    fail({}, "gl_ClipDistance and gl_CullDistance have more than the limit of {} elements together",
         limits::max_combined_clip_and_cull_distances);
  }
}

void finish_globals(Linkage& linkage) {
  std::vector<const Variable*> globals;
  for (Variable& variable : linkage.globals) {
    if (variable.has_vertex_index(linkage.stage)) size_for_stage(variable, linkage.stage, linkage.layout);
    variable.is_implicitly_sized = variable.type.is_unsized_array();
    variable.type = sized_by_use(variable);
    if (variable.qualifiers.built_in == BuiltIn::frag_coord) {
      linkage.layout.origin_upper_left = variable.layout.origin_upper_left;
      linkage.layout.pixel_center_integer = variable.layout.pixel_center_integer;
    }
    globals.push_back(&variable);
  }
  check_exclusive_outputs(globals, linkage.stage);
  check_distance_count(linkage.globals, Mode::input);
  check_distance_count(linkage.globals, Mode::output);
}

// For outputs of which a shader may write only one family, the head of the family.
std::optional<BuiltIn> choice_of(BuiltIn output, Stage stage) {
  switch (output) {
    case BuiltIn::none: return stage == Stage::fragment ? std::optional(output) : std::nullopt;
    case BuiltIn::frag_color:
    case BuiltIn::secondary_frag_color: return BuiltIn::frag_color;
    case BuiltIn::frag_data:
    case BuiltIn::secondary_frag_data: return BuiltIn::frag_data;
    case BuiltIn::clip_distance:
    case BuiltIn::cull_distance: return BuiltIn::clip_distance;
    case BuiltIn::clip_vertex: return output;
    default: return std::nullopt;
  }
}

}  // namespace

void link_globals(Linkage& linkage, Units units) {
  merge_globals(linkage, units);
  if (units.size() > 1) {
    check_member_names(linkage.globals);
    for (const Unit* unit : units) check_per_vertex_blocks(linkage.layout, *unit);
  }
  finish_globals(linkage);
}

void check_exclusive_outputs(std::span<const Variable* const> globals, Stage stage) {
  const Variable* first = nullptr;
  for (const Variable* output : globals) {
    if (output->mode != Mode::output || !output->is_written) continue;
    const std::optional<BuiltIn> choice = choice_of(output->qualifiers.built_in, stage);
    if (!choice) continue;
    if (first && choice_of(first->qualifiers.built_in, stage) != choice) {
      fail(output->location, "a shader cannot write both '{}' and '{}'", first->name, output->name);
    }
    first = output;
  }
}

}  // namespace tessera::shader::glsl
