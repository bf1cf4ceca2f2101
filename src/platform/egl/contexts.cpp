// Creating and binding contexts (EGL 1.5, 3.7 and 3.8).
#include <optional>
#include <utility>
#include <variant>

#include "platform/context_request.h"
#include "platform/egl/attributes.h"
#include "platform/egl/commands.h"
#include "platform/egl/display.h"
#include "platform/egl/loader.h"

namespace tessera::platform::egl {
namespace {

void parse_context_flags(EGLint bits, gl::ContextConfig& flags) {
  constexpr EGLint known = EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR | EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR |
                           EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR;
  if (bits & ~known) fail_value(EGL_CONTEXT_FLAGS_KHR, bits);
  flags.debug |= (bits & EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR) != 0;
  flags.forward_compatible |= (bits & EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR) != 0;
  flags.robust_access |= (bits & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) != 0;
}

bool is_only_for_desktop(EGLint name, EGLint value) {
  return name == EGL_CONTEXT_OPENGL_PROFILE_MASK || name == EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE ||
         (name == EGL_CONTEXT_FLAGS_KHR && (value & ~EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR));
}

ContextRequest parse_context_attributes(const EGLint* list) {
  ContextRequest request{.is_es = loader().getCurrentApi() == EGL_OPENGL_ES_API};
  gl::ContextConfig& flags = request.flags;
  EGLint profile = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
  for_each_attribute(list, [&](EGLint name, EGLint value) {
    if (request.is_es && is_only_for_desktop(name, value)) fail_attribute(name);
    switch (name) {
      case EGL_CONTEXT_MAJOR_VERSION: request.major = value; break;
      case EGL_CONTEXT_MINOR_VERSION: request.minor = value; break;
      case EGL_CONTEXT_OPENGL_PROFILE_MASK: profile = value; break;
      case EGL_CONTEXT_FLAGS_KHR: parse_context_flags(value, flags); break;
      case EGL_CONTEXT_OPENGL_DEBUG: flags.debug = parse_choice(name, value); break;
      case EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE: flags.forward_compatible = parse_choice(name, value); break;
      case EGL_CONTEXT_OPENGL_NO_ERROR_KHR: flags.no_error = parse_choice(name, value); break;
      case EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT:
      case EGL_CONTEXT_OPENGL_ROBUST_ACCESS: flags.robust_access = parse_choice(name, value); break;
      case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
      case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
        flags.lose_context_on_reset = parse_choice(name, value, EGL_NO_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET);
        break;
      case EGL_CONTEXT_RELEASE_BEHAVIOR_KHR:
        flags.flush_on_release =
            parse_choice(name, value, EGL_CONTEXT_RELEASE_BEHAVIOR_NONE_KHR, EGL_CONTEXT_RELEASE_BEHAVIOR_FLUSH_KHR);
        break;
      default: fail_attribute(name);
    }
  });
  if (profile == EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT) {
    request.profile = Profile::compatibility;
  } else if (profile != EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT &&
             std::pair(request.major, request.minor) >= std::pair(3, 2)) {
    fail(EGL_BAD_MATCH, "the profile mask {:#x} must name exactly one profile", profile);
  }
  return request;
}

Binding find_binding(Display& display, EGLSurface draw, EGLSurface read, EGLContext context) {
  Binding binding;
  if (draw != EGL_NO_SURFACE) binding.draw = display.surfaces.get(draw);
  if (read != EGL_NO_SURFACE) binding.read = display.surfaces.get(read);
  if (context == EGL_NO_CONTEXT) fail(EGL_BAD_MATCH, "surfaces cannot be current without a context");
  binding.context = display.contexts.get(context);
  if (!binding.draw != !binding.read) fail(EGL_BAD_MATCH, "give both a draw and a read surface, or neither");
  if (binding.draw &&
      !(binding.context->can_draw_into(*binding.draw) && binding.context->can_draw_into(*binding.read))) {
    fail(EGL_BAD_MATCH, "the surface's buffers differ from those of the context's config");
  }
  return binding;
}

EGLint render_buffer(std::optional<Buffering> buffering) {
  if (!buffering) return EGL_NONE;
  return buffering == Buffering::front_only ? EGL_SINGLE_BUFFER : EGL_BACK_BUFFER;
}

EGLint context_attribute(const Context& context, EGLint attribute) {
  switch (attribute) {
    case EGL_CONFIG_ID: return context.config() ? context.config()->id : 0;
    case EGL_CONTEXT_CLIENT_TYPE: return gl::is_es_api(context.attributes().api) ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
    case EGL_CONTEXT_CLIENT_VERSION: return gl::version_of(context.attributes().api) / 10;
    case EGL_RENDER_BUFFER: return render_buffer(context.buffering);
    default: fail_attribute(attribute);
  }
}

}  // namespace

Context* current_context_of(EGLDisplay display) {
  // libglvnd does not let a thread mix window systems, so a context that is current during an EGL call is EGL's.
  return loader().getCurrentDisplay() == display ? current_binding().context.get() : nullptr;
}

EGLContext create_context(EGLDisplay display_handle, EGLConfig config_handle, EGLContext share_handle,
                          const EGLint* attributes) {
  Display& display = initialized_display(display_handle);
  const Config* config = config_handle == EGL_NO_CONFIG_KHR ? nullptr : &get_config(config_handle);
  const Ref<EglContext> share = share_handle == EGL_NO_CONTEXT ? nullptr : display.contexts.get(share_handle);
  note_object(display.label);
  const ContextRequest request = parse_context_attributes(attributes);
  const auto resolved = resolve_request(request, share ? &share->attributes() : nullptr);
  if (const auto* refusal = std::get_if<Refusal>(&resolved)) fail(EGL_BAD_MATCH, "{}", refusal->reason);
  gl::ContextConfig granted = std::get<gl::ContextConfig>(resolved);
  // A request for 3.1 may get 3.1 with GL_ARB_compatibility, but no later compatibility profile (EGL 1.5, 3.7.1.1).
  granted.reports_version_3_1 = granted.api == gl::Api::compatibility && request.major == 3 && request.minor == 1;
  return display.contexts.add(make_ref<EglContext>(granted, config, share.get()));
}

EGLBoolean destroy_context(EGLDisplay display, EGLContext context) {
  initialized_display(display).contexts.remove(context);
  return EGL_TRUE;
}

EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context) {
  if (context == EGL_NO_CONTEXT && draw == EGL_NO_SURFACE && read == EGL_NO_SURFACE) {
    any_display(display);  // Releasing works after eglTerminate too.
    release_current();
  } else if (!platform::make_current(find_binding(initialized_display(display), draw, read, context))) {
    fail(EGL_BAD_ACCESS, "the context or one of the surfaces is current on another thread");
  }
  return EGL_TRUE;
}

EGLBoolean query_context(EGLDisplay display, EGLContext context, EGLint attribute, EGLint* value) {
  output(value, "value") = context_attribute(*initialized_display(display).contexts.get(context), attribute);
  return EGL_TRUE;
}

EGLBoolean wait_client() {
  finish_current_context();
  return EGL_TRUE;
}

EGLBoolean wait_native(EGLint engine) {
  if (engine != EGL_CORE_NATIVE_ENGINE) fail(EGL_BAD_PARAMETER, "the engine must be EGL_CORE_NATIVE_ENGINE");
  load_current_surface();
  return EGL_TRUE;
}

EGLBoolean release_thread() {
  release_current();
  set_thread_label(nullptr);
  return EGL_TRUE;
}

}  // namespace tessera::platform::egl
