#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "base/process_mutex.h"
#include "base/ref.h"
#include "platform/egl/error.h"

namespace tessera::platform::egl {

// A value that no object has had before, so that a stale handle is an error and never names a newer object.
inline void* new_handle() {
  static std::atomic<uintptr_t> last{0x1000};
  return reinterpret_cast<void*>(++last);
}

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

}  // namespace tessera::platform::egl
