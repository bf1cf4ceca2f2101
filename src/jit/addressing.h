#pragma once

#include <algorithm>
#include <array>

#include "jit/batch.h"

namespace tessera::jit {

// A vector for each part of a batch, copied to the stack so that its lanes can be loaded one by one. That is cheaper
// than extracting them, and works for a lane that is known only at run time.
struct Spilled {
  Value memory = nullptr;
  uint32_t stride = 0;  // In bytes, from one lane to the next.
  Values vectors;
};

// What loads, stores and private arrays share: the addresses of lanes, quads and items, and moving whole batches.
//
// Gathers and scatters go lane by lane through scalar addresses. The hardware's own are slower than that on AMD's
// processors and on Intel's with the Downfall fix, and cannot move a pair of texels or a record in one access.
class Addressing {
 public:
  static constexpr uint32_t largest_quad = 64;  // In bytes.

  Addressing(Writer& writer, Batch& batch) : writer_(writer), batch_(batch) {}

  // For the load or store `access`. An offset is an i32 count of bytes, and an item an i64.
  Value address(ir::ValueId access, Value offset);
  Value quad_address(ir::ValueId access, uint32_t quad);
  Value item_address(ir::ValueId access, Value item, ir::Type type);

  // With `for_inactive_lanes`, those lanes get the offset of an active one, so that every lane is safe to read.
  Spilled lane_offsets(ir::ValueId access, bool for_inactive_lanes);
  void forget_lane_offsets() { recent_offsets_ = {}; }  // Call at every change of control flow.

  Spilled spill(const Values& vectors, uint32_t stride, Value memory = nullptr);
  Value lane_of(const Spilled& spilled, Type type, Value lane);
  Value offset_of(const Spilled& offsets, Value lane) { return lane_of(offsets, writer_.integer_type(32), lane); }
  Values offsets_of_part(const Spilled& offsets, uint32_t part);
  Values gather(Type element, Load kind, const Spilled& offsets, FunctionRef<Value(Value offset)> address_of);

  // A run is up to eight neighbouring lanes. In compute shaders it is mostly part of one row of a work group.
  uint32_t run_length() const { return std::min(writer_.target().width, ir::cluster_bytes / 4); }
  Value run_address(ir::ValueId access, Value offsets, uint32_t first_lane);
  Value distances_in_runs(Value offsets);  // From the offset of each run's first lane.

  // A dense array with an element for each lane.
  int64_t part_bytes(ir::Type type) const { return int64_t{writer_.target().width} * ir::byte_size(type); }
  Values load_parts(Value address, ir::Type type, Load kind);
  void store_parts(Value address, ir::Type type, const Values& parts);
  void merge_active_parts(Value address, ir::Type type, const Values& parts);  // Rewrites the other lanes.
  void copy_active_lanes(Value to, Value from, ir::Type type);

  // What one access moves of a quad: all of it, or 16 bytes.
  Type quad_row_type(uint32_t element_size) const;

 private:
  struct RecentOffsets {
    ir::ValueId id = ir::no_value;
    bool for_inactive_lanes = false;
  };
  static constexpr uint32_t offset_slot_count = 4;

  Writer& writer_;
  Batch& batch_;
  std::array<RecentOffsets, offset_slot_count> recent_offsets_{};
  std::array<Spilled, offset_slot_count> offset_slots_{};
  uint32_t next_offset_slot_ = 0;
};

}  // namespace tessera::jit
