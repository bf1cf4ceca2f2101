#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "base/ref.h"
#include "gl/window_system.h"
#include "platform/context.h"
#include "platform/egl/error.h"

namespace tessera::platform::egl {

struct Labelled {
  std::atomic<EGLLabelKHR> label{nullptr};
};

struct Pbuffer final : Surface, Labelled {
  static constexpr EGLint bad_handle = EGL_BAD_SURFACE;
  static constexpr const char* noun = "surface";
  using Surface::Surface;

  // These change nothing in a pbuffer of ours, but programs can read them back.
  bool largest = false;
  EGLint mipmap_level = 0;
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

  void clear() {
    std::unordered_map<void*, Ref<T>> removed;
    const std::lock_guard lock(mutex_);
    removed.swap(objects_);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<void*, Ref<T>> objects_;
};

struct Display : Labelled {
  std::atomic<bool> is_initialized{false};
  HandleTable<Pbuffer> surfaces;
  HandleTable<EglContext> contexts;
  HandleTable<Sync> syncs;
};

// These fail with EGL_BAD_DISPLAY, and the second also with EGL_NOT_INITIALIZED.
Display& any_display(EGLDisplay handle);
Display& initialized_display(EGLDisplay handle);

const Config& get_config(EGLConfig handle);

// The calling thread's context, if it belongs to `display`.
Context* current_context_of(EGLDisplay display);

}  // namespace tessera::platform::egl
