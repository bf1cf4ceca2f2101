#pragma once

#include <chrono>
#include <cstdint>

#include "base/function_ref.h"
#include "base/ref.h"

// The one pool of worker threads that serves the process. Workers start at the first work that can use them.
namespace tessera {

// Runs body(0) to body(count - 1), each inside a FloatEnvironment, and returns when all are done. The calling thread
// takes part; indices are handed out in order. If bodies throw, the first exception is rethrown here.
// With `spread` false nobody is woken: pass that for work of less than about 50 microseconds.
void parallel_for(uint32_t count, FunctionRef<void(uint32_t)> body, bool spread = true);

// The same for work that is not counted beforehand, or that keeps state for each thread. Each thread that takes part
// gets a slot of its own, below settings().threads, and calls run_task(slot) until that returns false.
void parallel_tasks(FunctionRef<bool(uint32_t slot)> run_task, bool spread = true);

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

}  // namespace tessera
