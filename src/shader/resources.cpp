#include "shader/resources.h"

#include <algorithm>
#include <charconv>
#include <numeric>

namespace tessera::shader {
namespace {

// The first of an array of blocks also goes by the name of the array.
std::string_view shortest_name(const Resource& resource) {
  const std::string_view name = resource.name;
  return !resource.is_array && name.ends_with("[0]") ? name.substr(0, name.size() - 3) : name;
}

// Lengths tell most names apart, and are quicker to compare.
bool precedes(std::string_view a, std::string_view b) { return a.size() != b.size() ? a.size() < b.size() : a < b; }

std::optional<uint32_t> find_by_shortest_name(const Resources& resources, std::string_view name) {
  const auto name_of = [&](uint32_t index) { return shortest_name(resources[index]); };
  const auto found = std::ranges::lower_bound(resources.by_name, name, precedes, name_of);
  return found != resources.by_name.end() && name_of(*found) == name ? std::optional(*found) : std::nullopt;
}

}  // namespace

void Resources::index_names() {
  by_name.resize(size());
  std::iota(by_name.begin(), by_name.end(), 0);
  std::ranges::sort(by_name, precedes, [&](uint32_t index) { return shortest_name((*this)[index]); });
}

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
  if (const std::optional<uint32_t> whole = find_by_shortest_name(resources, name)) return ResourceElement{*whole, 0};
  const auto [base, element] = split_element_name(name);
  const std::optional<uint32_t> index = element ? find_by_shortest_name(resources, base) : std::nullopt;
  if (!index) return std::nullopt;
  const Resource& resource = resources[*index];
  const bool has_element = resource.is_array ? *element < std::max(resource.array_size, 1U) : resource.name == name;
  return has_element ? std::optional(ResourceElement{*index, *element}) : std::nullopt;
}

Resource Leaf::to_resource() const {
  return {.name = name,
          .type = type.without_arrays().basic(),
          .is_array = type.is_array(),
          .array_size = type.is_array() ? type.length() : 1};
}

void for_each_member(const Leaf& record, FunctionRef<void(const Leaf&, const Member&)> visit) {
  uint32_t first_component = record.first_component;
  const std::vector<uint32_t> offsets = record.layout.member_offsets(record.type);
  for (auto offset = offsets.begin(); const Member& member : record.type.members()) {
    const Leaf part = {record.name.empty() ? member.name : record.name + "." + member.name, member.type,
                       record.layout.of_member(member), first_component, record.offset + *offset++};
    visit(part, member);
    first_component += member.type.component_count();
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
