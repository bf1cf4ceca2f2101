#include "gl/framebuffer/framebuffer.h"

#include <algorithm>
#include <bit>

namespace tessera::gl {
namespace {

Attachment attach_surface_image(render::Image* image) {
  if (!image) return {};
  const render::ImageShape& shape = image->shape();
  auto renderbuffer = make_ref<Renderbuffer>(0);
  renderbuffer->image.format = &internal_format_of(shape.format);
  renderbuffer->image.size = {static_cast<GLsizei>(shape.width), static_cast<GLsizei>(shape.height), 1};
  renderbuffer->image.samples = shape.samples > 1 ? shape.samples : 0;
  renderbuffer->image.storage = ImageStorage(*image);
  return {.renderbuffer = std::move(renderbuffer)};
}

// Why an attachment is not complete (GL 4.6 core, 9.4.1), or null if it is.
const char* attachment_fault(const Attachment& attachment, Aspect aspect) {
  const StoredImage* image = attachment.image();
  if (!image || image->size.is_empty()) return "an attached image has no size";
  if (attachment.layer >= image->layers()) return "an attached layer is past the last of its texture";
  if (attachment.is_layered && !attachment.texture->is_cube_complete(attachment.level)) {
    return "the faces of an attached cube map differ in size or format";
  }
  if (!image->format->has(aspect) || !image->format->is(InternalFormat::renderable)) {
    return "the format of an attached image cannot be rendered to at its attachment point";
  }
  return nullptr;
}

// The rules between attachments (GL 4.6 core, 9.4.2). `first` is at an earlier point than `other`.
FramebufferStatus compare_attachments(const Attachment& first, const Attachment& other, Aspect other_aspect) {
  if (first.image()->samples != other.image()->samples) {
    return {GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, "the attached images differ in their number of samples"};
  }
  if (first.image()->fixed_sample_locations != other.image()->fixed_sample_locations) {
    return {GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, "only some attached images have fixed sample locations"};
  }
  if (first.is_layered != other.is_layered) {
    return {GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, "only some attachments are layered"};
  }
  if (other.is_layered && other_aspect == Aspect::color && first.texture->target() != other.texture->target()) {
    return {GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, "the layered colour attachments have different texture targets"};
  }
  return {};
}

}  // namespace

const StoredImage* Attachment::image() const {
  if (texture) return texture->image(face, level);
  return renderbuffer && renderbuffer->image.format ? &renderbuffer->image : nullptr;
}

render::Attachment Attachment::target(Aspect aspect, bool applies_srgb) const {
  const StoredImage* stored = image();
  if (!stored) return {};
  const Format format = stored->format->aspect_format(aspect);
  return {.image = stored->storage[aspect],
          .level = stored->level,
          .first_layer = stored->first_layer + layer,
          .format = applies_srgb ? format : linear_twin(format)};
}

uint32_t Attachment::layer_count() const { return is_layered ? image()->layers() * texture->info().faces() : 1; }

Framebuffer::Framebuffer(GLuint name) : Object(GL_FRAMEBUFFER, name) {
  if (!is_default()) draw_buffers[0] = read_buffer = GL_COLOR_ATTACHMENT0;
}

void Framebuffer::set_drawable(Drawable* drawable) {
  const auto attach = [&](DrawableBuffer buffer) {
    return attach_surface_image(drawable ? drawable->image(buffer) : nullptr);
  };
  attachments[front_point] = attach(DrawableBuffer::front);
  attachments[back_point] = attach(DrawableBuffer::back);
  attachments[depth_point] = attach(DrawableBuffer::depth);
  attachments[stencil_point] = attach(DrawableBuffer::stencil);
  if (drawable && !std::exchange(has_had_drawable_, true)) {
    draw_buffers[0] = read_buffer = attachments[back_point].object() ? GL_BACK : GL_FRONT;
  }
}

// Since OpenGL 4.1, a draw or read buffer with nothing attached leaves a framebuffer complete. Programs count on that
// in older contexts too.
FramebufferStatus Framebuffer::status() const {
  FramebufferStatus status{.width = UINT32_MAX, .height = UINT32_MAX, .layers = UINT32_MAX};
  const Attachment* first = nullptr;
  for (uint32_t point = 0; point < point_count; ++point) {
    const Attachment& attachment = attachments[point];
    if (!attachment.object()) continue;
    if (const char* fault = attachment_fault(attachment, aspect_at(point))) {
      return {GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT, fault};
    }
    if (attachment.image()->format->base == GL_INTENSITY) {
      return {GL_FRAMEBUFFER_UNSUPPORTED, "an intensity image cannot be rendered to"};
    }
    if (!first) first = &attachment;
    const FramebufferStatus agreement = compare_attachments(*first, attachment, aspect_at(point));
    if (!agreement.is_complete()) return agreement;

    const StoredImage& image = *attachment.image();
    status.width = std::min<uint32_t>(status.width, image.size.width);
    status.height = std::min(status.height, image.height());
    status.layers = std::min(status.layers, attachment.layer_count());
    status.samples = image.samples;
  }
  if (first) return status;
  if (is_default()) return {GL_FRAMEBUFFER_UNDEFINED, "the context is current without a surface"};
  return {GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT, "nothing is attached"};
}

render::Framebuffer Framebuffer::target(const FramebufferStatus& status, bool encodes_srgb, PointSet points) const {
  const auto first_of = [&](PointSet choices) {
    const uint32_t point = std::countr_zero(choices & points);
    return point < point_count ? attachments[point].target(aspect_at(point), encodes_srgb) : render::Attachment{};
  };
  render::Framebuffer target{.depth = first_of(1 << depth_point),
                             .stencil = first_of(1 << stencil_point),
                             .width = status.width,
                             .height = status.height,
                             .layers = status.layers,
                             .samples = std::max(status.samples, 1u)};
  for (uint32_t index = 0; index < max_draw_buffers; ++index)
    target.colors[index] = first_of(color_points(draw_buffers[index]));
  if (draws_front_and_back()) {
    target.colors[1] = first_of(1 << back_point);
    target.repeats_first_color = true;
  }
  return target;
}

PointSet Framebuffer::color_points(GLenum buffer) const {
  const auto attached = [&](uint32_t point) -> PointSet { return attachments[point].object() ? 1u << point : 0; };
  if (!is_default()) return buffer == GL_NONE ? 0 : attached(buffer - GL_COLOR_ATTACHMENT0);
  // Window systems disagree on whether a surface's only buffer is its front or its back, so it answers to both.
  const PointSet front = attached(front_point);
  const PointSet back = attached(back_point);
  switch (buffer) {
    case GL_FRONT:
    case GL_FRONT_LEFT: return front ? front : back;
    case GL_BACK:
    case GL_BACK_LEFT: return back ? back : front;
    case GL_LEFT:
    case GL_FRONT_AND_BACK: return front | back;
    default: return 0;
  }
}

const Attachment& Framebuffer::color_attachment(GLenum buffer) const {
  const PointSet points = color_points(buffer);
  return points != 0 ? attachments[std::countr_zero(points)] : no_attachment_;
}

const Attachment& Framebuffer::attachment_to_read(Aspect aspect) const {
  if (aspect == Aspect::color) return color_attachment(read_buffer);
  return attachments[aspect == Aspect::depth ? depth_point : stencil_point];
}

}  // namespace tessera::gl
