#pragma once

#include <bit>
#include <cstdint>
#include <optional>

#include "base/enum_array.h"
#include "gl/pixels/box.h"
#include "ir/shader.h"

namespace tessera::gl {

using ir::TextureTarget;
struct InternalFormat;

inline constexpr GLsizei max_texture_size = 16384;
inline constexpr GLsizei max_3d_texture_size = 2048;
inline constexpr GLsizei max_texture_layers = 2048;
inline constexpr uint32_t texture_buffer_offset_alignment = 16;
inline constexpr uint32_t cube_faces = 6;

struct TargetInfo {
  GLenum name;
  GLenum proxy;
  int dimensions;        // Of the commands that define its images: the 2 of glTexImage2D.
  int texel_dimensions;  // Those that halve from level to level. One more counts layers.
  GLsizei max_size;
  bool has_mipmaps;
  bool is_multisample;

  bool is_cube_map() const { return name == GL_TEXTURE_CUBE_MAP; }
  bool has_cube_faces() const { return is_cube_map() || name == GL_TEXTURE_CUBE_MAP_ARRAY; }
  bool is_array() const { return dimensions > texel_dimensions; }
  // Whether an attachment can name one of its layers or faces.
  bool is_layered() const { return dimensions == 3 || is_array() || is_cube_map(); }
  uint32_t faces() const { return is_cube_map() ? cube_faces : 1; }

  // The error for defining such a texture with the format, or GL_NO_ERROR.
  GLenum error_for(const InternalFormat& format) const;

  uint32_t max_levels() const { return has_mipmaps ? std::bit_width(static_cast<uint32_t>(max_size)) : 1; }
  // The levels from one of `size` down to the smallest.
  uint32_t level_count(const Extent& size) const;
  Extent level_size(const Extent& size, uint32_t levels_down) const;
  Extent max_level_size(uint32_t level) const;
};

// In the order of TextureTarget.
inline constexpr EnumArray<TextureTarget, TargetInfo> target_infos = {{{
    // name, proxy, dimensions, texel dimensions, largest size, mipmaps, multisample
    {GL_TEXTURE_1D, GL_PROXY_TEXTURE_1D, 1, 1, max_texture_size, true, false},
    {GL_TEXTURE_2D, GL_PROXY_TEXTURE_2D, 2, 2, max_texture_size, true, false},
    {GL_TEXTURE_3D, GL_PROXY_TEXTURE_3D, 3, 3, max_3d_texture_size, true, false},
    {GL_TEXTURE_CUBE_MAP, GL_PROXY_TEXTURE_CUBE_MAP, 2, 2, max_texture_size, true, false},
    {GL_TEXTURE_RECTANGLE, GL_PROXY_TEXTURE_RECTANGLE, 2, 2, max_texture_size, false, false},
    {GL_TEXTURE_1D_ARRAY, GL_PROXY_TEXTURE_1D_ARRAY, 2, 1, max_texture_size, true, false},
    {GL_TEXTURE_2D_ARRAY, GL_PROXY_TEXTURE_2D_ARRAY, 3, 2, max_texture_size, true, false},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_PROXY_TEXTURE_CUBE_MAP_ARRAY, 3, 2, max_texture_size, true, false},
    {GL_TEXTURE_BUFFER, GL_NONE, 0, 0, 0, false, false},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_PROXY_TEXTURE_2D_MULTISAMPLE, 2, 2, max_texture_size, false, true},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY, 3, 2, max_texture_size, false, true},
    {GL_TEXTURE_EXTERNAL_OES, GL_NONE, 2, 2, max_texture_size, false, false},
}}};

constexpr const TargetInfo& target_info(TextureTarget target) { return target_infos[target]; }

// The `target` of a command that works on a whole texture, or on one of its images.
struct ImageTarget {
  enum class Kind : uint8_t { texture, cube_face, proxy };

  TextureTarget target;
  Kind kind = Kind::texture;
  uint32_t face = 0;
  bool is_implied = false;  // The command named only a texture, which has this target.

  const TargetInfo& info() const { return target_info(target); }
  bool is_proxy() const { return kind == Kind::proxy; }
  // GL_TEXTURE_CUBE_MAP names six images at each level.
  bool names_one_image() const { return kind != Kind::texture || target != TextureTarget::cube; }
};

// Raises nothing.
std::optional<ImageTarget> parse_target(const Context& context, GLenum name);

}  // namespace tessera::gl
