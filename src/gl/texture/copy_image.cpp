// glCopyImageSubData (GL 4.6 core, 18.3.3).
#include <algorithm>
#include <optional>
#include <utility>

#include "base/arithmetic.h"
#include "gl/framebuffer/implicit_samples.h"
#include "gl/framebuffer/renderbuffer.h"
#include "gl/names.h"
#include "gl/pixels/format_classes.h"
#include "gl/pixels/image_checks.h"
#include "gl/texture/lookup.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

// These three give an undefined image after an error.
StoredImage find_renderbuffer_image(Context& context, const CopyEnd& end) {
  const Ref<Renderbuffer> renderbuffer = find_object<Renderbuffer>(context, end.name);
  if (!renderbuffer || end.level != 0) {
    context.raise(GL_INVALID_VALUE, "there is no renderbuffer {} with a level {}", end.name, end.level);
    return {};
  }
  StoredImage image = renderbuffer->image();
  if (!image) context.raise(GL_INVALID_OPERATION, "renderbuffer {} has no storage", end.name);
  return image;
}

StoredImage find_texture_image(Context& context, const CopyEnd& end, TextureTarget target) {
  const Ref<Texture> texture = checked_object<Texture>(context, end.name, GL_INVALID_VALUE);
  if (!texture) return {};
  if (texture->target() != target) {
    context.raise(GL_INVALID_ENUM, "the target is {}, but texture {} is a {}", EnumName{end.target}, end.name,
                  EnumName{texture->info().name});
  } else if (!check_level(context, texture->info(), end.level)) {
    return {};
  } else if (!texture->has_complete_levels(texture->sampler)) {
    context.raise(GL_INVALID_OPERATION, "texture {} is not complete", end.name);
  } else if (StoredImage image = texture->level(end.level)) {
    return image;
  } else {
    context.raise(GL_INVALID_VALUE, "texture {} has no level {}", end.name, end.level);
  }
  return {};
}

StoredImage find_image(Context& context, const CopyEnd& end) {
  const bool is_renderbuffer = end.target == GL_RENDERBUFFER;
  if (context.names(is_renderbuffer ? Renderbuffer::name_space : Texture::name_space).is_only_reserved(end.name)) {
    context.raise(GL_INVALID_OPERATION, "{} has never been bound, and so has no images", end.name);
    return {};
  }
  if (is_renderbuffer) return find_renderbuffer_image(context, end);
  const std::optional<TextureTarget> target = parse_texture_target(context, end.target);
  if (!target) return {};
  if (*target == TextureTarget::buffer || *target == TextureTarget::external) {
    context.raise(GL_INVALID_ENUM, "the target is {}, which has no images to copy", EnumName{end.target});
    return {};
  }
  // Here the layers of a 1D array are counted by z, like any others.
  StoredImage image = find_texture_image(context, end, *target);
  if (std::exchange(image.rows_are_layers, false)) std::swap(image.size.height, image.size.depth);
  return image;
}

// The length in the destination that has as many blocks as `length` has in the source. Its last block may be cut short
// by the edge, `room` texels away.
GLsizei converted_length(GLsizei length, int64_t from_block, int64_t to_block, int64_t room) {
  if (from_block == to_block) return length;
  const int64_t texels = divide_rounding_up<int64_t>(length, from_block) * to_block;
  return static_cast<GLsizei>(texels > room && texels - room < to_block ? room : std::min<int64_t>(texels, INT32_MAX));
}

bool check_region(Context& context, const StoredImage& image, const Box& box) {
  return check_box(context, box, image.texels()) && check_whole_blocks(context, image, box, GL_INVALID_VALUE);
}

}  // namespace

void copy_image_sub_data(Context& context, const CopyEnd& from, const CopyEnd& to, const Extent& size,
                         CopyFormats formats) {
  const StoredImage source = find_image(context, from);
  const StoredImage destination = source ? find_image(context, to) : StoredImage{};
  if (!destination) return;
  const Box read{from.x, from.y, from.z, size};
  if (!check_region(context, source, read)) return;
  const bool formats_fit = formats == CopyFormats::identical ? source.format == destination.format
                                                             : are_copy_compatible(*source.format, *destination.format);
  if (!formats_fit || source.samples != destination.samples) {
    return context.raise(GL_INVALID_OPERATION, "{} with {} samples cannot be copied to {} with {}",
                         EnumName{source.format->name}, source.samples, EnumName{destination.format->name},
                         destination.samples);
  }
  const FormatInfo& in = source.format->info();
  const FormatInfo& out = destination.format->info();
  const Box written{
      to.x,
      to.y,
      to.z,
      {converted_length(size.width, in.block_width, out.block_width, int64_t{destination.size.width} - to.x),
       converted_length(size.height, in.block_height, out.block_height, int64_t{destination.size.height} - to.y),
       size.depth}};
  if (!check_region(context, destination, written) || written.size.is_empty()) return;
  resolve_implicit_samples(context);
  for (const Aspect aspect : all_aspects) {
    if (source.storage[aspect])
      render::copy_bits(context.recorder(), destination.locate(aspect, written), source.locate(aspect, read));
  }
}

}  // namespace tessera::gl
