#include "jit/addressing.h"

#include <algorithm>

namespace tessera::jit {

Value Addressing::address(ir::ValueId access, Value offset) {
  const ir::Function& function = batch_.function();
  const Value base = batch_.scalar(function.operand(access, 0));
  return writer_.offset(writer_.offset(base, offset), function[access].displacement());
}

Value Addressing::quad_address(ir::ValueId access, uint32_t quad) {
  return address(access, batch_.quad(batch_.function().operand(access, 1), quad));
}

Value Addressing::item_address(ir::ValueId access, Value item, ir::Type type) {
  return address(access, writer_.binary(LLVMMul, item, ir::byte_size(type)));
}

Spilled Addressing::lane_offsets(ir::ValueId access, bool for_inactive_lanes) {
  const ir::ValueId id = batch_.function().operand(access, 1);
  for (uint32_t i = 0; i < offset_slot_count; ++i) {
    const RecentOffsets& recent = recent_offsets_[i];
    if (recent.id == id && recent.for_inactive_lanes == for_inactive_lanes) return offset_slots_[i];
  }
  const uint32_t index = next_offset_slot_++ % offset_slot_count;
  recent_offsets_[index] = {id, for_inactive_lanes};
  const Values parts = batch_.parts(id);
  const Spilled offsets = offset_slots_[index] = spill(parts, sizeof(int32_t), offset_slots_[index].memory);
  if (!for_inactive_lanes) return offsets;
  const Value safe =
      writer_.splat(offset_of(offsets, writer_.lowest_bit(batch_.active_bits())), writer_.target().width);
  return spill(batch_.where_active(parts, Values(parts.size(), safe)), offsets.stride, offsets.memory);
}

// The accesses are pinned, or LLVM would turn them back into extractions.
Spilled Addressing::spill(const Values& vectors, uint32_t stride, Value memory) {
  if (!memory) memory = writer_.local(LLVMArrayType2(LLVMTypeOf(vectors[0]), vectors.size()));
  const int64_t vector_bytes = int64_t{stride} * batch_.lane_count() / std::ssize(vectors);
  for (int64_t i = 0; i < std::ssize(vectors); ++i) {
    writer_.store_pinned(writer_.offset(memory, i * vector_bytes), vectors[i]);
  }
  return {memory, stride, vectors};
}

Value Addressing::lane_of(const Spilled& spilled, Type type, Value lane) {
  return writer_.load(type, writer_.offset(spilled.memory, writer_.binary(LLVMMul, lane, spilled.stride)),
                      Load::pinned);
}

// Getting the offsets into scalar registers is the dearest step of a gather. They go two at a time, and by two routes
// at once: those of the first quad straight from the vector, and the others through memory.
Values Addressing::offsets_of_part(const Spilled& offsets, uint32_t part) {
  Writer& w = writer_;
  const uint32_t pair_count = w.target().width / 2;
  const Type pair_type = w.integer_type(64);
  const Value pairs = w.bit_cast(offsets.vectors[part], LLVMVectorType(pair_type, pair_count));
  Values scalars;
  for (uint32_t index = 0; index < pair_count; ++index) {
    const Value place = w.offset(offsets.memory, int64_t{8} * (part * pair_count + index));
    const Value pair = index < 2 ? w.opaque(w.extract(pairs, index)) : w.load(pair_type, place, Load::pinned);
    scalars.push_back(w.cast(LLVMTrunc, pair, w.integer_type(32)));
    scalars.push_back(w.binary(LLVMAShr, pair, 32));
  }
  return scalars;
}

Values Addressing::gather(Type element, Load kind, const Spilled& offsets, FunctionRef<Value(Value)> address_of) {
  return make_values(batch_.part_count(), [&](uint32_t part) {
    Values lanes = offsets_of_part(offsets, part);
    for (Value& lane : lanes) lane = writer_.load(element, address_of(lane), kind);
    return writer_.gather(lanes);
  });
}

Value Addressing::run_address(ir::ValueId access, Value offsets, uint32_t first_lane) {
  return address(access, writer_.extract(offsets, first_lane));
}

Value Addressing::distances_in_runs(Value offsets) {
  const auto first_of_run = [&](uint32_t lane) { return lane - lane % run_length(); };
  return writer_.binary(LLVMSub, offsets, writer_.shuffle(offsets, offsets, writer_.target().width, first_of_run));
}

Values Addressing::load_parts(Value address, ir::Type type, Load kind) {
  return make_values(batch_.part_count(), [&](uint32_t part) {
    return writer_.load(writer_.vector_type(type), writer_.offset(address, part * part_bytes(type)), kind);
  });
}

void Addressing::store_parts(Value address, ir::Type type, const Values& parts) {
  for (uint32_t part = 0; part < parts.size(); ++part) {
    writer_.store(writer_.offset(address, part * part_bytes(type)), parts[part]);
  }
}

void Addressing::merge_active_parts(Value address, ir::Type type, const Values& parts) {
  store_parts(address, type, batch_.where_active(parts, load_parts(address, type, Load::plain)));
}

void Addressing::copy_active_lanes(Value to, Value from, ir::Type type) {
  writer_.for_each_bit(batch_.active_bits(), [&](Value lane) {
    const Value offset = writer_.binary(LLVMMul, lane, ir::byte_size(type));
    writer_.store(writer_.offset(to, offset), writer_.load(writer_.scalar_type(type), writer_.offset(from, offset)));
  });
}

Type Addressing::quad_row_type(uint32_t element_size) const {
  return LLVMVectorType(writer_.integer_type(8 * std::min(element_size, 4U)), 4);
}

}  // namespace tessera::jit
