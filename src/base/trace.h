#pragma once

#include <cstdint>
#include <string_view>

#include "base/settings.h"

// The timeline that TESSERA_TRACE writes, in the Trace Event format. Otherwise each of these costs a branch. An event
// that there is no memory for is lost, and nothing throws.
namespace tessera::trace {

inline bool is_on() { return settings().trace_file != nullptr; }

// A stretch of one thread's time, shown as "NAME SUBJECT". When a thread's outermost span ends, all events so far go to
// the file, so a process need not exit in order.
class Span {
 public:
  explicit Span(const char* name, std::string_view subject = {}) {
    if (is_on()) begin(name, subject, /*is_help=*/false);
  }
  // This thread's part of another thread's span, which outlives it. With null, nothing is shown.
  explicit Span(const Span* helped) {
    if (helped) begin_help(*helped);
  }
  ~Span() {
    if (details_) end();
  }
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;

  // This thread's, or null.
  static const Span* innermost();
  // Adds time to the note `what` of this thread's innermost span. Equal names must have one address, and last.
  static void charge(const char* what, uint64_t nanoseconds) noexcept;

  // Shown when the span is selected.
  void note(const char* name, std::string_view text) const noexcept;
  void note(const char* name, uint64_t number) const noexcept;

 private:
  struct Details;

  void begin(const char* name, std::string_view subject, bool is_help) noexcept;
  void begin_help(const Span& helped) noexcept;
  void end() noexcept;

  Details* details_ = nullptr;
};

// A moment on this thread.
void mark(const char* category, std::string_view text) noexcept;

// The program's own groups nest on a track for each `owner`, since a context may move between threads.
void begin_group(const void* owner, std::string_view name) noexcept;
void end_group(const void* owner, std::string_view name) noexcept;

}  // namespace tessera::trace
