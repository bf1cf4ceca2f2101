#pragma once

#include <cstdint>
#include <memory>

#include "platform/presenter.h"
#include "platform/x11/connection.h"

namespace tessera::platform::x11 {

struct NativeDrawable {
  std::unique_ptr<Presenter> presenter;  // Null if the id names nothing that can be drawn into.
  bool is_window = false;
  int screen = 0;
  const VisualFormat* visual = nullptr;  // For a pixmap, the first of its depth.
};

NativeDrawable open_drawable(const Ref<Connection>& connection, uint32_t id);

}  // namespace tessera::platform::x11
