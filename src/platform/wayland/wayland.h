#pragma once

#include <memory>

#include "platform/window_system.h"

namespace tessera::platform::wayland {

// `native_display` is the program's wl_display, or null for the default compositor. Gives null if that is out of reach.
std::unique_ptr<WindowSystem> connect(void* native_display);

}  // namespace tessera::platform::wayland
