#pragma once

#include <array>

#include "ir/shader_ops.h"
#include "kernels/texture_descriptor.h"

namespace tessera::kernels {

struct TargetInfo {
  uint8_t dimensions = 0;  // Of one layer or face.
  bool is_array = false;
  bool is_cube = false;
  bool is_multisample = false;

  uint32_t coordinate_count() const { return is_cube ? 3 : dimensions; }  // The layer comes after these.
};
const TargetInfo& target_info(ir::TextureTarget target);

using TexelIndex = std::array<ir::Int, 3>;

// A LevelLayout, in each lane.
struct Level {
  std::array<ir::Int, 3> size;
  std::array<ir::Int, 3> pitch;
  ir::Int offset;
  ir::Int sample_pitch;
};

// A complete texture as a kernel sees it: what its key says now, and what its descriptor will say.
class Texture {
 public:
  // `access` is what loads of texels may promise.
  Texture(const SamplerKey& key, ir::Pointer descriptor, ir::TextureTarget target,
          ir::Access access = ir::Access::constant_all_lanes)
      : key(key),
        layout(format_info(key.format).layout),
        target(target),
        shape(target_info(target)),
        descriptor_(descriptor),
        access_(access) {}

  // A member of the descriptor, by its offset.
  template <class V>
  V field(size_t offset) const {
    return ir::load<V>(descriptor_, static_cast<int32_t>(offset), ir::Access::invariant);
  }
  ir::Pointer texels() const { return field<ir::Pointer>(offsetof(TextureDescriptor, texels)); }
  ir::Int last_level() const { return field<ir::Int>(offsetof(TextureDescriptor, last_level)); }
  ir::Int length() const { return field<ir::Int>(offsetof(TextureDescriptor, length)); }
  ir::Words border() const;  // As a stored texel.

  // `index` counts from the base level, and is in range in every lane.
  Level level(ir::Int index) const;
  // Where a layer of the view starts. `layer` is unset for a target that has only one.
  ir::Int layer_offset(const Level& level, ir::Int layer) const;

  // The texel at an offset that is valid in every lane, and with it the next one in memory.
  ir::Words load_texel(ir::Int offset) const;
  std::array<ir::Words, 2> load_texel_pair(ir::Int offset) const;

  const SamplerKey& key;
  const TexelLayout& layout;
  const ir::TextureTarget target;
  const TargetInfo& shape;

 private:
  ir::Pointer descriptor_;
  ir::Access access_;
};

}  // namespace tessera::kernels
