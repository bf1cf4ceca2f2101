// Turns draws and dispatches into the items of a pass.
#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <shared_mutex>

#include "base/profile.h"
#include "render/geometry/indices.h"
#include "render/record/recorder_state.h"

namespace tessera::render {
namespace {

// The part of the indices that lies within their buffer.
uint32_t drawable_count(const Draw& draw) {
  if (draw.index_size == 0) return draw.count;
  if (!draw.index_buffer) return draw.client_indices ? draw.count : 0;
  const size_t size = draw.index_buffer->size();
  return static_cast<uint32_t>(
      std::min<size_t>(draw.count, (size - std::min(size, draw.index_offset)) / draw.index_size));
}

// Its indices may still be in client memory.
DrawItem item_for(const Draw& draw, uint32_t count, const DrawBindings& bindings) {
  DrawItem item{bindings};
  if (draw.index_size != 0) {
    item.indices = draw.index_buffer ? draw.index_buffer->storage().data() + draw.index_offset
                                     : static_cast<const std::byte*>(draw.client_indices);
  }
  item.count = count;
  item.instance_count = draw.instance_count;
  item.base_instance = draw.base_instance;
  item.draw_id = draw.draw_id;
  item.base_vertex = draw.index_size != 0 ? static_cast<uint32_t>(draw.base_vertex) : draw.first;
  item.restart_index = draw.restart_index;
  item.topology = draw.topology;
  item.index_size = draw.index_size;
  item.restarts = draw.restarts && draw.index_size != 0;
  return item;
}

const std::byte* copy_indices(const DrawItem& item, Arena& arena) {
  const size_t size = size_t{item.count} * item.index_size;
  return static_cast<std::byte*>(std::memcpy(arena.allocate(size), item.indices, size));
}

// Reading the indices here costs the calling thread time, so a long draw is taken to use every vertex.
IndexRange vertex_range_of(const DrawItem& draw, bool are_indices_pending) {
  if (draw.index_size == 0) return {draw.base_vertex, draw.base_vertex + draw.count - 1};
  std::array<uint32_t, 1024> ids;
  if (draw.count > ids.size() || are_indices_pending) return {0, UINT32_MAX};
  index_functions().read_consecutive(draw, 0, std::span(ids).first(draw.count));
  return index_functions().range_of(std::span(ids).first(draw.count));
}

// Notes all that the draw uses in the pass.
DrawItem capture_draw(const Draw& draw, uint32_t count, bool are_indices_pending, DrawStateTracker& tracker,
                      OpenPass& pass) {
  DrawItem item = item_for(draw, count, tracker.capture(pass));
  if (draw.index_size != 0 && draw.index_buffer) {
    const ByteRange bytes{draw.index_offset, draw.index_offset + size_t{draw.count} * draw.index_size};
    pass.use(draw.index_buffer->storage(), Access::read, bytes);
  }
  if (tracker.has_streamed_attributes())
    item.attributes = tracker.use_streamed_vertices(pass, vertex_range_of(item, are_indices_pending));
  return item;
}

// How much of the framebuffer a draw covers is not known yet, so a fair share stands in for it.
size_t cost_of(const DrawItem& draw) {
  const Pipeline& pipeline = *draw.pipeline;
  const ir::ShaderSummary& shader = pipeline.layout->fragment();
  const size_t pixels = pipeline.bounds.is_empty() ? 0 : size_t{1} * pipeline.bounds.width() * pipeline.bounds.height();
  const size_t weight = (16 + shader.operation_count) * (shader.has_loops ? 16 : 1);
  const size_t amplification = pipeline.layout->has_patches ? 64 : 1;
  return std::min<size_t>(size_t{draw.count} * draw.instance_count, UINT32_MAX) * amplification + pixels * weight / 256;
}

}  // namespace

void Recorder::draw(const Draw& draw) {
  const std::shared_lock lock(device().buffer_storage_mutex);
  DrawStateTracker& tracker = state_->tracker;
  OpenPass& pass = state_->pass;
  const uint32_t count = drawable_count(draw);
  if (count == 0 || draw.instance_count == 0 || !tracker.program) return;

  const bool are_indices_pending = draw.index_buffer && is_busy(draw.index_buffer->storage(), Access::read);
  DrawItem item = capture_draw(draw, count, are_indices_pending, tracker, pass);
  if (pass.has_hazard() && pass.has_items()) {
    pass.close();
    item = capture_draw(draw, count, are_indices_pending, tracker, pass);
  }
  profile::add(profile::Tally::draws, 1);

  const bool may_join = !are_indices_pending && DrawJoiner::suits(item);
  if (may_join && state_->joiner.join(item, pass)) return pass.add_cost(cost_of(item));
  DrawItem* const kept = pass.arena().copy(item);
  if (item.indices && !draw.index_buffer) kept->indices = copy_indices(item, pass.arena());
  state_->joiner.start_with(may_join ? kept : nullptr);
  pass.add({.draw = kept}, cost_of(item));
}

void Recorder::dispatch(const Dispatch& dispatch) {
  const std::shared_lock lock(device().buffer_storage_mutex);
  DrawStateTracker& tracker = state_->tracker;
  uint64_t invocations = 1;
  for (size_t axis = 0; axis < 3; ++axis)
    invocations *= uint64_t{dispatch.group_count[axis]} * dispatch.group_size[axis];
  if (invocations == 0 || !tracker.program) return;

  state_->pass.close();
  try {
    const DispatchItem& item = tracker.capture(state_->pass, dispatch);
    if (Query* query = tracker.fixed.queries[Counter::compute_invocations].get()) {
      state_->pass.use(*query, Access::write);
      query->value += invocations;
    }
    state_->pass.add_alone(item, std::min<uint64_t>(invocations, UINT32_MAX));
  } catch (const std::bad_alloc&) {
    state_->pass.close();  // It has no attachments, so no draw may join it.
    throw;
  }
}

}  // namespace tessera::render
