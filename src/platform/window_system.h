#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "platform/config.h"
#include "platform/presenter.h"

namespace tessera::platform {

struct NativeVisual {
  int id = 0;
  int type = 0;
};

// A connection to a display server, open from eglInitialize to eglTerminate. Presenters may outlive it.
class WindowSystem {
 public:
  enum class DrawableKind : uint8_t { window, pixmap };

  virtual ~WindowSystem() = default;

  // Nothing if the config cannot be used with windows.
  virtual std::optional<NativeVisual> visual_of(const Config& config) const = 0;
  virtual bool has_pixmaps() const { return false; }

  // eglCreateWindowSurface takes a window's handle, and eglCreatePlatformWindowSurface this, which is not null.
  virtual uintptr_t handle_behind(void* pointer) const { return reinterpret_cast<uintptr_t>(pointer); }

  // Null if the handle names no such drawable, or one that cannot be drawn into.
  virtual std::unique_ptr<Presenter> open(DrawableKind kind, uintptr_t handle, const Config& config) = 0;
};

}  // namespace tessera::platform
