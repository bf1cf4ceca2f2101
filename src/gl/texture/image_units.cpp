#include "gl/texture/image_units.h"

#include <utility>

#include "gl/checks.h"
#include "gl/names.h"
#include "gl/pixels/format_classes.h"
#include "gl/texture/texture.h"
#include "gl/texture/texture_api.h"
#include "gl/texture/texture_state.h"

namespace tessera::gl {
namespace {

// We match formats by size. The padding of a three-channel texel does not count.
bool can_be_seen_as(const InternalFormat& stored, const InternalFormat& seen) {
  if (!stored.has(Aspect::color) || stored.is_compressed() || stored.info().bytes != seen.info().bytes) return false;
  return stored.base != GL_RGB || stored.info().layout.channels[0].bits % 8 != 0;
}

TextureTarget target_of_one_layer(const TargetInfo& target) {
  if (target.is_multisample) return TextureTarget::multisample_2d;
  return target.texel_dimensions == 1 ? TextureTarget::texture_1d : TextureTarget::texture_2d;
}

void set_unit(Context& context, uint32_t unit, ImageUnit binding) {
  context.state<TextureState>().image_units[unit] = std::move(binding);
  context.mark_dirty(Dirty::textures);
}

void bind_whole_texture(Context& context, uint32_t unit, GLuint name) {
  if (name == 0) return set_unit(context, unit, {});
  const Ref<Texture> texture = checked_object<Texture>(context, name);
  if (!texture) return;
  const ImageSpec first = texture->spec(0, 0);
  if (!first || image_class(*first.format) == GL_NONE ||
      (first.size.is_empty() && texture->target() != TextureTarget::buffer)) {
    return context.raise(GL_INVALID_OPERATION,
                         "level 0 of texture {} is empty, or has a format that no image unit takes", name);
  }
  set_unit(context, unit, {texture, 0, texture->info().is_layered(), 0, GL_READ_WRITE, first.format});
}

}  // namespace

render::TextureView ImageUnit::view(TextureTarget target) const {
  const bool wants_buffer = target == TextureTarget::buffer;
  if (!texture || (texture->target() == TextureTarget::buffer) != wants_buffer) return {.target = target};
  if (wants_buffer) {
    const TextureBuffer source = texture->buffer();
    if (!can_be_seen_as(*source.format, *format)) return {.target = target};
    return {.buffer = source.binding.range(), .format = format->format, .target = target};
  }

  const StoredImage image = texture->usable_level(level);
  const bool is_one_layer = !is_layered && texture->info().is_layered();
  if (!image.storage || image.border.width != 0 || !can_be_seen_as(*image.format, *format) ||
      (is_one_layer && static_cast<uint32_t>(layer) >= image.layers())) {
    return {.target = target};
  }
  return {.image = image.storage[Aspect::color],
          .format = format->format,
          .target = is_one_layer ? target_of_one_layer(texture->info()) : texture->target(),
          .first_level = image.level,
          .first_layer = image.first_layer + (is_one_layer ? layer : 0),
          .layers = is_one_layer ? 1 : image.layers()};
}

void bind_image_texture(Context& context, GLuint unit, GLuint name, GLint level, GLboolean is_layered, GLint layer,
                        GLenum access, GLenum format_name) {
  if (!check_index(context, "unit", unit, shader::limits::max_image_units) ||
      !check_not_negative(context, "level", level) || !check_not_negative(context, "layer", layer) ||
      !check_enum(context, "access", access, {GL_READ_ONLY, GL_WRITE_ONLY, GL_READ_WRITE})) {
    return;
  }
  const InternalFormat* format = find_internal_format(context.api(), format_name, InternalFormat::sized);
  if (!format || image_class(*format) == GL_NONE) {
    return context.raise(GL_INVALID_VALUE, "format is {}, which an image unit cannot have", EnumName{format_name});
  }
  const Ref<Texture> texture = name == 0 ? nullptr : checked_object<Texture>(context, name, GL_INVALID_VALUE);
  if (name != 0 && !texture) return;
  if (texture && context.is_es() && texture->immutable_levels() == 0 && texture->target() != TextureTarget::buffer &&
      texture->target() != TextureTarget::external) {
    return context.raise(GL_INVALID_OPERATION, "texture {} is mutable, but OpenGL ES needs immutable storage", name);
  }
  set_unit(context, unit, {texture, level, is_layered != GL_FALSE, layer, access, format});
}

void bind_image_textures(Context& context, GLuint first, GLsizei count, const GLuint* names) {
  bind_each(context, first, count, names, shader::limits::max_image_units, bind_whole_texture);
}

}  // namespace tessera::gl
