#pragma once

#include <vector>

#include "shader/link_log.h"
#include "shader/link_options.h"
#include "shader/module.h"
#include "shader/resources.h"

// The two ends of the pipeline, whose variables have locations that the application can choose.
namespace tessera::shader {

struct Locations {
  std::vector<Resource> resources;
  std::vector<LocationBinding> of_variables;  // For each of the module's variables.
};

Locations locate_attributes(const Module& vertex, const LocationBindings& bindings, LinkLog& log);
Locations locate_fragment_outputs(const Module& fragment, const LocationBindings& bindings, LinkLog& log);

}  // namespace tessera::shader
