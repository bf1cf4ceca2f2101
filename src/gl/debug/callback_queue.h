#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "gl/debug/debug_message.h"

namespace tessera::gl {

// The messages of the running command, which the debug callback gets as that command returns. By then the driver holds
// no lock, has nothing half done and has put back the host's floating-point environment, so the callback may throw.
class CallbackQueue {
 public:
  // Needs no destructor.
  struct Message {
    DebugMessageKind kind;
    GLsizei length;
    char text[max_debug_message_length];
  };

  CallbackQueue() = default;
  CallbackQueue(const CallbackQueue&) = delete;
  CallbackQueue& operator=(const CallbackQueue&) = delete;
  ~CallbackQueue();

  // In any context. Each command asks, and this spares it from finding its context again.
  static bool any_is_waiting() { return waiting_queues_.load(std::memory_order_relaxed) != 0; }

  void add(DebugMessage message);
  // True once for each command's messages, which take() then hands out.
  bool open();
  bool take(Message& message);

  bool is_held = false;  // While one command runs others through their entry points.

 private:
  static inline std::atomic<uint32_t> waiting_queues_{0};

  std::vector<DebugMessage> messages_;
  size_t taken_ = 0;
  bool is_waiting_ = false;
};

}  // namespace tessera::gl
