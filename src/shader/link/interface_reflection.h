#pragma once

#include <span>

#include "shader/link_options.h"
#include "shader/module.h"
#include "shader/resources.h"

namespace tessera::shader {

// The active inputs or outputs of a stage at one end of a program. `places` is for attributes and fragment outputs,
// whose locations the linker decides, and has one for each variable.
Resources reflect_interface(const Module& module, Storage storage, std::span<const LocationBinding> places);

}  // namespace tessera::shader
