#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <atomic>
#include <memory>

#include "base/process_mutex.h"
#include "platform/context.h"
#include "platform/egl/error.h"
#include "platform/egl/handle_table.h"
#include "platform/egl/objects.h"
#include "platform/window_system.h"

namespace tessera::platform::egl {

// What eglGetPlatformDisplay was given. Equal arguments give the same display.
struct DisplayKey {
  EGLenum platform = EGL_NONE;
  void* native = nullptr;
  EGLAttrib screen = -1;  // For X11; negative for the default screen.

  bool operator==(const DisplayKey&) const = default;
};

class Display : public Labelled {
 public:
  explicit Display(const DisplayKey& key) : key(key) {}

  void initialize();
  void terminate();
  bool is_initialized() const { return is_initialized_; }
  // Null if the display has no windows.
  std::shared_ptr<WindowSystem> windows() const;

  const DisplayKey key;
  HandleTable<EglSurface> surfaces;
  HandleTable<EglContext> contexts;
  HandleTable<Sync> syncs;
  HandleTable<EglImage> images;

 private:
  mutable ProcessMutex mutex_;
  std::atomic<bool> is_initialized_{false};
  std::shared_ptr<WindowSystem> windows_;
};

// These fail with EGL_BAD_DISPLAY, and the second also with EGL_NOT_INITIALIZED.
Display& any_display(EGLDisplay handle);
Display& initialized_display(EGLDisplay handle);

const Config& get_config(EGLConfig handle);

// EGL_SURFACE_TYPE, on a display with these `windows`.
EGLint surface_types(const Config& config, const WindowSystem* windows);

// The calling thread's context, if it belongs to `display`.
Context* current_context_of(EGLDisplay display);

}  // namespace tessera::platform::egl
