#include "gl/texture/mipmaps.h"

#include "gl/context.h"
#include "gl/texture/lookup.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

bool can_be_filtered(const InternalFormat& format) {
  return !format.is_integer_color() && !format.has(Aspect::stencil);
}

void generate_if_possible(Context& context, Texture& texture) {
  if (!texture.is_cube_complete(texture.base_level())) return;
  const StoredImage& base = *texture.image(0, texture.base_level());
  if (base.size.is_empty() || !can_be_filtered(*base.format)) return;
  context.mark_dirty(Dirty::textures | Dirty::framebuffer);
  texture.generate_mipmaps(context.recorder());
}

void generate_texture_mipmap(Context& context, Texture& texture) {
  if (texture.info().is_cube_map() && !texture.is_cube_complete(texture.base_level())) {
    return context.raise(GL_INVALID_OPERATION, "the base levels of the six faces differ in size or format");
  }
  const StoredImage* base = texture.image(0, texture.base_level());
  if (base && !can_be_filtered(*base->format)) {
    return context.raise(GL_INVALID_OPERATION, "the base level has internal format {}, which cannot be filtered",
                         EnumName{base->format->name});
  }
  generate_if_possible(context, texture);
}

}  // namespace

void note_new_texels(Context& context, Texture& texture, uint32_t level) {
  if (texture.legacy.generates_mipmaps && level == texture.base_level()) generate_if_possible(context, texture);
}

void generate_mipmap(Context& context, GLenum target) {
  const TextureFace texture = find_bound_texture(context, target, [](const ImageTarget& it) {
    return it.kind == ImageTarget::Kind::texture && it.info().has_mipmaps;
  });
  if (texture) generate_texture_mipmap(context, *texture.texture);
}

}  // namespace tessera::gl
