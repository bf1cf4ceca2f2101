#include "platform/glx/loader_functions.h"

#include <GL/glx.h>

#include "base/shared_library.h"

namespace tessera::platform::glx {
namespace {

struct LibGlx : SharedLibrary {
  LibGlx() : SharedLibrary("libGLX.so.0") {}

  TESSERA_IMPORT(glXGetCurrentContext);
  TESSERA_IMPORT(glXGetCurrentDisplay);
  TESSERA_IMPORT(glXGetCurrentDrawable);
  TESSERA_IMPORT(glXGetCurrentReadDrawable);
  TESSERA_IMPORT(glXQueryVersion);
};

// The library is looked up at the call, since libglvnd holds a lock while it asks for addresses.
template <auto function, class... Arguments>
auto call_loader(Arguments... arguments) {
  const auto call = library<LibGlx>().*function;
  return call ? call(arguments...) : decltype(call(arguments...)){};
}

template <auto function, class... Arguments>
void* forwarder() {
  return reinterpret_cast<void*>(&call_loader<function, Arguments...>);
}

}  // namespace

void* find_loader_function(std::string_view name) {
  if (name == "glXGetCurrentContext") return forwarder<&LibGlx::glXGetCurrentContext>();
  if (name == "glXGetCurrentDisplay") return forwarder<&LibGlx::glXGetCurrentDisplay>();
  if (name == "glXGetCurrentDrawable") return forwarder<&LibGlx::glXGetCurrentDrawable>();
  if (name == "glXGetCurrentReadDrawable") return forwarder<&LibGlx::glXGetCurrentReadDrawable>();
  if (name == "glXQueryVersion") return forwarder<&LibGlx::glXQueryVersion, Display*, int*, int*>();
  return nullptr;
}

}  // namespace tessera::platform::glx
