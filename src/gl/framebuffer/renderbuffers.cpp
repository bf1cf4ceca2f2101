#include <algorithm>
#include <memory>
#include <utility>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/framebuffer/renderbuffer.h"
#include "gl/names.h"
#include "gl/pixels/image_checks.h"
#include "gl/pixels/shared_image.h"

namespace tessera::gl {
namespace {

constexpr ComponentQuery size_queries[] = {
    {GL_RENDERBUFFER_RED_SIZE, Component::red},     {GL_RENDERBUFFER_GREEN_SIZE, Component::green},
    {GL_RENDERBUFFER_BLUE_SIZE, Component::blue},   {GL_RENDERBUFFER_ALPHA_SIZE, Component::alpha},
    {GL_RENDERBUFFER_DEPTH_SIZE, Component::depth}, {GL_RENDERBUFFER_STENCIL_SIZE, Component::stencil},
};

Ref<Renderbuffer> find_renderbuffer(Context& context, const RenderbufferChoice& choice) {
  if (choice.renderbuffer) {
    return choice.is_ext && choice.renderbuffer != 0u
               ? find_or_create_object<Renderbuffer>(context, *choice.renderbuffer, UnusedName::allowed_outside_core)
               : checked_object<Renderbuffer>(context, *choice.renderbuffer);
  }
  if (!check_enum(context, "target", *choice.target, {GL_RENDERBUFFER})) return nullptr;
  const Ref<Renderbuffer>& renderbuffer = context.state<FramebufferState>().renderbuffer;
  if (!renderbuffer) context.raise(GL_INVALID_OPERATION, "no renderbuffer is bound to GL_RENDERBUFFER");
  return renderbuffer;
}

// EXT_texture_shared_exponent lets a renderbuffer have its format, though no framebuffer can use it.
const InternalFormat* parse_renderbuffer_format(Context& context, GLenum name) {
  return name == GL_RGB9_E5 && !context.is_es() ? &internal_format_of(Format::rgb9_e5)
                                                : parse_renderable_format(context, name);
}

void define_storage(Context& context, Renderbuffer& renderbuffer, GLsizei samples, GLenum internal_format,
                    const Extent& size, bool resolves_implicitly) {
  const InternalFormat* format = parse_renderbuffer_format(context, internal_format);
  if (!format) return;
  constexpr GLsizei largest = render::max_image_size;
  if (size.is_negative() || size.width > largest || size.height > largest) {
    return context.raise(GL_INVALID_VALUE, "width is {} and height is {}, but both must be from 0 to {}", size.width,
                         size.height, largest);
  }
  if (!check_not_negative(context, "samples", samples) || !check_sample_limit(context, samples)) return;

  StoredImage image{{format, size, supported_sample_count(samples)}};
  image.resolves_implicitly = resolves_implicitly && samples != 0;
  if (!size.is_empty()) {
    const render::ImageShape shape{
        .width = static_cast<uint32_t>(size.width), .height = image.height(), .samples = std::max(image.samples, 1u)};
    const ImageStorage old = renderbuffer.image().storage;
    image.storage =
        renderbuffer.sharing == Sharing::none && old.can_hold(0, *format, shape) ? old : ImageStorage(*format, shape);
  }
  renderbuffer.set_image(std::move(image));
  renderbuffer.sharing = Sharing::none;
  context.mark_dirty(Dirty::framebuffer);
}

void query_parameter(Context& context, const ImageSpec& image, GLenum pname, OutputValues out) {
  if (const auto component = queried_component(context.api(), size_queries, pname)) {
    return out.put(image.format ? image.format->bits(*component) : 0);
  }
  switch (pname) {
    case GL_RENDERBUFFER_WIDTH: return out.put(image.size.width);
    case GL_RENDERBUFFER_HEIGHT: return out.put(image.size.height);
    case GL_RENDERBUFFER_SAMPLES: return out.put(image.samples);
    case GL_RENDERBUFFER_INTERNAL_FORMAT:
      return out.put(image.format ? image.format->name : context.is_es() ? GL_RGBA4 : GL_RGBA);
    default:
      return context.raise(GL_INVALID_ENUM, "pname is {}, which is not a parameter of a renderbuffer", EnumName{pname});
  }
}

}  // namespace

void gen_renderbuffers(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::renderbuffer, count, names);
}

void create_renderbuffers(Context& context, GLsizei count, GLuint* names) {
  create_objects<Renderbuffer>(context, count, names);
}

void delete_renderbuffers(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Renderbuffer>(context, count, names, [&](Renderbuffer& renderbuffer) {
    Ref<Renderbuffer>& binding = context.state<FramebufferState>().renderbuffer;
    if (binding == &renderbuffer) binding = nullptr;
    detach_from_bound_framebuffers(context, renderbuffer);
  });
}

GLboolean is_renderbuffer(Context& context, GLuint name) { return has_object(context, Renderbuffer::name_space, name); }

void bind_renderbuffer(Context& context, GLenum target, GLuint name) {
  if (!check_enum(context, "target", target, {GL_RENDERBUFFER})) return;
  Ref<Renderbuffer> renderbuffer;
  if (name != 0) {
    renderbuffer = find_or_create_object<Renderbuffer>(context, name, UnusedName::allowed_outside_core);
    if (!renderbuffer) return;
  }
  context.state<FramebufferState>().renderbuffer = std::move(renderbuffer);
}

void renderbuffer_storage(Context& context, const RenderbufferChoice& choice, GLsizei samples, GLenum internal_format,
                          const Extent& size) {
  if (const Ref<Renderbuffer> renderbuffer = find_renderbuffer(context, choice)) {
    define_storage(context, *renderbuffer, samples, internal_format, size, choice.is_ext && context.is_es());
  }
}

void import_renderbuffer_image(Context& context, GLenum target, const void* handle) {
  const Ref<Renderbuffer> renderbuffer = find_renderbuffer(context, {.target = target});
  const std::shared_ptr<const StoredImage> image = renderbuffer ? find_published_image(context, handle) : nullptr;
  if (!image) return;
  if (!image->format->is(InternalFormat::renderable)) {
    return context.raise(GL_INVALID_OPERATION, "image has format {}, which is not renderable",
                         EnumName{image->format->name});
  }
  renderbuffer->set_image(*image);
  renderbuffer->sharing = Sharing::imported;
  context.mark_dirty(Dirty::framebuffer);
}

void get_renderbuffer_parameter(Context& context, const RenderbufferChoice& choice, GLenum pname, OutputValues out) {
  if (const Ref<Renderbuffer> renderbuffer = find_renderbuffer(context, choice)) {
    query_parameter(context, renderbuffer->image(), pname, out);
  }
}

}  // namespace tessera::gl
