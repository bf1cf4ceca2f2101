#include "shader/glsl/combine/linkage.h"

#include <algorithm>
#include <bitset>
#include <map>

#include "shader/glsl/array_sizing.h"
#include "shader/glsl/library/builtin_variables.h"
#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

using Units = std::span<const Unit* const>;

template <class T>
void merge_setting(std::optional<T>& merged, const std::optional<T>& other, const Location& location,
                   std::string_view subject) {
  if (merged && other && merged != other) fail(location, "the shaders disagree on {}", subject);
  if (other) merged = other;
}

void merge_layout(StageLayout& merged, const StageLayout& other) {
  merge_setting(merged.input_primitive, other.input_primitive, {}, "the input primitive");
  merge_setting(merged.output_primitive, other.output_primitive, {}, "the output primitive");
  merge_setting(merged.max_vertices, other.max_vertices, {}, "max_vertices");
  merge_setting(merged.invocations, other.invocations, {}, "the number of invocations");
  merge_setting(merged.patch_vertices, other.patch_vertices, {}, "the number of vertices");
  merge_setting(merged.domain, other.domain, {}, "the primitive mode");
  merge_setting(merged.spacing, other.spacing, {}, "the spacing");
  merge_setting(merged.clockwise, other.clockwise, {}, "the vertex order");
  merge_setting(merged.local_size, other.local_size, {}, "the local size");
  for (size_t i = 0; i < merged.xfb_strides.size(); ++i)
    merge_setting(merged.xfb_strides[i], other.xfb_strides[i], {}, "xfb_stride");
  for (const auto flag :
       {&StageLayout::point_mode, &StageLayout::variable_local_size, &StageLayout::has_xfb_qualifiers,
        &StageLayout::early_fragment_tests, &StageLayout::post_depth_coverage, &StageLayout::all_outputs_invariant}) {
    merged.*flag |= other.*flag;
  }
  merged.emitted_streams |= other.emitted_streams;
  merged.advanced_blends |= other.advanced_blends;
  if (other.per_vertex_inputs) merged.per_vertex_inputs = other.per_vertex_inputs;
  if (other.per_vertex_outputs) merged.per_vertex_outputs = other.per_vertex_outputs;
  if (merged.local_size && merged.variable_local_size) fail({}, "the local size is both fixed and variable");
}

// ---- Variables ----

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
    if (qualifiers.built_in == BuiltIn::clip_distance || qualifiers.built_in == BuiltIn::cull_distance)
      count += type.length();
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

// ---- Functions ----

bool is_declared_alike(const Function& prototype, const Function& definition) {
  return prototype.result.matches(definition.result) &&
         std::ranges::equal(prototype.parameters, definition.parameters, [](const Variable* a, const Variable* b) {
           return a->type.matches(b->type) && a->mode == b->mode;
         });
}

void resolve_functions(Linkage& linkage, Units units) {
  std::unordered_map<std::string, const Function*> definitions;
  for (const Unit* unit : units) {
    for (const Function& function : unit->functions) {
      if (!function.body) continue;
      linkage.definition_of[&function] = &function;
      if (!definitions.emplace(function.signature(), &function).second) {
        fail(function.location, "{} is defined in more than one shader", function.signature());
      }
    }
  }
  for (const Unit* unit : units) {
    for (const Function& function : unit->functions) {
      const auto found =
          function.body || function.is_subroutine_type ? definitions.end() : definitions.find(function.signature());
      if (found == definitions.end()) continue;
      if (!is_declared_alike(function, *found->second))
        fail(function.location, "the shaders disagree on {}", found->first);
      linkage.definition_of[&function] = found->second;
    }
  }
  if (!definitions.contains("main()")) fail({}, "there is no main()");
  linkage.main = definitions["main()"];
}

void number_subroutines(Linkage& linkage, std::span<const Function* const> functions) {
  if (functions.size() > limits::max_subroutines)
    fail({}, "there are more than the limit of {} subroutines", limits::max_subroutines);
  std::bitset<limits::max_subroutines> is_taken;
  for (const Function* function : functions) {
    if (!function->subroutine_index) continue;
    if (is_taken[*function->subroutine_index])
      fail(function->location, "another subroutine has the index {}", *function->subroutine_index);
    is_taken.set(*function->subroutine_index);
  }
  uint32_t next = 0;
  for (const Function* function : functions) {
    while (!function->subroutine_index && is_taken[next]) ++next;
    const uint32_t index = function->subroutine_index.value_or(next);
    is_taken.set(index);
    linkage.subroutine_indices[function] = index;
    linkage.subroutines.push_back({function->name, index, function->subroutine_types});
  }
}

void resolve_subroutines(Linkage& linkage, Units units) {
  std::vector<const Function*> subroutines;
  std::unordered_map<std::string_view, uint32_t> definition_counts;
  for (const Unit* unit : units) {
    for (const Function& function : unit->functions) {
      if (function.body) ++definition_counts[function.name];
      if (!function.subroutine_types.empty()) subroutines.push_back(&function);
      if (!function.is_subroutine_type) continue;
      const Function& dispatcher = linkage.dispatchers.try_emplace(function.name, function).first->second;
      if (!is_declared_alike(function, dispatcher))
        fail(function.location, "the shaders disagree on {}", function.signature());
      linkage.definition_of[&function] = &dispatcher;
    }
  }
  for (const Function* function : subroutines) {
    if (definition_counts[function->name] > 1)
      fail(function->location, "the subroutine '{}' cannot be overloaded", function->name);
    for (const std::string& type : function->subroutine_types) linkage.dispatchers.at(type).callees.push_back(function);
  }
  number_subroutines(linkage, subroutines);
  for (const Variable& variable : linkage.globals) {
    const Type& type = variable.type.without_arrays();
    if (type.is_subroutine() && variable.is_used && linkage.dispatchers.at(type.record_name()).callees.empty()) {
      fail(variable.location, "no function has the subroutine type of '{}'", variable.name);
    }
  }
}

}  // namespace

Linkage::Linkage(Units units) : stage(units.front()->stage) {
  for (const Unit* unit : units) merge_layout(layout, unit->layout);
  merge_globals(*this, units);
  if (units.size() > 1) {
    check_member_names(globals);
    for (const Unit* unit : units) check_per_vertex_blocks(layout, *unit);
  }
  finish_globals(*this);
  resolve_functions(*this, units);
  resolve_subroutines(*this, units);
  check_for_recursion(units, [this](const Function& callee) {
    const auto found = definition_of.find(&callee);
    return found == definition_of.end() ? nullptr : found->second;
  });
  precise = find_precise_expressions(*this, units);
  for (const Unit* unit : units) {
    initializers.insert(initializers.end(), unit->global_initializers.begin(), unit->global_initializers.end());
  }
}

const Function& Linkage::definition(const Expression& call) const {
  const auto found = definition_of.find(call.function);
  if (found == definition_of.end()) fail(call.location, "{} is called, but never defined", call.function->signature());
  return *found->second;
}

// Walks the call graph depth first, with a stack of its own.
void check_for_recursion(Units units, FunctionRef<const Function*(const Function&)> definition_of) {
  std::vector<std::pair<const Function*, size_t>> path;  // Each function, and its next callee.
  std::unordered_map<const Function*, bool> is_on_path;  // Holds each function that has been entered.
  const auto enter = [&](const Function& callee) {
    const Function* definition = definition_of(callee);
    if (!definition) return;
    if (const auto [entry, is_new] = is_on_path.emplace(definition, true); is_new) {
      path.emplace_back(definition, 0);
    } else if (entry->second) {
      fail(callee.location, "{} is recursive, which GLSL does not allow", callee.signature());
    }
  };
  for (const Unit* unit : units) {
    for (const Function& root : unit->functions) {
      for (enter(root); !path.empty();) {
        auto& [function, next_callee] = path.back();
        if (next_callee < function->callees.size()) {
          enter(*function->callees[next_callee++]);
        } else {
          is_on_path[function] = false;
          path.pop_back();
        }
      }
    }
  }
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
