#include "cli/kit/egl_context.h"

#include <fmt/core.h>

#include <stdexcept>
#include <vector>

namespace tessera::kit {

void require_egl(bool worked, const char* call) {
  if (!worked) throw std::runtime_error(fmt::format("{} failed with EGL error {:#x}", call, eglGetError()));
}

EGLDisplay open_default_display() {
  const EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  require_egl(display != EGL_NO_DISPLAY, "eglGetDisplay");
  require_egl(eglInitialize(display, nullptr, nullptr), "eglInitialize");
  return display;
}

EGLContext create_context(EGLDisplay display, EGLConfig config, Profile profile, Version version) {
  require_egl(eglBindAPI(profile == Profile::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API), "eglBindAPI");
  const EGLint profile_bit =
      profile == Profile::core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
  std::vector<EGLint> attributes = {EGL_CONTEXT_MAJOR_VERSION, version.major, EGL_CONTEXT_MINOR_VERSION, version.minor};
  if (profile != Profile::es) attributes.insert(attributes.end(), {EGL_CONTEXT_OPENGL_PROFILE_MASK, profile_bit});
  attributes.push_back(EGL_NONE);
  const EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes.data());
  require_egl(context != EGL_NO_CONTEXT, "eglCreateContext");
  return context;
}

}  // namespace tessera::kit
