#include "shader/link/interface_reflection.h"

#include <algorithm>

#include "shader/interface.h"

namespace tessera::shader {
namespace {

// The API never names the members of a block by an element of its array.
Leaf whole_variable(const Module& module, const InterfaceVariable& variable) {
  if (variable.is_block()) return {api_name(variable), variable.type.without_arrays()};
  if (is_leaf(variable.type) || !has_vertex_index(module.stage, variable)) return {variable.name, variable.type};
  // All vertices share their locations, so the first stands for them.
  return {variable.name + "[0]", variable.type.element()};
}

void locate_varying(std::span<const LocatedVector> vectors, uint32_t first_component, Resource& resource) {
  const auto vector = std::ranges::find(vectors, first_component, &LocatedVector::first_component);
  if (vector == vectors.end()) return;
  resource.location = static_cast<int32_t>(vector->location);
  resource.component = static_cast<uint8_t>(vector->qualifiers->component.value_or(0));
  if (vector->word_count() > words_per_location) resource.element_locations *= 2;
}

}  // namespace

Resources reflect_interface(const Module& module, Storage storage, std::span<const LocationBinding> places) {
  Resources resources;
  for (uint32_t i = 0; i < module.variables.size(); ++i) {
    const InterfaceVariable& variable = module.variables[i];
    if (variable.storage != storage || !variable.used) continue;
    std::vector<LocatedVector> vectors;
    if (places.empty() && !is_built_in(variable)) {
      for_each_located_vector(module, variable, [&](const LocatedVector& vector) { vectors.push_back(vector); });
    }
    for_each_leaf(whole_variable(module, variable), [&](const Leaf& leaf) {
      Resource& resource = resources.emplace_back(leaf.to_resource());
      if (module.is_spirv) resource.name.clear();
      resource.stages = stage_bit(module.stage);
      resource.is_per_patch = variable.qualifiers.patch;
      resource.element_locations = resource.type.columns;
      if (places.empty() || is_built_in(variable)) return locate_varying(vectors, leaf.first_component, resource);
      resource.location = static_cast<int32_t>(places[i].location + leaf.first_component / resource.type.rows);
      resource.component = static_cast<uint8_t>(variable.qualifiers.component.value_or(0));
      if (storage == Storage::output) resource.index = static_cast<int32_t>(places[i].index);
    });
  }
  return resources;
}

}  // namespace tessera::shader
