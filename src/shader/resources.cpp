#include "shader/resources.h"

#include <charconv>

#include "shader/memory_layout.h"

namespace tessera::shader {
namespace {

void visit_leaves(const Leaf& whole, Packing packing, FunctionRef<void(const Leaf&)> visit) {
  if (is_leaf(whole.type)) return visit(whole);
  const MemoryLayout layout = {packing, whole.row_major};
  Leaf part = whole;
  if (whole.type.is_array()) {
    const uint32_t stride = layout.array_stride(whole.type);
    part.type = whole.type.element();
    for (uint32_t i = 0; i < whole.type.length(); ++i) {
      part.name = whole.name + "[" + std::to_string(i) + "]";
      visit_leaves(part, packing, visit);
      part.first_component += part.type.component_count();
      part.offset += stride;
    }
    return;
  }
  for (const Member& member : whole.type.members()) {
    part.name = whole.name.empty() ? member.name : whole.name + "." + member.name;
    part.type = member.type;
    part.offset = layout.place(member, part.offset);
    part.row_major = layout.of_member(member).row_major;
    visit_leaves(part, packing, visit);
    part.first_component += member.type.component_count();
    part.offset += layout.of_member(member).size(member.type);
  }
}

}  // namespace

ElementName split_element_name(std::string_view name) {
  const size_t bracket = name.rfind('[');
  if (!name.ends_with(']') || bracket == std::string_view::npos) return {name};
  const std::string_view digits = name.substr(bracket + 1, name.size() - bracket - 2);
  uint32_t element = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), element);
  const bool has_leading_zero = digits.size() > 1 && digits[0] == '0';
  if (error != std::errc() || end != digits.data() + digits.size() || has_leading_zero) return {name};
  return {name.substr(0, bracket), element};
}

std::optional<ResourceElement> find_resource(const std::vector<Resource>& resources, std::string_view name) {
  const auto [base, element] = split_element_name(name);
  for (uint32_t i = 0; i < resources.size(); ++i) {
    const Resource& resource = resources[i];
    if (resource.name == name) return ResourceElement{i, 0};
    if (element && resource.is_array && *element < resource.array_size && resource.name == base) {
      return ResourceElement{i, *element};
    }
  }
  return std::nullopt;
}

Resource Leaf::to_resource() const {
  return {.name = name,
          .type = type.without_arrays().basic(),
          .is_array = type.is_array(),
          .array_size = type.is_array() ? type.length() : 1};
}

void for_each_leaf(const std::string& name, const Type& type, const MemoryLayout& layout,
                   FunctionRef<void(const Leaf&)> visit) {
  visit_leaves({.name = name, .type = type, .row_major = layout.row_major}, layout.packing, visit);
}

}  // namespace tessera::shader
