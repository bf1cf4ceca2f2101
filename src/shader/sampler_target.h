#pragma once

#include "base/check.h"
#include "ir/shader_ops.h"
#include "shader/type.h"

// A sampler type in the IR's terms.
namespace tessera::shader {

constexpr ir::TextureTarget texture_target(BasicType sampler) {
  using enum ir::TextureTarget;
  switch (sampler.dimension) {
    case Dimension::d1: return sampler.layered ? array_1d : texture_1d;
    case Dimension::d2: return sampler.layered ? array_2d : texture_2d;
    case Dimension::d3: return texture_3d;
    case Dimension::cube: return sampler.layered ? cube_array : cube;
    case Dimension::rectangle: return rectangle;
    case Dimension::buffer: return buffer;
    case Dimension::multisample: return sampler.layered ? multisample_array_2d : multisample_2d;
    case Dimension::external: return external;
  }
  unreachable();
}

// The coordinates of a lookup, less its layer.
constexpr uint32_t axis_count(BasicType sampler) {
  if (sampler.dimension == Dimension::d1 || sampler.dimension == Dimension::buffer) return 1;
  return sampler.dimension == Dimension::d3 || sampler.dimension == Dimension::cube ? 3 : 2;
}

constexpr ir::TexelKind texel_kind(BasicType sampler) {
  if (sampler.scalar == Scalar::float32) return ir::TexelKind::floating;
  return sampler.scalar == Scalar::int32 ? ir::TexelKind::sint : ir::TexelKind::uint;
}

}  // namespace tessera::shader
