// Pbuffers (EGL 1.5, 3.5 and 3.10), and the errors for kinds of surface and image that these displays lack.
#include <algorithm>

#include "platform/egl/attributes.h"
#include "platform/egl/commands.h"
#include "platform/egl/display.h"

namespace tessera::platform::egl {
namespace {

struct PbufferRequest {
  int width = 0;
  int height = 0;
  bool largest = false;
  bool srgb = false;
};

PbufferRequest parse_pbuffer_attributes(const EGLint* list) {
  PbufferRequest request;
  for_each_attribute(list, [&](EGLint name, EGLint value) {
    switch (name) {
      case EGL_WIDTH: request.width = value; break;
      case EGL_HEIGHT: request.height = value; break;
      case EGL_LARGEST_PBUFFER: request.largest = value != EGL_FALSE; break;
      case EGL_GL_COLORSPACE:
        request.srgb = parse_choice(name, value, EGL_GL_COLORSPACE_LINEAR, EGL_GL_COLORSPACE_SRGB);
        break;
      case EGL_TEXTURE_FORMAT:
      case EGL_TEXTURE_TARGET:
      case EGL_MIPMAP_TEXTURE:
        if (value != (name == EGL_MIPMAP_TEXTURE ? EGL_FALSE : EGL_NO_TEXTURE)) {
          fail(EGL_BAD_ATTRIBUTE, "only configs for OpenGL ES can bind a pbuffer to a texture");
        }
        break;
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
  return request;
}

Ref<Pbuffer> allocate_pbuffer(const Config& config, PbufferRequest request) {
  if (!request.largest) {
    if (std::max(request.width, request.height) > max_surface_size) {
      fail(EGL_BAD_ALLOC, "{}x{} is over the limit of {} a side", request.width, request.height, max_surface_size);
    }
    return make_ref<Pbuffer>(config, request.width, request.height, request.srgb);
  }
  request.width = std::min(request.width, max_surface_size);
  request.height = std::min(request.height, max_surface_size);
  for (;;) {
    try {
      return make_ref<Pbuffer>(config, request.width, request.height, request.srgb);
    } catch (const std::bad_alloc&) {
      int& longer_side = request.width > request.height ? request.width : request.height;
      if (longer_side <= 1) throw;
      longer_side /= 2;
    }
  }
}

EGLint surface_attribute(const Pbuffer& surface, EGLint attribute) {
  switch (attribute) {
    case EGL_CONFIG_ID: return surface.config().id;
    case EGL_WIDTH: return surface.width();
    case EGL_HEIGHT: return surface.height();
    case EGL_LARGEST_PBUFFER: return surface.largest;
    case EGL_GL_COLORSPACE: return surface.is_srgb() ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR;
    case EGL_MIPMAP_LEVEL: return surface.mipmap_level;
    case EGL_MIPMAP_TEXTURE: return EGL_FALSE;
    case EGL_TEXTURE_FORMAT:
    case EGL_TEXTURE_TARGET: return EGL_NO_TEXTURE;
    case EGL_HORIZONTAL_RESOLUTION:
    case EGL_VERTICAL_RESOLUTION:
    case EGL_PIXEL_ASPECT_RATIO: return EGL_UNKNOWN;
    case EGL_RENDER_BUFFER: return EGL_BACK_BUFFER;
    case EGL_SWAP_BEHAVIOR: return EGL_BUFFER_DESTROYED;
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
  const PbufferRequest request = parse_pbuffer_attributes(attributes);
  if (request.width < 0 || request.height < 0) {
    fail(EGL_BAD_PARAMETER, "the size {}x{} is negative", request.width, request.height);
  }
  if (request.srgb && config.colour.srgb_format == Format::none) {
    fail(EGL_BAD_MATCH, "sRGB needs a config with 8 bits a channel");
  }
  const Ref<Pbuffer> surface = allocate_pbuffer(config, request);
  surface->largest = request.largest;
  return display.surfaces.add(surface);
}

EGLSurface create_window_surface(EGLDisplay display, EGLConfig, void*, const void*) {
  initialized_display(display);
  fail(EGL_BAD_NATIVE_WINDOW, "this display has no windows; use a pbuffer");
}

EGLSurface create_pixmap_surface(EGLDisplay display, EGLConfig, void*, const void*) {
  initialized_display(display);
  fail(EGL_BAD_NATIVE_PIXMAP, "this display has no pixmaps; use a pbuffer");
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

EGLBoolean query_surface(EGLDisplay display, EGLSurface surface, EGLint attribute, EGLint* value) {
  output(value, "value") = surface_attribute(*initialized_display(display).surfaces.get(surface), attribute);
  return EGL_TRUE;
}

EGLBoolean surface_attrib(EGLDisplay display, EGLSurface handle, EGLint attribute, EGLint value) {
  const Ref<Pbuffer> surface = initialized_display(display).surfaces.get(handle);
  switch (attribute) {
    case EGL_MIPMAP_LEVEL: surface->mipmap_level = value; break;
    case EGL_MULTISAMPLE_RESOLVE:
      if (value == EGL_MULTISAMPLE_RESOLVE_BOX) fail(EGL_BAD_MATCH, "the config lacks EGL_MULTISAMPLE_RESOLVE_BOX_BIT");
      if (value != EGL_MULTISAMPLE_RESOLVE_DEFAULT) fail_value(attribute, value, EGL_BAD_PARAMETER);
      break;
    case EGL_SWAP_BEHAVIOR:
      if (value == EGL_BUFFER_PRESERVED) fail(EGL_BAD_MATCH, "the config lacks EGL_SWAP_BEHAVIOR_PRESERVED_BIT");
      if (value != EGL_BUFFER_DESTROYED) fail_value(attribute, value, EGL_BAD_PARAMETER);
      break;
    default: fail_attribute(attribute);
  }
  return EGL_TRUE;
}

EGLBoolean bind_or_release_tex_image(EGLDisplay display, EGLSurface surface, EGLint buffer) {
  initialized_display(display).surfaces.get(surface);
  if (buffer != EGL_BACK_BUFFER) fail(EGL_BAD_PARAMETER, "the buffer must be EGL_BACK_BUFFER");
  fail(EGL_BAD_MATCH, "the surface's EGL_TEXTURE_FORMAT is EGL_NO_TEXTURE");
}

// A pbuffer has nothing to swap, but a program that ends its frames this way expects them to get drawn.
EGLBoolean swap_buffers(EGLDisplay display, EGLSurface handle) {
  const Ref<Surface> surface = initialized_display(display).surfaces.get(handle);
  const Binding& current = current_binding();
  if (current.draw != surface) fail(EGL_BAD_SURFACE, "the surface is not the calling thread's draw surface");
  gl::flush(current.context->gl());
  return EGL_TRUE;
}

EGLBoolean swap_interval(EGLDisplay display, EGLint) {
  initialized_display(display);
  if (!current_context_of(display)) fail(EGL_BAD_CONTEXT, "no context of this display is current");
  if (!current_binding().draw) fail(EGL_BAD_SURFACE, "the current context has no surface");
  return EGL_TRUE;
}

EGLBoolean copy_buffers(EGLDisplay display, EGLSurface surface, EGLNativePixmapType) {
  initialized_display(display).surfaces.get(surface);
  fail(EGL_BAD_NATIVE_PIXMAP, "this display has no pixmaps");
}

EGLImage create_image(EGLDisplay display, EGLContext, EGLenum target, EGLClientBuffer, const EGLAttrib*) {
  initialized_display(display);
  fail(EGL_BAD_PARAMETER, "Tessera cannot make an image from target {:#x}", target);
}

EGLBoolean destroy_image(EGLDisplay display, EGLImage image) {
  initialized_display(display);
  fail(EGL_BAD_PARAMETER, "{} is not an image of this display", image);
}

}  // namespace tessera::platform::egl
