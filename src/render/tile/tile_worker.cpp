#include "render/tile/tile_worker.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "render/kernel_sets.h"
#include "render/pipeline.h"
#include "render/tile/depth_recipe.h"

namespace tessera::render {
namespace {

const Pipeline& choose_pipeline(const DrawItem& draw, bool may_bet) {
  const bool bets =
      may_bet && draw.pipeline->opaque_twin && !draw.fragment_kernels->has_lost_a_bet.load(std::memory_order_relaxed);
  return bets ? *draw.pipeline->opaque_twin : *draw.pipeline;
}

// Takes from a fragment what is hidden, and returns the rest.
PixelMask keep_visible(FragmentList& list, size_t index, PixelMask hidden) {
  return list.fragments[index].pixels &= ~hidden;
}

Coverage keep_visible(FragmentList& list, size_t index, const Coverage& hidden) {
  const Coverage visible = list.coverage[index].without(hidden);
  list.set_coverage(index, visible);
  return visible;
}

// Returns whether it left any fragment empty.
template <bool occludes, class Mask>
bool hide(FragmentList& list, const FragmentRun& run, std::array<Mask, tile_blocks>& hidden) {
  uint32_t signs = 0;
  for (size_t index = run.end, begin = run.begin; index-- > begin;) {
    Mask& covered = hidden[list.fragments[index].block];
    const Mask before = covered;
    const Mask visible = keep_visible(list, index, before);
    signs |= list.fragments[index].pixels - 1U;
    if (occludes) covered = before | visible;
  }
  return signs > whole_block;
}

// Whether the run ends with a primitive that has every sample of the tile, as most of a background does.
bool ends_with_full_cover(const FragmentList& list, const FragmentRun& run) {
  if (run.end - run.begin < tile_blocks || run.pipeline->samples > 1) return false;
  const auto last = std::span(list.fragments).subspan(run.end - tile_blocks, tile_blocks);
  if (last.front().primitive != last.back().primitive) return false;
  uint64_t in_all = ~uint64_t{0};
  for (const Fragment& fragment : last) in_all &= std::bit_cast<uint64_t>(fragment);
  return std::bit_cast<Fragment>(in_all).pixels == whole_block;
}

bool is_full(PixelMask pixels, uint32_t /*samples*/) { return pixels == whole_block; }
bool is_full(const Coverage& coverage, uint32_t samples) { return coverage.in_all_samples(samples) == whole_block; }

}  // namespace

TileTargets::TileTargets(const Framebuffer& framebuffer) : framebuffer(framebuffer), grid(framebuffer) {
  for (uint32_t index = 0; index < attachment_count; ++index) {
    const Attachment& attachment = attachment_at(framebuffer, index);
    if (!attachment.image) continue;
    attachments |= 1U << index;
    states[index] = attachment.image->tiles_for_drawing(attachment.level, attachment.first_layer);
  }
}

// Not defaulted where it is declared, so that making a worker does not zero its large arrays.
TileWorker::TileWorker() = default;

void TileWorker::draw(const TileTargets& targets, uint32_t tile, std::span<const Bins* const> bins) {
  const profile::Timer timer(profile::Stage::rasterising);
  collect_segments(tile, bins);
  // Neither a query's count nor a shader's side effects can be taken back.
  const bool may_bet = std::ranges::none_of(segments_, [](const Segment* segment) {
    const DrawItem* draw = segment->batch->item.draw;
    return draw && (draw->pipeline->queries[Counter::samples_passed] || draw->pipeline->has_effects);
  });
  if (!draw_segments(targets, tile, may_bet)) draw_segments(targets, tile, false);
  for_each_bit(targets.attachments, [&](unsigned index) { tile_.buffers[index].end(); });
}

// Many shaders have a discard that they never reach, and many programs blend surfaces whose alpha is always 1. Betting
// on opaque pixels lets them go visibility first, and only those that end up visible need to confirm it: the nearest
// fragment of all is also the nearest of those that are kept, and hides the rest. That holds while every draw keeps
// the nearest by the same comparison, so any other settles the bet first.
// Returns false if a bet is lost. Nothing has reached the images then, and the tile can start again.
bool TileWorker::draw_segments(const TileTargets& targets, uint32_t tile, bool may_bet) {
  begin(targets, tile);
  size_t index = 0;
  for (; index < segments_.size() && segments_[index]->batch->item.clear; ++index)
    clear(*segments_[index]->batch->item.clear);
  if (index < segments_.size() && is_drawn_already(std::span(segments_).subspan(index))) return true;
  for (; index < segments_.size(); ++index) {
    prefetch_after(index);
    const Segment* segment = segments_[index];
    const PassItem& item = segment->batch->item;
    const Pipeline* pipeline = item.draw ? &choose_pipeline(*item.draw, may_bet) : nullptr;
    if (open_bet_ != Comparison::never && (!pipeline || pipeline->keeps_nearest_by != open_bet_) && !shade_listed())
      return false;
    if (!pipeline) {
      clear(*item.clear);
    } else if (!draw_segment(*segment, *pipeline)) {
      return false;
    }
  }
  return shade_listed();
}

bool TileWorker::is_drawn_already(std::span<const Segment* const> segments) {
  if (!segments[0]->batch->item.draw->pipeline->draws_only_depth) return false;
  TileBuffer& depth = tile_.buffers[depth_attachment];
  const std::optional<TileRecipe> recipe =
      depth.clear_value() ? depth_recipe(*depth.clear_value(), segments) : std::nullopt;
  return recipe && depth.already_holds(*recipe);
}

// Each thread's bin is in order already, the latest first.
void TileWorker::collect_segments(uint32_t tile, std::span<const Bins* const> bins) {
  heads_.clear();
  for (const Bins* some : bins) {
    if (const Segment* latest = some->latest(tile)) heads_.push_back(latest);
  }
  segments_.clear();
  while (!heads_.empty()) {
    const auto latest = std::ranges::max_element(heads_, {}, [](const Segment* head) { return head->batch->order; });
    segments_.push_back(*latest);
    *latest = (*latest)->next;
    if (!*latest) heads_.erase(latest);
  }
  std::ranges::reverse(segments_);
}

void TileWorker::prefetch_after(size_t index) const {
  if (index + 1 < segments_.size()) segments_[index + 1]->prefetch_vertices(0);
  if (index + 2 >= segments_.size()) return;
  const Segment& later = *segments_[index + 2];
  constexpr uint32_t per_line = 64 / sizeof(Primitive);
  for (uint32_t at = 0; at < std::min(later.count, 8 * per_line); at += per_line)
    __builtin_prefetch(later.primitives + at);
  __builtin_prefetch(later.batch->item.draw);
}

void TileWorker::begin(const TileTargets& targets, uint32_t tile) {
  const TileGrid& grid = targets.grid;
  const uint32_t column = tile % grid.columns;
  const uint32_t row = tile / grid.columns % grid.rows;
  const uint32_t layer = tile / grid.columns / grid.rows;
  tile_.x = static_cast<int32_t>(column * tile_size);
  tile_.y = static_cast<int32_t>(row * tile_size);
  tile_.framebuffer_height = targets.framebuffer.height;
  fragments_with_own_depth_ = 0;
  color_attachments_ = targets.attachments % (1U << depth_attachment);
  for_each_bit(targets.attachments, [&](unsigned index) {
    const Attachment& attachment = attachment_at(targets.framebuffer, index);
    TileState& state = targets.states[index][attachment.image->tile_number(attachment.level, layer, column, row)];
    tile_.buffers[index].begin(attachment, layer, tile_.x, tile_.y, state);
  });
}

void TileWorker::clear(const ClearItem& clear) {
  // Listed fragments are through with depth and stencil, and wait only to write colours.
  if (clear.attachments % (1U << depth_attachment) != 0) shade_listed();
  for_each_bit(clear.attachments, [&](unsigned index) { tile_.buffers[index].clear(clear.clears[index], clear.area); });
}

TestPlanes TileWorker::planes_for(const SampleTests& tests) {
  const auto plane = [&](uint32_t attachment, bool writes) {
    return reinterpret_cast<int32_t*>(tile_.buffers[attachment].texels(writes ? Access::write : Access::read));
  };
  return {.depth = tests.tests_depth ? plane(depth_attachment, tests.writes_depth) : nullptr,
          .stencil = tests.tests_stencil ? plane(stencil_attachment, tests.writes_stencil) : nullptr};
}

bool TileWorker::draw_segment(const Segment& segment, const Pipeline& pipeline) {
  TestPlanes early_planes = planes_for(pipeline.early);
  late_planes_ = planes_for(pipeline.late);
  for (uint32_t next = 0; next < segment.count;) {
    FragmentRun run{&pipeline, &segment, list_.count};
    next = rasterise({pipeline, segment, tile_.x, tile_.y, early_planes, list_}, next);
    run.end = list_.count;
    if (pipeline.testing_half) test_first_if_overdrawn(run);
    const bool listed_any = run.end > run.begin;
    if (listed_any) runs_.push_back(run);
    if (listed_any && pipeline.is_bet) open_bet_ = pipeline.keeps_nearest_by;
    // Whatever comes next must see the depth and stencil that late tests write.
    if ((next < segment.count || (run.pipeline->tests_late && listed_any)) && !shade_listed()) return false;
  }
  if (Query* query = pipeline.queries[Counter::samples_passed]) {
    query->value += (pipeline.tests_late ? late_planes_ : early_planes).samples_passed;
  }
  return true;
}

// No early test spares a shader that finds its own depth, such as the spheres of a molecule. Where those lie many deep,
// it pays to run it without its colours first, and then again on what passes and stays visible.
void TileWorker::test_first_if_overdrawn(FragmentRun& run) {
  constexpr uint32_t least_layers = 2;
  fragments_with_own_depth_ += run.end - run.begin;
  if (fragments_with_own_depth_ <= least_layers * tile_blocks) return;
  shader_stage_.shade({run.pipeline->testing_half, run.segment, run.begin, run.end}, list_, tile_, late_planes_);
  for (uint32_t index = run.begin; index < run.end; ++index) list_.set_coverage(index, list_.coverage[index]);
  run.pipeline = run.pipeline->coloring_half;
  list_.count = run.end = list_.drop_empty(run.begin, run.end, *run.pipeline);
}

// Only the last run can be one that tests late. Returns false if a bet is lost.
bool TileWorker::shade_listed() {
  if (runs_.empty()) return true;
  const bool covers_tile = runs_[0].pipeline->samples == 1 ? remove_hidden<PixelMask>() : remove_hidden<Coverage>();
  if (covers_tile) for_each_bit(color_attachments_, [&](unsigned index) { tile_.buffers[index].forget(); });
  const bool bets_hold = std::ranges::all_of(runs_, [&](const FragmentRun& run) {
    return run.begin == run.end || shader_stage_.shade(run, list_, tile_, late_planes_);
  });
  runs_.clear();
  list_.count = 0;
  open_bet_ = Comparison::never;
  return bets_hold;
}

// Walks from the last fragment to the first, taking from each what later opaque ones cover. Returns whether nothing
// that the tile held before can show.
template <class Mask>
bool TileWorker::remove_hidden() {
  std::array<Mask, tile_blocks> hidden{};
  bool hides_any = false;
  bool hides_all = false;
  bool all_may_be_hidden = true;
  for (auto run = runs_.rbegin(); run != runs_.rend(); ++run) {
    const Pipeline& pipeline = *run->pipeline;
    const bool hid_before = std::exchange(hides_any, hides_any || pipeline.occludes);
    all_may_be_hidden &= pipeline.may_be_hidden;
    if (!hides_any || !pipeline.may_be_hidden) continue;
    if (!hid_before && pipeline.occludes && ends_with_full_cover(list_, *run)) {
      run->begin = run->end - tile_blocks;
      hides_all = true;
    } else if (hides_all) {
      run->end = run->begin;
    } else if (pipeline.occludes ? hide<true>(list_, *run, hidden) : hide<false>(list_, *run, hidden)) {
      run->end = list_.drop_empty(run->begin, run->end, pipeline);
    }
  }
  if (!hides_any || !all_may_be_hidden) return false;
  if (hides_all) return true;
  const Mask everywhere = std::accumulate(hidden.begin(), hidden.end(), hidden[0], std::bit_and<Mask>());
  return is_full(everywhere, runs_[0].pipeline->samples);
}

}  // namespace tessera::render
