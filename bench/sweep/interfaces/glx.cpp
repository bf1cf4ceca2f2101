#include "bench/sweep/case.h"
// Xlib's macros would break the headers above.
#include <GL/glx.h>

namespace tessera::sweep {
namespace {

GLXFBConfig choose_config(Display* display) {
  const int wanted[] = {GLX_DOUBLEBUFFER, True, GLX_ALPHA_SIZE, 8, GLX_DEPTH_SIZE, 24, GLX_STENCIL_SIZE, 8, None};
  int count = 0;
  GLXFBConfig* configs = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
  require(count > 0, "GLX has no RGBA8 config with depth and stencil");
  const GLXFBConfig config = configs[0];
  XFree(configs);
  return config;
}

GLXContext create_context(Display* display, GLXFBConfig config, Profile profile) {
  const auto create = reinterpret_cast<PFNGLXCREATECONTEXTATTRIBSARBPROC>(
      glXGetProcAddress(reinterpret_cast<const GLubyte*>("glXCreateContextAttribsARB")));
  const int desktop_bit =
      profile == Profile::core ? GLX_CONTEXT_CORE_PROFILE_BIT_ARB : GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB;
  const int wanted[] = {GLX_CONTEXT_MAJOR_VERSION_ARB,
                        version_for(profile).major,
                        GLX_CONTEXT_MINOR_VERSION_ARB,
                        version_for(profile).minor,
                        GLX_CONTEXT_PROFILE_MASK_ARB,
                        profile == Profile::es ? GLX_CONTEXT_ES2_PROFILE_BIT_EXT : desktop_bit,
                        None};
  const GLXContext context = create(display, config, nullptr, True, wanted);
  require(context, "GLX cannot make the context");
  return context;
}

class X11Window final : public Window {
 public:
  X11Window(Display* display, Profile profile, Size size) : display_(display) {
    const GLXFBConfig config = choose_config(display);
    context_ = create_context(display, config, profile);
    XVisualInfo* visual = glXGetVisualFromFBConfig(display, config);
    const ::Window root = DefaultRootWindow(display);
    colormap_ = XCreateColormap(display, root, visual->visual, AllocNone);
    XSetWindowAttributes attributes{.colormap = colormap_};
    window_ = XCreateWindow(display, root, 0, 0, size.width, size.height, 0, visual->depth, InputOutput, visual->visual,
                            CWColormap | CWBorderPixel, &attributes);
    XFree(visual);
    XMapWindow(display, window_);
    drawable_ = glXCreateWindow(display, config, window_, nullptr);
  }
  ~X11Window() override {
    release();
    glXDestroyContext(display_, context_);
    glXDestroyWindow(display_, drawable_);
    XDestroyWindow(display_, window_);
    XFreeColormap(display_, colormap_);
  }

  void make_current() override { require(glXMakeCurrent(display_, drawable_, context_), "glXMakeCurrent failed"); }
  void release() override { glXMakeCurrent(display_, None, nullptr); }
  void present() override {
    glXSwapBuffers(display_, drawable_);
    XSync(display_, False);
  }

 private:
  Display* display_;
  GLXContext context_;
  Colormap colormap_;
  ::Window window_;
  GLXWindow drawable_;
};

}  // namespace

std::unique_ptr<Window> open_window(Profile profile, Size size) {
  static Display* const display = XOpenDisplay(nullptr);
  require(display, "cannot open the X display");
  return std::make_unique<X11Window>(display, profile, size);
}

}  // namespace tessera::sweep
