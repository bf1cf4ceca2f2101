#pragma once

#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

#include "base/process_mutex.h"

namespace tessera {

// Keeps a bounded number of things that are costly to make, for any thread to reuse. The latest is taken first.
template <class T>
class SpareList {
 public:
  explicit SpareList(size_t capacity) { spares_.reserve(capacity); }

  // T{} if there is none.
  T take() {
    const std::lock_guard lock(mutex_);
    if (spares_.empty()) return T{};
    T spare = std::move(spares_.back());
    spares_.pop_back();
    return spare;
  }

  void give(T spare) noexcept {
    const std::lock_guard lock(mutex_);
    if (spares_.size() < spares_.capacity()) spares_.push_back(std::move(spare));
  }

 private:
  ProcessMutex mutex_;
  std::vector<T> spares_;
};

}  // namespace tessera
