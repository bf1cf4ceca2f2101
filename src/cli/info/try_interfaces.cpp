// The trials that make contexts.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <GL/osmesa.h>
#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>
#include <vector>

#include "cli/info/library.h"
#include "cli/info/trials.h"

namespace tessera::cli {
namespace {

std::string text_of(const void* string) { return string ? static_cast<const char*>(string) : ""; }

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

// Needs no library but libEGL.
class Egl {
 public:
  void* find(const char* name) const {
    return reinterpret_cast<void*>(TESSERA_FUNCTION(library_, eglGetProcAddress)(name));
  }

  void open_default_display() { open(TESSERA_FUNCTION(library_, eglGetDisplay)(EGL_DEFAULT_DISPLAY)); }

  void open_first_device() {
    const auto query_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(find("eglQueryDevicesEXT"));
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    if (!query_devices || !query_devices(1, &device, &count) || count == 0) {
      throw std::runtime_error("no driver offers a device");
    }
    open(TESSERA_FUNCTION(library_, eglGetPlatformDisplay)(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
  }

  bool try_to_use(EGLenum api, const std::vector<EGLint>& attributes) const {
    if (!TESSERA_FUNCTION(library_, eglBindAPI)(api)) return false;
    void* context = TESSERA_FUNCTION(library_, eglCreateContext)(display_, nullptr, nullptr, attributes.data());
    return context && TESSERA_FUNCTION(library_, eglMakeCurrent)(display_, nullptr, nullptr, context);
  }
  void use(EGLenum api, const std::vector<EGLint>& attributes) const {
    if (!try_to_use(api, attributes)) fail("makes no context");
  }

  std::string gl_string(GLenum name) const { return text_of(TESSERA_FUNCTION(*this, glGetString)(name)); }
  std::string egl_string(EGLint name) const { return query_string(display_, name); }
  std::string client_extensions() const { return query_string(EGL_NO_DISPLAY, EGL_EXTENSIONS); }

  // Some drivers have only OpenGL ES, and some make no context without a config.
  Json identity() const {
    const bool has_context = try_to_use(EGL_OPENGL_API, {EGL_NONE}) ||
                             try_to_use(EGL_OPENGL_ES_API, {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE});
    return {{"driver", has_context ? gl_string(GL_RENDERER) : egl_string(EGL_VENDOR)}, {"library", library_.path()}};
  }

 private:
  void open(EGLDisplay display) {
    if (display == EGL_NO_DISPLAY) throw std::runtime_error("no driver accepts the display");
    display_ = display;
    if (!TESSERA_FUNCTION(library_, eglInitialize)(display_, nullptr, nullptr)) fail("cannot initialise it");
  }

  std::string query_string(EGLDisplay display, EGLint name) const {
    return text_of(TESSERA_FUNCTION(library_, eglQueryString)(display, name));
  }

  [[noreturn]] void fail(const char* what) const {
    const EGLint error = TESSERA_FUNCTION(library_, eglGetError)();
    throw std::runtime_error(
        fmt::format("the first driver to accept the display {} (EGL error {:#x}), and no other is asked", what, error));
  }

  Library library_{"libEGL.so.1"};
  EGLDisplay display_ = EGL_NO_DISPLAY;
};

using Pixel = std::array<GLubyte, 4>;

// Makes a context current that draws into `pixel`.
Library use_osmesa(Pixel& pixel) {
  const Library osmesa("libOSMesa.so.8");
  OSMesaContext context = TESSERA_FUNCTION(osmesa, OSMesaCreateContext)(OSMESA_RGBA, nullptr);
  if (!context || !TESSERA_FUNCTION(osmesa, OSMesaMakeCurrent)(context, pixel.data(), GL_UNSIGNED_BYTE, 1, 1)) {
    throw std::runtime_error(osmesa.path() + " makes no context");
  }
  return osmesa;
}

}  // namespace

Json try_default_display() {
  Egl egl;
  egl.open_default_display();
  return egl.identity();
}

Json try_first_device() {
  Egl egl;
  egl.open_first_device();
  return egl.identity();
}

// The client's vendor string comes from the driver that libglvnd has picked for the screen.
Json try_glx() {
  const Library gl("libGL.so.1");
  if (!std::getenv("DISPLAY")) throw std::runtime_error("DISPLAY is not set");
  Display* display = TESSERA_FUNCTION(Library("libX11.so.6"), XOpenDisplay)(nullptr);
  if (!display) throw std::runtime_error(fmt::format("no X server answers at DISPLAY={}", std::getenv("DISPLAY")));
  if (!TESSERA_FUNCTION(gl, glXQueryExtension)(display, nullptr, nullptr)) {
    throw std::runtime_error("the X server lacks the GLX extension");
  }
  const char* vendor = TESSERA_FUNCTION(gl, glXGetClientString)(display, GLX_VENDOR);
  if (!vendor) throw std::runtime_error("no driver loads for the screen");
  return {{"driver", vendor}, {"library", gl.path()}};
}

Json try_osmesa() {
  Pixel pixel{};
  const Library osmesa = use_osmesa(pixel);
  return {{"driver", text_of(TESSERA_FUNCTION(osmesa, glGetString)(GL_RENDERER))}, {"library", osmesa.path()}};
}

Json try_tessera() {
  Egl egl;
  egl.open_default_display();
  if (const std::string vendor = egl.egl_string(EGL_VENDOR); vendor != "Tessera") {
    throw std::runtime_error(fmt::format("{} is not libglvnd's, and gives the driver of {}",
                                         egl.identity().at("library").get<std::string>(), vendor));
  }
  egl.use(EGL_OPENGL_ES_API, {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
  const std::string es_version = egl.gl_string(GL_VERSION).substr(sizeof "OpenGL ES");
  egl.use(EGL_OPENGL_API, {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE});
  GLint count = 0;
  TESSERA_FUNCTION(egl, glGetIntegerv)(GL_NUM_EXTENSIONS, &count);
  const auto get_string = reinterpret_cast<PFNGLGETSTRINGIPROC>(egl.find("glGetStringi"));
  std::vector<std::string> extensions(count);
  for (GLint index = 0; index < count; ++index) extensions[index] = text_of(get_string(GL_EXTENSIONS, index));
  return {{"vendor", egl.gl_string(GL_VENDOR)},
          {"renderer", egl.gl_string(GL_RENDERER)},
          {"opengl", egl.gl_string(GL_VERSION)},
          {"glsl", egl.gl_string(GL_SHADING_LANGUAGE_VERSION)},
          {"opengl_es", es_version},
          {"egl", egl.egl_string(EGL_VERSION)},
          {"egl_extensions", words_of(egl.client_extensions() + " " + egl.egl_string(EGL_EXTENSIONS))},
          {"opengl_extensions", extensions}};
}

// Through OSMesa, which needs no library of the system's. If this executor cannot compile, the driver says why and
// stops the process.
Json try_compiler() {
  setenv("TESSERA_EXECUTOR", "jit", /*overwrite=*/1);
  setenv("TESSERA_CACHE_SIZE", "0", /*overwrite=*/1);
  Pixel pixel{};
  const Library osmesa = use_osmesa(pixel);
  TESSERA_FUNCTION(osmesa, glRecti)(-1, -1, 1, 1);
  TESSERA_FUNCTION(osmesa, glFinish)();
  if (pixel != Pixel{255, 255, 255, 255}) throw std::runtime_error("machine code drew a wrong pixel");
  return Json::object();
}

}  // namespace tessera::cli
