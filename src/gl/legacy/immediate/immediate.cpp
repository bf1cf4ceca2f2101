#include "gl/legacy/immediate/immediate.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

#include "base/arithmetic.h"
#include "base/float_environment.h"
#include "gl/checks.h"
#include "gl/context.h"
#include "gl/draw/prepare_draw.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/legacy/immediate/immediate_state.h"
#include "gl/legacy/lists/list_state.h"
#include "gl/legacy/pixels/raster_position.h"
#include "gl/state_rows.h"
#include "gl/vertex/decode_attribute.h"
#include "render/draw_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// Large enough to spread the cost of a draw thin, and small enough to stay in the cache until it is copied.
constexpr size_t full_batch_values = 16384;

void draw_runs(Context& context, ImmediateState& state) {
  const std::span<const std::byte> bytes = std::as_bytes(state.batch.values());
  const VertexStream::Space space = context.state<VertexState>().stream.allocate(context.recorder(), bytes.size());
  std::memcpy(space.data, bytes.data(), bytes.size());
  for (std::span<const PrimitiveRun> runs = state.batch.runs(); !runs.empty();) {
    const std::span<const PrimitiveRun> group = leading_group(runs);
    runs = runs.subspan(group.size());
    if (!prepare_pipeline(context, *group[0].mode)) continue;
    set_batch_attributes(context, state.batch.varying_locations(), space.buffer, space.offset);
    render::Draw draw = {.topology = group[0].mode->topology, .first = group[0].first, .count = group[0].count};
    if (group.size() > 1) {
      state.indices.clear();
      append_group_indices(group, state.indices);
      draw.count = static_cast<uint32_t>(state.indices.size());
      draw.index_size = sizeof(uint32_t);
      draw.client_indices = state.indices.data();
      draw.restarts = true;
      draw.restart_index = batch_restart_index;
    }
    context.recorder().draw(draw);
  }
}

void end_varying_material(Context& context, ImmediateState& state) {
  flush_vertices(context);
  for_each_bit(std::exchange(state.varying_material, 0), [&](uint32_t index) {
    context.state<VertexState>().current[legacy_attribute::material + index].bits = state.displaced[index];
  });
  context.mark_dirty(Dirty::fixed_function | Dirty::vertex_array);
}

[[gnu::noinline]] void set_attribute_generally(Context& context, uint32_t location, AttributeVector vector) {
  const auto value = std::bit_cast<AttributeValue>(vector);
  VertexBatch& batch = context.state<ImmediateState>().batch;
  CurrentAttributes& current = context.state<VertexState>().current;
  if (location == legacy_attribute::position && context.mode().in_primitive) return batch.add_vertex(value, current);
  batch.note_change(location, current[location].bits, value);
  update(context, current[location].bits, value, Dirty::vertex_array);
}

}  // namespace

void flush_vertices(Context& context) {
  if (!context.mode().has_batch) return;
  const DefaultFloatEnvironment environment;  // Not every caller has come through an entry point that sets it.
  ImmediateState& state = context.state<ImmediateState>();
  context.mode().has_batch = context.mode().in_primitive;
  if (BitmapBatch& bitmaps = context.state<RasterPositionState>().bitmaps; !bitmaps.is_empty())
    return bitmaps.draw(context);
  state.batch.cut();
  try {
    if (!state.batch.runs().empty()) draw_runs(context, state);
  } catch (...) {
    state.batch.drop_runs();
    throw;
  }
  state.batch.drop_runs();
}

void vary_material(Context& context, uint32_t index, const AttributeValue& before, const AttributeValue& after) {
  ImmediateState& state = context.state<ImmediateState>();
  const uint32_t location = legacy_attribute::material + index;
  if (!(state.varying_material >> index & 1)) {
    if (!state.batch.has_open_vertices()) return flush_vertices(context);
    state.displaced[index] = std::exchange(context.state<VertexState>().current[location].bits, before);
    state.varying_material |= 1u << index;
    context.mark_dirty(Dirty::fixed_function);
  }
  set_attribute(context, location, after);
}

void begin_primitive(Context& context, GLenum mode_name) {
  if (context.mode().compiles_list) return add_to_list(context, BeginStep{mode_name});
  if (context.mode().in_primitive) return context.raise(GL_INVALID_OPERATION, "the previous glBegin has had no glEnd");
  const PrimitiveMode* mode = checked_primitive_mode(context, mode_name);
  if (!mode) return;
  ImmediateState& state = context.state<ImmediateState>();
  if (!context.state<RasterPositionState>().bitmaps.is_empty()) flush_vertices(context);
  // Each pair counts its primitives from zero.
  if (context.mode().has_batch && context.recorder().program_reads_primitive_ids()) flush_vertices(context);
  // Errors are due now, though the draw comes later. Nothing that could cause one has changed since the batch began.
  const std::span<const PrimitiveRun> runs = state.batch.runs();
  if ((runs.empty() || runs.back().mode != mode) && !validate_pipeline(context, *mode)) return;
  context.mode().in_primitive = context.mode().has_batch = true;
  state.open_mode = mode_name;
  state.batch.begin(*mode);
}

void end_primitive(Context& context) {
  if (context.mode().compiles_list) return add_to_list(context, EndStep{});
  if (!std::exchange(context.mode().in_primitive, false))
    return context.raise(GL_INVALID_OPERATION, "there has been no glBegin");
  ImmediateState& state = context.state<ImmediateState>();
  state.batch.end();
  if (state.varying_material != 0) end_varying_material(context, state);
  if (state.batch.values().size() >= full_batch_values) flush_vertices(context);
}

void primitive_restart_nv(Context& context) {
  const bool was_in_primitive = context.mode().in_primitive;
  end_primitive(context);
  if (was_in_primitive) begin_primitive(context, context.state<ImmediateState>().open_mode);
}

void set_attribute(Context& context, uint32_t location, AttributeVector value) {
  VertexBatch& batch = context.state<ImmediateState>().batch;
  CurrentAttributes& current = context.state<VertexState>().current;
  const CommandMode& mode = context.mode();
  if (mode.compiles_list) return add_attribute_to_list(context, location, value, ValueType::f32);
  // The commonest cases, which call nothing.
  if (!mode.has_batch)
    return update(context, current[location].bits, std::bit_cast<AttributeValue>(value), Dirty::vertex_array);
  if (location == legacy_attribute::position && mode.in_primitive && batch.has_room()) {
    return batch.append_vertex(std::bit_cast<AttributeValue>(value), current);
  }
  if (location == legacy_attribute::position || !batch.varies(location))
    return set_attribute_generally(context, location, value);
  current[location].bits = std::bit_cast<AttributeValue>(value);
  context.mark_dirty(Dirty::vertex_array);
}

[[gnu::noinline]] void add_attribute_to_list(Context& context, uint32_t location, AttributeVector value,
                                             ValueType type) {
  add_to_list(context, AttributeStep{location, type, std::bit_cast<AttributeValue>(value)});
}

void reject_vertex_command(Context& context, GLuint argument, void (*raise)(Context&, GLuint)) {
  if (context.mode().compiles_list) return add_to_list(context, ErrorStep{context.command(), raise, argument});
  raise(context, argument);
}

void set_texture_coordinate(Context& context, GLenum unit, AttributeVector value) {
  if (!is_coordinate_set(unit)) return reject_vertex_command(context, unit, raise_bad_coordinate_set);
  set_attribute(context, legacy_attribute::texture_coordinate + unit - GL_TEXTURE0, value);
}

AttributeVector half_attribute(int count, const GLushort* values) {
  const kernels::VertexFormat format = {kernels::VertexType::float16, static_cast<uint8_t>(values ? count : 0)};
  return std::bit_cast<AttributeVector>(decode_attribute(format, values));
}

// From the last to the first, as attribute 0 completes a vertex.
void set_half_attributes(Context& context, GLuint first, GLsizei count, int components, const GLushort* values) {
  if (count < 0) {
    return reject_vertex_command(
        context, count, [](Context& context, GLuint bad) { raise_negative(context, "n", static_cast<GLsizei>(bad)); });
  }
  if (!check_attribute_index(context, first) || !values) return;
  for (GLuint at = std::min<GLuint>(count, max_vertex_attributes - first); at-- > 0;)
    set_generic_attribute(context, first + at, half_attribute(components, values + at * components), ValueType::f32);
}

void set_packed_attribute(Context& context, uint32_t location, int components, GLenum type, bool normalized,
                          const GLuint* value) {
  if (const auto unpacked = unpack_attribute(context, components, type, normalized, value))
    set_attribute(context, location, *unpacked);
}

void set_packed_texture_coordinate(Context& context, GLenum unit, int components, GLenum type, const GLuint* value) {
  if (const auto unpacked = unpack_attribute(context, components, type, /*normalized=*/false, value))
    set_texture_coordinate(context, unit, std::bit_cast<AttributeVector>(*unpacked));
}

void draw_rectangle(Context& context, AttributeVector corner, AttributeVector opposite) {
  if (context.mode().in_primitive && !context.mode().compiles_list) {
    return context.raise(GL_INVALID_OPERATION, "this command is not allowed between glBegin and glEnd");
  }
  const auto vertex = [&](AttributeVector x, AttributeVector y) {
    set_attribute(context, legacy_attribute::position, AttributeVector{x[0], y[1], 0, 1});
  };
  begin_primitive(context, GL_QUADS);
  if (!context.mode().in_primitive && !context.mode().compiles_list) return;
  vertex(corner, corner);
  vertex(opposite, corner);
  vertex(opposite, opposite);
  vertex(corner, opposite);
  end_primitive(context);
}

}  // namespace tessera::gl
