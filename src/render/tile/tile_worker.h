#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "render/bins.h"
#include "render/pipeline.h"
#include "render/tile/fragments.h"
#include "render/tile/shader_stage.h"

namespace tessera::render {

// The framebuffer of a pass that is being drawn.
struct TileTargets {
  explicit TileTargets(const Framebuffer& framebuffer);

  const Framebuffer& framebuffer;
  TileGrid grid;
  uint32_t attachments = 0;                           // A bit for each that is there.
  std::array<TileState*, attachment_count> states{};  // Of each attachment's first layer.
};

// Draws one tile at a time, visibility first: primitives are rasterised and tested in order, and only what is left
// uncovered at the end is shaded.
class TileWorker {
 public:
  TileWorker();

  void draw(const TileTargets& targets, uint32_t tile, std::span<const Bins* const> bins);

 private:
  void collect_segments(uint32_t tile, std::span<const Bins* const> bins);
  bool draw_segments(const TileTargets& targets, uint32_t tile, bool may_bet);
  bool is_drawn_already(std::span<const Segment* const> segments);
  void prefetch_after(size_t index) const;
  void begin(const TileTargets& targets, uint32_t tile);
  void clear(const ClearItem& clear);
  TestPlanes planes_for(const SampleTests& tests);
  bool draw_segment(const Segment& segment, const Pipeline& pipeline);
  void test_first_if_overdrawn(FragmentRun& run);
  bool shade_listed();
  template <class Mask>
  bool remove_hidden();

  Tile tile_;
  uint32_t color_attachments_ = 0;
  std::vector<const Segment*> heads_;
  std::vector<const Segment*> segments_;
  std::vector<FragmentRun> runs_;
  TestPlanes late_planes_;
  Comparison open_bet_ = Comparison::never;  // That of the listed runs which are bets.
  uint32_t fragments_with_own_depth_ = 0;    // So far in this tile, of pipelines that have halves.
  FragmentList list_;
  ShaderStage shader_stage_;
};

}  // namespace tessera::render
