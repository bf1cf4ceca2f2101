// The commands that change or read the texels of an image that is already defined.
#include "gl/names.h"
#include "gl/pixels/client_pixels.h"
#include "gl/pixels/image_checks.h"
#include "gl/pixels/read_source.h"
#include "gl/texture/lookup.h"
#include "gl/texture/mipmaps.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

bool check_box(Context& context, const Box& box, const Box& whole) {
  if (!check_extent(context, box.size)) return false;
  return box.lies_within(whole) ||
         context.reject(GL_INVALID_VALUE,
                        "the {}x{}x{} texels at offset ({}, {}, {}) are not inside the {}x{}x{} image", box.size.width,
                        box.size.height, box.size.depth, box.x, box.y, box.z, whole.size.width, whole.size.height,
                        whole.size.depth);
}

// GL 4.6 core, 8.7. Any box passes for a format that is not compressed.
bool check_whole_blocks(Context& context, const StoredImage& image, const Box& box) {
  const auto is_aligned = [](GLint start, GLsizei length, GLsizei end, int block) {
    return start % block == 0 && (length % block == 0 || start + length == end);
  };
  const FormatInfo& info = image.format->info();
  return (is_aligned(box.x, box.size.width, image.size.width, info.block_width) &&
          is_aligned(box.y, box.size.height, image.size.height, info.block_height)) ||
         context.reject(GL_INVALID_OPERATION, "the {}x{} texels at offset ({}, {}) are not whole {}x{} blocks of {}",
                        box.size.width, box.size.height, box.x, box.y, info.block_width, info.block_height,
                        EnumName{image.format->name});
}

// The image in which a command is to replace `box`. Null after an error.
const StoredImage* find_image_to_change(Context& context, TextureFace texture, GLint level, const Box& box) {
  if (!texture || !check_level(context, texture->info(), level)) return nullptr;
  const StoredImage* image = texture->image(texture.face, level);
  if (!image) {
    context.raise(GL_INVALID_OPERATION, "level {} of texture {} has not been defined", level, texture->name());
    return nullptr;
  }
  return check_box(context, box, image->whole()) && check_whole_blocks(context, *image, box) ? image : nullptr;
}

TextureFace find_texture_to_change(Context& context, int dimensions, GLenum target) {
  return find_bound_texture(context, target,
                            [&](const ImageTarget& it) { return takes_pixels(it, dimensions) && !it.is_proxy(); });
}

TextureFace find_texture_to_read(Context& context, GLenum target) {
  return find_bound_texture(context, target, [](const ImageTarget& it) {
    return it.target != TextureTarget::buffer && takes_pixels(it, it.info().dimensions) && !it.is_proxy();
  });
}

Ref<Texture> find_texture_to_invalidate(Context& context, GLuint name, GLint level) {
  Ref<Texture> texture = find_object<Texture>(context, name);
  if (!texture) context.raise(GL_INVALID_VALUE, "texture is {}, which is not the name of a texture object", name);
  return texture && check_level(context, texture->info(), level) ? texture : nullptr;
}

}  // namespace

void tex_sub_image(Context& context, int dimensions, GLenum target, GLint level, const Box& box,
                   const PixelArguments& pixels) {
  const TextureFace texture = find_texture_to_change(context, dimensions, target);
  if (!texture) return;
  const std::optional<ClientFormat> client = parse_client_format(context, pixels.format, pixels.type);
  if (!client) return;
  const StoredImage* image = find_image_to_change(context, texture, level, box);
  if (!image || !check_upload_format(context, *client, *image->format)) return;
  if (const auto from = locate_pixels(context, Direction::unpack, *client, dimensions, box.size, pixels.data)) {
    image->write(context.recorder(), box, *from);
    note_new_texels(context, *texture.texture, level);
  }
}

void compressed_tex_sub_image(Context& context, int dimensions, GLenum target, GLint level, const Box& box,
                              GLenum format_name, GLsizei image_size, const void* data) {
  const TextureFace texture = find_texture_to_change(context, dimensions, target);
  if (!texture) return;
  const InternalFormat* format = parse_compressed_format(context, "format", format_name);
  const StoredImage* image = format ? find_image_to_change(context, texture, level, box) : nullptr;
  if (!image) return;
  if (format != image->format) {
    return context.raise(GL_INVALID_OPERATION, "format is {}, but must be the image's own, {}", EnumName{format_name},
                         EnumName{image->format->name});
  }
  if (const auto from = locate_blocks(context, Direction::unpack, *format, box.size, data, image_size)) {
    image->write_blocks(context.recorder(), box, *from);
    note_new_texels(context, *texture.texture, level);
  }
}

void copy_tex_sub_image(Context& context, int dimensions, GLenum target, GLint level, const Box& box, GLint x,
                        GLint y) {
  const TextureFace texture = find_texture_to_change(context, dimensions, target);
  const StoredImage* image = find_image_to_change(context, texture, level, box);
  if (!image) return;
  if (const std::optional<ReadSource> from = ReadSource::for_copy(context, *image->format)) {
    from->copy(context, x, y, *image, box);
    note_new_texels(context, *texture.texture, level);
  }
}

void get_tex_image(Context& context, GLenum target, GLint level, const PixelArguments& pixels) {
  const TextureFace texture = find_texture_to_read(context, target);
  if (!texture || !check_level(context, texture->info(), level)) return;
  const std::optional<ClientFormat> client = parse_client_format(context, pixels.format, pixels.type);
  const StoredImage* image = texture->image(texture.face, level);
  if (!client || !image || !check_read_format(context, *client, *image->format)) return;
  const int dimensions = texture->info().dimensions;
  if (const auto to = locate_pixels(context, Direction::pack, *client, dimensions, image->whole().size, pixels.data)) {
    image->read(context.recorder(), image->whole(), *to);
  }
}

void get_compressed_tex_image(Context& context, GLenum target, GLint level, void* data) {
  const TextureFace texture = find_texture_to_read(context, target);
  if (!texture || !check_level(context, texture->info(), level)) return;
  const StoredImage* image = texture->image(texture.face, level);
  if (!image || !image->format->is_compressed()) {
    return context.raise(GL_INVALID_OPERATION, "level {} of texture {} is not compressed", level, texture->name());
  }
  if (const auto to = locate_blocks(context, Direction::pack, *image->format, image->size, data)) {
    image->read_blocks(context.recorder(), image->whole(), *to);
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
