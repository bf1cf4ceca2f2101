#pragma once

#include <optional>
#include <string>

#include "base/function_ref.h"
#include "shader/module.h"
#include "shader/type_parts.h"

// The inputs and outputs of one stage, taken apart into components and locations.
namespace tessera::shader {

// Whether it is one of the compatibility profile's colours, which pass between stages.
constexpr bool is_color(BuiltIn built_in) {
  return built_in >= BuiltIn::front_color && built_in <= BuiltIn::back_secondary_color;
}

constexpr bool is_distance(BuiltIn built_in) {
  return built_in == BuiltIn::clip_distance || built_in == BuiltIn::cull_distance;
}
// Front ends set Qualifiers::patch on these.
constexpr bool is_per_patch(BuiltIn built_in) {
  return built_in == BuiltIn::tess_level_outer || built_in == BuiltIn::tess_level_inner ||
         built_in == BuiltIn::bounding_box;
}
bool is_built_in(const InterfaceVariable& variable);

constexpr Interpolation effective_interpolation(const Qualifiers& qualifiers) {
  return qualifiers.interpolation == Interpolation::unspecified ? Interpolation::smooth : qualifiers.interpolation;
}

// What the API's names for its parts start with. For a block that is its type's name if it has an instance name, and
// otherwise nothing.
inline std::string api_name(const InterfaceVariable& variable) {
  return variable.name.empty() ? "" : variable.interface_name();
}

// One word of an input or an output, within one vertex.
struct InterfaceWord {
  uint32_t variable = 0;
  uint32_t component = 0;
  bool is_high = false;  // The second word of a 64-bit component.

  auto operator<=>(const InterfaceWord&) const = default;
};

// Built-in varyings go by their meaning, since their names differ between stages.
constexpr InterfaceWord built_in_word(BuiltIn built_in, uint32_t component) {
  return {UINT32_MAX - static_cast<uint32_t>(built_in), component};
}

// What one vertex has of the variable.
const Type& per_vertex_type(const Module& module, const InterfaceVariable& variable);

// For two types that match.
bool have_same_member_precisions(const Type& a, const Type& b);

// The declaration that holds a component: a variable or, in a block, a member.
struct Declaration {
  Qualifiers qualifiers;
  Scalar scalar = Scalar::float32;
  uint32_t component = 0;  // Within the declaration.
};
Declaration declaration_of(const Module& module, InterfaceWord place);

// The slot of a built-in variable that the pipeline itself reads from a vertex or a patch.
std::optional<uint32_t> fixed_slot(const Declaration& declaration);

inline constexpr uint32_t words_per_location = 4;

// A scalar, a vector or a column of a matrix that a layout qualifier has placed.
struct LocatedVector {
  BasicType type;
  uint32_t first_component = 0;  // In its variable.
  uint64_t location = 0;
  const Qualifiers* qualifiers = nullptr;  // Of the variable, or of the member of a block.

  uint64_t first_word() const { return location * words_per_location + qualifiers->component.value_or(0); }
  uint32_t word_count() const { return type.rows * words_per_component(type); }
};
// For a varying, where a dvec3 or a dvec4 takes two locations (GLSL 4.60, 4.4.1).
void for_each_located_vector(const Module& module, const InterfaceVariable& variable,
                             FunctionRef<void(const LocatedVector&)> visit);
void for_each_located_vector(const Type& type, const Qualifiers& qualifiers,
                             FunctionRef<void(const LocatedVector&)> visit);

}  // namespace tessera::shader
