#include "gl/dispatch/entry.h"

#include <bit>
#include <cstdint>
#include <exception>
#include <new>

#include "gl/context.h"
#include "gl/debug/debug_state.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/legacy/immediate/immediate_state.h"
#include "gl/legacy/lists/list_state.h"

namespace tessera::gl {
namespace {

thread_local Context* current = nullptr;

[[gnu::noinline]] Entry enter_with_care(Context& context, ApiSet apis, CommandMode heeded) noexcept {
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
    flush_vertices(context);
  } catch (...) {
    report_exception(context, mode.in_primitive);
  }
  return {&context, false, mode.in_primitive};
}

}  // namespace

Context* current_context() { return current; }
void set_current_context(Context* context) { current = context; }

Entry enter(const char* command, ApiSet apis, CommandMode heeded) noexcept {
  Context* context = current;
  if (!context) return {};
  const bool is_in_heeded_mode = (std::bit_cast<uint32_t>(context->mode()) & std::bit_cast<uint32_t>(heeded)) != 0;
  const bool is_plain = !is_in_heeded_mode && context->is_in(apis);
  context->begin_command(command);
  return is_plain ? Entry{context, false, context->mode().in_primitive} : enter_with_care(*context, apis, heeded);
}

// Nothing here has a destructor, so the host's C++ runtime can unwind this frame without ours. The callback may also
// release or destroy the context.
void run_debug_callback() {
  Context* const context = current;
  if (!context || !context->state<DebugState>().for_callback.open()) return;
  for (CallbackQueue::Message message; current == context;) {
    DebugState& debug = context->state<DebugState>();
    if (!debug.for_callback.take(message) || !debug.callback) return;
    const DebugMessageKind& kind = message.kind;
    debug.callback(kind.source, kind.type, kind.id, kind.severity, message.length, message.text,
                   debug.callback_argument);
  }
}

void report_exception(Context& context, bool was_in_primitive) noexcept {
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
