#include "render/geometry/schedule.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/task_pool.h"
#include "kernels/program_layout.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

// Costs count primitives.
constexpr uint64_t item_overhead = 16;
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
  uint32_t bytes = layout.vertex_stage_outputs().stride() * (shares_vertices ? 1 : assembler.corners_per_primitive());
  if (layout.has_stage(ir::Stage::geometry))
    bytes += layout.program->geometry.max_vertices * layout.raster_inputs.stride();
  constexpr uint64_t chunks_wanted = 8;
  const uint64_t by_balance = std::clamp<uint64_t>(total / chunks_wanted, task_cost, 8 * task_cost);
  return static_cast<uint32_t>(std::min<uint64_t>(by_balance, std::max(chunk_bytes / bytes, 16U)));
}

uint64_t cost_of(const DrawPlan& plan) {
  return item_overhead + std::min<uint64_t>(plan.primitive_count(), UINT32_MAX);
}

}  // namespace

DrawPlan::DrawPlan(const DrawItem& draw, std::span<const VertexRun> restart_runs)
    : restart_runs_(restart_runs),
      whole_run_{.length = draw.restarts ? 0 : draw.count},
      instances_(draw.instance_count) {
  const Assembler assembler = assembler_for(draw);
  const VertexRun& last_run = restart_runs.empty() ? whole_run_ : restart_runs.back();
  primitives_ = last_run.first_primitive + assembler.primitives_in(last_run.length);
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
    total_cost_ += cost_of(plans_.back());
    logs_primitives_ |= item.draw && item.draw->pipeline->log;
  }
}

// A log is written in order, by one thread.
bool GeometrySchedule::is_worth_spreading() const { return !logs_primitives_ && total_cost_ >= 2 * task_cost; }

std::optional<GeometryTask> GeometrySchedule::take_task() {
  const std::lock_guard lock(mutex_);
  if (is_finished()) return std::nullopt;
  GeometryTask task{next_number_++, next_item_, next_item_ + 1, next_chunk_};
  if (plans_[next_item_].chunk_count() > 1) {
    if (++next_chunk_ < plans_[next_item_].chunk_count()) return task;
    next_chunk_ = 0;
  } else {
    uint64_t cost = cost_of(plans_[next_item_]);
    while (cost < task_cost && task.end_item < items_.size() && plans_[task.end_item].chunk_count() <= 1) {
      cost += cost_of(plans_[task.end_item++]);
    }
  }
  next_item_ = task.end_item;
  return task;
}

}  // namespace tessera::render
