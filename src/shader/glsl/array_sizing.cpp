#include "shader/glsl/array_sizing.h"

#include <algorithm>

#include "shader/limits.h"

namespace tessera::shader::glsl {
namespace {

Type sized_for(const Type& type, uint32_t needed_length, const Location& location, std::string_view name) {
  if (type.is_unsized_array()) return checked_array(location, type.element(), std::max(needed_length, 1U));
  if (type.is_array() && type.length() < needed_length) {
    fail(location, "'{}' has {} elements, but is indexed with {}", name, type.length(), needed_length - 1);
  }
  return type;
}

}  // namespace

Type checked_array(const Location& location, Type element, uint32_t length) {
  Type array = Type::array_of(std::move(element), length);
  if (array.component_count() > max_buffer_components || array.element_count() > max_buffer_components ||
      length > max_buffer_components) {
    fail(location, "this array is larger than the limit of {} components", max_buffer_components);
  }
  return array;
}

void check_variable_size(const Location& location, const Type& type) {
  if (type.component_count() > max_components) {
    fail(location, "{} is larger than the limit of {} components", type_name(type), max_components);
  }
}

Type with_innermost(const Location& location, const Type& arrays, Type innermost) {
  if (!arrays.is_array()) return innermost;
  return checked_array(location, with_innermost(location, arrays.element(), std::move(innermost)), arrays.length());
}

Type sized_like(const Type& type, const Type& model) {
  if (!type.is_array() || !model.is_array()) return type;
  return Type::array_of(sized_like(type.element(), model.element()), (type.is_unsized_array() ? model : type).length());
}

std::optional<Type> reconcile(const Type& first, const Type& second) {
  if (first.is_array() && second.is_array()) {
    const std::optional<Type> element = reconcile(first.element(), second.element());
    const bool lengths_agree =
        first.is_unsized_array() || second.is_unsized_array() || first.length() == second.length();
    if (!element || !lengths_agree) return std::nullopt;
    return Type::array_of(*element, std::max(first.length(), second.length()));
  }
  if (!first.is_block() || !second.is_block()) return first.matches(second) ? std::optional(first) : std::nullopt;
  std::vector<Member> members = first.members();
  if (members.size() != second.members().size()) return std::nullopt;
  for (size_t i = 0; i < members.size(); ++i) {
    const Member& other = second.members()[i];
    const std::optional<Type> type = reconcile(members[i].type, other.type);
    if (!type || members[i].name != other.name || members[i].qualifiers != other.qualifiers) return std::nullopt;
    members[i].type = *type;
  }
  return Type::block(first.record_name(), std::move(members));
}

Type sized_by_use(const Variable& variable) {
  Type type = variable.type;
  const bool is_buffer = variable.mode == Mode::buffer;
  if (variable.is_block()) {
    std::vector<Member> members = type.without_arrays().members();
    for (size_t i = 0; i + is_buffer < members.size(); ++i) {
      if (is_buffer && members[i].type.is_unsized_array() && variable.needed_member_lengths[i] == 0) {
        fail(variable.location, "'{}' needs a length, as it is not its block's last member", members[i].name);
      }
      members[i].type =
          sized_for(members[i].type, variable.needed_member_lengths[i], variable.location, members[i].name);
    }
    type = with_innermost(variable.location, type, Type::block(variable.linked_name(), std::move(members)));
  }
  type = sized_for(type, variable.needed_length, variable.location, variable.linked_name());
  if (!is_buffer) check_variable_size(variable.location, type);
  return type;
}

bool size_for_stage(Variable& variable, Stage stage, const StageLayout& layout) {
  std::optional<uint32_t> count = variable.mode == Mode::output ? layout.patch_vertices : limits::max_patch_vertices;
  if (stage == Stage::geometry) {
    count = layout.input_primitive ? std::optional(vertex_count(*layout.input_primitive)) : std::nullopt;
  }
  if (!count) return false;
  if (variable.type.is_unsized_array())
    variable.type = checked_array(variable.location, variable.type.element(), *count);
  if (variable.type.length() != count || variable.needed_length > count) {
    fail(variable.location, "'{}' has {} elements, but needs one for each of {} vertices", variable.name,
         std::max(variable.type.length(), variable.needed_length), *count);
  }
  return true;
}

}  // namespace tessera::shader::glsl
