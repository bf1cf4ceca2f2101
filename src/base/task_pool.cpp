#include "base/task_pool.h"

#include <pthread.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <new>
#include <optional>
#include <thread>
#include <vector>

#include "base/blocked_signals.h"
#include "base/float_environment.h"
#include "base/process_mutex.h"
#include "base/profile.h"
#include "base/settings.h"
#include "base/trace.h"

namespace tessera {
namespace {

// The phases of a frame follow each other within microseconds, and waking a sleeping thread takes tens of them.
constexpr auto spin_time = std::chrono::microseconds(100);

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  asm volatile("yield");
#endif
}

thread_local uint32_t usual_slot = 0;  // The host's threads all have slot 0.

// The indices that one slot starts on. Its thread takes them from the front, and others from the back.
class alignas(64) Stretch {
 public:
  void set(uint32_t begin, uint32_t end) { bounds_ = Bounds{begin, end}; }

  std::optional<uint32_t> take(bool from_front) {
    for (Bounds bounds = bounds_; bounds.begin < bounds.end;) {
      const Bounds rest{bounds.begin + from_front, bounds.end - !from_front};
      if (bounds_.compare_exchange_weak(bounds, rest)) return from_front ? bounds.begin : rest.end;
    }
    return std::nullopt;
  }

 private:
  struct alignas(8) Bounds {
    uint32_t begin;
    uint32_t end;
  };
  std::atomic<Bounds> bounds_{};
};

class Loop {
 public:
  explicit Loop(FunctionRef<bool(uint32_t)> run_task) : run_task_(run_task) {}

  bool has_work() const { return !is_drained_ && members_ < settings().threads; }

  void work() noexcept {
    if (members_++ >= settings().threads) return;
    uint32_t slot = usual_slot;
    while (is_taken_[slot].exchange(true)) slot = (slot + 1) % settings().threads;
    const FloatEnvironment environment;
    try {
      const bool is_timed = settings().stats;
      while (!failed_.load(std::memory_order_relaxed) && (is_timed ? run_timed_task(slot) : run_task_(slot))) continue;
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
    is_drained_ = true;
  }

  void help() noexcept {
    const trace::Span part(span_);
    work();
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  std::atomic<uint32_t> helpers{0};
  std::atomic<uint64_t> task_nanoseconds{0};
  std::atomic<uint64_t> longest_task{0};

 private:
  bool run_timed_task(uint32_t slot) {
    const uint64_t start = profile::now();
    const bool ran = run_task_(slot);
    const uint64_t time = profile::now() - start;
    task_nanoseconds += time;
    for (uint64_t longest = longest_task; time > longest && !longest_task.compare_exchange_weak(longest, time);)
      continue;
    return ran;
  }

  const FunctionRef<bool(uint32_t)> run_task_;
  const trace::Span* const span_ = trace::is_on() ? trace::Span::innermost() : nullptr;
  std::atomic<uint32_t> members_{0};
  std::array<std::atomic<bool>, max_threads> is_taken_{};
  std::atomic<bool> is_drained_{false};
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
};

class Pool {
 public:
  // Never destroyed: workers outlive the host's exit handlers.
  static Pool& instance() {
    static Pool* const pool = [] {
      watch_for_forks();
      return new Pool;
    }();
    return *pool;
  }

  void share(Loop& loop) {
    {
      const std::lock_guard lock(mutex_);
      start_workers();
      loops_.push_back(&loop);
    }
    announce();
    loop.work();
    {
      const std::lock_guard lock(mutex_);
      std::erase(loops_, &loop);
    }
    // Joining another loop here could hold this one up for as long as that one lasts.
    wait_until([&] { return loop.helpers == 0; }, Deadline::max(), [] { return false; });
  }

  bool start(Ref<BackgroundJob> job) {
    {
      const std::lock_guard lock(mutex_);
      start_workers();
      if (workers_ == 0) return false;
      jobs_.push_back(std::move(job));
      ++unfinished_jobs_;
    }
    announce();
    return true;
  }

  void help_until(FunctionRef<bool()> done, Deadline deadline) {
    wait_until(done, deadline, [this] { return join_a_loop(); });
  }

  bool is_short_loop_worth_spreading() {
    const Deadline now = Deadline::clock::now();
    const bool follows_another = now - last_short_loop_.exchange(now) < spin_time;
    return follows_another || (numbered_workers_ != 0 && sleepers_ == 0);
  }

  // Tells waiting threads that something has changed.
  void announce() {
    ++changes_;
    if (sleepers_ == 0) return;
    const std::lock_guard lock(mutex_);
    changed_.notify_all();
  }

  // Leaves the mutex locked and no job half done, so that a forked child inherits whole objects.
  void come_to_rest() {
    while (true) {
      help_until([this] { return unfinished_jobs_ == 0; }, Deadline::max());
      mutex_.lock();
      if (unfinished_jobs_ == 0) return;
      mutex_.unlock();
    }
  }

  void leave_rest() { mutex_.unlock(); }

 private:
  void wait_until(FunctionRef<bool()> done, Deadline deadline, FunctionRef<bool()> do_some_work) {
    while (true) {
      const uint32_t seen = changes_;
      if (done() || (deadline != Deadline::max() && Deadline::clock::now() >= deadline)) return;
      if (!do_some_work()) wait_for_change(seen, deadline);
    }
  }

  void wait_for_change(uint32_t seen, Deadline deadline) {
    for (const Deadline end = Deadline::clock::now() + spin_time; Deadline::clock::now() < end;) {
      for (int turn = 0; turn < 16; ++turn) {
        if (changes_ != seen) return;
        relax();
      }
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait_until(lock, deadline, [&] { return changes_ != seen; });
    --sleepers_;
  }

  bool join_a_loop() {
    std::unique_lock lock(mutex_);
    for (Loop* loop : loops_) {
      if (!loop->has_work()) continue;
      ++loop->helpers;
      lock.unlock();
      loop->help();
      if (--loop->helpers == 0) announce();
      return true;
    }
    return false;
  }

  bool run_a_job() {
    std::unique_lock lock(mutex_);
    if (jobs_.empty()) return false;
    Ref<BackgroundJob> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job->run();
    job = nullptr;
    if (--unfinished_jobs_ == 0) announce();
    return true;
  }

  // If the system refuses threads, the callers do the work.
  void start_workers() {
    if (started_) return;
    started_ = true;
    const BlockedSignals blocked;
    for (pthread_t thread; workers_ + 1 < settings().threads; ++workers_) {
      if (pthread_create(&thread, nullptr, work_for_ever, this) != 0) break;
      pthread_setname_np(thread, "tessera");
      pthread_detach(thread);
    }
  }

  static void* work_for_ever(void* argument) {
    Pool& pool = *static_cast<Pool*>(argument);
    usual_slot = ++pool.numbered_workers_;
    pool.wait_until([] { return false; }, Deadline::max(), [&] { return pool.run_a_job() || pool.join_a_loop(); });
    return nullptr;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Loop*> loops_;
  std::deque<Ref<BackgroundJob>> jobs_;
  bool started_ = false;
  uint32_t workers_ = 0;
  std::atomic<uint32_t> numbered_workers_{0};
  std::atomic<uint32_t> unfinished_jobs_{0};
  std::atomic<uint32_t> changes_{0};
  std::atomic<uint32_t> sleepers_{0};
  std::atomic<Deadline> last_short_loop_{};
};

// Setting up a Loop takes as long as a small transfer does.
bool is_plain_loop(bool spread) { return (!spread || settings().threads == 1) && !settings().stats; }

}  // namespace

void parallel_tasks(FunctionRef<bool(uint32_t)> run_task, bool spread) {
  if (is_plain_loop(spread)) {
    const FloatEnvironment environment;
    while (run_task(usual_slot)) continue;
    return;
  }
  const uint64_t start = settings().stats ? profile::now() : 0;
  Loop loop(run_task);
  if (spread && settings().threads > 1) {
    Pool::instance().share(loop);
  } else {
    loop.work();
  }
  if (start != 0) profile::add_loop({profile::now() - start, loop.task_nanoseconds, loop.longest_task, spread});
  loop.rethrow_failure();
}

void parallel_for(uint32_t count, FunctionRef<void(uint32_t, uint32_t)> body, bool spread) {
  if (count == 0) return;
  spread &= count > 1;
  if (is_plain_loop(spread)) {
    const FloatEnvironment environment;
    for (uint32_t index = 0; index < count; ++index) body(index, usual_slot);
    return;
  }
  std::vector<Stretch> stretches(spread ? settings().threads : 1);
  const size_t parts = stretches.size();
  for (size_t part = 0; part < parts; ++part) stretches[part].set(count * part / parts, count * (part + 1) / parts);
  const auto run_task = [&](uint32_t slot) {
    for (size_t turn = 0; turn < parts; ++turn) {
      if (const std::optional<uint32_t> index = stretches[(slot + turn) % parts].take(turn == 0)) {
        body(*index, slot);
        return true;
      }
    }
    return false;
  };
  parallel_tasks(run_task, spread);
}

void parallel_for(uint32_t count, FunctionRef<void(uint32_t)> body, bool spread) {
  parallel_for(count, [&](uint32_t index, uint32_t /*slot*/) { body(index); }, spread);
}

bool is_short_loop_worth_spreading() {
  // Every worker takes the pool's mutex to look at a new loop, and many of them would outlast a short one.
  constexpr uint32_t most_threads = 8;
  return settings().threads > 1 && settings().threads <= most_threads &&
         Pool::instance().is_short_loop_worth_spreading();
}

bool run_in_background(Ref<BackgroundJob> job) { return Pool::instance().start(std::move(job)); }

void help_until(FunctionRef<bool()> done, Deadline deadline) { Pool::instance().help_until(done, deadline); }

void wake_helpers() { Pool::instance().announce(); }

void hold_pool_at_rest() { Pool::instance().come_to_rest(); }
void release_pool() { Pool::instance().leave_rest(); }
void restart_pool() { new (&Pool::instance()) Pool; }

}  // namespace tessera
