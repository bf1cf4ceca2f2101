#pragma once

#include <array>
#include <cstdint>

#include "base/ref.h"
#include "exec/kernel.h"
#include "render/tile/lane_packing.h"

namespace tessera::render {

// Brings the tile's texels to the lanes of a shader that reads the framebuffer.
class Fetcher {
 public:
  // Shortens the load so that no fragment lies on an earlier one, whose colour it would have to see.
  void end_before_overlap(LaneLoad& load);
  void fetch(const LaneLoad& load, Tile& tile, kernels::FragmentLanes& lanes);

 private:
  struct Unpacker {
    Format format = Format::none;
    Ref<exec::Kernel> kernel;
  };

  const exec::Kernel& kernel_for(uint32_t color, Format format);

  kernels::LaneArray<uint32_t> items_{};
  std::array<PixelMask, tile_blocks> covered_{};  // All zero between calls.
  std::array<Unpacker, ir::max_color_outputs> unpackers_;
};

}  // namespace tessera::render
