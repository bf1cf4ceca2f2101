#include "shader/link/uniform_matching.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "shader/interface.h"
#include "shader/type_parts.h"

namespace tessera::shader {
namespace {

// Declarations with the same identity are one variable.
struct Identity {
  Storage storage = Storage::uniform;
  TypeKind kind = TypeKind::void_type;
  std::string_view name;
  std::array<std::optional<uint32_t>, 3> numbers{};

  bool operator<(const Identity& other) const {
    return std::tie(name, storage, kind, numbers) < std::tie(other.name, other.storage, other.kind, other.numbers);
  }
};

// None if the variable belongs to its stage alone.
std::optional<Identity> identify(const Module& module, const InterfaceVariable& variable) {
  const TypeKind kind = variable.type.without_arrays().kind;
  const Qualifiers& qualifiers = variable.qualifiers;
  if (kind == TypeKind::subroutine || variable.storage == Storage::shared) return std::nullopt;
  if (!module.is_spirv) {
    return Identity{variable.storage, variable.is_block() ? kind : TypeKind::void_type, variable.interface_name()};
  }
  if (qualifiers.location) return Identity{variable.storage, {}, {}, {qualifiers.location}};
  if (!qualifiers.binding) return std::nullopt;
  return Identity{variable.storage, kind, {}, {std::nullopt, qualifiers.binding, qualifiers.offset}};
}

// On the desktop, the order of matrices is compared only where there are some.
bool is_same_block(const InterfaceVariable& a, const InterfaceVariable& b, bool is_es) {
  const auto is_laid_out_alike = [&](const Member& left, const Member& right) {
    return (left.qualifiers.row_major == right.qualifiers.row_major ||
            (!is_es && !has_part<&Type::is_matrix>(left.type))) &&
           left.qualifiers.offset == right.qualifiers.offset && left.qualifiers.align == right.qualifiers.align;
  };
  return a.type.matches(b.type) && a.name.empty() == b.name.empty() && a.qualifiers.packing == b.qualifiers.packing &&
         std::ranges::equal(a.type.without_arrays().members(), b.type.without_arrays().members(), is_laid_out_alike);
}

void merge_qualifiers(InterfaceVariable& known, const InterfaceVariable& variable, LinkLog& log) {
  const auto merge = [&](std::optional<uint32_t> Qualifiers::* setting, std::string_view noun) {
    std::optional<uint32_t>& merged = known.qualifiers.*setting;
    const std::optional<uint32_t>& other = variable.qualifiers.*setting;
    if (merged && other && merged != other) {
      log.error("'{}' has different {} in two stages", known.interface_name(), noun);
    }
    if (other) merged = other;
  };
  merge(&Qualifiers::binding, "bindings");
  merge(&Qualifiers::location, "locations");
  merge(&Qualifiers::offset, "offsets");
  if (known.qualifiers.format != variable.qualifiers.format) {
    log.error("image '{}' has different formats in two stages", known.name);
  }
}

void merge_uniform(InterfaceVariable& known, const InterfaceVariable& variable, const Module& module, LinkLog& log) {
  if (known.can_grow_to(variable.type)) {
    known.type = variable.type;
    known.implicitly_sized = variable.implicitly_sized;
  } else if (!known.type.matches(variable.type, !module.is_spirv) && !variable.can_grow_to(known.type)) {
    return log.error("uniform '{}' has different types in two stages: {} and {}", known.name, type_name(known.type),
                     type_name(variable.type));
  }
  // GLSL ES 1.00 (4.5.3) asks this only of uniforms that both stages use.
  if (module.is_es && (module.version >= 300 || (known.used && variable.used)) &&
      (known.qualifiers.precision != variable.qualifiers.precision ||
       !have_same_member_precisions(known.type, variable.type))) {
    log.error("uniform '{}' has different precisions in two stages", known.name);
  }
  if (known.initializer.empty()) {
    known.initializer = variable.initializer;
  } else if (!variable.initializer.empty() && known.initializer != variable.initializer) {
    log.error("uniform '{}' has different initialisers in two stages", known.name);
  }
}

void merge(InterfaceVariable& known, const InterfaceVariable& variable, const Module& module, LinkLog& log) {
  merge_qualifiers(known, variable, log);
  if (!known.is_block()) return merge_uniform(known, variable, module, log);
  if (!is_same_block(known, variable, module.is_es)) {
    log.error("block '{}' is declared differently in two stages", known.interface_name());
  }
}

// SPIR-V lets stages see one binding through different types.
bool is_another_view(const InterfaceVariable& known, const InterfaceVariable& variable, const Module& module) {
  return module.is_spirv && !variable.qualifiers.location &&
         (!known.type.matches(variable.type, /*by_name=*/false) ||
          known.qualifiers.format != variable.qualifiers.format);
}

// The members of a block without an instance name are global names too.
void check_global_names(const std::vector<MatchedVariable>& list, LinkLog& log) {
  std::map<std::string_view, std::string_view> block_of_member;
  for (const auto& [variable, module, used_by] : list) {
    if (!variable.is_block() || !variable.name.empty() || module->is_spirv) continue;
    for (const Member& member : variable.type.members()) {
      const auto [known, is_new] = block_of_member.emplace(member.name, variable.interface_name());
      if (is_new) continue;
      log.error("'{}' is a member of both '{}' and '{}'", member.name, known->second, variable.interface_name());
    }
  }
  for (const MatchedVariable& matched : list) {
    const auto member = block_of_member.find(matched.variable.name);
    if (!matched.variable.is_block() && member != block_of_member.end()) {
      log.error("'{}' is declared both inside and outside block '{}'", member->first, member->second);
    }
  }
}

}  // namespace

MatchedVariables match_uniforms(std::span<const Ref<const Module>> stages, LinkLog& log) {
  MatchedVariables matched;
  std::map<Identity, uint32_t> known;
  for (const Ref<const Module>& module : stages) {
    std::vector<uint32_t>& index_of = matched.index_of[module->stage];
    for (const InterfaceVariable& variable : module->variables) {
      uint32_t& index = index_of.emplace_back(matched.list.size());
      if (variable.storage == Storage::input || variable.storage == Storage::output) continue;
      if (const std::optional<Identity> identity = identify(*module, variable)) {
        const uint32_t found = known.try_emplace(*identity, index).first->second;
        if (found != index && !is_another_view(matched.list[found].variable, variable, *module)) index = found;
      }
      if (index == matched.list.size()) {
        matched.list.push_back({variable, module.get()});
      } else if (!module->is_spirv || !variable.is_block()) {
        merge(matched.list[index].variable, variable, *module, log);
      }
      // Programs expect to be able to set any uniform that they initialise, and any subroutine uniform.
      const bool is_kept = !variable.initializer.empty() || variable.type.without_arrays().is_subroutine();
      if (variable.used || is_kept) matched.list[index].used_by |= stage_bit(module->stage);
    }
  }
  check_global_names(matched.list, log);
  return matched;
}

}  // namespace tessera::shader
