#include "kernels/texel_fetch.h"

#include "kernels/texel.h"

namespace tessera::kernels {

using namespace ir;

namespace {

// Keeps indices in range, and remembers the lanes in which one was not.
class Bounds {
 public:
  Int limit(Int index, Int last) {
    if (!index.has_value() || constant_bits(index) == uint64_t{0}) return 0;
    const Int limited = Int(min(UInt(index), UInt(last)));
    holds_ &= limited == index;
    return limited;
  }
  Mask holds() const { return holds_; }

 private:
  Mask holds_ = true;
};

Int last_sample(const Texture& texture) { return texture.field<Int>(offsetof(TextureDescriptor, last_sample)); }

// Which plane holds a sample: plane 0, unless the samples of its block differ.
Int sample_plane(const Texture& texture, Int sample, const TexelIndex& index, Int layer) {
  const auto map = [&](size_t member) { return texture.field<Int>(offsetof(TextureDescriptor, split_map) + member); };
  const Int first_layer = texture.field<Int>(offsetof(TextureDescriptor, first_layer));
  constexpr int32_t block_bits = 2;
  const Int offset = (first_layer + (layer.has_value() ? layer : 0)) * map(offsetof(SplitMapLayout, layer_pitch)) +
                     (index[1] >> block_bits) * map(offsetof(SplitMapLayout, row_pitch)) + (index[0] >> block_bits);
  const Int start = map(offsetof(SplitMapLayout, offset));
  const Int is_split = load<Int>(texture.texels() + start, offset, Access::constant_all_lanes) & 0xff;
  return select((is_split == 0) & (start != 0), 0, sample);
}

Int image_texel_offset(const Texture& texture, const TexelName& name, Bounds& bounds) {
  const TargetInfo& shape = texture.shape;
  const Level level = texture.level(bounds.limit(name.level, texture.last_level()));
  const Int layer = shape.is_array ? bounds.limit(name.indices[shape.dimensions], texture.length() - 1) : Int();
  Int offset = texture.layer_offset(level, layer);
  TexelIndex index;
  for (uint32_t axis = 0; axis < shape.dimensions; ++axis) {
    index[axis] = bounds.limit(name.indices[axis], level.size[axis] - 1);
    offset += index[axis] * level.pitch[axis];
  }
  if (!shape.is_multisample) return offset;
  const Int sample = bounds.limit(name.sample, last_sample(texture));
  return offset + sample_plane(texture, sample, index, layer) * level.sample_pitch;
}

}  // namespace

TexelAddress find_texel(const Texture& texture, const TexelName& name) {
  Bounds bounds;
  const Int offset = texture.target == TextureTarget::buffer
                         ? bounds.limit(name.indices[0], texture.length() - 1) * texture.layout.bytes
                         : image_texel_offset(texture, name, bounds);
  return {offset, bounds.holds()};
}

Words fetch_texel(const Texture& texture, const TexelName& name) {
  const TexelAddress address = find_texel(texture, name);
  Words stored = texture.load_texel(address.offset);
  for (UInt& word : stored) word = select(address.exists, word, 0);
  return unpack_texel(texture.layout, stored);
}

Words query_size(const Texture& texture, Int level_index) {
  if (texture.target == TextureTarget::buffer) return {UInt(texture.length()), 0, 0, 0};
  const Level level = texture.level(Bounds().limit(level_index, texture.last_level()));
  Words size{0, 0, 0, 0};
  for (uint32_t axis = 0; axis < texture.shape.dimensions; ++axis) size[axis] = UInt(level.size[axis]);
  if (texture.shape.is_array) size[texture.shape.dimensions] = UInt(texture.length());
  return size;
}

Words query_samples(const Texture& texture) { return {UInt(last_sample(texture) + 1), 0, 0, 0}; }

}  // namespace tessera::kernels
