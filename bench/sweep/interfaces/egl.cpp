#include "bench/sweep/case.h"
#include "cli/kit/egl_context.h"

namespace tessera::sweep {
namespace {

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
    const EGLint extent[] = {EGL_WIDTH, size.width, EGL_HEIGHT, size.height, EGL_NONE};
    context_ = kit::create_context(display, config, profile, version_for(profile));
    surface_ = eglCreatePbufferSurface(display, config, extent);
    kit::require_egl(surface_, "eglCreatePbufferSurface");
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
  static const EGLDisplay display = kit::open_default_display();
  return std::make_unique<Pbuffer>(display, profile, size);
}

}  // namespace tessera::sweep
