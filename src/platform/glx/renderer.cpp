// GLX_MESA_query_renderer, by which programs learn what a driver offers before they make a context.
#include <algorithm>
#include <initializer_list>

#include "gl/window_system.h"
#include "platform/glx/commands.h"

namespace tessera::platform::glx {
namespace {

bool is_renderer(Display* display, int screen, int renderer) {
  return display && renderer == 0 && GlxDisplay::of(display).screen(screen);
}

Bool query_integer(int attribute, unsigned* out) {
  const auto answer = [out](std::initializer_list<unsigned> values) {
    std::ranges::copy(values, out);
    return True;
  };
  const auto version = [&](gl::Api api) {
    const unsigned number = gl::version_of(api);
    return answer({number / 10, number % 10});
  };
  constexpr unsigned no_pci_id = ~0u;
  switch (attribute) {
    case GLX_RENDERER_VENDOR_ID_MESA:
    case GLX_RENDERER_DEVICE_ID_MESA: return answer({no_pci_id});
    case GLX_RENDERER_VERSION_MESA: return answer({TESSERA_VERSION_NUMBERS});
    case GLX_RENDERER_ACCELERATED_MESA: return answer({False});
    case GLX_RENDERER_VIDEO_MEMORY_MESA: return answer({static_cast<unsigned>(gl::total_memory_bytes() >> 20)});
    case GLX_RENDERER_UNIFIED_MEMORY_ARCHITECTURE_MESA: return answer({True});
    case GLX_RENDERER_PREFERRED_PROFILE_MESA: return answer({GLX_CONTEXT_CORE_PROFILE_BIT_ARB});
    case GLX_RENDERER_OPENGL_CORE_PROFILE_VERSION_MESA: return version(gl::Api::core);
    case GLX_RENDERER_OPENGL_COMPATIBILITY_PROFILE_VERSION_MESA: return version(gl::Api::compatibility);
    case GLX_RENDERER_OPENGL_ES_PROFILE_VERSION_MESA: return version(gl::Api::es1);
    case GLX_RENDERER_OPENGL_ES2_PROFILE_VERSION_MESA: return version(gl::Api::es);
    default: return False;
  }
}

const char* query_string(int attribute) {
  if (attribute == GLX_RENDERER_VENDOR_ID_MESA) return "Tessera";
  return attribute == GLX_RENDERER_DEVICE_ID_MESA ? gl::renderer_name() : nullptr;
}

}  // namespace

Bool query_renderer_integer(Display* display, int screen, int renderer, int attribute, unsigned* values) {
  return is_renderer(display, screen, renderer) && query_integer(attribute, values);
}

const char* query_renderer_string(Display* display, int screen, int renderer, int attribute) {
  return is_renderer(display, screen, renderer) ? query_string(attribute) : nullptr;
}

Bool query_current_renderer_integer(int attribute, unsigned* values) {
  return current_display() && query_integer(attribute, values);
}

const char* query_current_renderer_string(int attribute) {
  return current_display() ? query_string(attribute) : nullptr;
}

}  // namespace tessera::platform::glx
