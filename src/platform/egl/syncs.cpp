// Fences (EGL 1.5, 3.8.1).
#include "platform/egl/attributes.h"
#include "platform/egl/commands.h"
#include "platform/egl/display.h"

namespace tessera::platform::egl {
namespace {

Context& require_current_context(EGLDisplay display) {
  Context* context = current_context_of(display);
  if (!context) fail(EGL_BAD_MATCH, "no context of this display is current");
  return *context;
}

// EGL 1.5 and EGL_KHR_fence_sync differ in the width of attributes, and in their error for an unknown type.
template <class Attribute>
EGLSync create_fence(EGLDisplay handle, EGLenum type, const Attribute* attributes, EGLint bad_type_error) {
  Display& display = initialized_display(handle);
  if (type != EGL_SYNC_FENCE) fail(bad_type_error, "type {:#x} is not EGL_SYNC_FENCE", type);
  require_no_attributes(attributes);
  const Ref<Sync> sync = make_ref<Sync>();
  sync->fence = gl::insert_fence(require_current_context(handle).gl());
  return display.syncs.add(sync);
}

EGLint sync_attribute(EGLDisplay display, EGLSync handle, EGLint attribute) {
  const Ref<Sync> sync = initialized_display(display).syncs.get(handle);
  switch (attribute) {
    case EGL_SYNC_TYPE: return EGL_SYNC_FENCE;
    case EGL_SYNC_STATUS: return sync->fence->wait(0) ? EGL_SIGNALED : EGL_UNSIGNALED;
    case EGL_SYNC_CONDITION: return EGL_SYNC_PRIOR_COMMANDS_COMPLETE;
    default: fail_attribute(attribute);
  }
}

}  // namespace

EGLSync create_sync(EGLDisplay display, EGLenum type, const EGLAttrib* attributes) {
  return create_fence(display, type, attributes, EGL_BAD_PARAMETER);
}

EGLSync create_sync_khr(EGLDisplay display, EGLenum type, const EGLint* attributes) {
  return create_fence(display, type, attributes, EGL_BAD_ATTRIBUTE);
}

EGLBoolean destroy_sync(EGLDisplay display, EGLSync sync) {
  initialized_display(display).syncs.remove(sync);
  return EGL_TRUE;
}

// A fence makes progress without a flush, so the flags change nothing.
EGLint client_wait_sync(EGLDisplay display, EGLSync sync, EGLint, EGLTime timeout) {
  const bool reached = initialized_display(display).syncs.get(sync)->fence->wait(timeout);
  return reached ? EGL_CONDITION_SATISFIED : EGL_TIMEOUT_EXPIRED;
}

// The fence may belong to another share group, whose commands have an order of their own, so this thread waits.
EGLBoolean wait_sync(EGLDisplay display, EGLSync handle, EGLint flags) {
  const Ref<Sync> sync = initialized_display(display).syncs.get(handle);
  require_current_context(display);
  if (flags != 0) fail(EGL_BAD_PARAMETER, "the flags must be zero");
  sync->fence->wait(EGL_FOREVER);
  return EGL_TRUE;
}

EGLBoolean get_sync_attrib(EGLDisplay display, EGLSync sync, EGLint attribute, EGLAttrib* value) {
  output(value, "value") = sync_attribute(display, sync, attribute);
  return EGL_TRUE;
}

EGLBoolean get_sync_attrib_khr(EGLDisplay display, EGLSync sync, EGLint attribute, EGLint* value) {
  output(value, "value") = sync_attribute(display, sync, attribute);
  return EGL_TRUE;
}

}  // namespace tessera::platform::egl
