#pragma once

#include <gtest/gtest.h>
#include <pthread.h>

#include <functional>

namespace tessera::test {

// Runs `work` on a thread with the smallest stack that the driver promises to work on, and waits for it.
inline void run_on_small_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  const auto run = [](void* erased) -> void* {
    (*static_cast<std::function<void()>*>(erased))();
    return nullptr;
  };
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, run, &work);
  pthread_attr_destroy(&attributes);
  ASSERT_EQ(error, 0);
  pthread_join(thread, nullptr);
}

}  // namespace tessera::test
