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

#include "base/log.h"
#include "base/process_mutex.h"
#include "base/profile.h"
#include "base/trace_file.h"

namespace tessera::trace {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t most_unwritten_bytes = 64 << 10;

thread_local const Span* innermost_span = nullptr;
thread_local pid_t introduced_in_process = 0;  // A thread that forks has to be introduced again.

// The monotonic clock is the same in all processes. Whole microseconds keep nested spans exactly inside each other.
uint64_t microseconds() { return profile::now() / 1000; }

std::string line_of(Json event) {
  event["pid"] = getpid();
  event["tid"] = gettid();
  return event_separator + event.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string introduce_thread() {
  std::array<char, 16> thread{};
  pthread_getname_np(pthread_self(), thread.data(), thread.size());
  const auto naming = [](const char* what, const char* name) {
    return line_of({{"name", what}, {"ph", "M"}, {"args", {{"name", name}}}});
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

template <class MakeEvent>
void record(const MakeEvent& make_event, bool writes) noexcept {
  try {
    static auto* const timeline = new Timeline;
    const bool is_new = std::exchange(introduced_in_process, getpid()) != getpid();
    timeline->add((is_new ? introduce_thread() : "") + line_of(make_event()), writes);
  } catch (const std::bad_alloc&) {
    // The event is lost.
  }
}

void record_group(const char* phase, const void* owner, std::string_view name) {
  if (!is_on()) return;
  const auto make_event = [&] {
    const std::string track = fmt::format("{:#x}", reinterpret_cast<uintptr_t>(owner));
    return Json{{"name", name}, {"cat", "group"}, {"ph", phase}, {"ts", microseconds()}, {"id2", {{"local", track}}}};
  };
  record(make_event, /*writes=*/true);
}

}  // namespace

struct Span::Details {
  const char* name;
  std::string subject;
  bool is_help;
  const Span* outer = innermost_span;
  uint64_t started = microseconds();
  Json notes = Json::object();
  std::vector<std::pair<const char*, uint64_t>> charges;

  template <class Value>
  void note(const char* what, const Value& value) noexcept {
    try {
      notes[what] = value;
    } catch (const std::bad_alloc&) {
      // The span goes without.
    }
  }

  Json event() {
    const uint64_t duration = microseconds() - started;
    for (const auto& [what, nanoseconds] : charges) notes[fmt::format("{} (µs)", what)] = nanoseconds / 1000;
    const std::string title = subject.empty() ? name : fmt::format("{} {}", name, subject);
    return {{"name", title}, {"cat", name}, {"ph", "X"}, {"ts", started}, {"dur", duration}, {"args", notes}};
  }
};

void Span::begin(const char* name, std::string_view subject, bool is_help) noexcept {
  try {
    details_ = new Details{name, std::string(subject), is_help};
    innermost_span = this;
  } catch (const std::bad_alloc&) {
    // The span is lost.
  }
}

void Span::begin_help(const Span& helped) noexcept {
  begin(helped.details_->name, helped.details_->subject, /*is_help=*/true);
}

// Helpers leave the writing to the span that they help, so that they do not queue up for the file.
void Span::end() noexcept {
  innermost_span = details_->outer;
  record([this] { return details_->event(); }, /*writes=*/!details_->outer && !details_->is_help);
  delete details_;
}

const Span* Span::innermost() { return innermost_span; }

void Span::charge(const char* what, uint64_t nanoseconds) noexcept {
  if (!innermost_span) return;
  auto& charges = innermost_span->details_->charges;
  const auto found = std::ranges::find(charges, what, &std::pair<const char*, uint64_t>::first);
  try {
    (found != charges.end() ? *found : charges.emplace_back(what, 0)).second += nanoseconds;
  } catch (const std::bad_alloc&) {
    // The span goes without.
  }
}

void Span::note(const char* name, std::string_view text) const noexcept {
  if (details_) details_->note(name, text);
}

void Span::note(const char* name, uint64_t number) const noexcept {
  if (details_) details_->note(name, number);
}

void mark(const char* category, std::string_view text) noexcept {
  if (!is_on()) return;
  const auto make_event = [&] {
    return Json{{"name", text}, {"cat", category}, {"ph", "i"}, {"s", "t"}, {"ts", microseconds()}};
  };
  record(make_event, /*writes=*/true);
}

void begin_group(const void* owner, std::string_view name) noexcept { record_group("b", owner, name); }
void end_group(const void* owner, std::string_view name) noexcept { record_group("e", owner, name); }

}  // namespace tessera::trace
