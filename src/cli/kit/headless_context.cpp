#include "cli/kit/headless_context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <stdexcept>

#include "cli/kit/egl_context.h"
#include "cli/kit/opengl.h"

namespace tessera::kit {

HeadlessContext::HeadlessContext(Profile profile) : display_(open_default_display()) {
  const Version version = profile == Profile::es ? Version{3, 0} : Version{3, 3};
  const EGLContext context = create_context(display_, EGL_NO_CONFIG_KHR, profile, version);
  require_egl(eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "eglMakeCurrent");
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
