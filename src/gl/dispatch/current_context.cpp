#include "gl/dispatch/current_context.h"

namespace tessera::gl {
namespace {

thread_local Context* current = nullptr;

}  // namespace

Context* current_context() { return current; }

void set_current_context(Context* context) {
  current = context;
  ContextSeat::of_this_thread().set(context);
}

void ContextSeat::set(Context* context) {
  void* nobody = nullptr;
  if (!is_ours() && !thread_.compare_exchange_strong(nobody, __builtin_thread_pointer())) return;
  context_ = context;
  if (!context) thread_ = nullptr;
}

}  // namespace tessera::gl
