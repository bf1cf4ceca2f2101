#include "gl/texture/target.h"

#include <algorithm>
#include <bit>

#include "gl/context.h"
#include "gl/pixels/internal_format.h"

namespace tessera::gl {

GLenum TargetInfo::error_for(const InternalFormat& format) const {
  if (!format.is_compressed())
    return format.has(Aspect::color) || texel_dimensions != 3 ? GL_NO_ERROR : GL_INVALID_OPERATION;
  if (dimensions == 1 || !has_mipmaps) return GL_INVALID_ENUM;
  const Compression compression = format.info().compression;
  const bool has_slices =
      compression == Compression::bptc || compression == Compression::bptc_float || compression == Compression::astc;
  const bool is_valid = texel_dimensions == 3 ? has_slices : texel_dimensions == 2;
  return is_valid && (format.name != GL_ETC1_RGB8_OES || !is_array()) ? GL_NO_ERROR : GL_INVALID_OPERATION;
}

uint32_t TargetInfo::level_count(const Extent& size) const {
  if (!has_mipmaps) return 1;
  const GLsizei longest =
      std::max({size.width, texel_dimensions >= 2 ? size.height : 1, texel_dimensions >= 3 ? size.depth : 1});
  return std::bit_width(static_cast<uint32_t>(longest));
}

Extent TargetInfo::level_size(const Extent& size, uint32_t levels_down) const {
  const auto shrink = [&](GLsizei length, int axis) {
    return axis < texel_dimensions ? std::max(length >> levels_down, 1) : length;
  };
  return {shrink(size.width, 0), shrink(size.height, 1), shrink(size.depth, 2)};
}

Extent TargetInfo::max_level_size(uint32_t level) const {
  const auto longest = [&](int axis) {
    if (axis < texel_dimensions) return max_size >> level;
    return axis < dimensions ? max_texture_layers : 1;
  };
  return {longest(0), longest(1), longest(2)};
}

std::optional<ImageTarget> parse_target(const Context& context, GLenum name) {
  if (!context.admits(name) || (name == GL_TEXTURE_EXTERNAL_OES && !context.is_es())) return std::nullopt;
  for (size_t index = 0; index < target_infos.size(); ++index) {
    const auto target = static_cast<TextureTarget>(index);
    const TargetInfo& info = target_info(target);
    if (name == info.name) return ImageTarget{target};
    if (name == info.proxy && name != GL_NONE) return ImageTarget{target, ImageTarget::Kind::proxy};
  }
  const uint32_t face = name - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
  if (face < cube_faces) return ImageTarget{TextureTarget::cube, ImageTarget::Kind::cube_face, face};
  return std::nullopt;
}

}  // namespace tessera::gl
