#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "base/process_mutex.h"
#include "base/ref.h"
#include "gl/window_system.h"
#include "platform/context.h"
#include "platform/egl/error.h"
#include "platform/window_system.h"

namespace tessera::platform::egl {

struct Labelled {
  std::atomic<EGLLabelKHR> label{nullptr};
};

struct EglSurface final : Surface, Labelled {
  static constexpr EGLint bad_handle = EGL_BAD_SURFACE;
  static constexpr const char* noun = "surface";
  using Surface::Surface;

  EGLint type = EGL_PBUFFER_BIT;
  uintptr_t native_handle = 0;

  // These change nothing in a surface of ours, but programs can read them back.
  bool largest = false;
  EGLint mipmap_level = 0;
  EGLint swap_behavior = EGL_BUFFER_DESTROYED;
};

struct EglContext final : Context, Labelled {
  static constexpr EGLint bad_handle = EGL_BAD_CONTEXT;
  static constexpr const char* noun = "context";
  using Context::Context;
};

struct Sync final : RefCounted, Labelled {
  static constexpr EGLint bad_handle = EGL_BAD_PARAMETER;
  static constexpr const char* noun = "sync";

  Ref<gl::Fence> fence;
};

struct EglImage final : RefCounted, Labelled {
  static constexpr EGLint bad_handle = EGL_BAD_PARAMETER;
  static constexpr const char* noun = "shared image";
  ~EglImage() override;

  void* handle = nullptr;  // Under which the GL layer knows the texels.
};

// A value that no object has had before, so that a stale handle is an error and never names a newer object.
void* new_handle();

// A display's objects of one kind. Calls hold a Ref to what they use, so another thread may destroy it meanwhile.
template <class T>
class HandleTable {
 public:
  void* add(Ref<T> object) {
    const std::lock_guard lock(mutex_);
    return objects_.emplace(new_handle(), std::move(object)).first->first;
  }

  Ref<T> get(void* handle) {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    if (found == objects_.end()) fail(T::bad_handle, "{} is not a {} of this display", handle, T::noun);
    note_object(found->second->label);
    return found->second;
  }

  // Objects die outside the lock, as destroying a context waits for its rendering.
  void remove(void* handle) {
    const Ref<T> removed = get(handle);
    const std::lock_guard lock(mutex_);
    objects_.erase(handle);
  }

  template <class Predicate>
  bool has_any(Predicate matches) {
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(objects_, [&](const auto& entry) { return matches(*entry.second); });
  }

  void clear() {
    std::unordered_map<void*, Ref<T>> removed;
    const std::lock_guard lock(mutex_);
    removed.swap(objects_);
  }

 private:
  ProcessMutex mutex_;
  std::unordered_map<void*, Ref<T>> objects_;
};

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
