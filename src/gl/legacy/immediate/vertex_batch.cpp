#include "gl/legacy/immediate/vertex_batch.h"

#include <algorithm>
#include <bit>
#include <new>
#include <numeric>
#include <utility>

#include "base/arithmetic.h"
#include "gl/context.h"
#include "gl/draw/prepare_draw.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

uint32_t column_of(uint32_t varying, uint32_t location) { return std::popcount(varying & ((1u << location) - 1)); }

}  // namespace

void VertexBatch::grow() {
  const size_t size = std::max<size_t>(2 * values_.size(), 64);
  if (size * sizeof(AttributeValue) > render::max_storage_size) throw std::bad_alloc();
  values_.resize(size);
}

void VertexBatch::add_column(uint32_t location, const AttributeValue& value) {
  while (size_t{vertex_count_} * (width_ + 1) > values_.size()) grow();
  const uint32_t column = column_of(varying_, location);
  for (size_t vertex = vertex_count_; vertex-- > 0;) {
    const AttributeValue* from = &values_[vertex * width_];
    AttributeValue* to = &values_[vertex * (width_ + 1)];
    for (uint32_t index = width_; index > column; --index) to[index] = from[index - 1];
    to[column] = value;
    for (uint32_t index = column; index-- > 0;) to[index] = from[index];
  }
  varying_ |= 1u << location;
  width_ = 0;
  for_each_bit(varying_, [&](unsigned each) { locations_[width_++] = static_cast<uint8_t>(each); });
}

void VertexBatch::add_run(const PrimitiveRun& run) {
  if (run.count == 0) return;
  if (run.mode->is_independent() && !runs_.empty() && runs_.back().mode == run.mode) {
    runs_.back().count += run.count;
  } else {
    runs_.push_back(run);
  }
}

void VertexBatch::end() {
  PrimitiveRun run = std::exchange(open_, {});
  run.count = vertex_count_ - run.first;
  if (run.mode->is_independent()) run.count -= run.count % run.mode->step;
  vertex_count_ = run.first + run.count;
  add_run(run);
}

void VertexBatch::abandon() {
  if (open_.mode) vertex_count_ = std::exchange(open_, {}).first;
}

void VertexBatch::cut() {
  if (!open_.mode || open_.mode->step == 0) return;
  const uint32_t count = (vertex_count_ - open_.first) / open_.mode->step * open_.mode->step;
  if (count <= open_.mode->overlap) return;
  add_run({open_.mode, open_.first, count});
  open_.first += count - open_.mode->overlap;
}

void VertexBatch::drop_runs() {
  runs_.clear();
  const uint32_t dropped = open_.mode ? std::exchange(open_.first, 0) : vertex_count_;
  if (dropped != 0) std::ranges::copy(values().subspan(size_t{dropped} * width_), values_.begin());
  vertex_count_ -= dropped;
  if (vertex_count_ == 0) varying_ = width_ = 1;
}

std::span<const PrimitiveRun> leading_group(std::span<const PrimitiveRun> runs) {
  return {runs.begin(), std::ranges::find_if(runs, [&](const PrimitiveRun& run) { return run.mode != runs[0].mode; })};
}

void append_group_indices(std::span<const PrimitiveRun> group, std::vector<uint32_t>& indices) {
  for (const PrimitiveRun& run : group) {
    if (&run != group.data()) indices.push_back(batch_restart_index);
    indices.resize(indices.size() + run.count);
    std::iota(indices.end() - run.count, indices.end(), run.first);
  }
}

void set_batch_attributes(Context& context, uint32_t varying_locations, render::Buffer& buffer, size_t offset) {
  VertexState& state = context.state<VertexState>();
  const uint32_t used = used_locations(context);
  const uint32_t from_buffer = used & varying_locations;
  const uint32_t stride = std::popcount(varying_locations) * sizeof(AttributeValue);
  for_each_bit(from_buffer, [&](uint32_t location) {
    const size_t start = offset + column_of(varying_locations, location) * sizeof(AttributeValue);
    context.recorder().set_vertex_attribute(location, {.buffer = &buffer, .offset = start, .stride = stride});
  });
  for_each_bit(used & ~from_buffer, [&](uint32_t location) {
    context.recorder().set_vertex_attribute(location, current_source(state, location));
  });
  state.flushed_locations &= ~used;
}

}  // namespace tessera::gl
