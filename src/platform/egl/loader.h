#pragma once

#include <glvnd/libeglabi.h>

namespace tessera::platform::egl {

// libglvnd's functions for vendors.
const __EGLapiExports& loader();

}  // namespace tessera::platform::egl
