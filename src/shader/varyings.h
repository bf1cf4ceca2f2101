#pragma once

#include <map>
#include <optional>
#include <vector>

#include "shader/link_log.h"
#include "shader/module.h"

namespace tessera::shader {

// Whether it is one of the compatibility profile's colours, which pass between stages.
constexpr bool is_color(BuiltIn built_in) {
  return built_in >= BuiltIn::front_color && built_in <= BuiltIn::back_secondary_color;
}

// One component of an input or an output, within one vertex.
struct InterfaceComponent {
  uint32_t variable = 0;
  uint32_t component = 0;

  auto operator<=>(const InterfaceComponent&) const = default;
};

// Built-in varyings go by their meaning, since their names differ between stages.
constexpr InterfaceComponent built_in_component(BuiltIn built_in, uint32_t component) {
  return {UINT32_MAX - static_cast<uint32_t>(built_in), component};
}

// What one vertex has of the variable: for an input of a geometry shader, an element.
const Type& per_vertex_type(const Module& module, const InterfaceVariable& variable);

// The declaration that holds a component: a variable or, in a block, a member.
struct Declaration {
  Qualifiers qualifiers;
  Scalar scalar = Scalar::float32;
  uint32_t component = 0;  // Within the declaration.
};
Declaration declaration_of(const Module& module, InterfaceComponent place);

// The slot of a built-in variable that the pipeline itself reads from a vertex.
std::optional<uint32_t> fixed_vertex_slot(const Declaration& declaration);

// For each variable of the consumer, the producer's output that it reads, if that is written and not built in.
using VaryingMatches = std::vector<std::optional<uint32_t>>;
VaryingMatches match_varyings(const Module& producer, const Module& consumer, LinkLog& log);

// The slots of the outputs that have no fixed slot. A component has one only if something reads it, and they are dense,
// since every slot is a word of every vertex in memory.
class VaryingSlots {
 public:
  uint32_t add(InterfaceComponent output) {
    return slots_.try_emplace(output, ir::vertex_slot::first_varying + size()).first->second;
  }
  std::optional<uint32_t> find(InterfaceComponent output) const {
    const auto found = slots_.find(output);
    return found == slots_.end() ? std::nullopt : std::optional(found->second);
  }
  uint32_t size() const { return static_cast<uint32_t>(slots_.size()); }

 private:
  std::map<InterfaceComponent, uint32_t> slots_;
};

}  // namespace tessera::shader
