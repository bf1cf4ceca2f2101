#include "exec/compile_queue.h"

#include <fmt/core.h>
#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <thread>

#include "base/blocked_signals.h"
#include "base/log.h"
#include "base/trace.h"

namespace tessera::exec {
namespace {

constexpr std::chrono::seconds idle_limit{3};

// One failure may be the kernel's. After this many, it is the compiler's, and starting it again would only waste time.
constexpr uint32_t most_failures_in_a_row = 3;

std::atomic<CompileQueue*> shared_queue{nullptr};

}  // namespace

CompileQueue& CompileQueue::shared() {
  if (CompileQueue* queue = shared_queue.load(std::memory_order_acquire)) return *queue;
  // The child abandons the queue, in whatever state its thread left it. So a fork need not wait for anything.
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
    if (CompileQueue* inherited = shared_queue.exchange(nullptr)) inherited->process_.hang_up();
  });
  auto fresh = std::make_unique<CompileQueue>(installed_compiler_path(), &CodeCache::shared());
  CompileQueue* winner = nullptr;
  return shared_queue.compare_exchange_strong(winner, fresh.get()) ? *fresh.release() : *winner;
}

CompileQueue::~CompileQueue() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  changed_.notify_all();
  changed_.wait(lock, [&] { return !has_thread_; });
}

void CompileQueue::add(Ref<CompileJob> job) {
  const std::lock_guard lock(mutex_);
  try {
    if (!has_thread_) start_thread();
    jobs_.push_back(std::move(job));
  } catch (const std::system_error& error) {
    note_failure(*job, fmt::format("cannot start a thread: {}", error.what()));
    job->is_finished.store(true, std::memory_order_release);
  }
  changed_.notify_all();
}

void CompileQueue::wait_for(const CompileJob& job) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return job.is_finished.load(std::memory_order_acquire); });
}

void CompileQueue::start_thread() {
  const BlockedSignals blocked;
  std::thread([this] { work(); }).detach();
  has_thread_ = true;
}

void CompileQueue::work() {
  pthread_setname_np(pthread_self(), "tessera-compile");
  std::unique_lock lock(mutex_);
  while (changed_.wait_for(lock, idle_limit, [&] { return !jobs_.empty() || is_closing_; }) && !is_closing_) {
    const Ref<CompileJob> job = take_hottest();
    if (job->reference_count() == 1) continue;
    lock.unlock();
    compile(*job);
    lock.lock();
    job->is_finished.store(true, std::memory_order_release);
    changed_.notify_all();
  }
  process_.stop();
  has_thread_ = false;
  changed_.notify_all();
}

Ref<CompileJob> CompileQueue::take_hottest() {
  const auto hottest = std::ranges::max_element(jobs_, {}, [](const Ref<CompileJob>& job) { return job->heat(); });
  Ref<CompileJob> job = std::move(*hottest);
  jobs_.erase(hottest);
  return job;
}

void CompileQueue::compile(CompileJob& job) {
  const trace::Span span("compile", job.name);
  try {
    // Another thread may still be loading it, or another process may have compiled it since.
    if (const std::optional<ir::CompileResult> cached = cache_ ? cache_->load(job.request) : std::nullopt) {
      job.code = std::make_unique<MachineCode>(*cached, job.name);
      return;
    }
    if (failures_in_a_row_ >= most_failures_in_a_row) return note_failure(job, last_failure_);
    const ir::CompileResult result = process_.compile(job.request);
    if (result.header.status == ir::CompileStatus::failed) {
      return note_failure(job, std::string(result.bytes.begin(), result.bytes.end()));
    }
    if (result.header.status == ir::CompileStatus::compiled) {
      job.code = std::make_unique<MachineCode>(result, job.name);
      if (cache_) cache_->store(job.request, result);
    }
    failures_in_a_row_ = 0;
  } catch (const std::bad_alloc&) {
    process_.stop();                // It may be in the middle of a message.
    job.failure = "out of memory";  // Short enough to need no allocation.
  } catch (const std::system_error& error) {
    note_failure(job, error.what());
  }
}

void CompileQueue::note_failure(CompileJob& job, std::string reason) {
  if (last_failure_.empty()) {
    log_message(fmt::format("drawing will be slower, because tessera-jit did not compile a kernel: {}", reason));
  }
  ++failures_in_a_row_;
  job.failure = last_failure_ = std::move(reason);
}

}  // namespace tessera::exec
