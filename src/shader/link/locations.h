#pragma once

#include <vector>

#include "shader/link_log.h"
#include "shader/link_options.h"
#include "shader/module.h"

// The two ends of the pipeline, whose variables have locations that the application can choose.
namespace tessera::shader {

using Locations = std::vector<LocationBinding>;  // One for each of a module's variables.

Locations locate_attributes(const Module& vertex, const LocationBindings& bindings, LinkLog& log);
Locations locate_fragment_outputs(const Module& fragment, const LocationBindings& bindings, LinkLog& log);

}  // namespace tessera::shader
