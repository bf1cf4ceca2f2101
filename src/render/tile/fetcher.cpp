#include "render/tile/fetcher.h"

#include <algorithm>
#include <numeric>

#include "ir/function.h"
#include "kernels/merge_kernel.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

// The bits of float depth, and stencil values, are what the shader wants already.
void fetch_test_plane(const kernels::FetchArguments& arguments, uint32_t lane_count, const DepthEncoding& encoding) {
  const auto* plane = reinterpret_cast<const uint32_t*>(arguments.texels);
  for (uint32_t lane = 0; lane < lane_count; ++lane) {
    const uint32_t stored = plane[arguments.items[lane]];
    arguments.colors[lane] =
        encoding.is_float ? stored : std::bit_cast<uint32_t>(static_cast<float>(stored) / encoding.scale);
  }
}

}  // namespace

void Fetcher::end_before_overlap(LaneLoad& load) {
  const uint32_t last = std::min(load.end, load.begin + kernels::max_fragment_lanes);
  for (load.end = load.begin; load.end < last; ++load.end) {
    const Fragment& fragment = load.list.fragments[load.end];
    if ((covered_[fragment.block] & fragment.pixels) != 0) break;
    covered_[fragment.block] |= fragment.pixels;
  }
  for (const Fragment& fragment : load.fragments()) covered_[fragment.block] = 0;
}

void Fetcher::fetch(const LaneLoad& load, Tile& tile, kernels::FragmentLanes& lanes) {
  const uint32_t plane = load.sample.value_or(0) * plane_pitch;
  load.for_each_fragment([&](uint32_t index, const FragmentPlace& place) {
    Block<uint32_t> texels;
    std::iota(texels.begin(), texels.end(), plane + load.list.fragments[index].block * block_pixels);
    place.to_lanes(texels, items_);
  });
  for_each_bit(load.pipeline.fetched, [&](unsigned index) {
    const bool is_color = index < depth_attachment;
    const uint32_t first_slot = is_color ? 4 * index : index - depth_attachment + ir::fragment_slot::depth;
    const auto channels = std::span(lanes.stored).subspan(first_slot, is_color ? 4 : 1);
    const Format format = load.pipeline.fetched_formats[index];
    if (format == Format::none) {
      for (auto& channel : channels) std::fill_n(channel.begin(), load.lane_count, 0);
      return;
    }
    const kernels::FetchArguments arguments{items_.data(), tile.buffers[index].texels(Access::read),
                                            channels[0].data()};
    if (is_color) return kernel_for(index, format).run(&arguments, load.lane_count);
    fetch_test_plane(arguments, load.lane_count,
                     index == depth_attachment ? load.pipeline.depth_encoding : DepthEncoding{});
  });
}

const exec::Kernel& Fetcher::kernel_for(uint32_t color, Format format) {
  Unpacker& unpacker = unpackers_[color];
  if (unpacker.format != format) unpacker = {format, exec::share_kernel("fetch", kernels::build_fetch_kernel(format))};
  return *unpacker.kernel;
}

}  // namespace tessera::render
