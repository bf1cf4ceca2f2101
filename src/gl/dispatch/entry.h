#pragma once

// What the generated entry points are made of.
#include "base/float_environment.h"
#include "gl/api.h"
#include "gl/command_mode.h"
#include "gl/debug/callback_queue.h"
#include "gl/types.h"

namespace tessera::gl {

Context* current_context();
void set_current_context(Context* context);

struct Entry {
  Context* context;  // Null if the thread has none, or if the command may not run now, which raises an error.
  bool records;      // The command goes into a display list, rather than being run.
  bool was_in_primitive;
};

// Begins a command. Of the context's modes, only those that are `heeded` have any effect on it.
Entry enter(const char* command, ApiSet apis, CommandMode heeded) noexcept;

// Turns the exception being handled into a GL error, and leaves nothing that the command began half done.
void report_exception(Context& context, bool was_in_primitive) noexcept;

// Gives the debug callback of the current context the messages that wait for it.
void run_debug_callback();

// Ends a command. What a debug callback throws passes through here.
inline void leave() {
  if (CallbackQueue::any_is_waiting()) [[unlikely]]
    run_debug_callback();
}

}  // namespace tessera::gl
