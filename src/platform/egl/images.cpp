// Images made from textures and renderbuffers (EGL 1.5, 3.9).
#include <utility>

#include "gl/pixels/shared_image.h"
#include "platform/egl/attributes.h"
#include "platform/egl/commands.h"
#include "platform/egl/display.h"

namespace tessera::platform::egl {
namespace {

using Kind = gl::ImageSource::Kind;
using Fault = gl::ExportedImage::Fault;

gl::ImageSource parse_target(EGLenum target) {
  if (target >= EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Z) {
    return {.kind = Kind::cube_face, .layer = target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X};
  }
  switch (target) {
    case EGL_GL_TEXTURE_2D: return {Kind::texture_2d};
    case EGL_GL_TEXTURE_3D: return {Kind::texture_3d};
    case EGL_GL_RENDERBUFFER: return {Kind::renderbuffer};
    default: fail(EGL_BAD_PARAMETER, "Tessera cannot make an image from target {:#x}", target);
  }
}

// Anything out of range becomes a number that no object, level or slice has.
uint32_t narrow(intptr_t value) { return std::in_range<uint32_t>(value) ? static_cast<uint32_t>(value) : UINT32_MAX; }

EGLint error_for(Fault fault) {
  if (fault == Fault::bad_level) return EGL_BAD_MATCH;
  return fault == Fault::already_imported ? EGL_BAD_ACCESS : EGL_BAD_PARAMETER;
}

template <class Attribute>
EGLImage create_gl_image(EGLDisplay display_handle, EGLContext context_handle, EGLenum target, EGLClientBuffer buffer,
                         const Attribute* attributes) {
  Display& display = initialized_display(display_handle);
  gl::ImageSource source = parse_target(target);
  const Ref<EglContext> context = display.contexts.get(context_handle);
  source.name = narrow(reinterpret_cast<intptr_t>(buffer));
  for_each_attribute(attributes, [&](EGLAttrib name, EGLAttrib value) {
    switch (name) {
      case EGL_GL_TEXTURE_LEVEL: source.level = narrow(value); break;
      case EGL_GL_TEXTURE_ZOFFSET:
        if (source.kind == Kind::texture_3d) source.layer = narrow(value);
        break;
      // The texels are always preserved.
      case EGL_IMAGE_PRESERVED: parse_choice(name, value); break;
      default: fail(EGL_BAD_PARAMETER, "{:#x} is not an attribute of an image", name);
    }
  });

  gl::ExportedImage exported = gl::export_image(context->gl(), source);
  if (!exported.image) fail(error_for(exported.fault), "{}", exported.reason);
  if (current_context_of(display_handle) == context.get()) gl::flush(context->gl());
  const Ref<EglImage> image = make_ref<EglImage>();
  image->handle = display.images.add(image);
  gl::publish_image(image->handle, std::move(exported.image));
  return image->handle;
}

}  // namespace

EglImage::~EglImage() { gl::withdraw_image(handle); }

EGLImage create_image(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                      const EGLAttrib* attributes) {
  return create_gl_image(display, context, target, buffer, attributes);
}

EGLImage create_image_khr(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                          const EGLint* attributes) {
  return create_gl_image(display, context, target, buffer, attributes);
}

EGLBoolean destroy_image(EGLDisplay display, EGLImage image) {
  initialized_display(display).images.remove(image);
  return EGL_TRUE;
}

}  // namespace tessera::platform::egl
