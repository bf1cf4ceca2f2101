#include "gl/sync/sync_api.h"

#include <optional>

#include "gl/checks.h"
#include "gl/framebuffer/implicit_samples.h"
#include "gl/framebuffer/surface_events.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/names.h"
#include "gl/sync/sync.h"
#include "render/device.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

class DeviceFence final : public Fence {
 public:
  DeviceFence(render::Device& device, render::Serial serial) : device_(&device), serial_(serial) {}

  bool wait(uint64_t timeout) override {
    return timeout == 0 ? device_->poll(serial_) : device_->wait_for(serial_, timeout);
  }

 private:
  Ref<render::Device> device_;
  render::Serial serial_;
};

Ref<Sync> find_sync(Context& context, const void* handle) {
  const auto name = reinterpret_cast<uintptr_t>(handle);
  return name <= UINT32_MAX ? find_object<Sync>(context, static_cast<GLuint>(name)) : nullptr;
}

bool check_no_flags(Context& context, GLbitfield flags) {
  return flags == 0 || context.reject(GL_INVALID_VALUE, "flags is {:#x}, but must be zero", flags);
}

void order_shaders(Context& context, GLbitfield barriers, GLbitfield known) {
  if (barriers != GL_ALL_BARRIER_BITS && (barriers & ~known)) {
    return context.raise(GL_INVALID_VALUE, "barriers {:#x} has bits that this command does not take", barriers);
  }
  if (barriers != 0) context.recorder().memory_barrier();
}

std::optional<GLint> sync_property(Sync& sync, GLenum name) {
  switch (name) {
    case GL_OBJECT_TYPE: return GL_SYNC_FENCE;
    case GL_SYNC_CONDITION: return GL_SYNC_GPU_COMMANDS_COMPLETE;
    case GL_SYNC_FLAGS: return 0;
    case GL_SYNC_STATUS: return sync.fence->wait(0) ? GL_SIGNALED : GL_UNSIGNALED;
    default: return std::nullopt;
  }
}

// Records the work that the context has been putting off.
void complete_recording(Context& context) {
  flush_vertices(context);
  resolve_implicit_samples(context);
}

}  // namespace

Ref<Sync> checked_sync(Context& context, const void* handle) {
  Ref<Sync> sync = find_sync(context, handle);
  if (!sync) context.raise(GL_INVALID_VALUE, "sync {} was deleted or never came from glFenceSync", handle);
  return sync;
}

// The window system calls these three too, and so does not pass through an entry point, which would draw the batch.
void flush(Context& context) {
  complete_recording(context);
  context.recorder().flush();
  tell_surface_of_flush(context);
}

void finish(Context& context) {
  complete_recording(context);
  context.recorder().finish();
  tell_surface_of_flush(context);
}

Ref<Fence> insert_fence(Context& context) {
  complete_recording(context);
  return make_ref<DeviceFence>(context.device(), context.recorder().flush());
}

void memory_barrier(Context& context, GLbitfield barriers) {
  constexpr GLbitfield known = 0xffef;  // Each bit up to GL_QUERY_BUFFER_BARRIER_BIT, but for one of a vendor's.
  order_shaders(context, barriers, context.is_es() ? known & ~GL_QUERY_BUFFER_BARRIER_BIT : known);
}

void memory_barrier_by_region(Context& context, GLbitfield barriers) {
  order_shaders(context, barriers,
                GL_ATOMIC_COUNTER_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                    GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT);
}

// Blending and framebuffer fetch always see the results of earlier primitives.
void blend_barrier(Context&) {}

GLsync fence_sync(Context& context, GLenum condition, GLbitfield flags) {
  if (!check_enum(context, "condition", condition, {GL_SYNC_GPU_COMMANDS_COMPLETE})) return nullptr;
  if (!check_no_flags(context, flags)) return nullptr;
  return reinterpret_cast<GLsync>(uintptr_t{create_object<Sync>(context, insert_fence(context))->name()});
}

void delete_sync(Context& context, GLsync handle) {
  if (!handle) return;
  if (const Ref<Sync> sync = checked_sync(context, handle)) context.names(NameSpace::sync).remove(sync->name());
}

GLboolean is_sync(Context& context, GLsync handle) { return find_sync(context, handle) != nullptr; }

GLenum client_wait_sync(Context& context, GLsync handle, GLbitfield flags, GLuint64 timeout) {
  const Ref<Sync> sync = checked_sync(context, handle);
  if (!sync) return GL_WAIT_FAILED;
  // The flag asks for nothing more: a fence is flushed when it is made.
  if (flags & ~GL_SYNC_FLUSH_COMMANDS_BIT) {
    context.raise(GL_INVALID_VALUE, "flags is {:#x}, but may hold only GL_SYNC_FLUSH_COMMANDS_BIT", flags);
    return GL_WAIT_FAILED;
  }
  if (sync->fence->wait(0)) return GL_ALREADY_SIGNALED;
  return timeout != 0 && sync->fence->wait(timeout) ? GL_CONDITION_SATISFIED : GL_TIMEOUT_EXPIRED;
}

// A share group's device runs commands in the order they were flushed, so later ones already come after the fence.
void wait_sync(Context& context, GLsync handle, GLbitfield flags, GLuint64 timeout) {
  if (!checked_sync(context, handle) || !check_no_flags(context, flags)) return;
  if (timeout != GL_TIMEOUT_IGNORED) context.raise(GL_INVALID_VALUE, "timeout must be GL_TIMEOUT_IGNORED");
}

void get_synciv(Context& context, GLsync handle, GLenum name, GLsizei count, GLsizei* length, GLint* values) {
  if (context.mode().is_lost) {
    // A program that polls must not wait for ever (GL 4.6 core, 2.3.2).
    if (name == GL_SYNC_STATUS && count > 0 && values) *values = GL_SIGNALED;
    return context.raise(GL_CONTEXT_LOST, "the context has been lost");
  }
  const Ref<Sync> sync = checked_sync(context, handle);
  if (!sync || !check_not_negative(context, "count", count)) return;
  const std::optional<GLint> value = sync_property(*sync, name);
  if (!value) return context.raise(GL_INVALID_ENUM, "pname {} is not a property of sync objects", EnumName{name});
  if (count > 0 && values) *values = *value;
  if (length) *length = count > 0 ? 1 : 0;
}

}  // namespace tessera::gl
