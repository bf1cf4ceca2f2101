#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gl/draw/primitive_mode.h"
#include "gl/vertex/attribute_value.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {

using CurrentAttributes = std::array<CurrentAttribute, attribute_location_count>;

// Consecutive vertices, or indices, that one glBegin and glEnd could draw.
struct PrimitiveRun {
  const PrimitiveMode* mode;
  uint32_t first;
  uint32_t count;
};

// The vertices of many glBegin and glEnd pairs. A vertex holds only the attributes that vary within the batch, in the
// order of their locations; whoever draws it takes the others from the current values.
class VertexBatch {
 public:
  uint32_t varying_locations() const { return varying_; }
  bool varies(uint32_t location) const { return (varying_ >> location & 1) != 0; }
  uint32_t vertex_count() const { return vertex_count_; }
  bool has_open_vertices() const { return open_.mode && vertex_count_ > open_.first; }
  uint32_t values_per_vertex() const { return width_; }
  std::span<const AttributeValue> values() const { return {values_.data(), size_t{vertex_count_} * width_}; }
  std::span<const PrimitiveRun> runs() const { return runs_; }  // Those that have ended.

  // Call before the current value of an attribute changes from `before` to `after`.
  void note_change(uint32_t location, const AttributeValue& before, const AttributeValue& after) {
    if (!varies(location) && vertex_count_ != 0 && before != after) add_column(location, before);
  }

  void begin(const PrimitiveMode& mode) { open_ = {&mode, vertex_count_, 0}; }
  void add_vertex(const AttributeValue& position, const CurrentAttributes& current) {
    if (!has_room()) grow();
    append_vertex(position, current);
  }
  bool has_room() const { return size_t{vertex_count_ + 1} * width_ <= values_.size(); }
  // Needs room.
  void append_vertex(const AttributeValue& position, const CurrentAttributes& current) {
    const uint32_t width = width_;
    AttributeValue* vertex = &values_[size_t{vertex_count_++} * width];
    vertex[0] = position;
    for (uint32_t column = 1; column < width; ++column) vertex[column] = current[locations_[column]].bits;
  }
  void end();
  // Forgets the open primitive.
  void abandon();

  // Ends as much of the open run as can be drawn without the vertices still to come, and keeps the rest open.
  void cut();
  // Forgets the runs that have ended.
  void drop_runs();

 private:
  void add_column(uint32_t location, const AttributeValue& value);
  void grow();
  void add_run(const PrimitiveRun& run);

  std::vector<AttributeValue> values_;  // Its size is the capacity.
  uint32_t vertex_count_ = 0;
  uint32_t varying_ = 1;
  uint32_t width_ = 1;
  std::array<uint8_t, attribute_location_count> locations_{};  // By column.
  std::vector<PrimitiveRun> runs_;
  PrimitiveRun open_{};  // Its mode is null between runs.
};

inline constexpr uint32_t batch_restart_index = UINT32_MAX;

// The runs at the start of `runs` that have one mode, and so make one draw with restarts between them.
std::span<const PrimitiveRun> leading_group(std::span<const PrimitiveRun> runs);
void append_group_indices(std::span<const PrimitiveRun> group, std::vector<uint32_t>& indices);

// Gives the recorder the attributes of vertices that are laid out as in a batch, at `offset` in `buffer`.
void set_batch_attributes(Context& context, uint32_t varying_locations, render::Buffer& buffer, size_t offset);

}  // namespace tessera::gl
