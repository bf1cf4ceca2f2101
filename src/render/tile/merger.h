#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "kernels/fragment_lanes.h"
#include "render/tile/fragments.h"
#include "render/tile/lane_packing.h"

namespace tessera::render {

struct ColorTarget;

// Tells the merge kernels where shaded colours go. Where two fragments of a load overlap and their order matters, the
// first is merged before the second.
class Merger {
 public:
  void merge(const LaneLoad& load, kernels::FragmentLanes& lanes, Tile& tile);

 private:
  // Lanes that can be merged together.
  struct Stretch {
    uint32_t first_fragment;
    uint32_t first_lane;
    uint32_t end_lane;
  };

  uint32_t whole_blocks_at_end(const LaneLoad& load, const Tile& tile) const;
  void merge_whole_blocks(const LaneLoad& load, const Stretch& stretch, kernels::FragmentLanes& lanes, Tile& tile);
  void merge_single_sample(const LaneLoad& load, kernels::FragmentLanes& lanes, Tile& tile);
  void merge_by_sample(LaneLoad load, kernels::FragmentLanes& lanes, Tile& tile);
  void merge_multisample(const LaneLoad& load, const ColorTarget& target, kernels::FragmentLanes& lanes, Tile& tile);
  void add_sample_items(const Fragment& fragment, const Coverage& written, const LaneLoad& load, uint32_t first_lane);
  void run(const LaneLoad& load, const ColorTarget& target, const kernels::FragmentLanes& lanes, Tile& tile,
           const Stretch& stretch, std::optional<kernels::MergeItem> lane_item);

  std::array<uint32_t, kernels::max_fragment_lanes * max_samples + kernels::lane_padding> sample_items_{};
  uint32_t sample_item_count_ = 0;
  // What the current stretch writes. All zero between stretches.
  std::array<PixelMask, tile_blocks> written_pixels_{};
  std::array<Coverage, tile_blocks> written_samples_{};
};

}  // namespace tessera::render
