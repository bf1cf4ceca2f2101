#include "shader/resources.h"

#include <algorithm>
#include <charconv>

namespace tessera::shader {

ElementName split_element_name(std::string_view name) {
  const size_t bracket = name.ends_with(']') ? name.rfind('[') : std::string_view::npos;
  if (bracket == std::string_view::npos) return {name};
  const std::string_view digits = name.substr(bracket + 1, name.size() - bracket - 2);
  uint32_t element = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), element);
  const bool has_leading_zero = digits.size() > 1 && digits[0] == '0';
  if (error != std::errc() || end != digits.data() + digits.size() || has_leading_zero) return {name};
  return {name.substr(0, bracket), element};
}

std::optional<ResourceElement> find_resource(const Resources& resources, std::string_view name) {
  if (name.empty()) return std::nullopt;
  const auto [base, element] = split_element_name(name);
  for (uint32_t i = 0; i < resources.size(); ++i) {
    const Resource& resource = resources[i];
    if (!resource.is_array) {
      const bool is_first_block = resource.name.size() == name.size() + 3 && resource.name.ends_with("[0]");
      if (is_first_block ? resource.name.starts_with(name) : resource.name == name) return ResourceElement{i, 0};
    } else if (resource.name == name) {
      return ResourceElement{i, 0};
    } else if (element && *element < std::max(resource.array_size, 1U) && resource.name == base) {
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

void for_each_member(const Leaf& record, FunctionRef<void(const Leaf&, const Member&)> visit) {
  uint32_t first_component = record.first_component;
  uint32_t end = 0;
  for (const Member& member : record.type.members()) {
    const uint32_t start = record.layout.place(member, end);
    const Leaf part = {record.name.empty() ? member.name : record.name + "." + member.name, member.type,
                       record.layout.of_member(member), first_component, record.offset + start};
    visit(part, member);
    first_component += member.type.component_count();
    end = start + part.layout.size(member.type);
  }
}

void for_each_part(const Leaf& whole, FunctionRef<void(const Leaf&)> visit) {
  if (whole.type.is_record()) {
    return for_each_member(whole, [&](const Leaf& part, const Member&) { visit(part); });
  }
  const uint32_t stride = whole.layout.array_stride(whole.type);
  Leaf part = whole;
  part.type = whole.type.element();
  for (uint32_t i = 0; i < std::max(whole.type.length(), 1U); ++i) {
    part.name = whole.name + "[" + std::to_string(i) + "]";
    visit(part);
    part.first_component += part.type.component_count();
    part.offset += stride;
  }
}

void for_each_leaf(const Leaf& whole, FunctionRef<void(const Leaf&)> visit) {
  if (is_leaf(whole.type)) return visit(whole);
  for_each_part(whole, [&](const Leaf& part) { for_each_leaf(part, visit); });
}

}  // namespace tessera::shader
