#include "cli/kit/headless_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <stdexcept>

#include "cli/kit/opengl.h"

namespace tessera::kit {
namespace {

void require(bool worked, const char* call) {
  if (!worked) throw std::runtime_error(fmt::format("{} failed with EGL error {:#x}", call, eglGetError()));
}

}  // namespace

HeadlessContext::HeadlessContext(Profile profile) : display_(eglGetDisplay(EGL_DEFAULT_DISPLAY)) {
  require(display_ != EGL_NO_DISPLAY, "eglGetDisplay");
  require(eglInitialize(display_, nullptr, nullptr), "eglInitialize");
  require(eglBindAPI(profile == Profile::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API), "eglBindAPI");
  const EGLint profile_bit =
      profile == Profile::core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                            3,
                            EGL_CONTEXT_MINOR_VERSION,
                            3,
                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                            profile_bit,
                            EGL_NONE};
  const EGLint es_version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  const EGLContext context =
      eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, profile == Profile::es ? es_version : version);
  require(context != EGL_NO_CONTEXT, "eglCreateContext");
  require(eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "eglMakeCurrent");
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);
}

std::string HeadlessContext::egl_string(int name) const { return eglQueryString(display_, name); }

std::string HeadlessContext::gl_string(unsigned name) const { return reinterpret_cast<const char*>(glGetString(name)); }

void HeadlessContext::check_errors() const {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) throw std::runtime_error("OpenGL ran out of memory");
  if (error != GL_NO_ERROR) throw std::runtime_error(fmt::format("OpenGL error {:#x}", error));
}

}  // namespace tessera::kit
