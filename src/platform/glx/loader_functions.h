#pragma once

#include <string_view>

namespace tessera::platform::glx {

// libGLX answers some functions itself. But a program that finds them with eglGetProcAddress, as apitrace's eglretrace
// does, calls them through the GL table of the current vendor, and gets garbage if that has none. Null for other names.
void* find_loader_function(std::string_view name);

}  // namespace tessera::platform::glx
