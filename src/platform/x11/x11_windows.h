#pragma once

#include <memory>

#include "platform/window_system.h"

namespace tessera::platform::x11 {

// EGL's view of an X screen. A null display or connection means $DISPLAY, and a negative screen the default one.
// These give null if the server or the screen cannot be used.
std::unique_ptr<WindowSystem> connect_xlib(void* display, intptr_t screen);
std::unique_ptr<WindowSystem> connect_xcb(void* connection, intptr_t screen);

}  // namespace tessera::platform::x11
