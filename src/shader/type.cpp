#include "shader/type.h"

#include <algorithm>

#include "base/check.h"
#include "shader/type_parts.h"

namespace tessera::shader {
namespace {

struct ScalarSpelling {
  std::string_view name;
  std::string_view prefix;
};
constexpr ScalarSpelling scalar_spellings[] = {{"bool", "b"},   {"int", "i"},       {"uint", "u"},      {"float", ""},
                                               {"double", "d"}, {"int64_t", "i64"}, {"uint64_t", "u64"}};
constexpr std::string_view dimension_names[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "2DMS", "ExternalOES"};

std::string basic_type_name(BasicType type) {
  if (type.is_void()) return "void";
  if (type.is_atomic_counter()) return "atomic_uint";
  if (type.is_subroutine()) return "subroutine";
  const ScalarSpelling& spelling = scalar_spellings[static_cast<size_t>(type.scalar)];
  if (type.is_scalar()) return std::string(spelling.name);
  std::string name(spelling.prefix);
  if (type.is_vector()) return name + "vec" + std::to_string(type.rows);
  if (type.is_matrix()) {
    name += "mat" + std::to_string(type.columns);
    return type.rows == type.columns ? name : name + "x" + std::to_string(type.rows);
  }
  name += type.is_sampler() ? "sampler" : "image";
  name += dimension_names[static_cast<size_t>(type.dimension)];
  if (type.layered) name += "Array";
  if (type.shadow) name += "Shadow";
  return name;
}

}  // namespace

Type::Type(TypeKind kind, Ref<const Compound> compound) : BasicType{kind}, compound_(std::move(compound)) {}

Type Type::array_of(Type element, uint32_t length, uint32_t stride) {
  const auto compound = make_ref<Compound>();
  compound->component_count = saturate(uint64_t{element.component_count()} * length);
  compound->element = std::move(element);
  compound->length = length;
  compound->stride = stride;
  return {TypeKind::array, compound};
}

Type Type::record(TypeKind kind, std::string name, std::vector<Member> members) {
  const auto compound = make_ref<Compound>();
  uint64_t count = 0;
  for (const Member& member : members) count += member.type.component_count();
  compound->component_count = saturate(count);
  compound->name = std::move(name);
  compound->members = std::move(members);
  return {kind, compound};
}

Type Type::structure(std::string name, std::vector<Member> members) {
  return record(TypeKind::structure, std::move(name), std::move(members));
}

Type Type::block(std::string name, std::vector<Member> members) {
  return record(TypeKind::block, std::move(name), std::move(members));
}

Type Type::subroutine(std::string name) {
  const auto compound = make_ref<Compound>();
  compound->component_count = 1;
  compound->name = std::move(name);
  return {TypeKind::subroutine, compound};
}

uint32_t Type::element_count() const {
  return is_array() ? saturate(uint64_t{length()} * element().element_count()) : 1;
}

std::optional<uint32_t> Type::find_member(std::string_view name) const {
  const auto found = std::ranges::find(members(), name, &Member::name);
  if (found == members().end()) return std::nullopt;
  return static_cast<uint32_t>(found - members().begin());
}

uint32_t Type::first_component_of(uint32_t member) const {
  uint64_t first = 0;
  for (uint32_t i = 0; i < member; ++i) first += members()[i].type.component_count();
  return saturate(first);
}

BasicType Type::basic_type_at(uint32_t component) const {
  if (is_basic()) return basic();
  if (is_array()) return element().basic_type_at(component % element().component_count());
  for (const Member& member : members()) {
    if (component < member.type.component_count()) return member.type.basic_type_at(component);
    component -= member.type.component_count();
  }
  unreachable();
}

bool Type::contains(bool (*test)(const Type&)) const {
  if (test(*this)) return true;
  if (is_array()) return element().contains(test);
  return is_record() && std::ranges::any_of(members(), [&](const Member& part) { return part.type.contains(test); });
}

bool Type::operator==(const Type& other) const {
  if (basic() != other.basic()) return false;
  if (is_array()) return length() == other.length() && element() == other.element();
  return compound_ == other.compound_;
}

bool Type::matches(const Type& other, bool by_name) const {
  if (basic() != other.basic()) return false;
  if (compound_ == other.compound_) return true;
  if (is_array()) return length() == other.length() && element().matches(other.element(), by_name);
  return (!by_name || record_name() == other.record_name()) &&
         std::ranges::equal(members(), other.members(), [&](const Member& a, const Member& b) {
           return (!by_name || a.name == b.name) && a.type.matches(b.type, by_name);
         });
}

std::string type_name(const Type& type) {
  const Type& innermost = type.without_arrays();
  std::string name =
      innermost.is_record() || innermost.is_subroutine() ? innermost.record_name() : basic_type_name(innermost.basic());
  for (const Type* array = &type; array->is_array(); array = &array->element()) {
    name += array->is_unsized_array() ? "[]" : "[" + std::to_string(array->length()) + "]";
  }
  return name;
}

}  // namespace tessera::shader
