// Pbuffers, windows and pixmaps (EGL 1.5, 3.5 and 3.10).
#include <algorithm>
#include <memory>
#include <new>
#include <optional>
#include <utility>
#include <vector>

#include "platform/egl/attributes.h"
#include "platform/egl/commands.h"
#include "platform/egl/display.h"

namespace tessera::platform::egl {
namespace {

using DrawableKind = WindowSystem::DrawableKind;

struct SurfaceRequest {
  int width = 0;
  int height = 0;
  bool largest = false;
  bool srgb = false;
  EGLint texture_format = EGL_NO_TEXTURE;
  bool mipmap_texture = false;
};

// The surface types that take an attribute.
EGLint types_with(EGLAttrib attribute) {
  switch (attribute) {
    case EGL_GL_COLORSPACE:
    case EGL_VG_COLORSPACE:
    case EGL_VG_ALPHA_FORMAT: return EGL_PBUFFER_BIT | EGL_WINDOW_BIT | EGL_PIXMAP_BIT;
    case EGL_RENDER_BUFFER: return EGL_WINDOW_BIT;
    default: return EGL_PBUFFER_BIT;
  }
}

template <class Attribute>
SurfaceRequest parse_surface_attributes(EGLint type, const Config& config, const Attribute* list) {
  SurfaceRequest request;
  bool has_texture_target = false;
  for_each_attribute(list, [&](EGLAttrib name, EGLint value) {
    if ((types_with(name) & type) == 0) fail_attribute(name);
    switch (name) {
      case EGL_RENDER_BUFFER: parse_choice(name, value, EGL_BACK_BUFFER, EGL_SINGLE_BUFFER); break;  // Only a wish.
      case EGL_WIDTH: request.width = value; break;
      case EGL_HEIGHT: request.height = value; break;
      case EGL_LARGEST_PBUFFER: request.largest = value != EGL_FALSE; break;
      case EGL_GL_COLORSPACE:
        request.srgb = parse_choice(name, value, EGL_GL_COLORSPACE_LINEAR, EGL_GL_COLORSPACE_SRGB);
        break;
      case EGL_TEXTURE_FORMAT:
        if (value != EGL_NO_TEXTURE) parse_choice(name, value, EGL_TEXTURE_RGB, EGL_TEXTURE_RGBA);
        request.texture_format = value;
        break;
      case EGL_TEXTURE_TARGET: has_texture_target = parse_choice(name, value, EGL_NO_TEXTURE, EGL_TEXTURE_2D); break;
      case EGL_MIPMAP_TEXTURE: request.mipmap_texture = value != EGL_FALSE; break;
      case EGL_VG_COLORSPACE:
        if (parse_choice(name, value, EGL_VG_COLORSPACE_sRGB, EGL_VG_COLORSPACE_LINEAR)) {
          fail(EGL_BAD_MATCH, "the config lacks EGL_VG_COLORSPACE_LINEAR_BIT");
        }
        break;
      case EGL_VG_ALPHA_FORMAT:
        if (parse_choice(name, value, EGL_VG_ALPHA_FORMAT_NONPRE, EGL_VG_ALPHA_FORMAT_PRE)) {
          fail(EGL_BAD_MATCH, "the config lacks EGL_VG_ALPHA_FORMAT_PRE_BIT");
        }
        break;
      default: fail_attribute(name);
    }
  });
  const bool has_texture_format = request.texture_format != EGL_NO_TEXTURE;
  if (has_texture_format != has_texture_target) fail(EGL_BAD_MATCH, "give a texture format and a target, or neither");
  if (has_texture_format && config.samples != 0)
    fail(EGL_BAD_ATTRIBUTE, "a multisample config cannot bind to a texture");
  if (request.srgb && config.color.srgb_format == Format::none) {
    fail(EGL_BAD_MATCH, "sRGB needs a config with 8 bits a channel");
  }
  return request;
}

Ref<EglSurface> allocate_pbuffer(const Config& config, SurfaceRequest request) {
  if (!request.largest) {
    if (std::max(request.width, request.height) > max_surface_size) {
      fail(EGL_BAD_ALLOC, "{}x{} is over the limit of {} a side", request.width, request.height, max_surface_size);
    }
    return make_ref<EglSurface>(config, Size{request.width, request.height}, request.srgb);
  }
  request.width = std::min(request.width, max_surface_size);
  request.height = std::min(request.height, max_surface_size);
  for (;;) {
    try {
      return make_ref<EglSurface>(config, Size{request.width, request.height}, request.srgb);
    } catch (const std::bad_alloc&) {
      int& longer_side = request.width > request.height ? request.width : request.height;
      if (longer_side <= 1) throw;
      longer_side /= 2;
    }
  }
}

EGLint bad_native_error(DrawableKind kind) {
  return kind == DrawableKind::window ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP;
}

std::shared_ptr<WindowSystem> require_windows(Display& display, DrawableKind kind) {
  std::shared_ptr<WindowSystem> windows = display.windows();
  if (!windows) fail(bad_native_error(kind), "this display has no windows or pixmaps; use a pbuffer");
  return windows;
}

uintptr_t handle_behind(EGLDisplay display, DrawableKind kind, void* pointer) {
  const std::shared_ptr<WindowSystem> windows = require_windows(initialized_display(display), kind);
  return pointer ? windows->handle_behind(pointer) : 0;
}

struct OpenDrawable {
  std::unique_ptr<Presenter> presenter;
  Size size;
};

OpenDrawable open_drawable(WindowSystem& windows, DrawableKind kind, uintptr_t handle, const Config& config) {
  std::unique_ptr<Presenter> presenter = handle ? windows.open(kind, handle, config) : nullptr;
  const std::optional<Size> size = presenter ? presenter->size() : std::nullopt;
  if (!size) fail(bad_native_error(kind), "{:#x} is not a native drawable of that kind, in true colour", handle);
  return {std::move(presenter), *size};
}

template <class Attribute>
EGLSurface create_native_surface(EGLDisplay display_handle, EGLConfig config_handle, DrawableKind kind,
                                 uintptr_t handle, const Attribute* attributes) {
  Display& display = initialized_display(display_handle);
  const Config& config = get_config(config_handle);
  const std::shared_ptr<WindowSystem> windows = require_windows(display, kind);
  const bool is_window = kind == DrawableKind::window;
  const EGLint type = is_window ? EGL_WINDOW_BIT : EGL_PIXMAP_BIT;
  if ((surface_types(config, windows.get()) & type) == 0) {
    fail(EGL_BAD_MATCH, "the config's EGL_SURFACE_TYPE lacks {}", is_window ? "EGL_WINDOW_BIT" : "EGL_PIXMAP_BIT");
  }
  const SurfaceRequest request = parse_surface_attributes(type, config, attributes);
  if (handle && display.surfaces.has_any([&](const EglSurface& other) { return other.native_handle == handle; })) {
    fail(EGL_BAD_ALLOC, "{:#x} has a surface already", handle);
  }
  OpenDrawable drawable = open_drawable(*windows, kind, handle, config);
  const auto surface =
      make_ref<EglSurface>(config, drawable.size, request.srgb,
                           is_window ? Buffering::back_only : Buffering::front_only, std::move(drawable.presenter));
  surface->type = type;
  surface->native_handle = handle;
  surface->load_native_contents(nullptr);
  return display.surfaces.add(surface);
}

void require_draw_surface(const Surface& surface) {
  if (current_binding().draw != &surface) fail(EGL_BAD_SURFACE, "the surface is not the calling thread's draw surface");
}

Ref<EglSurface> get_texture_surface(EGLDisplay display, EGLSurface handle, EGLint buffer) {
  Ref<EglSurface> surface = initialized_display(display).surfaces.get(handle);
  if (buffer != EGL_BACK_BUFFER) fail(EGL_BAD_PARAMETER, "the buffer must be EGL_BACK_BUFFER");
  if (surface->type != EGL_PBUFFER_BIT) fail(EGL_BAD_SURFACE, "only a pbuffer can be bound to a texture");
  if (surface->texture_format == EGL_NO_TEXTURE)
    fail(EGL_BAD_MATCH, "the surface's EGL_TEXTURE_FORMAT is EGL_NO_TEXTURE");
  return surface;
}

EGLint surface_attribute(const EglSurface& surface, EGLint attribute) {
  switch (attribute) {
    case EGL_CONFIG_ID: return surface.config().id;
    case EGL_WIDTH: return surface.width();
    case EGL_HEIGHT: return surface.height();
    case EGL_LARGEST_PBUFFER: return surface.largest;
    case EGL_GL_COLORSPACE: return surface.is_srgb() ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR;
    case EGL_MIPMAP_LEVEL: return surface.mipmap_level;
    case EGL_MIPMAP_TEXTURE: return surface.mipmap_texture;
    case EGL_TEXTURE_FORMAT: return surface.texture_format;
    case EGL_TEXTURE_TARGET: return surface.texture_format == EGL_NO_TEXTURE ? EGL_NO_TEXTURE : EGL_TEXTURE_2D;
    case EGL_HORIZONTAL_RESOLUTION:
    case EGL_VERTICAL_RESOLUTION:
    case EGL_PIXEL_ASPECT_RATIO: return EGL_UNKNOWN;
    case EGL_RENDER_BUFFER: return surface.type == EGL_PIXMAP_BIT ? EGL_SINGLE_BUFFER : EGL_BACK_BUFFER;
    case EGL_SWAP_BEHAVIOR: return surface.swap_behavior;
    case EGL_BUFFER_AGE_EXT: require_draw_surface(surface); return surface.holds_last_frame();
    case EGL_MULTISAMPLE_RESOLVE: return EGL_MULTISAMPLE_RESOLVE_DEFAULT;
    case EGL_VG_ALPHA_FORMAT: return EGL_VG_ALPHA_FORMAT_NONPRE;
    case EGL_VG_COLORSPACE: return EGL_VG_COLORSPACE_sRGB;
    default: fail_attribute(attribute);
  }
}

}  // namespace

EGLSurface create_pbuffer_surface(EGLDisplay display_handle, EGLConfig config_handle, const EGLint* attributes) {
  Display& display = initialized_display(display_handle);
  const Config& config = get_config(config_handle);
  const SurfaceRequest request = parse_surface_attributes(EGL_PBUFFER_BIT, config, attributes);
  if (request.width < 0 || request.height < 0) {
    fail(EGL_BAD_PARAMETER, "the size {}x{} is negative", request.width, request.height);
  }
  const Ref<EglSurface> surface = allocate_pbuffer(config, request);
  surface->largest = request.largest;
  surface->texture_format = request.texture_format;
  surface->mipmap_texture = request.mipmap_texture;
  return display.surfaces.add(surface);
}

EGLSurface create_window_surface(EGLDisplay display, EGLConfig config, uintptr_t window, const EGLint* attributes) {
  return create_native_surface(display, config, DrawableKind::window, window, attributes);
}

EGLSurface create_platform_window_surface(EGLDisplay display, EGLConfig config, void* window,
                                          const EGLAttrib* attributes) {
  constexpr DrawableKind kind = DrawableKind::window;
  return create_native_surface(display, config, kind, handle_behind(display, kind, window), attributes);
}

EGLSurface create_pixmap_surface(EGLDisplay display, EGLConfig config, uintptr_t pixmap, const EGLint* attributes) {
  return create_native_surface(display, config, DrawableKind::pixmap, pixmap, attributes);
}

EGLSurface create_platform_pixmap_surface(EGLDisplay display, EGLConfig config, void* pixmap,
                                          const EGLAttrib* attributes) {
  constexpr DrawableKind kind = DrawableKind::pixmap;
  return create_native_surface(display, config, kind, handle_behind(display, kind, pixmap), attributes);
}

EGLSurface create_platform_window_surface_ext(EGLDisplay display, EGLConfig config, void* window,
                                              const EGLint* attributes) {
  return create_window_surface(display, config, handle_behind(display, DrawableKind::window, window), attributes);
}

EGLSurface create_platform_pixmap_surface_ext(EGLDisplay display, EGLConfig config, void* pixmap,
                                              const EGLint* attributes) {
  return create_pixmap_surface(display, config, handle_behind(display, DrawableKind::pixmap, pixmap), attributes);
}

EGLSurface create_pbuffer_from_client_buffer(EGLDisplay display, EGLenum, EGLClientBuffer, EGLConfig config,
                                             const EGLint*) {
  initialized_display(display);
  get_config(config);
  fail(EGL_BAD_PARAMETER, "client buffers come from OpenVG, which Tessera does not implement");
}

EGLBoolean destroy_surface(EGLDisplay display, EGLSurface surface) {
  initialized_display(display).surfaces.remove(surface);
  return EGL_TRUE;
}

EGLBoolean query_surface(EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint* value) {
  const Ref<EglSurface> surface = initialized_display(display).surfaces.get(handle);
  const bool needs_size = attribute == EGL_WIDTH || attribute == EGL_HEIGHT || attribute == EGL_BUFFER_AGE_EXT;
  if (needs_size && !surface->claim().is_held_elsewhere()) surface->follow_window(current_gl_context());
  const bool is_for_pbuffers = attribute == EGL_LARGEST_PBUFFER || attribute == EGL_TEXTURE_FORMAT ||
                               attribute == EGL_TEXTURE_TARGET || attribute == EGL_MIPMAP_TEXTURE ||
                               attribute == EGL_MIPMAP_LEVEL;
  // For other surfaces those are no error, but leave the value alone (3.5.6).
  if (!is_for_pbuffers || surface->type == EGL_PBUFFER_BIT)
    output(value, "value") = surface_attribute(*surface, attribute);
  return EGL_TRUE;
}

EGLBoolean surface_attrib(EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint value) {
  const Ref<EglSurface> surface = initialized_display(display).surfaces.get(handle);
  switch (attribute) {
    case EGL_MIPMAP_LEVEL: surface->mipmap_level = value; break;
    case EGL_MULTISAMPLE_RESOLVE:
      if (value == EGL_MULTISAMPLE_RESOLVE_BOX) fail(EGL_BAD_MATCH, "the config lacks EGL_MULTISAMPLE_RESOLVE_BOX_BIT");
      if (value != EGL_MULTISAMPLE_RESOLVE_DEFAULT) fail_value(attribute, value, EGL_BAD_PARAMETER);
      break;
    case EGL_SWAP_BEHAVIOR:
      if (value != EGL_BUFFER_PRESERVED && value != EGL_BUFFER_DESTROYED)
        fail_value(attribute, value, EGL_BAD_PARAMETER);
      if (value == EGL_BUFFER_PRESERVED &&
          !(surface_types(surface->config(), any_display(display).windows().get()) & EGL_SWAP_BEHAVIOR_PRESERVED_BIT)) {
        fail(EGL_BAD_MATCH, "the config lacks EGL_SWAP_BEHAVIOR_PRESERVED_BIT");
      }
      surface->swap_behavior = value;
      break;
    default: fail_attribute(attribute);
  }
  return EGL_TRUE;
}

EGLBoolean bind_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer) {
  const Ref<EglSurface> surface = get_texture_surface(display, handle, buffer);
  gl::Context* context = current_gl_context();
  const bool has_alpha = surface->texture_format == EGL_TEXTURE_RGBA;
  if (context && !surface->texture.bind(*context, *surface->image(gl::DrawableBuffer::back), has_alpha)) {
    fail(EGL_BAD_ACCESS, "the surface is bound to a texture already, or the bound texture is immutable");
  }
  return EGL_TRUE;
}

EGLBoolean release_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer) {
  get_texture_surface(display, handle, buffer)->texture.release(current_gl_context());
  return EGL_TRUE;
}

EGLBoolean swap_buffers(EGLDisplay display, EGLSurface surface) {
  return swap_buffers_with_damage(display, surface, nullptr, 0);
}

EGLBoolean swap_buffers_with_damage(EGLDisplay display, EGLSurface handle, const EGLint* rectangles, EGLint count) {
  const Ref<EglSurface> surface = initialized_display(display).surfaces.get(handle);
  require_draw_surface(*surface);
  if (count < 0 || (count > 0 && !rectangles)) fail(EGL_BAD_PARAMETER, "n_rects is negative, or rects is null");
  std::vector<Area> damage;
  for (; count > 0; --count, rectangles += 4)
    damage.push_back({rectangles[0], rectangles[1], rectangles[2], rectangles[3]});
  if (!surface->swap(current_gl_context(), damage)) fail(EGL_BAD_NATIVE_WINDOW, "the window has gone");
  return EGL_TRUE;
}

EGLBoolean swap_interval(EGLDisplay display, EGLint interval) {
  initialized_display(display);
  if (!current_context_of(display)) fail(EGL_BAD_CONTEXT, "no context of this display is current");
  if (!current_binding().draw) fail(EGL_BAD_SURFACE, "the current context has no surface");
  current_binding().draw->set_swap_interval(std::clamp(interval, 0, 1));
  return EGL_TRUE;
}

EGLBoolean copy_buffers(EGLDisplay display_handle, EGLSurface handle, uintptr_t pixmap) {
  Display& display = initialized_display(display_handle);
  const Ref<EglSurface> surface = display.surfaces.get(handle);
  constexpr DrawableKind kind = DrawableKind::pixmap;
  const OpenDrawable target = open_drawable(*require_windows(display, kind), kind, pixmap, surface->config());
  if (target.size != Size{surface->width(), surface->height()}) fail(EGL_BAD_MATCH, "the pixmap differs in size");
  if (!surface->copy_to(current_gl_context(), *target.presenter)) fail(EGL_BAD_NATIVE_PIXMAP, "the pixmap has gone");
  return EGL_TRUE;
}

}  // namespace tessera::platform::egl
