#include "render/geometry/schedule.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/task_pool.h"
#include "kernels/program_layout.h"
#include "render/geometry/geometry_stage.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

constexpr uint64_t task_cost = 1024;

// A chunk's vertices should stay in the second-level cache between shading and culling.
constexpr uint32_t chunk_bytes = 384 << 10;

uint32_t most_primitives_per_chunk(const DrawItem& draw, const Assembler& assembler, uint64_t total) {
  const kernels::ProgramLayout& layout = *draw.pipeline->layout;
  // Where a line's stipple starts depends on the lengths of all those before it in the strip.
  constexpr uint32_t longest_stippled_strip = 1 << 20;
  if (draw.pipeline->raster.stipples_lines && !assembler.is_plain_list() && !layout.has_stage(ir::Stage::geometry)) {
    return longest_stippled_strip;
  }
  // An indexed mesh has about one vertex for each primitive; larger chunks shade fewer of them twice.
  const bool shares_vertices = draw.index_size != 0 || !assembler.is_plain_list();
  const size_t shaded_bytes = std::max(layout.outputs_of(ir::Stage::vertex).stride(), 16U) *
                              size_t{shares_vertices ? 1 : assembler.corners_per_primitive()};
  const uint32_t patch_vertices =
      std::max(assembler.corners_per_primitive(), layout.program->tessellation.output_vertices);
  const size_t bytes =
      shaded_bytes + (layout.has_patches ? layout.patch_stride(patch_vertices) : amplified_bytes(layout));
  constexpr uint64_t chunks_wanted = 8;
  const uint64_t by_balance = std::clamp<uint64_t>(total / chunks_wanted, task_cost, 8 * task_cost);
  return static_cast<uint32_t>(std::min<uint64_t>(by_balance, std::max<size_t>(chunk_bytes / bytes, 16)));
}

void count_submitted(const DrawItem& draw, std::span<const VertexRun> restart_runs, uint64_t primitives) {
  uint64_t vertices = draw.restarts ? 0 : draw.count;
  for (const VertexRun& run : restart_runs) vertices += run.length;
  draw.pipeline->count(Counter::vertices_submitted, vertices * draw.instance_count);
  draw.pipeline->count(Counter::primitives_submitted, primitives);
}

}  // namespace

DrawPlan::DrawPlan(const DrawItem& draw, std::span<const VertexRun> restart_runs)
    : restart_runs_(restart_runs),
      whole_run_{.length = draw.restarts ? 0 : draw.count},
      instances_(draw.instance_count) {
  const Assembler assembler = assembler_for(draw);
  const VertexRun& last_run = restart_runs.empty() ? whole_run_ : restart_runs.back();
  primitives_ = last_run.first_primitive + assembler.primitives_in(last_run.length);
  count_submitted(draw, restart_runs, primitive_count());
  constexpr size_t plain_primitive_bytes = 64;
  const uint64_t weight = 1 + amplified_bytes(*draw.pipeline->layout) / plain_primitive_bytes;
  cost_ += std::min<uint64_t>(primitive_count(), UINT32_MAX) * weight;
  if (primitive_count() <= 16 && instances_ == 1) {
    primitives_per_chunk_ = 16;
    chunk_count_ = primitives_ != 0;
    return;
  }
  if (primitives_ == 0) {
    chunk_count_ = 0;
    return;
  }
  const uint32_t most = most_primitives_per_chunk(draw, assembler, primitive_count());
  const uint32_t chunks_per_instance = divide_rounding_up(primitives_, most);
  primitives_per_chunk_ = divide_rounding_up(primitives_, chunks_per_instance);
  instances_per_chunk_ = std::max(most / primitives_, 1U);
  chunk_count_ = uint64_t{divide_rounding_up(primitives_, primitives_per_chunk_)} *
                 divide_rounding_up(instances_, instances_per_chunk_);
}

Chunk DrawPlan::chunk(uint64_t index) const {
  const uint32_t chunks_per_instance = divide_rounding_up(primitives_, primitives_per_chunk_);
  const auto first_primitive = static_cast<uint32_t>(index % chunks_per_instance * primitives_per_chunk_);
  const auto first_instance = static_cast<uint32_t>(index / chunks_per_instance * instances_per_chunk_);
  return {
      .runs = restart_runs_.empty() ? std::span(&whole_run_, 1) : restart_runs_,
      .first_primitive = first_primitive,
      .primitive_count = std::min(primitives_per_chunk_, primitives_ - first_primitive),
      .first_instance = first_instance,
      .instance_count = std::min(instances_per_chunk_, instances_ - first_instance),
  };
}

GeometrySchedule::GeometrySchedule(std::span<const PassItem> items) : items_(items) {
  std::vector<const DrawItem*> restarting;
  uint64_t restarting_indices = 0;
  for (const PassItem& item : items) {
    if (!item.draw || !item.draw->restarts) continue;
    restarting.push_back(item.draw);
    restarting_indices += item.draw->count;
  }
  restart_runs_.resize(restarting.size());
  constexpr uint64_t indices_worth_spreading = 1 << 18;
  parallel_for(
      restarting.size(), [&](uint32_t index) { restart_runs_[index] = find_runs(*restarting[index]); },
      restarting_indices >= indices_worth_spreading);

  plans_.reserve(items.size());
  auto next_runs = restart_runs_.begin();
  for (const PassItem& item : items) {
    if (!item.draw) {
      plans_.emplace_back();
    } else {
      plans_.emplace_back(*item.draw, item.draw->restarts ? *next_runs++ : std::span<const VertexRun>());
    }
    total_cost_ += plans_.back().cost();
    has_any_patches_ |= has_patches(plans_.size() - 1);
    logs_primitives_ |= item.draw && item.draw->pipeline->log;
  }
}

// A log is written in order, by one thread.
bool GeometrySchedule::is_worth_spreading() const { return !logs_primitives_ && total_cost_ >= 2 * task_cost; }

bool GeometrySchedule::has_patches(uint32_t item) const {
  return items_[item].draw && items_[item].draw->topology == Topology::patches && plans_[item].chunk_count() != 0;
}

void GeometrySchedule::prepare_patches(FunctionRef<void(PatchGroup& group, uint32_t slot)> control) {
  if (!has_any_patches_ || next_group_ < groups_.size()) return;
  constexpr size_t budget = 4 << 20;
  patch_records_.reset();
  groups_.clear();
  next_group_ = 0;
  uint64_t patch_count = 0;
  for (uint32_t item = next_item_; item < items_.size(); ++item) {
    if (!has_patches(item)) continue;
    uint64_t chunk = item == next_item_ ? next_chunk_ : 0;
    for (; chunk < plans_[item].chunk_count() && patch_records_.bytes_used() < budget; ++chunk) {
      patch_count += groups_.emplace_back(*items_[item].draw, plans_[item].chunk(chunk), patch_records_).patch_count;
    }
  }
  parallel_for(
      groups_.size(), [&](uint32_t index, uint32_t slot) { control(groups_[index], slot); }, patch_count >= task_cost);
  for (const PatchGroup& group : groups_) {
    for (const PatchPiece& piece : group.pieces) total_cost_ += piece.size_bound;
  }
}

void GeometrySchedule::finish_chunk() {
  if (++next_chunk_ < plans_[next_item_].chunk_count()) return;
  next_chunk_ = 0;
  ++next_item_;
}

std::optional<GeometryTask> GeometrySchedule::take_task() {
  const std::lock_guard lock(mutex_);
  if (is_finished()) return std::nullopt;
  GeometryTask task{next_number_++, next_item_, next_item_ + 1, next_chunk_};
  if (has_patches(next_item_)) {
    if (next_group_ == groups_.size()) return std::nullopt;
    task.group = &groups_[next_group_];
    task.piece = &task.group->pieces[next_piece_];
    if (++next_piece_ < task.group->pieces.size()) return task;
    next_piece_ = 0;
    ++next_group_;
    finish_chunk();
  } else if (plans_[next_item_].chunk_count() > 1) {
    finish_chunk();
  } else {
    const auto is_small = [&](uint32_t item) { return plans_[item].chunk_count() <= 1 && !has_patches(item); };
    uint64_t cost = plans_[next_item_].cost();
    while (cost < task_cost && task.end_item < items_.size() && is_small(task.end_item)) {
      cost += plans_[task.end_item++].cost();
    }
    next_item_ = task.end_item;
  }
  return task;
}

}  // namespace tessera::render
