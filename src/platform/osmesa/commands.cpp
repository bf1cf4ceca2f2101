// The functions of osmesa.h. The interface has no error codes, so each failure is explained on standard error.
#include <fmt/core.h>

#include <new>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "base/float_environment.h"
#include "base/log.h"
#include "base/problems.h"
#include "gl/window_system.h"
#include "platform/attribute_list.h"
#include "platform/context.h"
#include "platform/exports.h"
#include "platform/osmesa/GL/osmesa.h"
#include "platform/osmesa/buffer_context.h"

namespace tessera::platform::osmesa {
namespace {

// Runs a command, and gives null or false if it fails.
template <class Command>
auto guarded(const char* name, const Command& command) noexcept {
  const WindowSystemCall running(name);
  try {
    const DefaultFloatEnvironment environment;
    return command();
  } catch (const std::invalid_argument& error) {
    log_message(fmt::format("{}: {}", name, error.what()));
  } catch (const std::bad_alloc&) {
    log_message("OSMesa is out of memory");
  }
  return decltype(command())();
}

Request read_attributes(const int* attributes) {
  Request request;
  for_each_pair<0>(attributes, [&](int name, int value) {
    if (value < 0 || (name == OSMESA_PROFILE && value != OSMESA_CORE_PROFILE && value != OSMESA_COMPAT_PROFILE)) {
      fail("attribute {:#x} cannot be {}", name, value);
    }
    switch (name) {
      case OSMESA_FORMAT: request.format = value; break;
      case OSMESA_DEPTH_BITS: request.depth_bits = value; break;
      case OSMESA_STENCIL_BITS: request.stencil_bits = value; break;
      case OSMESA_ACCUM_BITS: break;  // Every surface gets an accumulation buffer when it first uses one.
      case OSMESA_PROFILE:
        request.context.profile = value == OSMESA_COMPAT_PROFILE ? Profile::compatibility : Profile::core;
        break;
      case OSMESA_CONTEXT_MAJOR_VERSION: request.context.major = value; break;
      case OSMESA_CONTEXT_MINOR_VERSION: request.context.minor = value; break;
      default: fail("{:#x} is not an attribute", name);
    }
  });
  return request;
}

void pixel_store(GLint name, GLint value) {
  RowOrder& rows = require_current_context().surface->rows;
  if (name == OSMESA_Y_UP) {
    rows.is_bottom_up = value != 0;
  } else if (name != OSMESA_ROW_LENGTH) {
    fail("{:#x} is not a pixel-store mode", name);
  } else if (value < 0) {
    fail("the row length {} is negative", value);
  } else {
    rows.row_length = value;
  }
}

GLint get_integer(GLint name) {
  if (name == OSMESA_MAX_WIDTH || name == OSMESA_MAX_HEIGHT) return max_surface_size;
  const BufferContext& context = require_current_context();
  switch (name) {
    case OSMESA_WIDTH: return context.surface->width();
    case OSMESA_HEIGHT: return context.surface->height();
    case OSMESA_FORMAT: return static_cast<GLint>(context.format);
    case OSMESA_TYPE: return static_cast<GLint>(context.type);
    case OSMESA_ROW_LENGTH: return context.surface->rows.row_length;
    case OSMESA_Y_UP: return context.surface->rows.is_bottom_up;
    default: fail("{:#x} is not a value that can be queried", name);
  }
}

template <class T>
void put(T* destination, T value) {
  if (destination) *destination = value;
}

// The answer of OSMesaGetColorBuffer or OSMesaGetDepthBuffer. All zeros if there is no such buffer.
struct BufferAnswer {
  Size size;
  GLint kind = 0;
  void* memory = nullptr;

  GLboolean give(GLint* width, GLint* height, GLint* kind_out, void** memory_out) const {
    put(width, size.width);
    put(height, size.height);
    put(kind_out, kind);
    put(memory_out, memory);
    return memory != nullptr;
  }
};

// A context that is current on another thread is that thread's alone.
BufferAnswer with_surface(OSMesaContext handle, BufferAnswer (*ask)(BufferContext&, render::Recorder&)) {
  const Ref<BufferContext> context = find_context(handle);
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): make_current overwrites the original.
  const Binding previous = current_binding();
  if (!context->surface) return {};
  if (!make_current({context, context->surface, context->surface})) fail("the context is current on another thread");
  BufferAnswer answer = ask(*context, gl::recorder_of(context->gl()));
  answer.size = answer.memory ? Size{context->surface->width(), context->surface->height()} : Size{};
  if (!make_current(previous)) release_current();
  return answer;
}

BufferAnswer ask_for_color(BufferContext& context, render::Recorder& recorder) {
  context.surface->copy_out_if_drawn(recorder);
  return {.kind = static_cast<GLint>(context.format), .memory = context.surface->buffer};
}

BufferAnswer ask_for_depth(BufferContext& context, render::Recorder& recorder) {
  if (context.depth_stencil.depth_bits == 0) return {};
  return {.kind = context.surface->bytes_per_depth_value(), .memory = context.surface->depth_values(recorder)};
}

void clamp_colors(bool always) {
  require_current_context();
  const auto clamp_color = reinterpret_cast<PFNGLCLAMPCOLORPROC>(gl::get_proc_address("glClampColor"));
  clamp_color(GL_CLAMP_FRAGMENT_COLOR, always ? GL_TRUE : GL_FIXED_ONLY);
}

}  // namespace
}  // namespace tessera::platform::osmesa

// The driver keeps these names to itself. libOSMesa.so.8 exports its own, which jump here.
namespace osmesa = tessera::platform::osmesa;
using osmesa::guarded;

OSMesaContext OSMesaCreateContext(GLenum format, OSMesaContext share) {
  return guarded(
      __func__, [&] { return osmesa::create_context({.format = format, .depth_bits = 24, .stencil_bits = 8}, share); });
}

OSMesaContext OSMesaCreateContextExt(GLenum format, GLint depth_bits, GLint stencil_bits, GLint /*accumulation_bits*/,
                                     OSMesaContext share) {
  return guarded(__func__, [&] { return osmesa::create_context({format, depth_bits, stencil_bits}, share); });
}

OSMesaContext OSMesaCreateContextAttribs(const int* attributes, OSMesaContext share) {
  return guarded(__func__, [&] { return osmesa::create_context(osmesa::read_attributes(attributes), share); });
}

void OSMesaDestroyContext(OSMesaContext context) {
  guarded(__func__, [&] { osmesa::destroy_context(context); });
}

GLboolean OSMesaMakeCurrent(OSMesaContext context, void* buffer, GLenum type, GLsizei width, GLsizei height) {
  return guarded(__func__, [&] {
    osmesa::bind_buffer(context, buffer, type, {width, height});
    return true;
  });
}

OSMesaContext OSMesaGetCurrentContext() {
  return guarded(__func__, [] { return osmesa::current_context() ? osmesa::current_context()->handle() : nullptr; });
}

void OSMesaPixelStore(GLint name, GLint value) {
  guarded(__func__, [&] { osmesa::pixel_store(name, value); });
}

void OSMesaGetIntegerv(GLint name, GLint* value) {
  guarded(__func__, [&] { osmesa::put(value, osmesa::get_integer(name)); });
}

void OSMesaColorClamp(GLboolean enable) {
  guarded(__func__, [&] { osmesa::clamp_colors(enable); });
}

GLboolean OSMesaGetDepthBuffer(OSMesaContext context, GLint* width, GLint* height, GLint* bytes_per_value,
                               void** buffer) {
  return guarded(__func__, [&] { return osmesa::with_surface(context, osmesa::ask_for_depth); })
      .give(width, height, bytes_per_value, buffer);
}

GLboolean OSMesaGetColorBuffer(OSMesaContext context, GLint* width, GLint* height, GLint* format, void** buffer) {
  return guarded(__func__, [&] { return osmesa::with_surface(context, osmesa::ask_for_color); })
      .give(width, height, format, buffer);
}

void OSMesaPostprocess(OSMesaContext /*context*/, const char* /*filter*/, unsigned /*quality*/) {}

OSMESAproc OSMesaGetProcAddress(const char* name) {
  if (!name) return nullptr;
  if (name[0] != 'O') return reinterpret_cast<OSMESAproc>(tessera::gl::get_proc_address(name));
#define TESSERA_NAMED(function) {#function, reinterpret_cast<OSMESAproc>(function)}
  const std::pair<std::string_view, OSMESAproc> functions[] = {
      TESSERA_NAMED(OSMesaColorClamp),           TESSERA_NAMED(OSMesaCreateContext),
      TESSERA_NAMED(OSMesaCreateContextAttribs), TESSERA_NAMED(OSMesaCreateContextExt),
      TESSERA_NAMED(OSMesaDestroyContext),       TESSERA_NAMED(OSMesaGetColorBuffer),
      TESSERA_NAMED(OSMesaGetCurrentContext),    TESSERA_NAMED(OSMesaGetDepthBuffer),
      TESSERA_NAMED(OSMesaGetIntegerv),          TESSERA_NAMED(OSMesaGetProcAddress),
      TESSERA_NAMED(OSMesaMakeCurrent),          TESSERA_NAMED(OSMesaPixelStore),
      TESSERA_NAMED(OSMesaPostprocess),
  };
#undef TESSERA_NAMED
  for (const auto& [known, function] : functions) {
    if (known == name) return function;
  }
  return nullptr;
}

OSMESAproc tessera_osmesa_proc_address(const char* name) { return OSMesaGetProcAddress(name); }
