#pragma once

#include <memory>

#include "platform/presenter.h"

struct wl_egl_window;

namespace tessera::platform::wayland {

struct Connection;

// Null if the window is null, or has a surface already.
std::unique_ptr<Presenter> open_window(std::shared_ptr<const Connection> connection, wl_egl_window* window,
                                       bool has_alpha);

}  // namespace tessera::platform::wayland
