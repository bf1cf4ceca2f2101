#pragma once

namespace tessera {

[[noreturn]] void report_broken_invariant(const char* what, const char* file, int line);

// Ends a switch that handles every value of its enum.
[[noreturn]] inline void unreachable(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  report_broken_invariant("unreachable code", file, line);
}

}  // namespace tessera

// Guards one of our own invariants, in every build. Never for the application's input, and not in inner loops.
#define TESSERA_CHECK(condition) \
  ((condition) ? static_cast<void>(0) : ::tessera::report_broken_invariant(#condition, __FILE__, __LINE__))
