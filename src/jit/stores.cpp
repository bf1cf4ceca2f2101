#include "jit/stores.h"

#include <algorithm>
#include <bit>

#include "jit/transpose.h"

namespace tessera::jit {

using ir::Op;

namespace {

enum Operand : uint32_t { base_operand, offset_operand, mask_operand, first_value_operand };

bool is_always_set(const ir::Instruction& mask) { return mask.op == Op::constant && mask.immediate != 0; }

}  // namespace

void Stores::write(ir::ValueId id) {
  if (function_[id].op == Op::store_item) return store_item(id);
  if (function_[id].op == Op::store_quad) return store_quad(id);
  const auto is_uniform = [&](ir::ValueId operand) { return batch_.is_uniform(operand); };
  if (is_uniform(function_.operand(id, offset_operand)) &&
      std::ranges::all_of(function_.operands(id).subspan(first_value_operand), is_uniform)) {
    return store_uniform(id);
  }
  if (function_[id].size() == 4) return store_runs_if_dense(id);
  store_per_lane(id);
}

void Stores::store_uniform(ir::ValueId id) {
  writer_.if_then(writer_.any(storing_lanes(id)), [&] {
    Value address = addressing_.address(id, batch_.scalar(function_.operand(id, offset_operand)));
    for (const ir::ValueId value : function_.operands(id).subspan(first_value_operand)) {
      writer_.store(address, batch_.scalar(value));
      address = writer_.offset(address, int64_t{4});
    }
  });
}

// Words mostly go to an array, in the order of the lanes. Only with mask registers is part of a run worth storing.
void Stores::store_runs_if_dense(ir::ValueId id) {
  Writer& w = writer_;
  const uint32_t run = addressing_.run_length();
  const bool stores_partly = w.target().has_mask_registers;
  const Values lanes = storing_lanes(id);
  const Values offsets = batch_.parts(function_.operand(id, offset_operand));
  const Values strays = make_values(offsets.size(), [&](uint32_t part) {
    const Value dense = w.binary(LLVMAnd, w.ramp(0, 4), 4 * run - 1);
    const Value strays = w.to_mask(w.compare(LLVMIntNE, addressing_.distances_in_runs(offsets[part]), dense));
    return stores_partly ? w.binary(LLVMAnd, strays, lanes[part]) : w.binary(LLVMOr, strays, w.invert(lanes[part]));
  });
  const auto store_runs = [&] {
    for (uint32_t lane = 0; lane < batch_.lane_count(); lane += run) {
      const uint32_t part = lane / w.target().width;
      const uint32_t first = lane % w.target().width;
      const Value address = addressing_.run_address(id, offsets[part], first);
      const Value words = w.slice(batch_.part(function_.operand(id, first_value_operand), part), first, run);
      if (stores_partly) {
        w.intrinsic("masked.store", {LLVMTypeOf(words), LLVMTypeOf(address)},
                    {words, address, w.i32(1), w.slice(lanes[part], first, run)});
      } else {
        w.store(address, words);
      }
    }
  };
  w.if_else(w.invert(w.any(strays)), Odds::likely, store_runs, [&] { store_per_lane(id); });
  addressing_.forget_lane_offsets();
}

Values Stores::storing_lanes(ir::ValueId id) {
  return batch_.both(batch_.active(), batch_.parts(function_.operand(id, mask_operand)));
}

// What a store writes, as transpose.h has it. A record of three words takes the room of four.
std::vector<Values> Stores::rows_of_parts(ir::ValueId id) {
  const std::span<const ir::ValueId> words = function_.operands(id).subspan(first_value_operand);
  std::vector<Values> rows(batch_.part_count());
  for (uint32_t part = 0; part < rows.size(); ++part) {
    rows[part] = words_to_rows(writer_, make_values(std::bit_ceil(words.size()), [&](size_t word) {
                                 return batch_.part(words[std::min(word, words.size() - 1)], part);
                               }));
  }
  return rows;
}

// Vectors that, end to end, hold each lane's record in turn.
Values Stores::in_lane_order(const std::vector<Values>& rows_of_parts) {
  Values pieces;
  for (const Values& rows : rows_of_parts) {
    const uint32_t piece_length = rows.size() == 1 ? writer_.target().width : 4;
    for (uint32_t first = 0; first < writer_.target().width; first += piece_length) {
      for (const Value row : rows) pieces.push_back(writer_.slice(row, first, piece_length));
    }
  }
  return pieces;
}

void Stores::store_per_lane(ir::ValueId id) {
  Writer& w = writer_;
  const uint32_t size = function_[id].size();
  const bool is_vector = size > 8;
  const Type record = is_vector ? LLVMVectorType(w.integer_type(32), size / 4) : w.integer_type(8 * size);
  const std::vector<Values> rows = rows_of_parts(id);
  const Spilled offsets = addressing_.lane_offsets(id, /*for_inactive_lanes=*/false);
  const auto store_lane = [&](Value lane, Value value) {
    w.store(addressing_.address(id, addressing_.offset_of(offsets, lane)), value);
  };
  const auto store_all = [&] {
    const Values pieces = in_lane_order(rows);
    const Spilled copy = is_vector ? Spilled{} : addressing_.spill(pieces, size);
    for (uint32_t lane = 0; lane < batch_.lane_count(); ++lane) {
      store_lane(w.i64(lane),
                 is_vector ? w.slice(pieces[lane], 0, size / 4) : addressing_.lane_of(copy, record, w.i64(lane)));
    }
  };
  const auto store_some = [&] {
    const Spilled copy = addressing_.spill(in_lane_order(rows), std::bit_ceil(size));
    w.for_each_bit(w.bits(storing_lanes(id)),
                   [&](Value lane) { store_lane(lane, addressing_.lane_of(copy, record, lane)); });
  };
  const bool is_unmasked = is_always_set(function_[function_.operand(id, mask_operand)]);
  w.if_else(is_unmasked ? batch_.are_all_active(id) : batch_.are_all_set(storing_lanes(id)), Odds::likely, store_all,
            store_some);
}

// Each quad is read, merged and written before the next, which may have the same address.
void Stores::store_quad(ir::ValueId id) {
  const auto store_masked = [&] { store_quad_lanes(id, storing_lanes(id)); };
  if (!is_always_set(function_[function_.operand(id, mask_operand)])) return store_masked();
  const auto store_whole = [&] { store_quad_lanes(id, {}); };
  writer_.if_else(batch_.are_all_active(id), Odds::likely, store_whole, store_masked);
}

// With no masks, every lane stores.
void Stores::store_quad_lanes(ir::ValueId id, const Values& masks) {
  Writer& w = writer_;
  const std::vector<Values> rows = rows_of_parts(id);
  const Type row_type = addressing_.quad_row_type(function_[id].size());
  const Value lane_bits = masks.empty() || function_[id].has(ir::Flags::all_lanes) ? nullptr : w.bits(masks);
  if (lane_bits && !discarded_quad_)
    discarded_quad_ = w.local(LLVMArrayType2(w.integer_type(8), Addressing::largest_quad));
  for (uint32_t quad = 0; quad < batch_.quad_count(); ++quad) {
    const uint32_t part = quad / batch_.quads_in_part();
    const uint32_t first = quad % batch_.quads_in_part() * 4;
    Value address = addressing_.quad_address(id, quad);
    if (lane_bits) address = w.choose(batch_.has_lane_in_quad(lane_bits, quad), address, discarded_quad_);
    const Values row_masks =
        masks.empty() ? masks : words_to_rows(w, Values(rows[part].size(), w.slice(masks[part], first, 4)));
    for (uint32_t row = 0; row < rows[part].size(); ++row) {
      const Value place = w.offset(address, int64_t{16} * row);
      const Value fresh = w.cast(LLVMTrunc, w.slice(rows[part][row], first, 4), LLVMGetElementType(row_type));
      w.store(place, masks.empty() ? fresh : w.select(row_masks[row], fresh, w.load(row_type, place)));
    }
  }
}

void Stores::store_item(ir::ValueId id) {
  const ir::ValueId value = function_.operand(id, 1);
  const ir::Type type = function_[value].type;
  const Values parts = batch_.parts(value);
  const Value first = addressing_.item_address(id, batch_.first_item(), type);
  const auto store_whole = [&] { addressing_.store_parts(first, type, parts); };
  if (function_[id].has(ir::Flags::all_lanes)) {
    return batch_.analysis().is_divergent(id) ? addressing_.merge_active_parts(first, type, parts) : store_whole();
  }
  writer_.if_else(batch_.are_all_active(id), Odds::likely, store_whole, [&] {
    addressing_.copy_active_lanes(first, addressing_.spill(parts, ir::byte_size(type)).memory, type);
  });
}

}  // namespace tessera::jit
