#include "gl/texture/mipmaps.h"

#include "gl/context.h"
#include "gl/pixels/image_checks.h"
#include "gl/texture/lookup.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

// OpenGL ES also takes any unsized colour format (ES 3.2, 8.14.4).
bool can_generate_from(const Context& context, const ImageSpec& base) {
  return can_generate_mipmaps(context, *base.format) ||
         (base.unsized_name != GL_NONE && base.format->has(Aspect::color));
}

void generate(Context& context, Texture& texture) {
  context.mark_dirty(Dirty::textures | Dirty::framebuffer);
  texture.generate_mipmaps(context.recorder());
}

}  // namespace

bool can_generate_mipmaps(const Context& context, const InternalFormat& format) {
  if (format.is_integer_color() || format.has(Aspect::stencil) || !format.is_encodable()) return false;
  return !context.is_es() ||
         (format.has(Aspect::color) && (format.is_renderable_in(context.api()) || format.apis == compatibility_only));
}

void note_new_texels(Context& context, Texture& texture, uint32_t level) {
  if (!texture.legacy.generates_mipmaps || level != texture.base_level()) return;
  const StoredImage base = texture.level(level);
  if (base && can_generate_from(context, base)) generate(context, texture);
}

void generate_mipmap(Context& context, const TextureChoice& choice) {
  const TextureFace texture = find_texture(context, choice, [](const ImageTarget& it) {
    return it.kind == ImageTarget::Kind::texture && it.info().has_mipmaps;
  });
  if (!texture) return;
  const StoredImage base = texture->level(texture->base_level());
  if (texture->info().has_cube_faces() && (!base || base.size.is_empty())) {
    return context.raise(GL_INVALID_OPERATION,
                         "the base levels of the six faces are missing, or differ in size or format");
  }
  if (!base) return;
  if (!can_generate_from(context, base)) {
    return context.raise(GL_INVALID_OPERATION,
                         "the base level has internal format {}, for which mipmaps cannot be made",
                         EnumName{base.format->name});
  }
  generate(context, *texture);
}

}  // namespace tessera::gl
