// The functions of osmesa.h. The interface has no error codes, so each failure is explained on standard error.
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <unordered_map>

#include "base/log.h"
#include "base/process_mutex.h"
#include "gl/window_system.h"
#include "platform/context.h"
#include "platform/context_request.h"
#include "platform/exports.h"
#include "platform/osmesa/GL/osmesa.h"
#include "platform/osmesa/buffer_surface.h"
#include "platform/osmesa/formats.h"
#include "render/recorder.h"

namespace tessera::platform::osmesa {
namespace {

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(text, std::forward<Arguments>(arguments)...));
}

// Runs a command, and gives null or false if it fails.
template <class Command>
auto guarded(const char* name, const Command& command) noexcept {
  try {
    return command();
  } catch (const std::invalid_argument& error) {
    log_message(fmt::format("{}: {}", name, error.what()));
  } catch (const std::bad_alloc&) {
    log_message("OSMesa is out of memory");
  }
  return decltype(command())();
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

struct Contexts {
  ProcessMutex mutex;
  std::unordered_map<OSMesaContext, Ref<BufferContext>> by_handle;
};

Contexts& contexts() {
  static auto* instance = new Contexts;
  return *instance;
}

Ref<BufferContext> find_context(OSMesaContext handle) {
  const std::lock_guard lock(contexts().mutex);
  const auto found = contexts().by_handle.find(handle);
  if (found == contexts().by_handle.end()) fail("{} is not a context", static_cast<void*>(handle));
  return found->second;
}

BufferContext* current_context() { return dynamic_cast<BufferContext*>(current_binding().context.get()); }

BufferContext& require_current_context() {
  BufferContext* context = current_context();
  if (!context) fail("no context is current");
  return *context;
}

// ---- Contexts ----

Request read_attributes(const int* attributes) {
  Request request;
  for (; attributes && attributes[0] != 0; attributes += 2) {
    const int name = attributes[0];
    const int value = attributes[1];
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
  }
  return request;
}

OSMesaContext create_context(const Request& request, OSMesaContext share) {
  if (request.format == OSMESA_COLOR_INDEX) fail("Tessera has no colour-index mode");
  if (!is_format(request.format)) fail("{:#x} is not a format", request.format);
  std::variant<gl::ContextConfig, Refusal> answer = resolve_request(request.context, nullptr);
  if (const auto* refusal = std::get_if<Refusal>(&answer)) fail("{}", refusal->reason);
  auto& attributes = std::get<gl::ContextConfig>(answer);
  // Unlike in EGL and GLX, the profile counts at every version.
  attributes.api = request.context.profile == Profile::compatibility ? gl::Api::compatibility : gl::Api::core;
  attributes.flush_on_release = false;  // See leave_context_for.
  const auto context = make_ref<BufferContext>(attributes, request, share ? find_context(share).get() : nullptr);
  const std::lock_guard lock(contexts().mutex);
  contexts().by_handle.emplace(context->handle(), context);
  return context->handle();
}

// Giving up a context flushes it. A context that stays gets a new buffer, and the old one may be freed already.
void leave_context_for(const BufferContext* next) {
  BufferContext* current = current_context();
  if (!current) return;
  render::Recorder& recorder = gl::recorder_of(current->gl());
  recorder.flush();
  if (current != next) current->surface->copy_out_if_drawn(recorder);
}

void destroy_context(OSMesaContext handle) {
  if (!handle) return;
  const Ref<BufferContext> context = find_context(handle);
  if (context.get() == current_context()) {
    leave_context_for(context.get());
    release_current();
  }
  const std::lock_guard lock(contexts().mutex);
  contexts().by_handle.erase(handle);
}

Ref<BufferSurface> surface_for(const BufferContext& context, GLenum type, Size size) {
  const Ref<BufferSurface>& old = context.surface;
  if (old && context.type == type && Size{old->width(), old->height()} == size) return old;
  const std::optional<BufferFormat> format = find_buffer_format(context.format, type);
  if (!format) fail("a buffer of format {:#x} cannot have the type {:#x}", context.format, type);
  const auto surface =
      make_ref<BufferSurface>(Config{0, format->color, context.depth_stencil, 0}, size, format->layout);
  if (old) surface->rows = old->rows;
  return surface;
}

void bind_buffer(OSMesaContext handle, void* buffer, GLenum type, Size size) {
  if (!handle && !buffer) {
    leave_context_for(nullptr);
    if (current_context()) release_current();
    return;
  }
  const Ref<BufferContext> context = find_context(handle);
  if (!buffer) fail("the buffer is null");
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_surface_size) {
    fail("the buffer is {}x{}, but each side must be from 1 to {}", size.width, size.height, max_surface_size);
  }
  const Ref<BufferSurface> surface = surface_for(*context, type, size);
  leave_context_for(context.get());
  if (!make_current({context, surface, surface})) fail("the context is current on another thread");
  surface->buffer = buffer;
  context->surface = surface;
  context->type = type;
}

// ---- Buffers ----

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
  return guarded(__func__, [&] { return osmesa::create_context({format, 24, 8}, share); });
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
