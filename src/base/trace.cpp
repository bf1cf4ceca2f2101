#include "base/trace.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>
#include <new>
#include <string>
#include <utility>
#include <vector>

#define JSON_NO_IO  // Streams would bring the locales of the C++ library into the driver.
#include <nlohmann/json.hpp>

#include "base/function_ref.h"
#include "base/log.h"
#include "base/process_mutex.h"
#include "base/profile.h"
#include "base/trace_file.h"

namespace tessera::trace {
namespace {

constexpr size_t most_unwritten_bytes = 64 << 10;

thread_local const Span* innermost_span = nullptr;
thread_local pid_t introduced_in_process = 0;  // A thread that forks has to be introduced again.

// The monotonic clock is the same in all processes. Whole microseconds keep nested spans exactly inside each other.
uint64_t microseconds() { return profile::now() / 1000; }

// The library makes only strings, never objects: destroying one of those allocates, and aborts if that fails.
std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace);
}

// `more` is the event's other members.
std::string event_line(std::string_view name, const char* phase, const std::string& more) {
  return fmt::format(R"({}{{"name":{},"ph":"{}",{},"pid":{},"tid":{}}})", event_separator, json_string(name), phase,
                     more, getpid(), gettid());
}

std::string introduce_thread() {
  std::array<char, 16> thread{};
  pthread_getname_np(pthread_self(), thread.data(), thread.size());
  const auto naming = [](const char* what, const char* name) {
    return event_line(what, "M", fmt::format(R"("args":{{"name":{}}})", json_string(name)));
  };
  return naming("process_name", program_invocation_short_name) + naming("thread_name", thread.data());
}

class Timeline {
 public:
  void add(const std::string& lines, bool writes) {
    const std::lock_guard lock(mutex_);
    if (has_failed_) return;
    if (const pid_t process = getpid(); std::exchange(process_, process) != process) unwritten_.clear();
    unwritten_ += lines;
    if (!writes && unwritten_.size() < most_unwritten_bytes) return;
    const std::optional<std::string> failure = append_events(settings().trace_file, unwritten_);
    unwritten_.clear();
    has_failed_ = failure.has_value();
    if (failure) log_message(*failure);
  }

 private:
  ProcessMutex mutex_;
  std::string unwritten_;
  pid_t process_ = 0;  // Whose events those are: after a fork, the parent writes them.
  bool has_failed_ = false;
};

// The event or the note is lost, but the program goes on.
void unless_out_of_memory(FunctionRef<void()> action) noexcept {
  try {
    action();
  } catch (const std::bad_alloc&) {
    return;
  }
}

void record(FunctionRef<std::string()> make_line, bool writes) noexcept {
  unless_out_of_memory([&] {
    static auto* const timeline = new Timeline;
    const bool is_new = introduced_in_process != getpid();
    timeline->add((is_new ? introduce_thread() : "") + make_line(), writes);
    introduced_in_process = getpid();
  });
}

void record_group(const char* phase, const void* owner, std::string_view name) {
  if (!is_on()) return;
  const auto make_line = [&] {
    return event_line(name, phase,
                      fmt::format(R"("cat":"group","ts":{},"id2":{{"local":"{}"}})", microseconds(), owner));
  };
  record(make_line, /*writes=*/true);
}

}  // namespace

struct Span::Details {
  const char* name;
  std::string subject;
  bool is_help;
  const Span* outer = innermost_span;
  uint64_t started = microseconds();
  std::string notes;  // Members of a JSON object.
  std::vector<std::pair<const char*, uint64_t>> charges;

  void add_note(std::string_view what, const std::string& json) {
    notes += fmt::format("{}{}:{}", notes.empty() ? "" : ",", json_string(what), json);
  }

  std::string line() {
    const uint64_t duration = microseconds() - started;
    for (const auto& [what, nanoseconds] : charges) {
      add_note(fmt::format("{} (µs)", what), std::to_string(nanoseconds / 1000));
    }
    return event_line(
        subject.empty() ? name : fmt::format("{} {}", name, subject), "X",
        fmt::format(R"("cat":{},"ts":{},"dur":{},"args":{{{}}})", json_string(name), started, duration, notes));
  }
};

void Span::begin(const char* name, std::string_view subject, bool is_help) noexcept {
  unless_out_of_memory([&] {
    details_ = new Details{name, std::string(subject), is_help};
    innermost_span = this;
  });
}

void Span::begin_help(const Span& helped) noexcept {
  begin(helped.details_->name, helped.details_->subject, /*is_help=*/true);
}

// Helpers leave the writing to the span that they help, so that they do not queue up for the file.
void Span::end() noexcept {
  innermost_span = details_->outer;
  record([this] { return details_->line(); }, /*writes=*/!details_->outer && !details_->is_help);
  delete details_;
}

const Span* Span::innermost() { return innermost_span; }

void Span::charge(const char* what, uint64_t nanoseconds) noexcept {
  if (!innermost_span) return;
  auto& charges = innermost_span->details_->charges;
  const auto found = std::ranges::find(charges, what, &std::pair<const char*, uint64_t>::first);
  unless_out_of_memory(
      [&] { (found != charges.end() ? *found : charges.emplace_back(what, 0)).second += nanoseconds; });
}

void Span::note(const char* name, std::string_view text) const noexcept {
  if (details_) unless_out_of_memory([&] { details_->add_note(name, json_string(text)); });
}

void Span::note(const char* name, uint64_t number) const noexcept {
  if (details_) unless_out_of_memory([&] { details_->add_note(name, std::to_string(number)); });
}

void mark(const char* category, std::string_view text) noexcept {
  if (!is_on()) return;
  const auto make_line = [&] {
    return event_line(text, "i", fmt::format(R"("cat":{},"s":"t","ts":{})", json_string(category), microseconds()));
  };
  record(make_line, /*writes=*/true);
}

void begin_group(const void* owner, std::string_view name) noexcept { record_group("b", owner, name); }
void end_group(const void* owner, std::string_view name) noexcept { record_group("e", owner, name); }

}  // namespace tessera::trace
