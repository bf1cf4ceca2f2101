#pragma once

#include <chrono>
#include <cstdint>

#include "base/function_ref.h"
#include "base/ref.h"

// The one pool of worker threads that serves the process. Workers start at the first work that can use them.
namespace tessera {

// Calls run_task(slot), inside a FloatEnvironment, on this thread and on those that are free, each until it returns
// false. A thread's slot is its own during the call, is below settings().threads, and tends to be the same each time.
// If tasks throw, the first exception is rethrown here. With `spread` false nobody is woken: pass that for work of less
// than about 50 microseconds.
void parallel_tasks(FunctionRef<bool(uint32_t slot)> run_task, bool spread = true);

// The same for the indices from 0 to count - 1. Each slot starts on a stretch of its own and then helps the others, so
// loops over the same memory find it in the same core's cache.
void parallel_for(uint32_t count, FunctionRef<void(uint32_t index, uint32_t slot)> body, bool spread = true);
void parallel_for(uint32_t count, FunctionRef<void(uint32_t index)> body, bool spread = true);

// For a loop of 5 to 50 microseconds: whether the workers are awake anyway, or such loops are coming so fast that they
// would stay awake.
bool is_short_loop_worth_spreading();

// Work that goes on while the thread that started it does something else.
class BackgroundJob : public RefCounted {
 public:
  virtual void run() noexcept = 0;
};

// Hands `job` to a worker. Returns false if the pool has none.
bool run_in_background(Ref<BackgroundJob> job);

using Deadline = std::chrono::steady_clock::time_point;

// Takes part in other threads' parallel_for loops until `done` holds or the deadline has passed. Whoever makes it hold
// calls wake_helpers().
void help_until(FunctionRef<bool()> done, Deadline deadline = Deadline::max());
void wake_helpers();

// For the fork handlers. The first waits until no job is half done, and keeps the pool so until the parent calls the
// second. The child, which has no workers, calls the third.
void hold_pool_at_rest();
void release_pool();
void restart_pool();

}  // namespace tessera
