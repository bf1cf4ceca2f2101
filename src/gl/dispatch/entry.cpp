#include "gl/dispatch/entry.h"

#include <exception>
#include <new>
#include <utility>

#include "gl/debug/debug_state.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/legacy/immediate/immediate_state.h"
#include "gl/legacy/lists/list_state.h"

namespace tessera::gl {

Entry enter_with_care(const char* command, ApiSet apis, CommandMode heeded) noexcept {
  Context* const current = current_context();
  if (!current) return {};
  Context& context = *current;
  context.begin_command(command);
  const CommandMode& mode = context.mode();
  if (!context.is_in(apis)) {
    context.raise(GL_INVALID_OPERATION, "this command is not part of the context's version, profile or extensions");
    return {};
  }
  if (mode.is_lost && heeded.is_lost) {
    context.raise(GL_CONTEXT_LOST, "the context has been lost");
    return {};
  }
  if (mode.compiles_list && heeded.compiles_list) return {&context, true, mode.in_primitive};
  if (mode.in_primitive && heeded.in_primitive) {
    context.raise(GL_INVALID_OPERATION, "this command is not allowed between glBegin and glEnd");
    return {};
  }
  try {
    if (heeded.has_batch) flush_vertices(context);
  } catch (...) {
    report_exception(mode.in_primitive);
  }
  return {&context, false, mode.in_primitive};
}

// Nothing here has a destructor, so the host's C++ runtime can unwind this frame without ours. The callback may also
// release or destroy the context.
void run_debug_callback() {
  Context* const context = current_context();
  if (!context || !context->state<DebugState>().for_callback.open()) return;
  for (CallbackQueue::Message message; current_context() == context;) {
    DebugState& debug = context->state<DebugState>();
    if (!debug.for_callback.take(message) || !debug.callback) return;
    const DebugMessageKind& kind = message.kind;
    debug.callback(kind.source, kind.type, kind.id, kind.severity, message.length, message.text,
                   debug.callback_argument);
  }
}

void report_exception(bool was_in_primitive) noexcept {
  Context& context = *current_context();
  if (context.mode().compiles_list) context.state<ListState>().lacks_steps = true;
  // The program will send no glEnd for a primitive that glRect or a list began, and until one, glGetError says nothing.
  if (!was_in_primitive && std::exchange(context.mode().in_primitive, false))
    context.state<ImmediateState>().batch.abandon();
  try {
    throw;
  } catch (const std::bad_alloc&) {
    context.raise(GL_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& exception) {
    context.raise(GL_OUT_OF_MEMORY, "out of resources: {}", exception.what());
  }
}

}  // namespace tessera::gl
