// glGetFramebufferAttachmentParameteriv (GL 4.6 core, 9.2.3).

#include <bit>
#include <optional>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"

namespace tessera::gl {
namespace {

constexpr ComponentQuery size_queries[] = {
    {GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE, Component::red},
    {GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE, Component::green},
    {GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE, Component::blue},
    {GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE, Component::alpha},
    {GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, Component::depth},
    {GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE, Component::stencil},
};

// The attachment that a query names. Null after an error.
const Attachment* find_queried_attachment(Context& context, const Framebuffer& framebuffer, GLenum name) {
  const auto& attachments = framebuffer.attachments;
  if (framebuffer.is_default()) {
    const bool is_valid = context.is_es() ? check_enum(context, "attachment", name, {GL_BACK, GL_DEPTH, GL_STENCIL})
                                          : check_enum(context, "attachment", name,
                                                       {GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT,
                                                        GL_FRONT, GL_BACK, GL_DEPTH, GL_STENCIL});
    if (!is_valid) return nullptr;
    if (name == GL_DEPTH || name == GL_STENCIL) return &attachments[name == GL_DEPTH ? depth_point : stencil_point];
    return &framebuffer.color_attachment(name);
  }
  const PointSet points = parse_attachment(context, name);
  if (points == 0) return nullptr;
  if (name == GL_DEPTH_STENCIL_ATTACHMENT && attachments[depth_point].object() != attachments[stencil_point].object()) {
    context.raise(GL_INVALID_OPERATION, "attachment is {}, but depth and stencil have different objects attached",
                  EnumName{name});
    return nullptr;
  }
  return &attachments[std::countr_zero(points)];
}

GLenum object_type(const Attachment& attachment) {
  const Object* object = attachment.object();
  if (!object) return GL_NONE;
  return object->name() == 0 ? GL_FRAMEBUFFER_DEFAULT : object->identifier();
}

GLenum component_type(const InternalFormat* format, GLenum attachment_name) {
  if (!format) return GL_NONE;
  if (is_one_of(attachment_name, {GL_STENCIL, GL_STENCIL_ATTACHMENT})) return format->aspect_type(Aspect::stencil);
  return format->aspect_type(format->info().aspect);
}

std::optional<GLint> texture_parameter(const Attachment& attachment, GLenum pname) {
  switch (pname) {
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL: return attachment.level;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER: return attachment.layer;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT: return attachment.implicit_samples;
    case GL_FRAMEBUFFER_ATTACHMENT_LAYERED: return attachment.is_layered;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE:
      return attachment.texture && attachment.texture->info().is_cube_map() && !attachment.is_layered
                 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment.face
                 : GL_NONE;
    default: return std::nullopt;
  }
}

std::optional<GLint> format_parameter(Api api, const Attachment& attachment, GLenum attachment_name, GLenum pname) {
  const InternalFormat* format = attachment.image().format;
  if (const auto component = queried_component(api, size_queries, pname)) return format ? format->bits(*component) : 0;
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) return component_type(format, attachment_name);
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)
    return format && format->info().is_srgb() ? GL_SRGB : GL_LINEAR;
  return std::nullopt;
}

void query_attachment(Context& context, const Framebuffer& framebuffer, GLenum name, GLenum pname, OutputValues out) {
  const Attachment* attachment = find_queried_attachment(context, framebuffer, name);
  if (!attachment) return;
  const GLenum type = object_type(*attachment);
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return out.put(type);
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && type != GL_FRAMEBUFFER_DEFAULT) {
    return out.put(type == GL_NONE ? 0 : attachment->object()->name());
  }
  std::optional<GLint> value = format_parameter(context.api(), *attachment, name, pname);
  if (!value && (type == GL_TEXTURE || type == GL_NONE)) value = texture_parameter(*attachment, pname);
  if (!value) {
    return context.raise(GL_INVALID_ENUM, "pname is {}, which is not a parameter of what is attached to {}",
                         EnumName{pname}, EnumName{name});
  }
  if (type == GL_NONE) {
    return context.raise(GL_INVALID_OPERATION, "pname is {}, but nothing is attached to {}", EnumName{pname},
                         EnumName{name});
  }
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE && name == GL_DEPTH_STENCIL_ATTACHMENT) {
    return context.raise(GL_INVALID_OPERATION, "pname is {}, but depth and stencil have no one type", EnumName{pname});
  }
  out.put(*value);
}

}  // namespace

void get_attachment_parameter(Context& context, const FramebufferChoice& choice, GLenum attachment, GLenum pname,
                              OutputValues out) {
  if (const Framebuffer* framebuffer = find_framebuffer(context, choice)) {
    query_attachment(context, *framebuffer, attachment, pname, out);
  }
}

}  // namespace tessera::gl
