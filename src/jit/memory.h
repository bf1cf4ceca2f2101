#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "jit/batch.h"

namespace tessera::jit {

// Writes loads, stores and private arrays.
//
// Gathers and scatters go lane by lane through scalar addresses. The hardware's own are slower than that on AMD's
// processors and on Intel's with the Downfall fix, and cannot fetch a pair of texels or a record in one access.
class Memory {
 public:
  Memory(Writer& writer, Batch& batch) : writer_(writer), batch_(batch) {}

  void write_load(ir::ValueId id);
  void write_store(ir::ValueId id);
  void write_array_access(ir::ValueId id);
  const Forms& word(ir::ValueId load, uint32_t index) const { return words_.at(load)[index]; }

  // Call at every change of control flow.
  void forget_offsets() { recent_offsets_ = {}; }

  uint64_t scratch_size() const { return scratch_size_; }

 private:
  using AddressOf = FunctionRef<Value(uint32_t lane)>;
  struct SpilledOffsets {
    ir::ValueId id = ir::no_value;
    bool is_masked = false;
  };
  static constexpr uint32_t offset_slot_count = 4;

  Value base_of(ir::ValueId id);
  Value at(Value base, Value offset);
  Value address_of(ir::ValueId id, Value offset);
  Value item_address(ir::ValueId id, Value item, ir::Type type);
  Value spill(const Values& vectors, Value slot = nullptr);
  Value spilled_offsets(ir::ValueId offsets, bool is_masked);
  Value spilled_offset(Value slot, Value lane);
  Values quad_addresses(ir::ValueId id);
  Value is_quad_set(Value lane_bits, uint32_t quad);
  Values zero_inactive(Values parts);
  Type quad_row_type(uint32_t element_size) const;
  int64_t part_bytes(ir::Type type) const { return int64_t{writer_.target().width} * ir::byte_size(type); }

  Values gather(Type element, AddressOf address_of, Load kind);
  Values gather_words(uint32_t word_count, uint32_t part, AddressOf address_of, Load kind);
  void add_part_of_words(ir::ValueId id, const Values& words);
  Values load_parts(Value address, ir::Type type, Load kind);
  void load_uniform(ir::ValueId id);
  void load_per_quad(ir::ValueId id);
  void load_per_lane(ir::ValueId id);
  void load_quad(ir::ValueId id);
  void load_item(ir::ValueId id);
  void load_quad_item(ir::ValueId id);

  Value are_all_set(Value lane_bits);
  Value are_all_active(ir::ValueId id);
  void copy_lanes(Value to, Value from, ir::Type type, Value lane_bits);
  Values storing_lanes(ir::ValueId id);
  std::vector<Values> rows_to_store(ir::ValueId id);
  void store_parts(Value address, ir::Type type, const Values& parts);
  void merge_parts(Value address, ir::Type type, const Values& parts);
  void store_per_lane(ir::ValueId id);
  void store_quad(ir::ValueId id);
  void store_item(ir::ValueId id);

  void declare_array(ir::ValueId id, ir::Type stored);

  Writer& writer_;
  Batch& batch_;
  std::unordered_map<ir::ValueId, std::vector<Forms>> words_;  // Of the loads whose words Op::result picks.
  std::array<SpilledOffsets, offset_slot_count> recent_offsets_{};
  std::array<Value, offset_slot_count> offset_slots_{};
  uint32_t next_offset_slot_ = 0;
  Value array_offsets_ = nullptr;
  Value zeros_ = nullptr;
  Value discarded_quad_ = nullptr;
  uint64_t scratch_size_ = 0;
};

}  // namespace tessera::jit
