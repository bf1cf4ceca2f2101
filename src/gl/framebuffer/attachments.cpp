#include <bit>

#include "base/arithmetic.h"
#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/framebuffer/implicit_samples.h"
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

Destination find_destination(Context& context, const FramebufferChoice& choice, GLenum attachment) {
  Framebuffer* framebuffer = find_framebuffer(context, choice);
  if (!framebuffer) return {};
  if (framebuffer->is_default()) {
    context.raise(GL_INVALID_OPERATION, "nothing can be attached to the default framebuffer");
    return {};
  }
  return {framebuffer, parse_attachment(context, attachment)};
}

void attach(Context& context, const Destination& destination, const Attachment& attachment) {
  resolve_implicit_samples(context);
  for_each_bit(destination.points, [&](unsigned point) { destination.framebuffer->attachments[point] = attachment; });
  context.mark_dirty(Dirty::framebuffer);
}

bool check_layer(Context& context, const TargetInfo& target, GLint layer) {
  const Extent largest = target.max_level_size(0);
  const GLsizei count = target.is_cube_map() ? cube_faces : target.dimensions == 2 ? largest.height : largest.depth;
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
  Attachment attachment{.texture = checked_object<Texture>(context, name, unknown_name_error),
                        .level = static_cast<uint32_t>(level)};
  if (!attachment.texture) return;
  const TargetInfo& target = attachment.texture->info();
  if (target.name == GL_TEXTURE_BUFFER || target.name == GL_TEXTURE_EXTERNAL_OES) {
    return context.raise(GL_INVALID_OPERATION, "texture {} is a {}, which cannot be attached", name,
                         EnumName{target.name});
  }
  if (!choose_layers(attachment) || !check_level(context, target, level)) return;
  const uint32_t levels = attachment.texture->view_range().levels;
  if (levels != 0 && attachment.level >= levels) {
    return context.raise(GL_INVALID_VALUE, "level is {}, but immutable texture {} has only {}", level, name, levels);
  }
  attach(context, destination, attachment);
}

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

void framebuffer_renderbuffer(Context& context, const FramebufferChoice& choice, GLenum attachment,
                              GLenum renderbuffer_target, GLuint name) {
  const Destination destination = find_destination(context, choice, attachment);
  if (!destination) return;
  if ((name != 0 || context.is_es()) &&
      !check_enum(context, "renderbuffertarget", renderbuffer_target, {GL_RENDERBUFFER}))
    return;
  if (name == 0) return attach(context, destination, {});
  // The reference page of glIsRenderbuffer counts this command as a first binding, and we follow it where it applies.
  // The specification would refuse a generated name that has not been bound.
  Ref<Renderbuffer> renderbuffer = context.is_es() || choice.framebuffer
                                       ? checked_object<Renderbuffer>(context, name)
                                       : find_or_create_object<Renderbuffer>(context, name, UnusedName::rejected);
  if (renderbuffer) attach(context, destination, {.renderbuffer = std::move(renderbuffer)});
}

void framebuffer_texture(Context& context, const FramebufferChoice& choice, GLenum attachment, GLuint name,
                         GLint level) {
  const Destination destination = find_destination(context, choice, attachment);
  attach_texture(context, destination, name, level, GL_INVALID_VALUE, [](Attachment& chosen) {
    chosen.is_layered = chosen.texture->info().is_layered();
    return true;
  });
}

void framebuffer_texture_image(Context& context, int dimensions, const FramebufferChoice& choice, GLenum attachment,
                               GLenum texture_target, GLuint name, GLint level, GLint layer, GLsizei samples) {
  if (!check_index(context, "samples", samples, render::max_samples + 1)) return;
  const Destination destination = find_destination(context, choice, attachment);
  attach_texture(context, destination, name, level, GL_INVALID_OPERATION, [&](Attachment& chosen) {
    const std::optional<ImageTarget> image = parse_target(context, texture_target);
    if (!image || image->is_proxy()) {
      return context.reject(GL_INVALID_ENUM, "textarget is {}, which is not a texture target",
                            EnumName{texture_target});
    }
    if (!image->names_one_image() || image->info().dimensions != dimensions || image->info().is_array()) {
      return context.reject(context.is_es() ? GL_INVALID_ENUM : GL_INVALID_OPERATION,
                            "textarget is {}, which is not one {}D image", EnumName{texture_target}, dimensions);
    }
    if (image->target != chosen.texture->target()) {
      return context.reject(GL_INVALID_OPERATION, "textarget is {}, but texture {} is a {}", EnumName{texture_target},
                            name, EnumName{chosen.texture->info().name});
    }
    chosen.face = image->face;
    if (!image->info().is_multisample) chosen.implicit_samples = supported_sample_count(samples);
    chosen.layer = layer;
    return check_layer(context, image->info(), layer);
  });
}

void framebuffer_texture_layer(Context& context, const FramebufferChoice& choice, GLenum attachment, GLuint name,
                               GLint level, GLint layer) {
  const Destination destination = find_destination(context, choice, attachment);
  attach_texture(context, destination, name, level, GL_INVALID_OPERATION, [&](Attachment& chosen) {
    const TargetInfo& info = chosen.texture->info();
    if (!info.is_layered() || (info.is_cube_map() && context.is_es())) {
      return context.reject(GL_INVALID_OPERATION, "texture {} is a {}, which has no layers", name, EnumName{info.name});
    }
    (info.is_cube_map() ? chosen.face : chosen.layer) = layer;
    return check_layer(context, info, layer);
  });
}

void get_attachment_parameter(Context& context, const FramebufferChoice& choice, GLenum attachment, GLenum pname,
                              OutputValues out) {
  if (const Framebuffer* framebuffer = find_framebuffer(context, choice)) {
    query_attachment(context, *framebuffer, attachment, pname, out);
  }
}

// Invalidation only permits a driver to lose pixels. Tiles are drawn in place, so there is no load or store to save.
void invalidate_framebuffer(Context& context, const FramebufferChoice& choice, GLsizei count, const GLenum* attachments,
                            const Extent& size) {
  const Framebuffer* framebuffer = find_framebuffer(context, choice);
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
