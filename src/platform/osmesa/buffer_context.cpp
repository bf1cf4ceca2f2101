#include "platform/osmesa/buffer_context.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <variant>

#include "base/process_mutex.h"
#include "gl/window_system.h"
#include "render/recorder.h"

namespace tessera::platform::osmesa {
namespace {

struct Contexts {
  ProcessMutex mutex;
  std::unordered_map<OSMesaContext, Ref<BufferContext>> by_handle;
};

Contexts& contexts() {
  static auto* instance = new Contexts;
  return *instance;
}

// Giving up a context flushes it. A context that stays gets a new buffer, and the old one may be freed already.
void leave_context_for(const BufferContext* next) {
  BufferContext* current = current_context();
  if (!current) return;
  render::Recorder& recorder = gl::recorder_of(current->gl());
  recorder.flush();
  if (current != next) current->surface->copy_out_if_drawn(recorder);
}

Ref<BufferSurface> surface_for(const BufferContext& context, GLenum type, Size size) {
  const Ref<BufferSurface>& old = context.surface;
  if (old && context.type == type && Size{old->width(), old->height()} == size) return old;
  const std::optional<BufferFormat> format = find_buffer_format(context.format, type);
  if (!format) fail("a buffer of format {:#x} cannot have the type {:#x}", context.format, type);
  const auto surface =
      make_ref<BufferSurface>(Config{0, format->color, context.depth_stencil, 0}, size, format->layout);
  if (old) surface->rows = old->rows;
  return surface;
}

}  // namespace

Ref<BufferContext> find_context(OSMesaContext handle) {
  const std::lock_guard lock(contexts().mutex);
  const auto found = contexts().by_handle.find(handle);
  if (found == contexts().by_handle.end()) fail("{} is not a context", static_cast<void*>(handle));
  return found->second;
}

BufferContext* current_context() { return dynamic_cast<BufferContext*>(current_binding().context.get()); }

BufferContext& require_current_context() {
  BufferContext* context = current_context();
  if (!context) fail("no context is current");
  return *context;
}

OSMesaContext create_context(const Request& request, OSMesaContext share) {
  if (request.format == OSMESA_COLOR_INDEX) fail("Tessera has no colour-index mode");
  if (!is_format(request.format)) fail("{:#x} is not a format", request.format);
  std::variant<gl::ContextConfig, Refusal> answer = resolve_request(request.context, nullptr);
  if (const auto* refusal = std::get_if<Refusal>(&answer)) fail("{}", refusal->reason);
  auto& attributes = std::get<gl::ContextConfig>(answer);
  // Unlike in EGL and GLX, the profile counts at every version.
  attributes.api = request.context.profile == Profile::compatibility ? gl::Api::compatibility : gl::Api::core;
  attributes.flush_on_release = false;  // See leave_context_for.
  const auto context = make_ref<BufferContext>(attributes, request, share ? find_context(share).get() : nullptr);
  const std::lock_guard lock(contexts().mutex);
  contexts().by_handle.emplace(context->handle(), context);
  return context->handle();
}

void destroy_context(OSMesaContext handle) {
  if (!handle) return;
  const Ref<BufferContext> context = find_context(handle);
  if (context.get() == current_context()) {
    leave_context_for(context.get());
    release_current();
  }
  const std::lock_guard lock(contexts().mutex);
  contexts().by_handle.erase(handle);
}

void bind_buffer(OSMesaContext handle, void* buffer, GLenum type, Size size) {
  if (!handle && !buffer) {
    leave_context_for(nullptr);
    if (current_context()) release_current();
    return;
  }
  const Ref<BufferContext> context = find_context(handle);
  if (!buffer) fail("the buffer is null");
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_surface_size) {
    fail("the buffer is {}x{}, but each side must be from 1 to {}", size.width, size.height, max_surface_size);
  }
  const Ref<BufferSurface> surface = surface_for(*context, type, size);
  leave_context_for(context.get());
  if (!make_current({context, surface, surface})) fail("the context is current on another thread");
  surface->buffer = buffer;
  context->surface = surface;
  context->type = type;
}

}  // namespace tessera::platform::osmesa
