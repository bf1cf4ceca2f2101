#include "shader/link/locations.h"

#include <algorithm>

#include "shader/interface.h"
#include "shader/limits.h"

namespace tessera::shader {
namespace {

struct LocationRules {
  Storage storage;
  std::string_view noun;
  uint32_t location_count;
  bool allows_aliasing = false;
};

// Each column takes one, even of doubles.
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
    if (uint64_t{place.location} + count > rules_.location_count || place.index >= occupants_.size()) {
      return log_.error("{} '{}' does not fit at location {}: it needs {} of the {} locations", rules_.noun,
                        variable.name, place.location, count, rules_.location_count);
    }
    const BasicType type = variable.type.without_arrays().basic();
    const uint32_t components = ((1U << type.rows) - 1)
                                << variable.qualifiers.component.value_or(0) % words_per_location;
    for (Occupant& occupant : std::span(occupants_[place.index]).subspan(place.location, count)) {
      const bool clashes =
          (occupant.components & components) || (occupant.components && occupant.scalar != type.scalar);
      if (clashes && !rules_.allows_aliasing) {
        return log_.error("{} '{}' at location {} overlaps another", rules_.noun, variable.name, place.location);
      }
      occupant = {occupant.components | components, type.scalar};
    }
  }

  LocationBinding allocate(const InterfaceVariable& variable) {
    const uint32_t count = locations_needed(variable.type);
    for (uint32_t location = 0; uint64_t{location} + count <= rules_.location_count; ++location) {
      if (std::ranges::any_of(std::span(occupants_[0]).subspan(location, count), &Occupant::components)) continue;
      claim(variable, {location});
      return {location};
    }
    log_.error("no room for {} '{}': it needs {} in a row of the {} locations", rules_.noun, variable.name, count,
               rules_.location_count);
    return {};
  }

 private:
  struct Occupant {
    uint32_t components = 0;  // A bit for each.
    Scalar scalar = Scalar::float32;
  };

  const LocationRules& rules_;
  LinkLog& log_;
  std::array<std::array<Occupant, limits::max_vertex_attributes>, 2> occupants_{};  // By index, and then location.
};

Locations locate(const Module& module, const LocationBindings& bindings, const LocationRules& rules, LinkLog& log) {
  Locations locations(module.variables.size());
  LocationAllocator allocator(rules, log);
  std::vector<uint32_t> unplaced;
  for (uint32_t i = 0; i < module.variables.size(); ++i) {
    const InterfaceVariable& variable = module.variables[i];
    if (variable.storage != rules.storage) continue;
    if (variable.qualifiers.built_in == BuiltIn::attribute && variable.used &&
        *variable.qualifiers.location < rules.location_count) {
      allocator.claim(variable, {*variable.qualifiers.location});
    }
    if (variable.qualifiers.built_in != BuiltIn::none) continue;
    if (!variable.type.without_arrays().is_numeric()) {
      log.error("{} '{}' is neither a scalar, a vector, a matrix nor an array of them", rules.noun, variable.name);
    } else if (const std::optional<LocationBinding> requested = requested_location(variable, bindings)) {
      // Where aliasing is an error, declarations are enough to cause it.
      if (variable.used || (!rules.allows_aliasing && (module.is_es || variable.qualifiers.location))) {
        allocator.claim(variable, *requested);
      }
      locations[i] = *requested;
    } else if (variable.used) {
      unplaced.push_back(i);
    }
  }
  // In the order of declaration, which careless programs count on.
  for (const uint32_t i : unplaced) locations[i] = allocator.allocate(module.variables[i]);
  return locations;
}

bool is_own_output(const InterfaceVariable& variable) {
  return variable.storage == Storage::output && variable.qualifiers.built_in == BuiltIn::none;
}

void check_dual_source_limit(const Module& fragment, const Locations& locations, LinkLog& log) {
  bool has_second_source = false;
  uint32_t end = 0;
  for (size_t i = 0; i < locations.size(); ++i) {
    const InterfaceVariable& output = fragment.variables[i];
    if (!is_own_output(output) || !output.used) continue;
    has_second_source |= locations[i].index == 1;
    end = std::max(end, locations[i].location + locations_needed(output.type));
  }
  if (has_second_source && end > limits::max_dual_source_draw_buffers) {
    log.error("a fragment output lies past GL_MAX_DUAL_SOURCE_DRAW_BUFFERS ({}), and an output has index 1",
              limits::max_dual_source_draw_buffers);
  }
}

}  // namespace

Locations locate_attributes(const Module& vertex, const LocationBindings& bindings, LinkLog& log) {
  // Attributes may share a location, since a shader may read only one of them on any path (GL 4.6 core, 11.1.1).
  const bool allows_aliasing = !vertex.is_es || vertex.version < 300;
  return locate(vertex, bindings, {Storage::input, "attribute", limits::max_vertex_attributes, allows_aliasing}, log);
}

Locations locate_fragment_outputs(const Module& fragment, const LocationBindings& bindings, LinkLog& log) {
  Locations locations = locate(fragment, bindings, {Storage::output, "fragment output", limits::max_draw_buffers}, log);
  if (!log.failed()) check_dual_source_limit(fragment, locations, log);
  return locations;
}

}  // namespace tessera::shader
