
#include <optional>
#include <span>
#include <utility>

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
  destination.framebuffer->forget_summary();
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

}  // namespace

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
    // The specification refuses an array, but Mesa takes its first layer, and programs for OpenGL ES count on that.
    const bool is_first_layer = context.is_es() && dimensions == 2 && texture_target == GL_TEXTURE_2D_ARRAY;
    if (!is_first_layer &&
        (!image->names_one_image() || image->info().dimensions != dimensions || image->info().is_array())) {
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
