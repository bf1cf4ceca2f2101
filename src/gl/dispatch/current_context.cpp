#include "gl/dispatch/current_context.h"

#include <pthread.h>

namespace tessera::gl {
namespace {

thread_local Context* current = nullptr;

}  // namespace

Context* current_context() { return current; }

void set_current_context(Context* context) {
  current = context;
  ContextSeat::of_this_thread().set(context);
}

constinit std::array<ContextSeat, 1 << ContextSeat::hash_bits> ContextSeat::seats_{};

// The new threads of a forked child get the addresses of those that it has lost.
void ContextSeat::free_seats_of_other_threads() {
  for (ContextSeat& seat : seats_) {
    if (!seat.is_ours()) seat.thread_ = nullptr;
  }
}

void ContextSeat::set(Context* context) {
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, free_seats_of_other_threads);
  void* nobody = nullptr;
  if (!is_ours() && !thread_.compare_exchange_strong(nobody, __builtin_thread_pointer())) return;
  context_ = context;
  if (!context) thread_ = nullptr;
}

}  // namespace tessera::gl
