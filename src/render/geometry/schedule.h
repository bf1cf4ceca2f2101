#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "render/geometry/assembly.h"
#include "render/pass_items.h"

namespace tessera::render {

// The same primitives of one or more consecutive instances: the unit whose vertices are shaded together.
struct Chunk {
  std::span<const VertexRun> runs;  // Of the whole draw.
  uint32_t first_primitive;
  uint32_t primitive_count;
  uint32_t first_instance;
  uint32_t instance_count;
};

// How a draw is cut into chunks. This depends on the draw alone, never on the number of threads.
class DrawPlan {
 public:
  DrawPlan() = default;  // For a clear, which counts as one chunk.
  DrawPlan(const DrawItem& draw, std::span<const VertexRun> restart_runs);

  uint64_t chunk_count() const { return chunk_count_; }
  uint64_t primitive_count() const { return uint64_t{primitives_} * instances_; }
  Chunk chunk(uint64_t index) const;

 private:
  std::span<const VertexRun> restart_runs_;
  VertexRun whole_run_;
  uint32_t primitives_ = 0;  // Of one instance.
  uint32_t instances_ = 0;
  uint32_t primitives_per_chunk_ = 1;
  uint32_t instances_per_chunk_ = 1;
  uint64_t chunk_count_ = 1;
};

// One chunk of a large draw, or the only chunks of several small items.
struct GeometryTask {
  uint32_t number;  // Counts up in submission order.
  uint32_t first_item;
  uint32_t end_item;
  uint64_t chunk;
};

// Hands a pass's geometry out to threads, in order.
class GeometrySchedule {
 public:
  explicit GeometrySchedule(std::span<const PassItem> items);

  const PassItem& item(uint32_t index) const { return items_[index]; }
  const DrawPlan& plan(uint32_t index) const { return plans_[index]; }
  bool is_worth_spreading() const;

  std::optional<GeometryTask> take_task();
  bool is_finished() const { return next_item_ == items_.size(); }

 private:
  std::span<const PassItem> items_;
  std::vector<std::vector<VertexRun>> restart_runs_;
  std::vector<DrawPlan> plans_;
  uint64_t total_cost_ = 0;
  bool logs_primitives_ = false;

  std::mutex mutex_;
  uint32_t next_number_ = 0;
  uint32_t next_item_ = 0;
  uint64_t next_chunk_ = 0;
};

}  // namespace tessera::render
