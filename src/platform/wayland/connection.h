#pragma once

#include <memory>

#include "platform/wayland/client_library.h"

namespace tessera::platform::wayland {

// A compositor, and its factory of shared-memory buffers.
struct Connection {
  std::unique_ptr<wl_display, Destroy<&ClientLibrary::wl_display_disconnect>> own_display;  // Null if the program's.
  wl_display* display = nullptr;
  Queue queue;
  Proxy shm;
};

}  // namespace tessera::platform::wayland
