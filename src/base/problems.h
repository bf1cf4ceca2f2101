#pragma once

#include <string_view>

#include "base/settings.h"

// What TESSERA_DEBUG prints, and a trace marks: errors, failed shaders and slow paths. Check reports_problems() before
// making a message.
namespace tessera {

inline bool reports_problems() { return settings().debug || settings().trace_file; }

// So that a mistake in every frame floods nothing, only the first few different texts of a `kind` are shown. The rest
// are counted, and shown when the count reaches a power of ten.
void report_problem(std::string_view kind, std::string_view text) noexcept;
inline void report_problem(std::string_view text) noexcept { report_problem(text, text); }

// Reports "slow path: CALL `cause`", with the name of the running call.
void report_slow_call(std::string_view cause) noexcept;

// The GL, EGL or GLX function that this thread is in. Null on the driver's own threads.
const char* running_call();
// `name` is where the thread's current context keeps the name of its command, or null if there is none.
void follow_gl_calls(const char* const* name);

// Comes before the context's command for as long as it lives.
class WindowSystemCall {
 public:
  explicit WindowSystemCall(const char* name);
  ~WindowSystemCall();
  WindowSystemCall(const WindowSystemCall&) = delete;
  WindowSystemCall& operator=(const WindowSystemCall&) = delete;

 private:
  const char* outer_;
};

}  // namespace tessera
