#include "gl/dispatch/entry.h"

#include <exception>
#include <new>

#include "gl/context.h"
#include "gl/legacy/immediate/immediate.h"

namespace tessera::gl {
namespace {

thread_local Context* current = nullptr;

bool is_open(const Context& context, Gate gate) {
  return context.version() >= static_cast<uint8_t>(gate >> 8 * static_cast<int>(context.api()));
}

[[gnu::noinline]] Entry enter_with_care(Context& context, Gate gate, CommandMode heeded) noexcept {
  const CommandMode& mode = context.mode();
  if (!is_open(context, gate)) {
    context.raise(GL_INVALID_OPERATION, "this command is not part of the context's version, profile or extensions");
    return {};
  }
  if (mode.compiles_list && heeded.compiles_list) return {&context, true};
  if (mode.in_primitive && heeded.in_primitive) {
    context.raise(GL_INVALID_OPERATION, "this command is not allowed between glBegin and glEnd");
    return {};
  }
  try {
    flush_vertices(context);
  } catch (...) {
    report_exception(context);
  }
  return {&context, false};
}

}  // namespace

Context* current_context() { return current; }
void set_current_context(Context* context) { current = context; }

Entry enter(const char* command, Gate gate, CommandMode heeded) noexcept {
  Context* context = current;
  if (!context) return {};
  const CommandMode& mode = context->mode();
  const bool is_in_heeded_mode = (mode.compiles_list & heeded.compiles_list) |
                                 (mode.in_primitive & heeded.in_primitive) | (mode.has_batch & heeded.has_batch);
  const bool is_plain = !is_in_heeded_mode && is_open(*context, gate);
  context->begin_command(command);
  return is_plain ? Entry{context, false} : enter_with_care(*context, gate, heeded);
}

void report_exception(Context& context) noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    context.raise(GL_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& exception) {
    context.raise(GL_OUT_OF_MEMORY, "out of resources: {}", exception.what());
  }
}

}  // namespace tessera::gl
