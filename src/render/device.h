#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <shared_mutex>

#include "base/task_pool.h"
#include "ir/time_limit.h"
#include "render/resource.h"

namespace tessera::render {

class Command;

// Runs the commands of one share group, in the order they were submitted. Safe to use from any thread.
class Device final : public BackgroundJob {
 public:
  Device();
  ~Device() override;

  Serial submit(std::unique_ptr<Command> command);
  Serial last_submitted() const { return submitted_.load(std::memory_order_acquire); }
  bool is_idle() const { return is_done(last_submitted()); }

  // Makes sure that everything submitted finishes without anybody waiting for it.
  void flush();
  // Does not block on other threads, yet asking again and again is enough to make it true.
  bool poll(Serial serial);
  // Helps with the work until `serial` is done.
  void wait(Serial serial);
  // Returns false if `serial` is still not done after `nanoseconds`.
  bool wait_for(Serial serial, uint64_t nanoseconds);

  // The last submitted command that conflicts with an access, finished or not.
  static Serial conflicting_serial(const Resource& resource, Access access);
  // Whether a submitted command conflicts with an access by the calling thread, and the wait for those that do.
  static bool is_busy(const Resource& resource, Access access);
  static void wait_until_idle(const Resource& resource, Access access);
  static bool poll_idle(const Resource& resource, Access access);

  // Whether a command has been abandoned for lack of memory since the last call.
  bool take_out_of_memory() { return out_of_memory_ && out_of_memory_.exchange(false); }

  bool is_lost() const { return time_limit.has_passed != 0; }
  bool has_failed() const { return is_lost() || out_of_memory_; }

  // Held alone while a buffer of this device may get new storage, and shared by whoever looks the storage up.
  std::shared_mutex buffer_storage_mutex;
  // Counts the times that a buffer of this device got new storage, so that every recorder can follow.
  std::atomic<uint32_t> buffer_renames{0};
  // Once it has passed, a shader has been cut short, and the share group is lost.
  ir::TimeLimit time_limit;

 private:
  void run() noexcept override;
  bool is_done(Serial serial) const { return completed_.load(std::memory_order_acquire) >= serial; }
  void adopt(Resource& resource);
  bool try_to_run(Serial last);
  void execute(Command& command);
  std::unique_ptr<Command> next_command(Serial last);
  bool start_worker();

  std::mutex mutex_;
  std::deque<std::unique_ptr<Command>> queue_;
  size_t queued_cost_ = 0;
  size_t queued_bytes_ = 0;
  Serial promised_ = 0;               // Whoever runs commands goes at least this far.
  std::atomic<bool> running_{false};  // A thread is executing commands.
  std::atomic<bool> worker_requested_{false};
  std::atomic<Serial> submitted_{0};
  std::atomic<Serial> completed_{0};
  std::atomic<bool> out_of_memory_{false};
};

}  // namespace tessera::render
