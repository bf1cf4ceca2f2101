// The commands that give a texture's images their size and format.
#include <algorithm>
#include <optional>
#include <vector>

#include "gl/context.h"
#include "gl/pixels/client_pixels.h"
#include "gl/pixels/es_formats.h"
#include "gl/pixels/image_checks.h"
#include "gl/pixels/paletted.h"
#include "gl/pixels/read_source.h"
#include "gl/texture/lookup.h"
#include "gl/texture/mipmaps.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

bool check_shape(Context& context, const TargetInfo& target, const Extent& size) {
  if (!check_extent(context, size)) return false;
  if (target.has_cube_faces() && size.width != size.height) {
    return context.reject(GL_INVALID_VALUE, "width is {} and height is {}, but cube faces must be square", size.width,
                          size.height);
  }
  return target.name != GL_TEXTURE_CUBE_MAP_ARRAY || size.depth % cube_faces == 0 ||
         context.reject(GL_INVALID_VALUE, "depth is {}, but an array of cube maps needs a multiple of 6", size.depth);
}

bool check_format_suits_target(Context& context, const TargetInfo& target, const InternalFormat& format) {
  const GLenum error = target.error_for(format);
  return error == GL_NO_ERROR || context.reject(error, "internalformat is {}, which a {} cannot have",
                                                EnumName{format.name}, EnumName{target.name});
}

bool fits_limits(const TargetInfo& target, uint32_t level, const Extent& size) {
  return Box{.size = size}.lies_within({.size = target.max_level_size(level)});
}

// A proxy raises no error for an image that is too large, but comes to describe no image (GL 4.6 core, 8.22).
bool check_limits(Context& context, const Texture& texture, uint32_t level, const Extent& size) {
  if (texture.is_proxy() || fits_limits(texture.info(), level, size)) return true;
  const Extent largest = texture.info().max_level_size(level);
  return context.reject(GL_INVALID_VALUE, "the size is {}x{}x{}, but level {} of a {} can be at most {}x{}x{}",
                        size.width, size.height, size.depth, level, EnumName{texture.info().name}, largest.width,
                        largest.height, largest.depth);
}

// What the texture gets: for a proxy, nothing if a real texture could not hold the image and the levels after it.
ImageSpec granted(const Texture& texture, uint32_t level, const ImageSpec& spec) {
  if (!texture.is_proxy()) return spec;
  const TargetInfo& target = texture.info();
  if (!fits_limits(target, level, spec.size) || spec.samples > render::max_samples) return {};
  const uint64_t texel_bytes = format_info(spec.format->info().decoded).bytes;
  uint64_t bytes = 0;
  for (uint32_t down = 0; down < target.level_count(spec.size); ++down) {
    const Extent size = target.level_size(spec.size, down);
    bytes += texel_bytes * size.width * size.height * size.depth * target.faces() * std::max(spec.samples, 1u);
  }
  return bytes <= render::max_storage_size ? spec : ImageSpec{};
}

// Takes the border out of the image's size.
bool apply_border(Context& context, const TargetInfo& target, GLint border, ImageSpec& spec) {
  if (border == 0) return true;
  const bool has_borders = context.is_compatibility_profile() && target.has_mipmaps;
  if (border != 1 || !has_borders) {
    return context.reject(GL_INVALID_VALUE, "border is {}, but must be {}", border, has_borders ? "0 or 1" : "0");
  }
  if (spec.format->is_compressed()) {
    return context.reject(GL_INVALID_OPERATION, "border is 1, but a compressed image cannot have one");
  }
  spec.border = {1, target.texel_dimensions >= 2, target.texel_dimensions >= 3};
  const Extent least{2, 2 * spec.border.height, 2 * spec.border.depth};
  if (!Box{.size = least}.lies_within({.size = spec.size})) {
    return context.reject(GL_INVALID_VALUE, "the size is {}x{}x{}, which leaves no room for the border",
                          spec.size.width, spec.size.height, spec.size.depth);
  }
  spec.size = {spec.size.width - least.width, spec.size.height - least.height, spec.size.depth - least.depth};
  return true;
}

// The rules that glTexImage, glCompressedTexImage and glCopyTexImage share.
bool check_definition(Context& context, const Texture& texture, GLint level, const ImageSpec& spec) {
  if (!check_level(context, texture.info(), level)) return false;
  return check_shape(context, texture.info(), spec.size) &&
         check_format_suits_target(context, texture.info(), *spec.format) &&
         check_limits(context, texture, level, spec.size) && check_mutable(context, texture);
}

void note_new_storage(Context& context, const Texture& texture) {
  if (!texture.is_proxy()) context.mark_dirty(Dirty::textures | Dirty::framebuffer);
}

StoredImage define(Context& context, const TextureFace& texture, uint32_t level, const ImageSpec& spec) {
  note_new_storage(context, *texture);
  return texture->define_image(context.recorder(), texture.face, level, granted(*texture, level, spec));
}

void define_immutable(Context& context, Texture& texture, GLsizei levels, const ImageSpec& spec) {
  const TargetInfo& target = texture.info();
  const Extent& size = spec.size;
  if (levels < 1 || size.is_negative() || size.is_empty()) {
    return context.raise(GL_INVALID_VALUE, "levels is {} and the size is {}x{}x{}, but all must be at least 1", levels,
                         size.width, size.height, size.depth);
  }
  if (!check_shape(context, target, size) || !check_format_suits_target(context, target, *spec.format)) return;
  const uint32_t most_levels = std::min(target.level_count(size), target.max_levels());
  if (static_cast<uint32_t>(levels) > most_levels) {
    return context.raise(GL_INVALID_OPERATION, "levels is {}, but a {} of this size has at most {}", levels,
                         EnumName{target.name}, most_levels);
  }
  if (!check_limits(context, texture, 0, size) || !check_mutable(context, texture)) return;
  if (texture.name() == 0 && !texture.is_proxy()) {
    return context.raise(GL_INVALID_OPERATION, "the default texture is bound to {}, and cannot be made immutable",
                         EnumName{target.name});
  }
  note_new_storage(context, texture);
  texture.define_immutable(context.recorder(), granted(texture, 0, spec), levels);
}

const InternalFormat* find_storage_format(Context& context, GLenum name) {
  const InternalFormat* format = find_internal_format(context.api(), name, InternalFormat::texture);
  if (format && format->is(InternalFormat::sized)) return format;
  context.raise(GL_INVALID_ENUM, "internalformat is {}, which is not a sized texture format", EnumName{name});
  return nullptr;
}

TextureFace find_texture_to_define(Context& context, int dimensions, const TextureChoice& choice) {
  return find_texture(context, choice, [&](const ImageTarget& it) { return takes_pixels(it, dimensions); });
}

// In OpenGL ES. Their extensions give these formats no way in but their own bytes.
bool needs_compressed_upload(Context& context, GLenum name) {
  return name == GL_ETC1_RGB8_OES || (context.is_es1() && find_paletted_format(name));
}

bool choose_upload_format(Context& context, GLenum name, const ClientFormat& client, ImageSpec& spec) {
  if (context.is_es()) return choose_es_upload_format(context, name, client, spec);
  spec.format = find_internal_format(context.api(), name, InternalFormat::texture);
  return spec.format ||
         context.reject(GL_INVALID_VALUE, "internalformat is {}, which is not a texture format", EnumName{name});
}

bool choose_copy_format(Context& context, GLenum name, ImageSpec& spec) {
  if (context.is_es()) {
    const std::optional<ReadSource> source = ReadSource::for_any_color(context);
    return source && choose_es_copy_format(context, name, source->format(Aspect::color), spec);
  }
  spec.format = find_internal_format(context.api(), name, InternalFormat::texture);
  // A number of components does not serve as a format here.
  return (spec.format && name > 4) ||
         context.reject(GL_INVALID_ENUM, "internalformat is {}, which is not a texture format", EnumName{name});
}

// The data holds the levels from 0 to minus `level`. They become images in the format of the palette.
void define_paletted(Context& context, const TextureFace& texture, GLint level, const PalettedFormat& format,
                     ImageSpec spec, GLsizei image_size, const std::byte* data) {
  const ClientFormat client = *parse_client_format(context, format.entries.format, format.entries.type);
  choose_es_upload_format(context, client.name, client, spec);
  if (!check_definition(context, *texture, 0, spec)) return;
  const Extent size = spec.size;
  const TargetInfo& target = texture->info();
  const int64_t levels = 1 - int64_t{level};
  if (levels < 1 || levels > target.level_count(size)) {
    return context.raise(GL_INVALID_VALUE, "level is {}, but must be from 0 down to minus the last level", level);
  }
  size_t bytes = format.palette_bytes();
  for (uint32_t index = 0; index < levels; ++index) bytes += format.index_bytes(target.level_size(size, index));
  if (static_cast<size_t>(image_size) != bytes) {
    return context.raise(GL_INVALID_VALUE, "imageSize is {}, but the palette and the levels take {} bytes", image_size,
                         bytes);
  }
  size_t offset = format.palette_bytes();
  for (uint32_t index = 0; index < levels; ++index) {
    spec.size = target.level_size(size, index);
    const StoredImage image = define(context, texture, index, spec);
    if (!data) continue;
    const std::vector<std::byte> pixels = format.expand(data, data + offset, spec.size);
    image.write(context.recorder(), spec.whole(),
                {client,
                 {.start = reinterpret_cast<uintptr_t>(pixels.data()),
                  .row_pitch = size_t{format.entry_bytes} * spec.size.width}});
    offset += format.index_bytes(spec.size);
  }
  note_new_texels(context, *texture, 0);
}

}  // namespace

void tex_image(Context& context, int dimensions, const TextureChoice& choice, GLint level, GLenum internal_format,
               const Extent& size, GLint border, const PixelArguments& pixels) {
  const TextureFace texture = find_texture_to_define(context, dimensions, choice);
  if (!texture) return;
  if (context.is_es() && needs_compressed_upload(context, internal_format)) {
    return context.raise(GL_INVALID_VALUE, "internalformat is {}, which needs glCompressedTexImage2D",
                         EnumName{internal_format});
  }
  const std::optional<ClientFormat> client = parse_client_format(context, pixels.format, pixels.type);
  ImageSpec spec{.size = size};
  if (!client || !choose_upload_format(context, internal_format, *client, spec)) return;
  if (!apply_border(context, texture->info(), border, spec) || !check_definition(context, *texture, level, spec))
    return;
  if (!check_upload(context, *client, spec) || !check_encodable(context, *spec.format)) return;
  if (texture->is_proxy()) {
    define(context, texture, level, spec);
  } else if (const auto from = locate_pixels(context, Direction::unpack, *client, dimensions, size, pixels.data)) {
    define(context, texture, level, spec).write(context.recorder(), spec.whole(), *from);
    note_new_texels(context, *texture, level);
  }
}

void compressed_tex_image(Context& context, int dimensions, const TextureChoice& choice, GLint level,
                          GLenum internal_format, const Extent& size, GLint border, GLsizei image_size,
                          const void* data) {
  const TextureFace texture = find_texture_to_define(context, dimensions, choice);
  if (!texture) return;
  if (const PalettedFormat* paletted = context.is_es1() ? find_paletted_format(internal_format) : nullptr) {
    if (border != 0) return context.raise(GL_INVALID_VALUE, "border is {}, but must be 0", border);
    return define_paletted(context, texture, level, *paletted, {.size = size}, image_size,
                           static_cast<const std::byte*>(data));
  }
  ImageSpec spec{parse_compressed_format(context, "internalformat", internal_format), size};
  if (!spec.format || !apply_border(context, texture->info(), border, spec)) return;
  if (!check_definition(context, *texture, level, spec)) return;
  if (texture->is_proxy()) {
    define(context, texture, level, spec);
  } else if (const auto from =
                 locate_blocks(context, Direction::unpack, *spec.format, dimensions, size, data, image_size)) {
    define(context, texture, level, spec).write_blocks(context.recorder(), spec.whole(), from->place);
    note_new_texels(context, *texture, level);
  }
}

void copy_tex_image(Context& context, int dimensions, const TextureChoice& choice, GLint level, GLenum internal_format,
                    const Box& source, GLint border) {
  const TextureFace texture = find_texture(
      context, choice, [&](const ImageTarget& it) { return takes_pixels(it, dimensions) && !it.is_proxy(); });
  ImageSpec spec{.size = source.size};
  if (!texture || !choose_copy_format(context, internal_format, spec)) return;
  if (!apply_border(context, texture->info(), border, spec) || !check_definition(context, *texture, level, spec))
    return;
  if (!check_encodable(context, *spec.format)) return;
  if (const std::optional<ReadSource> from = ReadSource::for_copy(context, *spec.format)) {
    from->copy(context, source.x, source.y, define(context, texture, level, spec), spec.whole());
    note_new_texels(context, *texture, level);
  }
}

void tex_storage(Context& context, int dimensions, const TextureChoice& choice, GLsizei levels, GLenum internal_format,
                 const Extent& size) {
  const TextureFace texture = find_texture(context, choice, [&](const ImageTarget& it) {
    return it.kind != ImageTarget::Kind::cube_face && it.info().dimensions == dimensions && !it.info().is_multisample &&
           it.target != TextureTarget::external;
  });
  if (!texture) return;
  if (const InternalFormat* format = find_storage_format(context, internal_format)) {
    define_immutable(context, *texture, levels, {format, size});
  }
}

void tex_image_multisample(Context& context, int dimensions, const TextureChoice& choice, GLsizei samples,
                           GLenum internal_format, const Extent& size, bool fixed_sample_locations, bool is_immutable) {
  const TextureFace texture = find_texture(context, choice, [&](const ImageTarget& it) {
    return it.info().is_multisample && it.info().dimensions == dimensions;
  });
  if (!texture) return;
  if (samples < 1) return context.raise(GL_INVALID_VALUE, "samples is {}, but must be at least 1", samples);
  const InternalFormat* format = parse_renderable_format(context, internal_format);
  if (!format || (is_immutable && !find_storage_format(context, internal_format))) return;
  if (!texture->is_proxy() && !check_sample_limit(context, samples)) return;

  const ImageSpec spec{format, size, supported_sample_count(samples), fixed_sample_locations};
  if (is_immutable) return define_immutable(context, *texture, 1, spec);
  if (check_definition(context, *texture, 0, spec)) define(context, texture, 0, spec);
}

}  // namespace tessera::gl
