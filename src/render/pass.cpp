#include "render/pass.h"

#include <algorithm>
#include <atomic>
#include <memory>

#include "base/profile.h"
#include "base/settings.h"
#include "base/spare_list.h"
#include "base/task_pool.h"
#include "render/geometry/geometry_worker.h"
#include "render/tile/tile_worker.h"

namespace tessera::render {
namespace {

// A wave's vertices and bins should still be in the last-level cache when the tiles read them.
size_t wave_budget() { return (size_t{8} + 2 * settings().threads) << 20; }

constexpr size_t cost_worth_spreading = 10'000;

// Workers hold hundreds of kilobytes, so they are kept between passes. One that an exception cut short is dropped.
template <class Worker>
SpareList<std::unique_ptr<Worker>>& spare_workers() {
  static auto* const spares = new SpareList<std::unique_ptr<Worker>>(2 * settings().threads);
  return *spares;
}

template <class Worker>
std::unique_ptr<Worker> take_worker() {
  std::unique_ptr<Worker> worker = spare_workers<Worker>().take();
  return worker ? std::move(worker) : std::make_unique<Worker>();
}

// In reverse, so that each slot tends to get the worker whose memory its thread has in cache.
template <class Worker>
void give_back(std::vector<std::unique_ptr<Worker>>& workers) {
  for (; !workers.empty(); workers.pop_back()) {
    if (workers.back()) spare_workers<Worker>().give(std::move(workers.back()));
  }
}

using GeometryWorkers = std::vector<std::unique_ptr<GeometryWorker>>;

GeometryWorkers run_geometry(GeometrySchedule& schedule, const TileGrid& grid) {
  GeometryWorkers workers(settings().threads);
  std::atomic<size_t> bytes_used = 0;
  const auto run_task = [&](uint32_t slot) {
    const std::optional<GeometryTask> task = bytes_used < wave_budget() ? schedule.take_task() : std::nullopt;
    if (!task) return false;
    std::unique_ptr<GeometryWorker>& worker = workers[slot];
    if (!worker) {
      worker = take_worker<GeometryWorker>();
      worker->reset(grid);
    }
    const size_t bytes_before = worker->bytes_used();
    worker->run(schedule, *task);
    bytes_used += worker->bytes_used() - bytes_before;
    return true;
  };
  parallel_tasks(run_task, schedule.is_worth_spreading());
  std::erase(workers, nullptr);
  return workers;
}

void write_feedback(const GeometryWorkers& workers) {
  std::vector<Capture> captures;
  for (const auto& worker : workers)
    captures.insert(captures.end(), worker->captures().begin(), worker->captures().end());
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
  std::vector<const Bins*> bins;
  for (const auto& worker : geometry) bins.push_back(&worker->bins());
  const std::vector<uint32_t> tiles = tiles_used_in(bins, targets.grid.count());
  std::vector<std::unique_ptr<TileWorker>> workers(settings().threads);
  std::atomic<size_t> next = 0;
  const auto draw_tile = [&](uint32_t slot) {
    const size_t index = next++;
    if (index >= tiles.size()) return false;
    if (!workers[slot]) workers[slot] = take_worker<TileWorker>();
    workers[slot]->draw(targets, tiles[index], bins);
    return true;
  };
  parallel_tasks(draw_tile, spread && tiles.size() > 1);
  give_back(workers);
}

}  // namespace

void RenderPass::execute() {
  profile::add(profile::Tally::passes, 1);
  for (Image* image : sampled_images) image->prepare_to_read();
  const TileTargets targets(framebuffer);
  GeometrySchedule schedule(items);
  while (!schedule.is_finished()) {
    GeometryWorkers workers = run_geometry(schedule, targets.grid);
    write_feedback(workers);
    draw_tiles(workers, targets, cost >= cost_worth_spreading);
    for (const auto& worker : workers) worker->reset({});
    give_back(workers);
  }
}

}  // namespace tessera::render
