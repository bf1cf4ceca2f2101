#include "shader/locations.h"

#include <algorithm>

#include "shader/limits.h"
#include "shader/memory_layout.h"

namespace tessera::shader {
namespace {

struct LocationRules {
  Storage storage;
  std::string_view noun;
  uint32_t location_count;
  bool allows_aliasing;
};

// Attributes may share a location, since a shader may read only one of them on any path (GL 3.3 core, 2.11.3).
constexpr LocationRules attribute_rules = {Storage::input, "attribute", limits::max_vertex_attributes, true};
constexpr LocationRules output_rules = {Storage::output, "fragment output", limits::max_draw_buffers, false};

uint32_t locations_needed(const Type& type) { return type.component_count() / type.without_arrays().rows; }

std::optional<LocationBinding> requested_location(const InterfaceVariable& variable, const LocationBindings& bindings) {
  const Qualifiers& qualifiers = variable.qualifiers;
  if (qualifiers.location) return LocationBinding{*qualifiers.location, qualifiers.index.value_or(0)};
  auto found = bindings.find(variable.name);
  if (found == bindings.end() && variable.type.is_array()) found = bindings.find(variable.name + "[0]");
  return found == bindings.end() ? std::nullopt : std::optional(found->second);
}

class LocationAllocator {
 public:
  LocationAllocator(const LocationRules& rules, LinkLog& log) : rules_(rules), log_(log) {}

  void claim(const InterfaceVariable& variable, LocationBinding place) {
    const uint32_t count = locations_needed(variable.type);
    if (uint64_t{place.location} + count > rules_.location_count || place.index >= taken_.size()) {
      return log_.error("{} '{}' does not fit at location {}: it needs {} of the {} locations", rules_.noun,
                        variable.name, place.location, count, rules_.location_count);
    }
    if (!rules_.allows_aliasing && (taken_[place.index] & run(place.location, count))) {
      log_.error("{} '{}' at location {} overlaps another", rules_.noun, variable.name, place.location);
    }
    taken_[place.index] |= run(place.location, count);
  }

  LocationBinding allocate(const InterfaceVariable& variable) {
    const uint32_t count = locations_needed(variable.type);
    for (uint32_t location = 0; uint64_t{location} + count <= rules_.location_count; ++location) {
      if (taken_[0] & run(location, count)) continue;
      claim(variable, {location});
      return {location};
    }
    log_.error("no room for {} '{}': it needs {} in a row of the {} locations", rules_.noun, variable.name, count,
               rules_.location_count);
    return {};
  }

 private:
  static uint32_t run(uint32_t first, uint32_t count) { return ((1U << count) - 1) << first; }

  const LocationRules& rules_;
  LinkLog& log_;
  std::array<uint32_t, 2> taken_{};  // A bit for each location, by index.
};

Locations locate(const Module& module, const LocationBindings& bindings, const LocationRules& rules, LinkLog& log) {
  Locations locations = {.of_variables = std::vector<LocationBinding>(module.variables.size())};
  LocationAllocator allocator(rules, log);
  std::vector<uint32_t> active;
  std::vector<uint32_t> unplaced;
  for (uint32_t i = 0; i < module.variables.size(); ++i) {
    const InterfaceVariable& variable = module.variables[i];
    if (variable.storage != rules.storage || !variable.used) continue;
    active.push_back(i);
    if (variable.qualifiers.built_in == BuiltIn::attribute && *variable.qualifiers.location < rules.location_count) {
      allocator.claim(variable, {*variable.qualifiers.location});
    }
    if (variable.qualifiers.built_in != BuiltIn::none) continue;
    if (const std::optional<LocationBinding> requested = requested_location(variable, bindings)) {
      allocator.claim(variable, *requested);
      locations.of_variables[i] = *requested;
    } else {
      unplaced.push_back(i);
    }
  }
  // In the order of declaration, which careless programs count on.
  for (const uint32_t i : unplaced) locations.of_variables[i] = allocator.allocate(module.variables[i]);

  for (const uint32_t i : active) {
    const InterfaceVariable& variable = module.variables[i];
    const LocationBinding place = locations.of_variables[i];
    for_each_leaf(variable.name, variable.type, {}, [&](const Leaf& leaf) {
      Resource& resource = locations.resources.emplace_back(leaf.to_resource());
      resource.stages = stage_bit(module.stage);
      if (variable.qualifiers.built_in != BuiltIn::none) return;
      resource.location = static_cast<int32_t>(place.location + leaf.first_component / resource.type.rows);
      if (rules.storage == Storage::output) resource.index = static_cast<int32_t>(place.index);
    });
  }
  return locations;
}

void check_dual_source_limit(const std::vector<Resource>& outputs, LinkLog& log) {
  if (std::ranges::find(outputs, 1, &Resource::index) == outputs.end()) return;
  for (const Resource& output : outputs) {
    if (output.location + output.array_size > limits::max_dual_source_draw_buffers && output.location >= 0) {
      log.error("fragment output '{}' lies past GL_MAX_DUAL_SOURCE_DRAW_BUFFERS ({}), and an output has index 1",
                output.name, limits::max_dual_source_draw_buffers);
    }
  }
}

}  // namespace

Locations locate_attributes(const Module& vertex, const LocationBindings& bindings, LinkLog& log) {
  return locate(vertex, bindings, attribute_rules, log);
}

Locations locate_fragment_outputs(const Module& fragment, const LocationBindings& bindings, LinkLog& log) {
  Locations locations = locate(fragment, bindings, output_rules, log);
  check_dual_source_limit(locations.resources, log);
  return locations;
}

}  // namespace tessera::shader
