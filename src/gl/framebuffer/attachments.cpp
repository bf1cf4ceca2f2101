#include <bit>

#include "base/arithmetic.h"
#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/names.h"
#include "gl/pixels/image_checks.h"
#include "gl/texture/lookup.h"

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

// The points of a framebuffer object that `attachment` names. None after an error.
PointSet parse_attachment(Context& context, GLenum attachment) {
  switch (attachment) {
    case GL_DEPTH_ATTACHMENT: return 1 << depth_point;
    case GL_STENCIL_ATTACHMENT: return 1 << stencil_point;
    case GL_DEPTH_STENCIL_ATTACHMENT: return 1 << depth_point | 1 << stencil_point;
    default: break;
  }
  if (attachment - GL_COLOR_ATTACHMENT0 < max_color_attachments) return 1 << (attachment - GL_COLOR_ATTACHMENT0);
  if (is_color_attachment_name(attachment)) {
    context.raise(GL_INVALID_OPERATION, "attachment is {}, but there are only {} colour attachments",
                  EnumName{attachment}, max_color_attachments);
  } else {
    context.raise(GL_INVALID_ENUM, "attachment is {}, which is not an attachment point of a framebuffer object",
                  EnumName{attachment});
  }
  return 0;
}

// Where a command attaches. False if finding it raised an error.
struct Destination {
  Framebuffer* framebuffer = nullptr;
  PointSet points = 0;

  explicit operator bool() const { return points != 0; }
};

Destination find_destination(Context& context, Framebuffer* framebuffer, GLenum attachment) {
  if (!framebuffer) return {};
  if (framebuffer->is_default()) {
    context.raise(GL_INVALID_OPERATION,
                  "the default framebuffer is bound to target, and nothing can be attached to it");
    return {};
  }
  return {framebuffer, parse_attachment(context, attachment)};
}

void attach(Context& context, const Destination& destination, const Attachment& attachment) {
  for_each_bit(destination.points, [&](unsigned point) { destination.framebuffer->attachments[point] = attachment; });
  context.mark_dirty(Dirty::framebuffer);
}

bool check_layer(Context& context, const TargetInfo& target, GLint layer) {
  const Extent largest = target.max_level_size(0);
  const GLsizei count = target.dimensions == 2 ? largest.height : largest.depth;
  return (layer >= 0 && layer < count) ||
         context.reject(GL_INVALID_VALUE, "layer is {}, but must be from 0 to {} for {}", layer, count - 1,
                        EnumName{target.name});
}

// What all the glFramebufferTexture commands do. `choose_layers(Attachment&)` makes the checks that are the command's
// own, and sets the face and layer. The commands differ in their error for a name that is no texture.
void attach_texture(Context& context, const Destination& destination, GLuint name, GLint level,
                    GLenum unknown_name_error, FunctionRef<bool(Attachment&)> choose_layers) {
  if (!destination) return;
  if (name == 0) return attach(context, destination, {});
  Attachment attachment{.texture = find_object<Texture>(context, name), .level = static_cast<uint32_t>(level)};
  if (!attachment.texture) {
    return context.raise(unknown_name_error, "texture is {}, which is not the name of a texture object", name);
  }
  if (attachment.texture->target() == TextureTarget::buffer) {
    return context.raise(GL_INVALID_OPERATION, "texture {} is a buffer texture, which cannot be attached", name);
  }
  if (choose_layers(attachment) && check_level(context, attachment.texture->info(), level)) {
    attach(context, destination, attachment);
  }
}

// The attachment that a query names. Null after an error.
const Attachment* find_queried_attachment(Context& context, const Framebuffer& framebuffer, GLenum name) {
  const auto& attachments = framebuffer.attachments;
  if (framebuffer.is_default()) {
    if (!check_enum(
            context, "attachment", name,
            {GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT, GL_FRONT, GL_BACK, GL_DEPTH, GL_STENCIL})) {
      return nullptr;
    }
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
    case GL_FRAMEBUFFER_ATTACHMENT_LAYERED: return attachment.is_layered;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE:
      return attachment.texture && attachment.texture->info().is_cube_map() && !attachment.is_layered
                 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment.face
                 : GL_NONE;
    default: return std::nullopt;
  }
}

std::optional<GLint> format_parameter(Api api, const Attachment& attachment, GLenum attachment_name, GLenum pname) {
  const InternalFormat* format = attachment.image() ? attachment.image()->format : nullptr;
  if (const auto component = queried_component(api, size_queries, pname)) return format ? format->bits(*component) : 0;
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) return component_type(format, attachment_name);
  if (pname == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)
    return format && format->info().is_srgb() ? GL_SRGB : GL_LINEAR;
  return std::nullopt;
}

// GL 4.6 core, 9.2.3.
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

void framebuffer_renderbuffer(Context& context, GLenum target, GLenum attachment, GLenum renderbuffer_target,
                              GLuint name) {
  const Destination destination = find_destination(context, find_bound_framebuffer(context, target), attachment);
  if (!destination) return;
  if (name == 0) return attach(context, destination, {});
  if (!check_enum(context, "renderbuffertarget", renderbuffer_target, {GL_RENDERBUFFER})) return;
  // The reference page of glIsRenderbuffer counts this command as a first binding, and we follow it. The
  // specification would refuse a generated name that has not been bound.
  if (Ref<Renderbuffer> renderbuffer = find_or_create_object<Renderbuffer>(context, name, UnusedName::rejected)) {
    attach(context, destination, {.renderbuffer = std::move(renderbuffer)});
  }
}

void framebuffer_texture(Context& context, GLenum target, GLenum attachment, GLuint name, GLint level) {
  const Destination destination = find_destination(context, find_bound_framebuffer(context, target), attachment);
  attach_texture(context, destination, name, level, GL_INVALID_VALUE, [](Attachment& chosen) {
    chosen.is_layered = chosen.texture->info().is_layered();
    return true;
  });
}

void framebuffer_texture_image(Context& context, int dimensions, GLenum target, GLenum attachment,
                               GLenum texture_target, GLuint name, GLint level, GLint layer) {
  const Destination destination = find_destination(context, find_bound_framebuffer(context, target), attachment);
  attach_texture(context, destination, name, level, GL_INVALID_OPERATION, [&](Attachment& chosen) {
    const std::optional<ImageTarget> image = parse_target(context, texture_target);
    if (!image || image->is_proxy()) {
      return context.reject(GL_INVALID_ENUM, "textarget is {}, which is not a texture target",
                            EnumName{texture_target});
    }
    if (!image->names_one_image() || image->info().dimensions != dimensions || image->info().is_array()) {
      return context.reject(GL_INVALID_OPERATION, "textarget is {}, which is not one {}D image",
                            EnumName{texture_target}, dimensions);
    }
    if (image->target != chosen.texture->target()) {
      return context.reject(GL_INVALID_OPERATION, "textarget is {}, but texture {} is a {}", EnumName{texture_target},
                            name, EnumName{chosen.texture->info().name});
    }
    chosen.face = image->face;
    chosen.layer = layer;
    return check_layer(context, image->info(), layer);
  });
}

void framebuffer_texture_layer(Context& context, GLenum target, GLenum attachment, GLuint name, GLint level,
                               GLint layer) {
  const Destination destination = find_destination(context, find_bound_framebuffer(context, target), attachment);
  attach_texture(context, destination, name, level, GL_INVALID_OPERATION, [&](Attachment& chosen) {
    const TargetInfo& info = chosen.texture->info();
    if (!info.is_layered() || info.is_cube_map()) {
      return context.reject(GL_INVALID_OPERATION, "texture {} is a {}, but must be an array or a 3D texture", name,
                            EnumName{info.name});
    }
    chosen.layer = layer;
    return check_layer(context, info, layer);
  });
}

void get_attachment_parameter(Context& context, GLenum target, GLenum attachment, GLenum pname, OutputValues out) {
  if (const Framebuffer* framebuffer = find_bound_framebuffer(context, target)) {
    query_attachment(context, *framebuffer, attachment, pname, out);
  }
}

// Invalidation only permits a driver to lose pixels. Tiles are drawn in place, so there is no load or store to save.
void invalidate_framebuffer(Context& context, GLenum target, GLsizei count, const GLenum* attachments,
                            const Extent& size) {
  const Framebuffer* framebuffer = find_bound_framebuffer(context, target);
  if (!framebuffer || !check_not_negative(context, "numAttachments", count) || !check_extent(context, size)) return;
  for (const GLenum name : std::span(attachments, count)) {
    const bool is_valid =
        framebuffer->is_default()
            ? check_enum(context, "an attachment", name,
                         {GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT, GL_COLOR, GL_DEPTH, GL_STENCIL})
            : parse_attachment(context, name) != 0;
    if (!is_valid) return;
  }
}

}  // namespace tessera::gl
