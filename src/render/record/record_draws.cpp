// Turns draws, dispatches and clears into the items of a pass.
#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <shared_mutex>

#include "base/float_environment.h"
#include "base/profile.h"
#include "render/geometry/indices.h"
#include "render/record/recorder_state.h"
#include "render/transfer/row_converter.h"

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

const DrawBindings& capture_draw_state(const Draw& draw, DrawStateTracker& tracker, OpenPass& pass) {
  const DrawBindings& bindings = tracker.capture(pass);
  if (draw.index_size != 0 && draw.index_buffer) {
    const ByteRange bytes{draw.index_offset, draw.index_offset + size_t{draw.count} * draw.index_size};
    pass.use(draw.index_buffer->storage(), Access::read, bytes);
  }
  return bindings;
}

const std::byte* indices_of(const Draw& draw, uint32_t count, Arena& arena) {
  if (draw.index_size == 0) return nullptr;
  if (draw.index_buffer) return draw.index_buffer->storage().data() + draw.index_offset;
  const size_t size = size_t{count} * draw.index_size;
  return static_cast<std::byte*>(std::memcpy(arena.allocate(size), draw.client_indices, size));
}

// Reading the indices here costs the calling thread time, so a long draw is taken to use every vertex.
IndexRange vertex_range_of(const DrawItem& draw, bool are_indices_pending) {
  if (draw.index_size == 0) return {draw.base_vertex, draw.base_vertex + draw.count - 1};
  std::array<uint32_t, 1024> ids;
  if (draw.count > ids.size() || are_indices_pending) return {0, UINT32_MAX};
  index_functions().read_consecutive(draw, 0, std::span(ids).first(draw.count));
  return index_functions().range_of(std::span(ids).first(draw.count));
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

// `channels` has a bit for each that is to be written.
AttachmentClear pack_clear(Format format, const std::array<uint32_t, 4>& value, uint32_t channels) {
  const TexelLayout& layout = format_info(format).layout;
  const TexelLayout words = TexelLayout::array(layout.is_integer() ? layout.encoding : Encoding::floating, "rgba", 32);
  AttachmentClear clear{};
  const FloatEnvironment environment;
  RowConverter({.from = words, .to = layout}, 1, 1)
      .convert(reinterpret_cast<std::byte*>(&clear.value), reinterpret_cast<const std::byte*>(&value), 1);
  for (uint32_t word = 0; word < clear.kept_bits.size(); ++word)
    clear.kept_bits[word] = layout.bits_of(~channels, word);
  return clear;
}

ClearItem clear_item_for(const Clear& clear, const Framebuffer& framebuffer) {
  ClearItem item{.area = clear.area.intersection(Rect::sized(0, 0, framebuffer.width, framebuffer.height))};
  const auto add = [&](uint32_t attachment, const AttachmentClear& packed) {
    item.attachments |= 1U << attachment;
    item.clears[attachment] = packed;
  };
  for (uint32_t index = 0; index < ir::max_color_outputs; ++index) {
    const ColorClear& color = clear.colors[index];
    const Attachment& attachment = framebuffer.colors[index];
    if (attachment.image && color.channels != 0) add(index, pack_clear(attachment.format, color.value, color.channels));
  }
  if (framebuffer.depth.image && clear.depth) {
    const float depth = *clear.depth > 0 ? std::min(*clear.depth, 1.0f) : 0;
    add(depth_attachment, pack_clear(framebuffer.depth.format, {std::bit_cast<uint32_t>(depth)}, ~0U));
  }
  if (framebuffer.stencil.image && clear.stencil_write_mask != 0) {
    add(stencil_attachment, {.value = {clear.stencil}, .kept_bits = {0xffU & ~clear.stencil_write_mask}});
  }
  return item;
}

}  // namespace

void Recorder::draw(const Draw& draw) {
  const std::shared_lock lock(device().buffer_storage_mutex);
  DrawStateTracker& tracker = state_->tracker;
  OpenPass& pass = state_->pass;
  const uint32_t count = drawable_count(draw);
  if (count == 0 || draw.instance_count == 0 || !tracker.program) return;

  const DrawBindings* bindings = &capture_draw_state(draw, tracker, pass);
  if (pass.has_hazard() && pass.has_items()) {
    pass.close();
    bindings = &capture_draw_state(draw, tracker, pass);
  }
  Arena& arena = pass.open(tracker.fixed.framebuffer).arena;
  DrawItem* item = arena.copy(DrawItem{*bindings});
  item->indices = indices_of(draw, count, arena);
  item->count = count;
  item->instance_count = draw.instance_count;
  item->base_instance = draw.base_instance;
  item->draw_id = draw.draw_id;
  item->base_vertex = draw.index_size != 0 ? static_cast<uint32_t>(draw.base_vertex) : draw.first;
  item->restart_index = draw.restart_index;
  item->topology = draw.topology;
  item->index_size = draw.index_size;
  item->restarts = draw.restarts && draw.index_size != 0;
  if (tracker.has_streamed_attributes()) {
    const auto [lowest, highest] =
        vertex_range_of(*item, draw.index_buffer && is_busy(draw.index_buffer->storage(), Access::read));
    tracker.use_streamed_vertices(pass, lowest, highest);
  }
  profile::add(profile::Tally::draws, 1);
  pass.add({.draw = item}, cost_of(*item));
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

void Recorder::clear(const Clear& clear) {
  const Framebuffer& framebuffer = state_->tracker.fixed.framebuffer;
  const ClearItem item = clear_item_for(clear, framebuffer);
  if (item.attachments == 0 || item.area.is_empty()) return;
  constexpr size_t pixels_per_cost = 256;  // Most tiles only change their state.
  const size_t cost = size_t{1} * item.area.width() * item.area.height() / pixels_per_cost;
  state_->pass.add({.clear = state_->pass.open(framebuffer).arena.copy(item)}, cost);
}

}  // namespace tessera::render
