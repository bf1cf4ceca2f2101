#include "gl/dispatch/entry.h"

#include <exception>
#include <new>

#include "gl/context.h"
#include "gl/legacy/immediate/immediate.h"

namespace tessera::gl {
namespace {

thread_local Context* current = nullptr;

static_assert(Gate{}.size() == static_cast<size_t>(Api::count));

[[gnu::noinline]] void flush_batch(Context& context) noexcept {
  try {
    flush_vertices(context);
  } catch (...) {
    report_exception(context);
  }
}

}  // namespace

Context* current_context() { return current; }
void set_current_context(Context* context) { current = context; }

Entry enter(const char* command, Gate gate, CommandMode heeded) noexcept {
  Context* context = current;
  if (!context) return {};
  context->begin_command(command);
  if (context->version() < gate[static_cast<size_t>(context->api())]) [[unlikely]] {
    context->raise(GL_INVALID_OPERATION, "this command is not part of the context's version, profile or extensions");
    return {};
  }
  const CommandMode& mode = context->mode();
  if (mode.compiles_list && heeded.compiles_list) return {context, true};
  if (mode.in_primitive && heeded.in_primitive) [[unlikely]] {
    context->raise(GL_INVALID_OPERATION, "this command is not allowed between glBegin and glEnd");
    return {};
  }
  if (mode.has_batch && heeded.has_batch) flush_batch(*context);
  return {context, false};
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
