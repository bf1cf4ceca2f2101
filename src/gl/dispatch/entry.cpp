#include "gl/dispatch/entry.h"

#include <exception>
#include <new>
#include <stdexcept>

#include "gl/context.h"

namespace tessera::gl {
namespace {

thread_local Context* current = nullptr;

static_assert(Gate{}.size() == static_cast<size_t>(Api::count));

}  // namespace

Context* current_context() { return current; }
void set_current_context(Context* context) { current = context; }

Context* enter(const char* command, Gate gate) noexcept {
  Context* context = current;
  if (!context) return nullptr;
  context->begin_command(command);
  if (context->version() >= gate[static_cast<size_t>(context->api())]) [[likely]] {
    return context;
  }
  context->raise(GL_INVALID_OPERATION, "this command is not part of the context's version, profile or extensions");
  return nullptr;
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
