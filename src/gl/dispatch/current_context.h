#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace tessera::gl {

class Context;

Context* current_context();
// A thread must set null before it ends.
void set_current_context(Context* context);

// A library that takes no static TLS reaches a thread_local only through a call, which costs as much as a whole simple
// command. So a thread also keeps its context in a table, at the seat that its address picks, unless that is taken.
class ContextSeat {
 public:
  static ContextSeat& of_this_thread() {
    const auto address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(__builtin_thread_pointer()));
    return seats_[address * 0x9e3779b1 >> (32 - hash_bits)];
  }

  bool is_ours() const { return thread_.load(std::memory_order_relaxed) == __builtin_thread_pointer(); }
  Context& context() const { return *context_; }  // Of a seat that is ours.

  // Null leaves the seat. Does nothing if another thread has it.
  void set(Context* context);

 private:
  static constexpr uint32_t hash_bits = 8;
  static void free_seats_of_other_threads();

  [[gnu::visibility("hidden")]] static std::array<ContextSeat, 1 << hash_bits> seats_;

  std::atomic<void*> thread_ = nullptr;
  Context* context_ = nullptr;
};

}  // namespace tessera::gl
