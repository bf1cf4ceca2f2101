#include "jit/memory.h"

#include <bit>

#include "base/arithmetic.h"
#include "base/check.h"
#include "jit/transpose.h"

namespace tessera::jit {

using ir::Op;

namespace {

constexpr uint32_t largest_quad = 64;  // In bytes.

Load load_kind(const ir::Instruction& load) { return load.has(ir::Flags::constant) ? Load::constant : Load::plain; }

uint32_t vector_bytes(Value vector) {
  const Type element = Writer::element_type(vector);
  const LLVMTypeKind kind = LLVMGetTypeKind(element);
  const uint32_t bits = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(element)
                        : kind == LLVMFloatTypeKind ? 32
                                                    : 64;
  return Writer::length(vector) * bits / 8;
}

}  // namespace

// ---- Addresses ----

Value Memory::base_of(ir::ValueId id) {
  const ir::Function& function = batch_.function();
  return writer_.offset(batch_.scalar(function.operand(id, 0)), function[id].displacement());
}

// The base plus `offset`, an i32.
Value Memory::at(Value base, Value offset) {
  return writer_.offset(base, writer_.cast(LLVMSExt, offset, writer_.integer_type(64)));
}

Value Memory::address_of(ir::ValueId id, Value offset) {
  const ir::Function& function = batch_.function();
  return writer_.offset(at(batch_.scalar(function.operand(id, 0)), offset), function[id].displacement());
}

// Storing a vector and loading its lanes is cheaper than extracting them, so LLVM must not see through it.
Value Memory::spill(const Values& vectors, Value slot) {
  if (!slot) slot = writer_.local(LLVMArrayType2(LLVMTypeOf(vectors[0]), vectors.size()));
  for (size_t i = 0; i < vectors.size(); ++i) {
    writer_.store_pinned(writer_.offset(slot, static_cast<int64_t>(i * vector_bytes(vectors[i]))), vectors[i]);
  }
  return slot;
}

Value Memory::spilled_offset(Value slot, Value lane) {
  return writer_.load(writer_.integer_type(32), writer_.offset(slot, writer_.binary(LLVMShl, lane, 2)), Load::pinned);
}

// If `is_masked`, the inactive lanes take the offset of the first active one, which is safe to read.
Value Memory::spilled_offsets(ir::ValueId offsets, bool is_masked) {
  for (uint32_t i = 0; i < offset_slot_count; ++i) {
    if (recent_offsets_[i].id == offsets && recent_offsets_[i].is_masked == is_masked) return offset_slots_[i];
  }
  const uint32_t index = next_offset_slot_++ % offset_slot_count;
  recent_offsets_[index] = {offsets, is_masked};
  const Values parts = batch_.parts(offsets);
  const Value slot = offset_slots_[index] = spill(parts, offset_slots_[index]);
  if (!is_masked) return slot;
  const Values active = batch_.active();
  const Value safe =
      writer_.splat(spilled_offset(slot, writer_.lowest_bit(writer_.bits(active))), writer_.target().width);
  return spill(make_values(parts.size(), [&](uint32_t i) { return writer_.select(active[i], parts[i], safe); }), slot);
}

Value Memory::is_quad_set(Value lane_bits, uint32_t quad) {
  return writer_.is_not_zero(writer_.binary(LLVMAnd, lane_bits, uint64_t{0xf} << 4 * quad));
}

// Where each quad loads from. One that must not read gets the address of some zeros.
Values Memory::quad_addresses(ir::ValueId id) {
  const ir::ValueId offset = batch_.function().operand(id, 1);
  Values addresses =
      make_values(batch_.quad_count(), [&](uint32_t quad) { return address_of(id, batch_.quad(offset, quad)); });
  if (batch_.function()[id].has(ir::Flags::all_lanes)) return addresses;
  if (!zeros_) zeros_ = writer_.constant_bytes(std::array<uint8_t, largest_quad>{});
  const Value active = writer_.bits(batch_.active());
  return make_values(addresses.size(),
                     [&](uint32_t quad) { return writer_.choose(is_quad_set(active, quad), addresses[quad], zeros_); });
}

// ---- Loads ----

Values Memory::zero_inactive(Values parts) {
  const Values active = batch_.active();
  for (size_t i = 0; i < parts.size(); ++i) parts[i] = writer_.select(active[i], parts[i], Writer::zero_like(parts[i]));
  return parts;
}

Values Memory::gather(Type element, AddressOf address_of, Load kind) {
  const uint32_t width = writer_.target().width;
  return make_values(batch_.part_count(), [&](uint32_t part) {
    return writer_.gather(make_values(
        width, [&](uint32_t lane) { return writer_.load(element, address_of(part * width + lane), kind); }));
  });
}

// One vector for each word of the records of one part.
Values Memory::gather_words(uint32_t word_count, uint32_t part, AddressOf address_of, Load kind) {
  Writer& w = writer_;
  const uint32_t width = w.target().width;
  const Values addresses = make_values(width, [&](uint32_t lane) { return address_of(part * width + lane); });
  const auto load_rows = [&](uint32_t row_count, int64_t displacement) {
    const Type record = row_count == 4 ? LLVMVectorType(w.integer_type(32), 4)
                                       : w.scalar_type(row_count == 2 ? ir::Type::f64 : ir::Type::i32);
    const uint32_t per_quad = 4 / row_count;
    return make_values(row_count, [&](uint32_t row) {
      const Values records = make_values(width / row_count, [&](uint32_t i) {
        return w.load(record, w.offset(addresses[i / per_quad * 4 + row * per_quad + i % per_quad], displacement),
                      kind);
      });
      return w.bit_cast(row_count == 4 ? w.join(records) : w.gather(records), w.vector_type(ir::Type::i32));
    });
  };
  Values words = rows_to_words(w, load_rows(std::bit_floor(word_count), 0));
  if (word_count == 3) words.push_back(load_rows(1, 8)[0]);
  return words;
}

void Memory::load_uniform(ir::ValueId id) {
  const ir::Instruction& load = batch_.function()[id];
  const Value address = address_of(id, batch_.scalar(batch_.function().operand(id, 1)));
  const auto load_one = [&](ir::Type type, Value from) {
    const bool is_constant = load.has(ir::Flags::constant);
    return Forms{.scalar = writer_.load(writer_.scalar_type(type), from, is_constant ? Load::constant : Load::pinned),
                 .home = is_constant ? from : nullptr};
  };
  if (load.op == Op::load) return batch_.define(id, load_one(load.type, address));
  for (uint32_t offset = 0; offset < load.size(); offset += 4) {
    words_[id].push_back(load_one(ir::Type::i32, writer_.offset(address, offset)));
  }
}

void Memory::load_per_quad(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Instruction& load = batch_.function()[id];
  const Values addresses = quad_addresses(id);
  const auto load_each = [&](Type type, uint32_t offset) {
    return make_values(addresses.size(),
                       [&](uint32_t quad) { return w.load(type, w.offset(addresses[quad], offset), load_kind(load)); });
  };
  if (load.op == Op::load) return batch_.define(id, {.quads = load_each(w.scalar_type(load.type), 0)});

  const uint32_t word_count = load.size() / 4;
  for (uint32_t word = 0; word < word_count; ++word) {
    words_[id].push_back({.quads = load_each(w.integer_type(32), 4 * word)});
  }
  if (word_count != 4) return;
  // A whole record fills its quad's place in a vector, where one shuffle spreads any word.
  const Values records = load_each(LLVMVectorType(w.integer_type(32), 4), 0);
  const size_t per_part = w.target().width / 4;
  Values rows = make_values(batch_.part_count(), [&](uint32_t part) {
    return w.join(std::span(records).subspan(part * per_part, per_part));
  });
  for (uint32_t word = 0; word < word_count; ++word) {
    words_[id][word].parts = make_values(
        rows.size(), [&](uint32_t part) { return w.shuffle_quads(rows[part], rows[part], {word, word, word, word}); });
  }
}

void Memory::load_per_lane(ir::ValueId id) {
  const ir::Instruction& load = batch_.function()[id];
  const bool is_masked = !load.has(ir::Flags::all_lanes);
  const Value offsets = spilled_offsets(batch_.function().operand(id, 1), is_masked);
  const auto lane_address = [&](uint32_t lane) { return address_of(id, spilled_offset(offsets, writer_.i64(lane))); };
  if (load.op == Op::load) {
    const Values parts = gather(writer_.scalar_type(load.type), lane_address, load_kind(load));
    return batch_.define(id, {.parts = is_masked ? zero_inactive(parts) : parts});
  }
  for (uint32_t part = 0; part < batch_.part_count(); ++part) {
    add_part_of_words(id, gather_words(load.size() / 4, part, lane_address, load_kind(load)));
  }
  if (!is_masked) return;
  for (Forms& word : words_[id]) word.parts = zero_inactive(word.parts);
}

void Memory::add_part_of_words(ir::ValueId id, const Values& words) {
  words_[id].resize(words.size());
  for (size_t word = 0; word < words.size(); ++word) words_[id][word].parts.push_back(words[word]);
}

Type Memory::quad_row_type(uint32_t element_size) const {
  return LLVMVectorType(writer_.integer_type(8 * std::min(element_size, 4U)), 4);
}

void Memory::load_quad(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Instruction& load = batch_.function()[id];
  const Values addresses = quad_addresses(id);
  const uint32_t per_part = w.target().width / 4;
  for (uint32_t part = 0; part < batch_.part_count(); ++part) {
    const Values rows = make_values(divide_rounding_up(load.size(), 4), [&](uint32_t row) {
      const Value joined = w.join(make_values(per_part, [&](uint32_t quad) {
        const Value address = w.offset(addresses[part * per_part + quad], int64_t{16} * row);
        return w.load(quad_row_type(load.size()), address, load_kind(load));
      }));
      return w.cast(LLVMZExt, joined, w.integer_type(32));
    });
    add_part_of_words(id, rows_to_words(w, rows));
  }
}

Value Memory::item_address(ir::ValueId id, Value item, ir::Type type) {
  return writer_.offset(base_of(id), writer_.binary(LLVMMul, item, ir::byte_size(type)));
}

Values Memory::load_parts(Value address, ir::Type type, Load kind) {
  return make_values(batch_.part_count(), [&](uint32_t part) {
    return writer_.load(writer_.vector_type(type), writer_.offset(address, part * part_bytes(type)), kind);
  });
}

void Memory::load_item(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Instruction& load = batch_.function()[id];
  const Value first = item_address(id, batch_.first_item(), load.type);
  if (load.has(ir::Flags::all_lanes))
    return batch_.define(id, {.parts = load_parts(first, load.type, load_kind(load))});

  const Values result = batch_.new_locals(load.type);
  const auto load_whole = [&] { batch_.write(result, load_parts(first, load.type, load_kind(load))); };
  const auto load_active_lanes = [&] {
    const Value copy = spill(Values(batch_.part_count(), LLVMConstNull(w.vector_type(load.type))));
    copy_lanes(copy, first, load.type, w.bits(batch_.active()));
    batch_.write(result, load_parts(copy, load.type, Load::plain));
  };
  w.if_else(are_all_active(id), Odds::likely, load_whole, load_active_lanes);
  batch_.define(id, {.parts = batch_.read(result)});
}

void Memory::load_quad_item(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Type type = batch_.function()[id].type;
  const Value first = item_address(id, w.binary(LLVMLShr, batch_.first_item(), 2), type);
  Forms forms;
  forms.quads = make_values(batch_.quad_count(), [&](uint32_t quad) {
    return w.load(w.scalar_type(type), w.offset(first, int64_t{quad} * ir::byte_size(type)), Load::constant);
  });
  const Value all = w.load(LLVMVectorType(w.scalar_type(type), batch_.quad_count()), first, Load::constant);
  const uint32_t width = w.target().width;
  forms.packed =
      w.shuffle(all, all, width, [&](uint32_t lane) { return lane % batch_.part_count() * (width / 4) + lane / 4; });
  batch_.define(id, std::move(forms));
}

void Memory::write_load(ir::ValueId id) {
  const Op op = batch_.function()[id].op;
  if (op == Op::load_item) return load_item(id);
  if (op == Op::load_quad_item) return load_quad_item(id);
  if (op == Op::load_quad) return load_quad(id);
  switch (batch_.analysis().shape(id)) {
    case ir::Shape::uniform: return load_uniform(id);
    case ir::Shape::quad: return load_per_quad(id);
    case ir::Shape::varying: return load_per_lane(id);
  }
}

// ---- Stores ----

Value Memory::are_all_set(Value lane_bits) {
  return writer_.compare(LLVMIntEQ, lane_bits, writer_.i64(~uint64_t{0} >> (64 - batch_.lane_count())));
}

Value Memory::are_all_active(ir::ValueId id) {
  return batch_.analysis().is_divergent(id) ? are_all_set(writer_.bits(batch_.active())) : batch_.is_full();
}

void Memory::copy_lanes(Value to, Value from, ir::Type type, Value lane_bits) {
  writer_.for_each_bit(lane_bits, [&](Value lane) {
    const Value offset = writer_.binary(LLVMMul, lane, ir::byte_size(type));
    writer_.store(writer_.offset(to, offset), writer_.load(writer_.scalar_type(type), writer_.offset(from, offset)));
  });
}

Values Memory::storing_lanes(ir::ValueId id) {
  return batch_.both(batch_.active(), batch_.parts(batch_.function().operand(id, 2)));
}

// The rows of a store's words, for each part.
std::vector<Values> Memory::rows_to_store(ir::ValueId id) {
  std::vector<Values> rows(batch_.part_count());
  for (const ir::ValueId word : batch_.function().operands(id).subspan(3)) {
    const Values parts = batch_.parts(word);
    for (size_t part = 0; part < rows.size(); ++part) rows[part].push_back(parts[part]);
  }
  for (Values& words : rows) {
    words.resize(std::bit_ceil(words.size()), words.back());
    words = words_to_rows(writer_, words);
  }
  return rows;
}

void Memory::store_per_lane(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Function& function = batch_.function();
  const uint32_t size =
      function[id].op == Op::store ? ir::byte_size(function[function.operand(id, 3)].type) : function[id].size();
  const uint32_t stride = std::bit_ceil(size);
  Values in_lane_order;
  for (const Values& rows : rows_to_store(id)) {
    for (uint32_t first = 0; rows.size() > 1 && first < w.target().width; first += 4) {
      for (const Value row : rows) in_lane_order.push_back(w.slice(row, first, 4));
    }
    if (rows.size() == 1) in_lane_order.push_back(rows[0]);
  }
  const Value offsets = spilled_offsets(function.operand(id, 1), false);
  const Type element = size > 8 ? LLVMVectorType(w.integer_type(32), size / 4) : w.integer_type(8 * size);
  const Value lane_bits = w.bits(storing_lanes(id));

  const auto store_all = [&] {
    const Value copy = size > 8 ? nullptr : spill(in_lane_order);
    for (uint32_t lane = 0; lane < batch_.lane_count(); ++lane) {
      const Value value =
          copy ? w.load(element, w.offset(copy, int64_t{lane} * stride)) : w.slice(in_lane_order[lane], 0, size / 4);
      w.store(address_of(id, spilled_offset(offsets, w.i64(lane))), value);
    }
  };
  const auto store_some = [&] {
    const Value copy = spill(in_lane_order);
    w.for_each_bit(lane_bits, [&](Value lane) {
      w.store(address_of(id, spilled_offset(offsets, lane)),
              w.load(element, w.offset(copy, w.binary(LLVMMul, lane, stride))));
    });
  };
  w.if_else(are_all_set(lane_bits), Odds::likely, store_all, store_some);
}

// Each quad is read, merged and written before the next, which may have the same address.
void Memory::store_quad(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Instruction& store = batch_.function()[id];
  const Values masks = storing_lanes(id);
  const std::vector<Values> rows = rows_to_store(id);
  const Type row_type = quad_row_type(store.size());
  const Value lane_bits = store.has(ir::Flags::all_lanes) ? nullptr : w.bits(masks);
  if (lane_bits && !discarded_quad_) discarded_quad_ = w.local(LLVMArrayType2(w.integer_type(8), largest_quad));
  const uint32_t per_part = w.target().width / 4;
  for (uint32_t quad = 0; quad < batch_.quad_count(); ++quad) {
    const uint32_t part = quad / per_part;
    const uint32_t first = quad % per_part * 4;
    Value address = address_of(id, batch_.quad(batch_.function().operand(id, 1), quad));
    if (lane_bits) address = w.choose(is_quad_set(lane_bits, quad), address, discarded_quad_);
    const Values row_masks = words_to_rows(w, Values(rows[part].size(), w.slice(masks[part], first, 4)));
    for (size_t row = 0; row < row_masks.size(); ++row) {
      const Value place = w.offset(address, static_cast<int64_t>(16 * row));
      const Value fresh = w.cast(LLVMTrunc, w.slice(rows[part][row], first, 4), LLVMGetElementType(row_type));
      w.store(place, w.select(row_masks[row], fresh, w.load(row_type, place)));
    }
  }
}

void Memory::store_parts(Value address, ir::Type type, const Values& parts) {
  for (uint32_t part = 0; part < parts.size(); ++part) {
    writer_.store(writer_.offset(address, part * part_bytes(type)), parts[part]);
  }
}

void Memory::merge_parts(Value address, ir::Type type, const Values& parts) {
  const Values active = batch_.active();
  const Values old = load_parts(address, type, Load::plain);
  store_parts(address, type,
              make_values(parts.size(), [&](uint32_t i) { return writer_.select(active[i], parts[i], old[i]); }));
}

void Memory::store_item(ir::ValueId id) {
  const ir::ValueId value = batch_.function().operand(id, 1);
  const ir::Type type = batch_.function()[value].type;
  const Values parts = batch_.parts(value);
  const Value first = item_address(id, batch_.first_item(), type);
  if (batch_.function()[id].has(ir::Flags::all_lanes)) {
    return batch_.analysis().is_divergent(id) ? merge_parts(first, type, parts) : store_parts(first, type, parts);
  }
  writer_.if_else(
      are_all_active(id), Odds::likely, [&] { store_parts(first, type, parts); },
      [&] { copy_lanes(first, spill(parts), type, writer_.bits(batch_.active())); });
}

void Memory::write_store(ir::ValueId id) {
  const Op op = batch_.function()[id].op;
  if (op == Op::store_item) return store_item(id);
  if (op == Op::store_quad) return store_quad(id);
  store_per_lane(id);
}

// ---- Private arrays: in the scratch memory, each element with all its lanes side by side. ----

void Memory::declare_array(ir::ValueId id, ir::Type stored) {
  const int64_t element_bytes = batch_.part_count() * part_bytes(stored);
  const Value first = writer_.offset(writer_.scratch(), static_cast<int64_t>(scratch_size_));
  const uint64_t length = batch_.function()[id].immediate;
  scratch_size_ += round_up(length * element_bytes, 64);
  batch_.define(id, {.scalar = first});
  writer_.repeat(length, [&](Value index) {
    store_parts(writer_.offset(first, writer_.binary(LLVMMul, index, element_bytes)), stored,
                Values(batch_.part_count(), LLVMConstNull(writer_.vector_type(stored))));
  });
}

void Memory::write_array_access(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Function& function = batch_.function();
  const ir::ValueId array = function[id].op == Op::array ? id : function.operand(id, 0);
  const bool holds_masks = function[array].type == ir::Type::mask;
  const ir::Type stored = holds_masks ? ir::Type::i32 : function[array].type;
  if (id == array) return declare_array(id, stored);

  const ir::ValueId index = function.operand(id, 1);
  const auto element_offset = [&](Value element) {
    const Value last = w.integer_like(element, function[array].immediate - 1);
    return w.binary(LLVMMul, w.same_type_intrinsic("umin", {element, last}), batch_.part_count() * part_bytes(stored));
  };
  const Value first = batch_.scalar(array);
  const Value whole = batch_.is_uniform(index) ? at(first, element_offset(batch_.scalar(index))) : nullptr;
  Value offsets = nullptr;
  if (!whole) {
    const Values indices = batch_.parts(index);
    offsets = array_offsets_ =
        spill(make_values(indices.size(),
                          [&](uint32_t part) {
                            return w.binary(LLVMAdd, element_offset(indices[part]),
                                            w.ramp(part * part_bytes(stored), ir::byte_size(stored)));
                          }),
              array_offsets_);
  }
  const auto lane_address = [&](uint32_t lane) { return at(first, spilled_offset(offsets, w.i64(lane))); };

  if (function[id].op == Op::read_element) {
    Values parts =
        whole ? load_parts(whole, stored, Load::plain) : gather(w.scalar_type(stored), lane_address, Load::plain);
    for (Value& part : parts) part = holds_masks ? w.to_mask(w.to_condition(part)) : part;
    return batch_.define(id, {.parts = std::move(parts)});
  }
  Values parts = batch_.parts(function.operand(id, 2));
  for (Value& part : parts) part = holds_masks ? w.cast(LLVMSExt, part, w.integer_type(32)) : part;
  if (whole) return merge_parts(whole, stored, parts);
  const Value copy = spill(parts);
  w.for_each_bit(w.bits(batch_.active()), [&](Value lane) {
    const Value value = w.load(w.scalar_type(stored), w.offset(copy, w.binary(LLVMMul, lane, ir::byte_size(stored))));
    w.store(at(first, spilled_offset(offsets, lane)), value);
  });
}

}  // namespace tessera::jit
