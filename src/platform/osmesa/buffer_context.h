#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "platform/context.h"
#include "platform/context_request.h"
#include "platform/osmesa/GL/osmesa.h"
#include "platform/osmesa/buffer_surface.h"
#include "platform/osmesa/formats.h"

namespace tessera::platform::osmesa {

// The entry point catches this, and explains it on standard error.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(text, std::forward<Arguments>(arguments)...));
}

struct Request {
  GLenum format = OSMESA_RGBA;
  int depth_bits = 0;
  int stencil_bits = 0;
  ContextRequest context = {.profile = Profile::compatibility};
};

class BufferContext final : public Context {
 public:
  BufferContext(const gl::ContextConfig& attributes, const Request& request, Context* share)
      : Context(attributes, nullptr, share),
        format(request.format),
        depth_stencil(choose_depth_stencil(request.depth_bits, request.stencil_bits)) {}

  OSMesaContext handle() { return reinterpret_cast<OSMesaContext>(this); }

  const GLenum format;
  const DepthStencilLayout depth_stencil;
  GLenum type = 0;
  Ref<BufferSurface> surface;  // Null until the context is first current.
};

BufferContext* current_context();  // Null if the thread has none, or one of EGL or GLX.

// These fail() if an argument is bad.
BufferContext& require_current_context();
Ref<BufferContext> find_context(OSMesaContext handle);
OSMesaContext create_context(const Request& request, OSMesaContext share);
void destroy_context(OSMesaContext handle);
// Makes the context current, with the program's buffer. With neither, releases the thread's context.
void bind_buffer(OSMesaContext handle, void* buffer, GLenum type, Size size);

}  // namespace tessera::platform::osmesa
