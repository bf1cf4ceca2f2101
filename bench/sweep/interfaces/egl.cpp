#include <EGL/egl.h>

#include "bench/sweep/case.h"

namespace tessera::sweep {
namespace {

EGLDisplay open_display() {
  const EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  require(eglInitialize(display, nullptr, nullptr), "eglInitialize failed");
  return display;
}

EGLConfig choose_config(EGLDisplay display) {
  const EGLint wanted[] = {EGL_SURFACE_TYPE,
                           EGL_PBUFFER_BIT,
                           EGL_RENDERABLE_TYPE,
                           EGL_OPENGL_BIT,
                           EGL_BUFFER_SIZE,
                           32,
                           EGL_ALPHA_SIZE,
                           8,
                           EGL_DEPTH_SIZE,
                           24,
                           EGL_STENCIL_SIZE,
                           8,
                           EGL_NONE};
  EGLConfig configs[256];
  EGLint count = 0;
  eglChooseConfig(display, wanted, configs, std::size(configs), &count);
  // Those with more bits come first.
  for (const EGLConfig config : std::span(configs, count)) {
    EGLint bits = 0;
    if (eglGetConfigAttrib(display, config, EGL_BUFFER_SIZE, &bits) && bits == 32) return config;
  }
  throw std::runtime_error("EGL has no RGBA8 config with depth and stencil");
}

class Pbuffer final : public Window {
 public:
  Pbuffer(EGLDisplay display, Profile profile, Size size) : display_(display) {
    const EGLConfig config = choose_config(display);
    const EGLint profile_bit =
        profile == Profile::core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    const EGLint desktop[] = {EGL_CONTEXT_MAJOR_VERSION,
                              4,
                              EGL_CONTEXT_MINOR_VERSION,
                              3,
                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                              profile_bit,
                              EGL_NONE};
    const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    const EGLint extent[] = {EGL_WIDTH, size.width, EGL_HEIGHT, size.height, EGL_NONE};
    eglBindAPI(profile == Profile::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    context_ = eglCreateContext(display, config, EGL_NO_CONTEXT, profile == Profile::es ? es : desktop);
    surface_ = eglCreatePbufferSurface(display, config, extent);
    require(context_ && surface_, "EGL cannot make the context or its pbuffer");
  }
  ~Pbuffer() override {
    release();
    eglDestroySurface(display_, surface_);
    eglDestroyContext(display_, context_);
  }

  void make_current() override {
    require(eglMakeCurrent(display_, surface_, surface_, context_), "eglMakeCurrent failed");
  }
  void release() override { eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }
  void present() override {
    eglSwapBuffers(display_, surface_);
    eglWaitClient();
  }

 private:
  EGLDisplay display_;
  EGLContext context_;
  EGLSurface surface_;
};

}  // namespace

std::unique_ptr<Window> open_window(Profile profile, Size size) {
  static const EGLDisplay display = open_display();
  return std::make_unique<Pbuffer>(display, profile, size);
}

}  // namespace tessera::sweep
