#include "render/device.h"

#include <algorithm>
#include <new>

#include "base/float_environment.h"
#include "base/log.h"
#include "base/problems.h"
#include "base/settings.h"
#include "base/trace.h"
#include "render/command.h"

namespace tessera::render {
namespace {

// Work below this cost is done sooner than a worker wakes.
constexpr size_t cost_worth_a_worker = 50'000;
// Past either of these the recording thread waits, so that it cannot run ahead without bound.
constexpr size_t max_queued_bytes = size_t{32} << 20;
constexpr size_t max_queued_commands = 32;

trace::Span span_of_wait() {
  return trace::Span("wait in", trace::is_on() && running_call() ? running_call() : "the driver");
}

}  // namespace

Resource::Resource() = default;

Resource::~Resource() {
  if (Device* device = device_.load()) device->release();
}

Device::Device() : time_limit{.seconds = settings().shader_timeout} {}
Device::~Device() = default;

// A surface passes from one share group to another when contexts take turns with it.
void Device::adopt(Resource& resource) {
  if (resource.device_.load() == this) return;
  wait_until_idle(resource, Access::write);
  resource.last_use_ = 0;
  resource.last_write_ = 0;
  add_ref();
  if (Device* former = resource.device_.exchange(this)) former->release();
}

Serial Device::submit(std::unique_ptr<Command> command) {
  for (const ResourceUse& use : command->uses) adopt(*use.resource);

  std::unique_lock lock(mutex_);
  const Command& queued = *queue_.emplace_back(std::move(command));
  const Serial serial = ++submitted_;
  for (const ResourceUse& use : queued.uses) {
    use.resource->last_use_ = serial;
    if (use.access != Access::write) continue;
    use.resource->last_write_ = serial;
    use.resource->note_write();  // Again: another context may have looked while a pass was still open.
  }
  queued_cost_ += queued.cost;
  queued_bytes_ += queued.held_bytes;
  const bool is_full = queued_bytes_ > max_queued_bytes || queue_.size() > max_queued_commands;
  const bool is_worth_a_worker = queued_cost_ >= cost_worth_a_worker;
  const Serial halfway = serial - queue_.size() / 2;
  lock.unlock();

  if (is_worth_a_worker) start_worker();
  if (is_full) wait(halfway);
  return serial;
}

void Device::flush() {
  if (is_idle()) return;
  std::unique_lock lock(mutex_);
  promised_ = submitted_;
  if (running_ || queue_.empty()) return;
  const bool is_worth_a_worker = queued_cost_ >= cost_worth_a_worker;
  lock.unlock();
  if (!is_worth_a_worker || !start_worker()) try_to_run(0);
}

bool Device::poll(Serial serial) {
  if (!is_done(serial)) flush();
  return is_done(serial);
}

void Device::wait(Serial serial) {
  if (is_done(serial)) return;
  const trace::Span span = span_of_wait();
  while (!is_done(serial)) {
    if (!try_to_run(serial)) help_until([&] { return is_done(serial) || !running_; });
  }
}

bool Device::wait_for(Serial serial, uint64_t nanoseconds) {
  if (poll(serial)) return true;
  const trace::Span span = span_of_wait();
  constexpr uint64_t century = 100ULL * 365 * 24 * 3600 * 1'000'000'000;
  help_until([&] { return is_done(serial); },
             Deadline::clock::now() + std::chrono::nanoseconds(std::min(nanoseconds, century)));
  return is_done(serial);
}

Serial Device::conflicting_serial(const Resource& resource, Access access) {
  return access == Access::write ? resource.last_use_ : resource.last_write_;
}

bool Device::is_busy(const Resource& resource, Access access) {
  const Device* device = resource.device_;
  return device && !device->is_done(conflicting_serial(resource, access));
}

void Device::wait_until_idle(const Resource& resource, Access access) {
  if (Device* device = resource.device_) device->wait(conflicting_serial(resource, access));
}

bool Device::poll_idle(const Resource& resource, Access access) {
  Device* device = resource.device_;
  return !device || device->poll(conflicting_serial(resource, access));
}

bool Device::start_worker() {
  {
    const std::lock_guard lock(mutex_);
    if (running_ || worker_requested_) {
      promised_ = submitted_;
      return true;
    }
    worker_requested_ = true;
  }
  const bool started = run_in_background(this);
  if (!started) worker_requested_ = false;
  return started;
}

void Device::run() noexcept {
  {
    const std::lock_guard lock(mutex_);
    worker_requested_ = false;
    promised_ = submitted_;
  }
  try_to_run(0);
}

// Runs commands up to `last` or as far as was promised, unless another thread is running them already.
bool Device::try_to_run(Serial last) {
  {
    const std::lock_guard lock(mutex_);
    if (running_) return false;
    running_ = true;
  }
  const FloatEnvironment environment;
  while (std::unique_ptr<Command> command = next_command(last)) {
    if (!is_lost()) execute(*command);
    command.reset();
    ++completed_;
    wake_helpers();
  }
  wake_helpers();
  return true;
}

void Device::execute(Command& command) {
  try {
    command.execute();
  } catch (const std::bad_alloc&) {
    out_of_memory_ = true;
  }
  if (is_lost()) {
    log_message("a shader ran for longer than TESSERA_SHADER_TIMEOUT allows, so the contexts that share it are lost");
  }
}

// With nothing more to run, this also ends the run under the same lock, so that no promise falls between the two.
std::unique_ptr<Command> Device::next_command(Serial last) {
  const std::lock_guard lock(mutex_);
  if (queue_.empty() || is_done(std::max(last, promised_))) {
    running_ = false;
    return nullptr;
  }
  std::unique_ptr<Command> command = std::move(queue_.front());
  queue_.pop_front();
  queued_cost_ -= command->cost;
  queued_bytes_ -= command->held_bytes;
  return command;
}

}  // namespace tessera::render
