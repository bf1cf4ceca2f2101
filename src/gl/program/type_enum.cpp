#include "gl/program/type_enum.h"

#include "base/check.h"
#include "shader/sampler_target.h"

namespace tessera::gl {
namespace {

// By shader::Scalar, and then by size.
constexpr GLenum vector_enums[][4] = {
    {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4},
    {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
    {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
    {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
};

// By columns, and then by rows.
constexpr GLenum matrix_enums[][3] = {
    {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
    {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
    {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4},
};

struct SamplerEnums {
  GLenum by_texel_kind[3];
  GLenum shadow = GL_NONE;
};
constexpr EnumArray<ir::TextureTarget, SamplerEnums> sampler_enums = {{{
    {{GL_SAMPLER_1D, GL_INT_SAMPLER_1D, GL_UNSIGNED_INT_SAMPLER_1D}, GL_SAMPLER_1D_SHADOW},
    {{GL_SAMPLER_2D, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D}, GL_SAMPLER_2D_SHADOW},
    {{GL_SAMPLER_3D, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D}},
    {{GL_SAMPLER_CUBE, GL_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE}, GL_SAMPLER_CUBE_SHADOW},
    {{GL_SAMPLER_2D_RECT, GL_INT_SAMPLER_2D_RECT, GL_UNSIGNED_INT_SAMPLER_2D_RECT}, GL_SAMPLER_2D_RECT_SHADOW},
    {{GL_SAMPLER_1D_ARRAY, GL_INT_SAMPLER_1D_ARRAY, GL_UNSIGNED_INT_SAMPLER_1D_ARRAY}, GL_SAMPLER_1D_ARRAY_SHADOW},
    {{GL_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_2D_ARRAY, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY}, GL_SAMPLER_2D_ARRAY_SHADOW},
    {{GL_SAMPLER_CUBE_MAP_ARRAY, GL_INT_SAMPLER_CUBE_MAP_ARRAY, GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY},
     GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW},
    {{GL_SAMPLER_BUFFER, GL_INT_SAMPLER_BUFFER, GL_UNSIGNED_INT_SAMPLER_BUFFER}},
    {{GL_SAMPLER_2D_MULTISAMPLE, GL_INT_SAMPLER_2D_MULTISAMPLE, GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE}},
    {{GL_SAMPLER_2D_MULTISAMPLE_ARRAY, GL_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
      GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY}},
}}};

}  // namespace

GLenum type_enum(shader::BasicType type) {
  if (type.is_sampler()) {
    const SamplerEnums& enums = sampler_enums[texture_target(type)];
    return type.shadow ? enums.shadow : enums.by_texel_kind[static_cast<size_t>(texel_kind(type))];
  }
  TESSERA_CHECK(type.is_numeric() && type.scalar != shader::Scalar::float64);
  if (type.is_matrix()) return matrix_enums[type.columns - 2][type.rows - 2];
  return vector_enums[static_cast<size_t>(type.scalar)][type.rows - 1];
}

}  // namespace tessera::gl
