// The commands that change or read the texels of an image that is already defined.
#include <optional>
#include <utility>

#include "gl/debug/report.h"
#include "gl/names.h"
#include "gl/pixels/client_pixels.h"
#include "gl/pixels/image_checks.h"
#include "gl/pixels/paletted.h"
#include "gl/pixels/read_source.h"
#include "gl/texture/lookup.h"
#include "gl/texture/mipmaps.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

// The image may be undefined. There is none after an error.
std::optional<StoredImage> find_image(Context& context, const TextureFace& texture, GLint level) {
  if (!texture || !check_level(context, texture->info(), level)) return std::nullopt;
  if (!texture.has_all_faces) return texture->image(texture.face, level);
  if (StoredImage faces = texture->level(level)) return faces;
  context.raise(GL_INVALID_OPERATION, "the faces of level {} of texture {} are missing, or differ in size or format",
                level, texture->name());
  return std::nullopt;
}

// The image in which a command is to replace `box`, or all texels. Undefined after an error.
StoredImage find_image_to_change(Context& context, const TextureFace& texture, GLint level,
                                 const std::optional<Box>& box) {
  if (box && !check_extent(context, box->size)) return {};
  const std::optional<StoredImage> image = find_image(context, texture, level);
  if (!image) return {};
  if (!*image) {
    context.raise(GL_INVALID_OPERATION, "level {} of texture {} has not been defined", level, texture->name());
    return {};
  }
  if (box && !(check_box(context, *box, image->whole()) && check_whole_blocks(context, *image, *box))) return {};
  return *image;
}

TextureFace find_texture_to_change(Context& context, int dimensions, const TextureChoice& choice) {
  return find_texture(context, choice,
                      [&](const ImageTarget& it) { return takes_pixels(it, dimensions) && !it.is_proxy(); });
}

TextureFace find_texture_to_read(Context& context, const TextureChoice& choice) {
  return find_texture(context, choice, [](const ImageTarget& it) {
    return it.target != TextureTarget::buffer && !it.is_proxy() &&
           (takes_pixels(it, it.info().dimensions) || takes_pixels(it, 3));
  });
}

// For the commands that take a box of a cube map: if it has one face, the others need not match that.
void narrow_to_face(TextureFace& texture, Box& box) {
  if (!texture.has_all_faces || box.size.depth != 1 || static_cast<uint32_t>(box.z) >= cube_faces) return;
  texture.has_all_faces = false;
  texture.face = std::exchange(box.z, 0);
}

int dimensions_of(const TextureFace& texture) { return texture.has_all_faces ? 3 : texture->info().dimensions; }

std::optional<ClientFormat> parse_clear_format(Context& context, const PixelArguments& pixel,
                                               const InternalFormat& format) {
  const bool has_stencil = pixel.format == GL_STENCIL_INDEX || pixel.format == GL_DEPTH_STENCIL;
  if (format.is_compressed() || format.is(InternalFormat::generic_compressed)) {
    context.raise(GL_INVALID_OPERATION, "the texture has format {}, and compressed textures cannot be cleared",
                  EnumName{format.name});
  } else if (pixel.format == GL_COLOR_INDEX || pixel.type == GL_BITMAP || has_stencil != format.has(Aspect::stencil)) {
    context.raise(GL_INVALID_OPERATION, "format {} does not have the components of internal format {}",
                  EnumName{pixel.format}, EnumName{format.name});
  } else if (const auto client = parse_client_format(context, pixel.format, pixel.type)) {
    if (check_upload_format(context, *client, format)) return client;
  }
  return std::nullopt;
}

void clear_texels(Context& context, const StoredImage& image, const Box& box, const ClientFormat& client,
                  const void* pixel) {
  for (const Aspect aspect : all_aspects) {
    if (!image.storage[aspect]) continue;
    render::clear_image(context.recorder(), image.locate(aspect, box),
                        {.start = reinterpret_cast<uintptr_t>(pixel), .layout = client.layout(aspect)});
  }
}

Ref<Texture> find_texture_to_invalidate(Context& context, GLuint name, GLint level) {
  Ref<Texture> texture = checked_object<Texture>(context, name, GL_INVALID_VALUE);
  return texture && check_level(context, texture->info(), level) ? texture : nullptr;
}

}  // namespace

void tex_sub_image(Context& context, int dimensions, const TextureChoice& choice, GLint level, const Box& box,
                   const PixelArguments& pixels) {
  const TextureFace texture = find_texture_to_change(context, dimensions, choice);
  if (!texture) return;
  const std::optional<ClientFormat> client = parse_client_format(context, pixels.format, pixels.type);
  if (!client) return;
  const StoredImage image = find_image_to_change(context, texture, level, box);
  if (!image || !check_upload(context, *client, image) || !check_encodable(context, *image.format)) return;
  if (const auto from = locate_pixels(context, Direction::unpack, *client, dimensions, box.size, pixels.data)) {
    image.write(context.recorder(), box, *from);
    note_new_texels(context, *texture, level);
  }
}

void compressed_tex_sub_image(Context& context, int dimensions, const TextureChoice& choice, GLint level,
                              const Box& box, GLenum format_name, GLsizei image_size, const void* data) {
  const TextureFace texture = find_texture_to_change(context, dimensions, choice);
  if (!texture) return;
  if (context.is_es1() && find_paletted_format(format_name)) {
    return context.raise(GL_INVALID_OPERATION, "format is {}, but a paletted texture can only be replaced whole",
                         EnumName{format_name});
  }
  const InternalFormat* format = parse_compressed_format(context, "format", format_name);
  if (!format) return;
  if (const GLenum error = texture->info().error_for(*format)) {
    const bool is_named_rectangle = !choice.target && texture->target() == TextureTarget::rectangle;
    return context.raise(is_named_rectangle ? GL_INVALID_OPERATION : error, "format is {}, which a {} cannot have",
                         EnumName{format_name}, EnumName{texture->info().name});
  }
  const StoredImage image = find_image_to_change(context, texture, level, box);
  if (!image) return;
  if (format != image.format) {
    return context.raise(GL_INVALID_OPERATION, "format is {}, but must be the image's own, {}", EnumName{format_name},
                         EnumName{image.format->name});
  }
  if (const auto from = locate_blocks(context, Direction::unpack, *format, dimensions, box.size, data, image_size)) {
    image.write_blocks(context.recorder(), box, from->place);
    note_new_texels(context, *texture, level);
  }
}

void copy_tex_sub_image(Context& context, int dimensions, const TextureChoice& choice, GLint level, const Box& place,
                        GLint x, GLint y) {
  TextureFace texture = find_texture_to_change(context, dimensions, choice);
  if (!texture) return;
  Box box = place;
  narrow_to_face(texture, box);
  const StoredImage image = find_image_to_change(context, texture, level, box);
  if (!image || !check_encodable(context, *image.format)) return;
  if (const std::optional<ReadSource> from = ReadSource::for_copy(context, *image.format)) {
    from->copy(context, x, y, image, box);
    note_new_texels(context, *texture, level);
  }
}

void get_tex_image(Context& context, const TextureChoice& choice, GLint level, const std::optional<Box>& part,
                   const PixelArguments& pixels) {
  const TextureFace texture = find_texture_to_read(context, choice);
  const std::optional<StoredImage> image = find_image(context, texture, level);
  if (!image) return;
  const std::optional<ClientFormat> client = parse_client_format(context, pixels.format, pixels.type);
  const Box box = part.value_or(image->whole());
  if (!client || !check_box(context, box, image->whole())) return;
  if (!*image || !check_read_format(context, *client, *image->format)) return;
  if (const auto to = locate_pixels(context, Direction::pack, *client, dimensions_of(texture), box.size, pixels.data)) {
    note_read_back(context, *image, Aspect::color, box, *to);
    image->read(context.recorder(), box, *to);
  }
}

void get_compressed_tex_image(Context& context, const TextureChoice& choice, GLint level,
                              const std::optional<Box>& part, ClientMemory data) {
  const TextureFace texture = find_texture_to_read(context, choice);
  const std::optional<StoredImage> image = find_image(context, texture, level);
  if (!image) return;
  const Box box = part.value_or(image->whole());
  if (!check_box(context, box, image->whole())) return;
  if (!*image || !image->format->is_compressed()) {
    return context.raise(GL_INVALID_OPERATION, "level {} of texture {} is not compressed", level, texture->name());
  }
  if (!check_whole_blocks(context, *image, box, GL_INVALID_VALUE)) return;
  if (const auto to = locate_blocks(context, Direction::pack, *image->format, dimensions_of(texture), box.size, data)) {
    image->read_blocks(context.recorder(), box, to->place);
  }
}

// GL 4.6 core, 8.21.
void clear_tex_image(Context& context, GLuint name, GLint level, const std::optional<Box>& part,
                     const PixelArguments& pixel) {
  TextureFace texture = find_texture(context, {.texture = name},
                                     [](const ImageTarget& it) { return it.target != TextureTarget::buffer; });
  if (!texture) return;
  Box box = part.value_or(Box{});
  narrow_to_face(texture, box);
  const StoredImage image = find_image_to_change(context, texture, level, std::nullopt);
  if (!image) return;
  const std::optional<ClientFormat> client = parse_clear_format(context, pixel, *image.format);
  if (!client) return;
  if (!part) box = image.whole();
  if (check_extent(context, box.size) && check_box(context, box, image.whole(), GL_INVALID_OPERATION)) {
    clear_texels(context, image, box, *client, pixel.data.start);
  }
}

// Invalidation only permits a driver to lose texels. Keeping them costs us nothing.
void invalidate_tex_image(Context& context, GLuint name, GLint level) {
  find_texture_to_invalidate(context, name, level);
}

void invalidate_tex_sub_image(Context& context, GLuint name, GLint level, const Box& box) {
  const Ref<Texture> texture = find_texture_to_invalidate(context, name, level);
  if (!texture) return;
  Box whole = texture->spec(0, level).whole();
  whole.size.depth *= static_cast<GLsizei>(texture->info().faces());
  check_box(context, box, whole);
}

}  // namespace tessera::gl
