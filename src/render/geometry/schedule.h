#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "base/arena.h"
#include "base/function_ref.h"
#include "render/geometry/assembly.h"
#include "render/geometry/tessellation_stages.h"
#include "render/pass_items.h"

namespace tessera::render {

// How a draw is cut into chunks. This depends on the draw alone, never on the number of threads.
class DrawPlan {
 public:
  DrawPlan() = default;  // For a clear, which counts as one chunk.
  DrawPlan(const DrawItem& draw, std::span<const VertexRun> restart_runs);

  uint64_t chunk_count() const { return chunk_count_; }
  uint64_t primitive_count() const { return uint64_t{primitives_} * instances_; }
  uint64_t cost() const { return cost_; }  // In plain primitives.
  Chunk chunk(uint64_t index) const;

 private:
  std::span<const VertexRun> restart_runs_;
  VertexRun whole_run_;
  uint32_t primitives_ = 0;  // Of one instance.
  uint32_t instances_ = 0;
  uint32_t primitives_per_chunk_ = 1;
  uint32_t instances_per_chunk_ = 1;
  uint64_t chunk_count_ = 1;
  uint64_t cost_ = 16;  // Any item has some.
};

// One chunk of a large draw, the only chunks of several small items, or one piece of a chunk of patches.
struct GeometryTask {
  uint32_t number;  // Counts up in submission order.
  uint32_t first_item;
  uint32_t end_item;
  uint64_t chunk;
  const PatchGroup* group = nullptr;
  const PatchPiece* piece = nullptr;
};

// Hands a pass's geometry out to threads, in order.
class GeometrySchedule {
 public:
  explicit GeometrySchedule(std::span<const PassItem> items);

  const PassItem& item(uint32_t index) const { return items_[index]; }
  const DrawPlan& plan(uint32_t index) const { return plans_[index]; }
  bool is_worth_spreading() const;

  // Has `control` run on the patches that come next, in parallel and up to a memory budget, unless some are still left
  // from the last call. No task may be running.
  void prepare_patches(FunctionRef<void(PatchGroup& group, uint32_t slot)> control);
  // None at the end, and at patches that are not prepared.
  std::optional<GeometryTask> take_task();
  bool is_finished() const { return next_item_ == items_.size(); }

 private:
  bool has_patches(uint32_t item) const;
  void finish_chunk();

  std::span<const PassItem> items_;
  std::vector<std::vector<VertexRun>> restart_runs_;
  std::vector<DrawPlan> plans_;
  uint64_t total_cost_ = 0;
  bool logs_primitives_ = false;
  bool has_any_patches_ = false;
  Arena patch_records_;
  std::vector<PatchGroup> groups_;

  std::mutex mutex_;
  uint32_t next_number_ = 0;
  uint32_t next_item_ = 0;
  uint64_t next_chunk_ = 0;
  uint32_t next_group_ = 0;
  uint32_t next_piece_ = 0;
};

}  // namespace tessera::render
