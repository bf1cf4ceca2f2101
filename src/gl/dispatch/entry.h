#pragma once

// What the generated entry points are made of.
#include <bit>
#include <cstdint>

#include "base/float_environment.h"
#include "gl/context.h"
#include "gl/debug/callback_queue.h"
#include "gl/dispatch/current_context.h"

namespace tessera::gl {

struct Entry {
  Context* context;  // Null if the thread has none, or if the command may not run now, which raises an error.
  bool records;      // The command goes into a display list, rather than being run.
  bool was_in_primitive;
};

// All of enter(), for the few calls that need more than its first lines.
Entry enter_with_care(const char* command, ApiSet apis, CommandMode heeded) noexcept;

// Begins a command. Of the context's modes, only those that are `heeded` have any effect on it.
[[gnu::always_inline]] inline Entry enter(const char* command, ApiSet apis, CommandMode heeded) noexcept {
  if (const ContextSeat& seat = ContextSeat::of_this_thread(); seat.is_ours()) [[likely]] {
    Context& context = seat.context();
    const bool is_in_heeded_mode = (std::bit_cast<uint32_t>(context.mode()) & std::bit_cast<uint32_t>(heeded)) != 0;
    if (!is_in_heeded_mode && (apis == every_api || context.is_in(apis))) [[likely]] {
      context.begin_command(command);
      return {&context, false, !heeded.in_primitive && context.mode().in_primitive};
    }
  }
  return enter_with_care(command, apis, heeded);
}

// Turns the exception being handled into a GL error, and leaves nothing that the command began half done.
void report_exception(bool was_in_primitive) noexcept;

// Gives the debug callback of the current context the messages that wait for it.
[[gnu::cold]] void run_debug_callback();

// Ends a command. What a debug callback throws passes through here.
inline void leave() {
  if (CallbackQueue::any_is_waiting()) [[unlikely]]
    run_debug_callback();
}

}  // namespace tessera::gl
