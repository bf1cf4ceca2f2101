#pragma once

#include <memory>

#include "platform/egl/display.h"

namespace tessera::platform::egl {

// libglvnd does not pass these on from the client extension string, and asks for them apart.
extern const char* const platform_extensions;

// Fails for a platform that Tessera lacks, which lets libglvnd try the next vendor. Failing later would not.
DisplayKey parse_display_key(EGLenum platform, void* native_display, const EGLAttrib* attributes);

// Null for a display that has no windows. Fails with EGL_NOT_INITIALIZED if the server cannot be reached.
std::unique_ptr<WindowSystem> connect(const DisplayKey& key);

}  // namespace tessera::platform::egl
