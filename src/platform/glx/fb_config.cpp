#include "platform/glx/fb_config.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tessera::platform::glx {
namespace {

// Those that most programs can use come first, as a server may have fewer visuals than we have configs.
std::vector<FbConfig> configs_for(const x11::VisualFormat& visual) {
  std::vector<FbConfig> found;
  for (const Config& buffers : configs()) {
    if (!buffers.color.is_enough_for(visual.color_bits())) continue;
    for (const bool is_double_buffered : {true, false}) {
      found.push_back({.buffers = &buffers, .is_double_buffered = is_double_buffered, .is_srgb = false});
      if (buffers.color.srgb_format != Format::none)
        found.push_back({.buffers = &buffers, .is_double_buffered = is_double_buffered, .is_srgb = true});
    }
  }
  std::ranges::sort(found, {}, [](const FbConfig& config) {
    const DepthStencilLayout& depth_stencil = config.buffers->depth_stencil;
    return std::tuple(config.is_srgb, config.buffers->samples, -depth_stencil.depth_bits - depth_stencil.stencil_bits,
                      -config.buffers->color.bits(), !config.is_double_buffered);
  });
  return found;
}

}  // namespace

// Old programs know a config only by its visual. So each config gets a visual of its own, like the root window's, while
// they last. Each other kind of visual gets the two fullest configs, and any visual that is left over the fullest.
ScreenConfigs::ScreenConfigs(int screen, const x11::ScreenFormats& formats) {
  std::map<std::pair<int, int>, std::vector<const x11::VisualFormat*>> kinds;
  for (const x11::VisualFormat& visual : formats.visuals) kinds[{visual.visual_class, visual.depth}].push_back(&visual);
  for (const auto& [kind, visuals] : kinds) {
    std::vector<FbConfig> offered = configs_for(*visuals.front());
    if (visuals.front() != &formats.visuals.front()) offered.resize(2, offered.front());
    const size_t first = configs_.size();
    for (size_t i = 0; i < offered.size(); ++i) {
      const x11::VisualFormat& visual = *visuals[i < visuals.size() ? i : 0];
      FbConfig& config = configs_.emplace_back(offered[i]);
      config.id = static_cast<int>(configs_.size());
      config.screen = screen;
      config.visual = visual.id;
      config.visual_class = visual.visual_class;
      config.is_translucent = visual.depth > visual.color_bits();
    }
    for (size_t i = 0; i < visuals.size(); ++i) by_visual_[visuals[i]->id] = first + (i < offered.size() ? i : 0);
  }
}

const FbConfig* ScreenConfigs::of_visual(uint32_t visual) const {
  const auto found = by_visual_.find(visual);
  return found == by_visual_.end() ? nullptr : &configs_[found->second];
}

}  // namespace tessera::platform::glx
