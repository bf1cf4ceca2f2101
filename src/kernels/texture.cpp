#include "kernels/texture.h"

#include "kernels/texel.h"

namespace tessera::kernels {

using namespace ir;

const TargetInfo& target_info(TextureTarget target) {
  static constexpr EnumArray<TextureTarget, TargetInfo> targets = [] {
    using enum TextureTarget;
    EnumArray<TextureTarget, TargetInfo> table{};
    table[texture_1d] = table[buffer] = {.dimensions = 1};
    table[texture_2d] = table[rectangle] = table[external] = {.dimensions = 2};
    table[texture_3d] = {.dimensions = 3};
    table[cube] = {.dimensions = 2, .is_cube = true};
    table[array_1d] = {.dimensions = 1, .is_array = true};
    table[array_2d] = {.dimensions = 2, .is_array = true};
    table[cube_array] = {.dimensions = 2, .is_array = true, .is_cube = true};
    table[multisample_2d] = {.dimensions = 2, .is_multisample = true};
    table[multisample_array_2d] = {.dimensions = 2, .is_array = true, .is_multisample = true};
    return table;
  }();
  return targets[target];
}

// Packing clamps the border to the format's range and drops the channels that it lacks, as OpenGL asks.
Words Texture::border() const {
  return pack_texel(layout, load_record(descriptor_, offsetof(TextureDescriptor, border), 4, Access::invariant));
}

Level Texture::level(Int index) const {
  const Pointer levels = field<Pointer>(offsetof(TextureDescriptor, levels));
  const Int start = index * sizeof(LevelLayout);
  static_assert(offsetof(LevelLayout, row_pitch) == 12 && offsetof(LevelLayout, sample_pitch) == 24);
  const Words plane = load_record(levels, start, 4, Access::invariant);
  const Words stack = load_record(levels + offsetof(LevelLayout, layers), start, 4, Access::invariant);
  return {.size = {Int(plane[0]), Int(plane[1]), Int(stack[0])},
          .pitch = {Int(layout.bytes), Int(plane[3]), Int(stack[1])},
          .offset = Int(plane[2]),
          .sample_pitch = Int(stack[2])};
}

Int Texture::layer_offset(const Level& level, Int layer) const {
  if (key.skips_layers) {
    const Int first = field<Int>(offsetof(TextureDescriptor, first_layer));
    layer = layer.has_value() ? layer + first : first;
  }
  return layer.has_value() ? level.offset + layer * level.pitch[2] : level.offset;
}

// Small texels are loaded as whole words, which every instruction set gathers best. Storage has slack for that.
Words Texture::load_texel(Int offset) const {
  if (layout.bytes <= 4) return {load<UInt>(texels(), offset, access_), 0, 0, 0};
  return load_record(texels(), offset, layout.word_count(), access_);
}

std::array<Words, 2> Texture::load_texel_pair(Int offset) const {
  if (layout.bytes > 8) return {load_texel(offset), load_texel(offset + layout.bytes)};
  if (layout.bytes < 4) {
    const Words both = load_texel(offset);
    return {both, Words{both[0] >> 8 * layout.bytes, 0, 0, 0}};
  }
  const Words both = load_record(texels(), offset, 2 * layout.word_count(), access_);
  if (layout.bytes == 4) return {Words{both[0], 0, 0, 0}, Words{both[1], 0, 0, 0}};
  return {Words{both[0], both[1], 0, 0}, Words{both[2], both[3], 0, 0}};
}

}  // namespace tessera::kernels
