#include "render/pass.h"

#include <algorithm>
#include <atomic>
#include <memory>

#include "base/profile.h"
#include "base/settings.h"
#include "base/trace.h"

#include "base/task_pool.h"
#include "render/compute.h"
#include "render/decoded_texels.h"
#include "render/geometry/geometry_worker.h"
#include "render/texture_binding.h"
#include "render/tile/tile_worker.h"

namespace tessera::render {
namespace {

// A wave's vertices and bins should still be in the last-level cache when the tiles read them.
size_t wave_budget() { return (size_t{8} + 2 * settings().threads) << 20; }

constexpr size_t cost_worth_spreading = 10'000;

// Workers hold hundreds of kilobytes, so they are kept between passes: by slot, since that memory is in the cache of
// the thread that last used it. One that an exception cut short is dropped.
template <class Worker>
class Workers {
 public:
  bool has(uint32_t slot) const { return workers_[slot] != nullptr; }

  Worker& operator[](uint32_t slot) {
    if (!has(slot)) workers_[slot].reset(spares()[slot].exchange(nullptr));
    if (!has(slot)) workers_[slot] = std::make_unique<Worker>();
    return *workers_[slot];
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (const std::unique_ptr<Worker>& worker : workers_) {
      if (worker) visit(*worker);
    }
  }

  void give_back() {
    for (size_t slot = 0; slot < workers_.size(); ++slot) {
      if (has(slot)) delete spares()[slot].exchange(workers_[slot].release());
    }
  }

 private:
  static std::array<std::atomic<Worker*>, max_threads>& spares() {
    static constinit std::array<std::atomic<Worker*>, max_threads> by_slot{};
    return by_slot;
  }

  std::vector<std::unique_ptr<Worker>> workers_{settings().threads};
};

using GeometryWorkers = Workers<GeometryWorker>;

GeometryWorkers run_geometry(GeometrySchedule& schedule, const TileGrid& grid) {
  const trace::Span span("geometry");
  GeometryWorkers workers;
  std::atomic<size_t> bytes_used = 0;
  const auto worker_at = [&](uint32_t slot) -> GeometryWorker& {
    if (!workers.has(slot)) workers[slot].reset(grid);
    return workers[slot];
  };
  const auto run_task = [&](uint32_t slot) {
    const std::optional<GeometryTask> task = bytes_used < wave_budget() ? schedule.take_task() : std::nullopt;
    if (!task) return false;
    GeometryWorker& worker = worker_at(slot);
    const size_t bytes_before = worker.bytes_used();
    worker.run(schedule, *task);
    bytes_used += worker.bytes_used() - bytes_before;
    return true;
  };
  while (!schedule.is_finished() && bytes_used < wave_budget()) {
    schedule.prepare_patches([&](PatchGroup& group, uint32_t slot) { worker_at(slot).control(group); });
    parallel_tasks(run_task, schedule.is_worth_spreading());
  }
  return workers;
}

void write_feedback(const GeometryWorkers& workers) {
  std::vector<Capture> captures;
  workers.for_each([&](const GeometryWorker& worker) {
    captures.insert(captures.end(), worker.captures().begin(), worker.captures().end());
  });
  if (!captures.empty()) write_captures(captures);
}

std::vector<uint32_t> tiles_used_in(std::span<const Bins* const> bins, uint32_t tile_count) {
  std::vector<uint8_t> is_used(tile_count);
  for (const Bins* some : bins) {
    for (const uint32_t tile : some->used_tiles()) is_used[tile] = 1;
  }
  std::vector<uint32_t> tiles;
  for (uint32_t tile = 0; tile < tile_count; ++tile) {
    if (is_used[tile]) tiles.push_back(tile);
  }
  return tiles;
}

void draw_tiles(const GeometryWorkers& geometry, const TileTargets& targets, bool spread) {
  const trace::Span span("tiles");
  std::vector<const Bins*> bins;
  geometry.for_each([&](const GeometryWorker& worker) { bins.push_back(&worker.bins()); });
  const std::vector<uint32_t> tiles = tiles_used_in(bins, targets.grid.count());
  Workers<TileWorker> workers;
  const auto draw_tile = [&](uint32_t index, uint32_t slot) { workers[slot].draw(targets, tiles[index], bins); };
  parallel_for(tiles.size(), draw_tile, spread);
  workers.give_back();
}

void describe(const trace::Span& span, const RenderPass& pass) {
  span.note("framebuffer", pass.framebuffer_name);
  span.note("width", pass.framebuffer.width);
  span.note("height", pass.framebuffer.height);
  span.note("samples", pass.framebuffer.samples);
  span.note("draws", std::ranges::count_if(pass.items, [](const PassItem& item) { return item.draw != nullptr; }));
}

}  // namespace

void RenderPass::execute() {
  const trace::Span span(dispatch ? "dispatch" : "pass", groups);
  if (trace::is_on() && !dispatch) describe(span, *this);
  profile::add(profile::Tally::passes, 1);
  std::vector<DecodedUse> decoded;
  for (Image* image : sampled_images) {
    image->prepare_to_read();
    if (image->decoded()) decoded.emplace_back(*image);
  }
  for (Image* image : stored_images) prepare_for_stores(*image);
  if (dispatch) return run_dispatch(*dispatch->kernel, dispatch->resources, *dispatch);
  const TileTargets targets(framebuffer);
  GeometrySchedule schedule(items);
  while (!schedule.is_finished()) {
    GeometryWorkers workers = run_geometry(schedule, targets.grid);
    write_feedback(workers);
    draw_tiles(workers, targets, cost >= cost_worth_spreading);
    workers.for_each([](GeometryWorker& worker) { worker.reset({}); });
    workers.give_back();
  }
}

}  // namespace tessera::render
