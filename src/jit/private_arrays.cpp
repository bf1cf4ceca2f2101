#include "jit/private_arrays.h"

#include "base/arithmetic.h"

namespace tessera::jit {

ir::Type PrivateArrays::stored_type(ir::ValueId array) const {
  return function_[array].type == ir::Type::mask ? ir::Type::i32 : function_[array].type;
}

int64_t PrivateArrays::element_bytes(ir::ValueId array) const {
  return batch_.part_count() * addressing_.part_bytes(stored_type(array));
}

Value PrivateArrays::element_offset(ir::ValueId array, Value index) {
  const Value last = writer_.integer_like(index, function_[array].immediate - 1);
  return writer_.binary(LLVMMul, writer_.same_type_intrinsic("umin", {index, last}), element_bytes(array));
}

Value PrivateArrays::element_address(ir::ValueId array, ir::ValueId uniform_index) {
  return writer_.offset(batch_.scalar(array), element_offset(array, batch_.scalar(uniform_index)));
}

void PrivateArrays::spill_lane_offsets(ir::ValueId array, ir::ValueId index) {
  const ir::Type type = stored_type(array);
  const Values offsets = make_values(batch_.part_count(), [&](uint32_t part) {
    return writer_.binary(LLVMAdd, element_offset(array, batch_.part(index, part)),
                          writer_.ramp(part * addressing_.part_bytes(type), ir::byte_size(type)));
  });
  lane_offsets_ = addressing_.spill(offsets, sizeof(int32_t), lane_offsets_.memory);
}

void PrivateArrays::declare(ir::ValueId array) {
  const Value first = writer_.offset(writer_.scratch(), static_cast<int64_t>(scratch_size_));
  const uint64_t length = function_[array].immediate;
  scratch_size_ += round_up(length * element_bytes(array), 64);
  batch_.define(array, {.scalar = first});
  writer_.repeat(length, [&](Value index) {
    const Value element = writer_.offset(first, writer_.binary(LLVMMul, index, element_bytes(array)));
    addressing_.store_parts(element, stored_type(array), batch_.zeros(stored_type(array)));
  });
}

void PrivateArrays::read_element(ir::ValueId id) {
  const ir::ValueId array = function_.operand(id, 0);
  const ir::ValueId index = function_.operand(id, 1);
  const ir::Type type = stored_type(array);
  Values parts;
  if (batch_.is_uniform(index)) {
    parts = addressing_.load_parts(element_address(array, index), type, Load::plain);
  } else {
    spill_lane_offsets(array, index);
    parts = addressing_.gather(writer_.scalar_type(type), Load::plain, lane_offsets_,
                               [&](Value offset) { return writer_.offset(batch_.scalar(array), offset); });
  }
  if (function_[array].type == ir::Type::mask) {
    for (Value& part : parts) part = writer_.to_mask(writer_.to_condition(part));
  }
  batch_.define(id, {.parts = std::move(parts)});
}

void PrivateArrays::write_element(ir::ValueId id) {
  const ir::ValueId array = function_.operand(id, 0);
  const ir::ValueId index = function_.operand(id, 1);
  const ir::Type type = stored_type(array);
  Values parts = batch_.parts(function_.operand(id, 2));
  if (function_[array].type == ir::Type::mask) {
    for (Value& part : parts) part = writer_.cast(LLVMSExt, part, writer_.scalar_type(type));
  }
  if (batch_.is_uniform(index)) return addressing_.merge_active_parts(element_address(array, index), type, parts);
  spill_lane_offsets(array, index);
  const Spilled copy = addressing_.spill(parts, ir::byte_size(type));
  writer_.for_each_bit(batch_.active_bits(), [&](Value lane) {
    writer_.store(writer_.offset(batch_.scalar(array), addressing_.offset_of(lane_offsets_, lane)),
                  addressing_.lane_of(copy, writer_.scalar_type(type), lane));
  });
}

}  // namespace tessera::jit
