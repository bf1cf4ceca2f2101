// libGLX_tessera.so.0. Tessera has no GLX, and libglvnd would quietly give Mesa to a program that asked for a vendor
// that is not there. This vendor offers no visual, config or context, and says why.
#include <glvnd/libglxabi.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <string_view>

namespace {

// Serves for any function: zero is each one's way to fail.
uintptr_t refuse() {
  static std::atomic_flag has_explained;
  if (!has_explained.test_and_set()) {
    std::fputs("tessera: this program asked for GLX, but Tessera works only through EGL\n", stderr);
  }
  return 0;
}

const char* empty_string() { return ""; }

GLXFBConfig* get_configs(Display*, int, int* count) {
  refuse();
  *count = 0;
  return nullptr;
}

GLXFBConfig* choose_configs(Display* display, int screen, const int*, int* count) {
  return get_configs(display, screen, count);
}

void* get_proc_address(const GLubyte* text) {
  const std::string_view name = reinterpret_cast<const char*>(text);
  if (name == "glXGetFBConfigs") return reinterpret_cast<void*>(get_configs);
  if (name == "glXChooseFBConfig") return reinterpret_cast<void*>(choose_configs);
  if (!name.starts_with("glX")) return nullptr;
  return name.ends_with("String") ? reinterpret_cast<void*>(empty_string) : reinterpret_cast<void*>(refuse);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] Bool __glx_Main(uint32_t version, const __GLXapiExports*, __GLXvendorInfo*,
                                                          __GLXapiImports* imports) {
  if (GLX_VENDOR_ABI_GET_MAJOR_VERSION(version) != GLX_VENDOR_ABI_MAJOR_VERSION) return False;
  imports->isScreenSupported = [](Display*, int) { return False; };
  imports->getProcAddress = get_proc_address;
  imports->getDispatchAddress = [](const GLubyte*) -> void* { return nullptr; };
  imports->setDispatchIndex = [](const GLubyte*, int) {};
  return True;
}
