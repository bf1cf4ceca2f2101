#pragma once

#include <glvnd/libeglabi.h>

namespace tessera::platform::egl {

// libglvnd's functions for vendors.
const __EGLapiExports& loader();

// libglvnd does not pass these on from the client extension string, and asks for them apart.
constexpr const char* platform_extensions = "EGL_EXT_platform_device EGL_MESA_platform_surfaceless";

}  // namespace tessera::platform::egl
