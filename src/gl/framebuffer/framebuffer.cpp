#include "gl/framebuffer/framebuffer.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace tessera::gl {
namespace {

constexpr std::pair<uint32_t, DrawableBuffer> surface_points[] = {
    {front_point, DrawableBuffer::front},
    {back_point, DrawableBuffer::back},
    {depth_point, DrawableBuffer::depth},
    {stencil_point, DrawableBuffer::stencil},
};

// Of a mutable texture, OpenGL ES renders only to the levels that could be sampled (ES 3.2, 9.4.1).
bool is_level_usable_in_es(const Attachment& attachment) {
  const Texture& texture = *attachment.texture;
  return texture.immutable_levels() != 0 || attachment.level == texture.base_level() ||
         texture.usable_level(attachment.level);
}

// The extensions that give unsized formats 32-bit floats or ten bits do not make them renderable.
bool is_renderable(Api api, const ImageSpec& image) {
  if (!image.format->is_renderable_in(api)) return false;
  if (image.unsized_name == GL_NONE) return true;
  const uint32_t red_bits = image.format->bits(Component::red);
  return red_bits != 32 && red_bits != 10;
}

// Why an attachment with this image is not complete (GL 4.6 core, 9.4.1), or null if it is.
const char* attachment_fault(Api api, const Attachment& attachment, const StoredImage& image, Aspect aspect) {
  if (!image && attachment.is_layered) return "a layered attachment has no image, or cube faces that differ";
  if (!image || image.size.is_empty()) return "an attached image has no size";
  if (attachment.layer >= image.layers()) return "an attached layer is past the last of its texture";
  if (!image.format->has(aspect) || !is_renderable(api, image)) {
    return "the format of an attached image cannot be rendered to at its attachment point";
  }
  if (api == Api::es && attachment.texture && !is_level_usable_in_es(attachment)) {
    return "an attached level is neither the base level nor one of a complete set of mipmaps";
  }
  return nullptr;
}

struct Fault {
  GLenum code = GL_FRAMEBUFFER_COMPLETE;
  const char* reason = "";
};

// The rules between attachments (GL 4.6 core, 9.4.2). `first` is an earlier point than `other`.
Fault compare_points(const Framebuffer& framebuffer, const FramebufferStatus& status, uint32_t first, uint32_t other) {
  const Attachment& a = framebuffer.attachments[first];
  const Attachment& b = framebuffer.attachments[other];
  if (std::max(status.images[other].samples, b.implicit_samples) != status.samples) {
    return {GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, "the attached images differ in their number of samples"};
  }
  if (status.images[first].fixed_sample_locations != status.images[other].fixed_sample_locations) {
    return {GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, "only some attached images have fixed sample locations"};
  }
  if (a.is_layered != b.is_layered)
    return {GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, "only some attachments are layered"};
  if (b.is_layered && aspect_at(other) == Aspect::color && a.texture->target() != b.texture->target()) {
    return {GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, "the layered colour attachments have different texture targets"};
  }
  return {};
}

// Fills in the images and what they have in common. With none attached, the size stays at its greatest.
Fault gather_images(const Framebuffer& framebuffer, Api api, FramebufferStatus& status) {
  status.width = status.height = status.layers = UINT32_MAX;
  uint32_t first = no_point;
  for (uint32_t point = 0; point < point_count; ++point) {
    const Attachment& attachment = framebuffer.attachments[point];
    if (!attachment.object()) continue;
    StoredImage& image = status.images[point] = attachment.image();
    if (attachment.renderbuffer && image && image.format->format == Format::rgb9_e5) {
      return {GL_FRAMEBUFFER_UNSUPPORTED, "a renderbuffer with a shared exponent cannot be rendered to"};
    }
    // The window system's formats can be rendered to in every API.
    if (const char* fault = attachment_fault(framebuffer.is_default() ? Api::compatibility : api, attachment, image,
                                             aspect_at(point))) {
      return {GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT, fault};
    }
    if (image.format->base == GL_INTENSITY)
      return {GL_FRAMEBUFFER_UNSUPPORTED, "an intensity image cannot be rendered to"};
    if (first == no_point) {
      first = point;
      status.samples = std::max(image.samples, attachment.implicit_samples);
    }
    const Fault mismatch = compare_points(framebuffer, status, first, point);
    if (mismatch.code != GL_FRAMEBUFFER_COMPLETE) return mismatch;

    if (!attachment.is_layered) image.keep_layer(attachment.layer);
    status.width = std::min<uint32_t>(status.width, image.size.width);
    status.height = std::min(status.height, image.height());
    status.layers = std::min(status.layers, image.layers());
    status.resolves_implicitly |= attachment.implicit_samples != 0 || image.resolves_implicitly;
  }
  const Attachment& depth = framebuffer.attachments[depth_point];
  const Attachment& stencil = framebuffer.attachments[stencil_point];
  if (api == Api::es && !framebuffer.is_default() && depth.object() && stencil.object() && depth != stencil) {
    return {GL_FRAMEBUFFER_UNSUPPORTED, "OpenGL ES needs depth and stencil to be the same image"};
  }
  return {};
}

}  // namespace

void ColorKinds::add(const TexelLayout& layout) {
  are_all_normalized &= layout.is_normalized();
  are_all_unsigned_normalized &= layout.is_unsigned_normalized();
  has_integers |= layout.is_integer();
  has_floats |= layout.encoding == Encoding::floating;
}

StoredImage Attachment::image() const {
  if (texture) return is_layered ? texture->level(level) : texture->image(face, level);
  return renderbuffer ? renderbuffer->image() : StoredImage{};
}

render::Attachment target_of(const StoredImage& image, Aspect aspect, bool applies_srgb) {
  if (!image) return {};
  const Format format = image.format->aspect_format(aspect);
  return {.image = image.storage[aspect],
          .level = image.level,
          .first_layer = image.first_layer,
          .format = applies_srgb ? format : linear_twin(format)};
}

Framebuffer::Framebuffer(GLuint name, Api api) : Object(GL_FRAMEBUFFER, name), api_(api) {
  if (!is_default()) draw_buffers[0] = read_buffer = GL_COLOR_ATTACHMENT0;
}

void Framebuffer::set_drawable(Drawable* drawable) {
  for (const auto& [point, buffer] : surface_points)
    attachments[point].renderbuffer = drawable ? drawable->renderbuffer(buffer) : nullptr;
  note_new_drawable();
}

void Framebuffer::share_drawable_of(const Framebuffer& other) {
  for (const auto& [point, buffer] : surface_points) attachments[point] = other.attachments[point];
  note_new_drawable();
}

void Framebuffer::note_new_drawable() {
  forget_summary();
  if (color_points(GL_FRONT_AND_BACK) != 0 && !std::exchange(has_had_drawable_, true)) {
    draw_buffers[0] = read_buffer = attachments[back_point].object() || is_es_api(api_) ? GL_BACK : GL_FRONT;
  }
}

bool Framebuffer::has_images_of(Drawable* drawable) const {
  for (const auto& [point, buffer] : surface_points) {
    if (attachments[point].renderbuffer != (drawable ? drawable->renderbuffer(buffer) : nullptr)) return false;
  }
  return true;
}

// Since OpenGL 4.1, a draw or read buffer with nothing attached leaves a framebuffer complete. Programs count on that
// in older contexts too.
FramebufferStatus Framebuffer::status() const {
  // One object is returned on every path, so that it is built in place.
  FramebufferStatus status;
  const Fault fault = gather_images(*this, api_, status);
  if (fault.code != GL_FRAMEBUFFER_COMPLETE) {
    status = {{fault.code, fault.reason}};
  } else if (status.width == UINT32_MAX) {
    status = {summary_without_attachments()};
  }
  return status;
}

void Framebuffer::summarise() const {
  summary_revision_ = image_revision;
  summary_ = status();
  color_kinds_ = {};
  for (const Attachment& attachment : std::span(attachments).first(max_color_attachments)) {
    const InternalFormat* format = attachment.object() ? attachment.image().format : nullptr;
    if (format) color_kinds_.add(format->info().layout);
  }
}

FramebufferSummary Framebuffer::summary_without_attachments() const {
  if (is_default()) return {GL_FRAMEBUFFER_UNDEFINED, "the context is current without a surface"};
  if (defaults.width == 0 || defaults.height == 0) {
    return {GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT, "nothing is attached, and there is no default size"};
  }
  return {.width = static_cast<uint32_t>(defaults.width),
          .height = static_cast<uint32_t>(defaults.height),
          .layers = static_cast<uint32_t>(std::max(defaults.layers, 1)),
          .samples = supported_sample_count(defaults.samples)};
}

render::Framebuffer Framebuffer::target(const FramebufferStatus& status, bool encodes_srgb, PointSet points) const {
  const auto first_of = [&](PointSet choices) {
    const uint32_t point = std::countr_zero(choices & points);
    return point < point_count ? target_of(status.images[point], aspect_at(point), encodes_srgb) : render::Attachment{};
  };
  render::Framebuffer target{.depth = first_of(1 << depth_point),
                             .stencil = first_of(1 << stencil_point),
                             .width = status.width,
                             .height = status.height,
                             .layers = status.layers,
                             .samples = std::max(status.samples, 1u),
                             .sample_positions = sample_locations.positions()};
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

uint32_t Framebuffer::point_to_read(Aspect aspect) const {
  if (aspect == Aspect::color) return color_point(read_buffer);
  return aspect == Aspect::depth ? depth_point : stencil_point;
}

}  // namespace tessera::gl
