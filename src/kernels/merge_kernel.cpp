#include "kernels/merge_kernel.h"

#include "ir/function.h"
#include "kernels/arguments.h"
#include "kernels/blender.h"

namespace tessera::kernels {
namespace {

using namespace ir;

Words load_source(size_t pointer_offset, MergeItem kind, UInt item) {
  Words color;
  for (uint32_t channel = 0; channel < 4; ++channel) {
    const Pointer lanes = argument<Pointer>(pointer_offset) + channel * sizeof(LaneArray<uint32_t>);
    color[channel] = kind == MergeItem::sample ? load<UInt>(lanes, Int(item >> 16) * 4, Access::constant_all_lanes)
                                               : load_item<UInt>(lanes);
  }
  return color;
}

Words load_texel(Pointer texels, Int offset, uint32_t bytes) {
  // A narrow texel brings its neighbours along in the high bits, which unpacking ignores.
  return load_record(texels, offset, (bytes + 3) / 4, Access::all_lanes);
}

}  // namespace

Function build_merge_kernel(const MergeKey& key) {
  Builder builder;
  const bool in_quads = key.item == MergeItem::quad || key.item == MergeItem::whole_quad;
  const Pointer items = argument<Pointer>(offsetof(MergeArguments, items));
  const UInt item = in_quads ? load_quad_item<UInt>(items) : load_item<UInt>(items);
  // The top half of a quad's item says which pixels of its block are written, and bits 2 and 3 where in that it starts.
  const UInt lane_bit = UInt(1 << 16) << UInt(item_index() & 3);
  Mask covered = key.item == MergeItem::quad ? (item >> (item & 12) & lane_bit) == lane_bit : Mask(true);
  if (key.reads_kept) covered &= load_item<UInt8>(argument<Pointer>(offsetof(MergeArguments, kept))) != 0;

  const uint32_t bytes = format_info(key.format).bytes;
  const Pointer texels = argument<Pointer>(offsetof(MergeArguments, texels));
  const Int offset((item & merge_texel_mask) * bytes);

  BlendInputs inputs;
  inputs.source = load_source(offsetof(MergeArguments, colors), key.item, item);
  inputs.second_source = load_source(offsetof(MergeArguments, second_colors), key.item, item);
  for (size_t channel = 0; channel < 4; ++channel) {
    inputs.constant[channel] = field<Float>(argument<Pointer>(offsetof(MergeArguments, blend_constant)), 4 * channel);
  }
  if (reads_destination(key.blend, key.format)) {
    inputs.stored = in_quads ? load_quad(texels, offset, bytes, Access::all_lanes) : load_texel(texels, offset, bytes);
  }
  const Words merged = blend(key.blend, key.format, inputs);
  if (in_quads) {
    store_quad(texels, offset, bytes, merged, covered, Access::all_lanes);
  } else {
    store_texel(format_info(key.format).layout, texels, offset, merged, covered);
  }
  return builder.finish();
}

Function build_fetch_kernel(Format format) {
  Builder builder;
  const FormatInfo& info = format_info(format);
  const Int offset = load_item<Int>(argument<Pointer>(offsetof(FetchArguments, items))) * info.bytes;
  const Words stored = load_texel(argument<Pointer>(offsetof(FetchArguments, texels)), offset, info.bytes);
  const Words channels = unpack_texel(info.layout, stored);
  for (uint32_t channel = 0; channel < 4; ++channel) {
    store_item(argument<Pointer>(offsetof(FetchArguments, colors)) + channel * sizeof(LaneArray<uint32_t>),
               channels[channel]);
  }
  return builder.finish();
}

}  // namespace tessera::kernels
