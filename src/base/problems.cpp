#include "base/problems.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/log.h"
#include "base/process_mutex.h"
#include "base/text.h"
#include "base/trace.h"

namespace tessera {
namespace {

constexpr size_t most_texts_of_a_kind = 8;

thread_local const char* const* gl_call = nullptr;
thread_local const char* window_system_call = nullptr;

class Repeats {
 public:
  // Counts a problem, and gives the message to show for it, if any.
  std::optional<std::string> admit(std::string_view kind_name, std::string_view text) {
    const std::hash<std::string_view> hash;
    const std::lock_guard lock(mutex_);
    Kind& kind = kinds_[hash(kind_name)];
    if (++kind.count == kind.next_shown_count) {
      kind.next_shown_count *= 10;
      return fmt::format("{} [{} such so far]", text.substr(0, text.find('\n')), kind.count);
    }
    if (kind.texts.size() == most_texts_of_a_kind || std::ranges::count(kind.texts, hash(text)) != 0) return {};
    kind.texts.push_back(hash(text));
    return std::string(text);
  }

 private:
  struct Kind {
    uint64_t count = 0;
    uint64_t next_shown_count = 10;
    std::vector<size_t> texts;
  };

  ProcessMutex mutex_;
  std::unordered_map<size_t, Kind> kinds_;
};

}  // namespace

void report_problem(std::string_view kind, std::string_view text) noexcept {
  try {
    static auto* const repeats = new Repeats;
    const std::optional<std::string> message = repeats->admit(kind, text);
    if (!message) return;
    if (settings().debug) log_message(printable(*message));
    trace::mark("problem", *message);
  } catch (const std::bad_alloc&) {
    if (settings().debug) log_message("memory has run out, and a message is lost");
  }
}

void report_slow_call(std::string_view cause) noexcept {
  try {
    report_problem(fmt::format("slow path: {} {}", running_call() ? running_call() : "a call", cause));
  } catch (const std::bad_alloc&) {
    // Advice is not worth failing the call for.
  }
}

const char* running_call() { return window_system_call ? window_system_call : gl_call ? *gl_call : nullptr; }
void follow_gl_calls(const char* const* name) { gl_call = name; }

WindowSystemCall::WindowSystemCall(const char* name) : outer_(std::exchange(window_system_call, name)) {}
WindowSystemCall::~WindowSystemCall() { window_system_call = outer_; }

}  // namespace tessera
