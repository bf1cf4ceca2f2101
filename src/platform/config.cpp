#include "platform/config.h"

#include <array>
#include <iterator>

namespace tessera::platform {
namespace {

constexpr ColorLayout color_layouts[] = {
    {Format::rgba8, Format::srgb8_alpha8, 8, 8, 8, 8},
    {Format::rgb8, Format::srgb8, 8, 8, 8, 0},
    {Format::rgb565, Format::none, 5, 6, 5, 0},
};

constexpr DepthStencilLayout depth_stencil_layouts[] = {
    {Format::none, 0, 0},
    {Format::depth16, 16, 0},
    {Format::depth24, 24, 0},
    {Format::depth24, 24, 8},
};

constexpr int sample_counts[] = {0, 2, 4, 8};

constexpr auto all_configs = [] {
  std::array<Config, std::size(color_layouts) * std::size(depth_stencil_layouts) * std::size(sample_counts)> all{};
  int count = 0;
  for (const ColorLayout& color : color_layouts) {
    for (const int samples : sample_counts) {
      for (const DepthStencilLayout& depth_stencil : depth_stencil_layouts) {
        all[count] = {count + 1, color, depth_stencil, samples};
        ++count;
      }
    }
  }
  return all;
}();

}  // namespace

std::span<const Config> configs() { return all_configs; }

}  // namespace tessera::platform
