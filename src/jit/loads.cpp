#include "jit/loads.h"

#include <bit>
#include <utility>

#include "base/arithmetic.h"
#include "jit/transpose.h"

namespace tessera::jit {

using ir::Op;

constexpr uint32_t lanes_in_block = 16;

void add_part(std::vector<Forms>& words, const Values& part) {
  words.resize(part.size());
  for (size_t word = 0; word < part.size(); ++word) words[word].parts.push_back(part[word]);
}

void Loads::write(ir::ValueId id) {
  const Op op = function_[id].op;
  if (op == Op::load_item) return load_item(id);
  if (op == Op::load_quad_item) return load_quad_item(id);
  if (op == Op::load_quad) return load_quad(id);
  switch (batch_.analysis().shape(id)) {
    case ir::Shape::uniform: return load_uniform(id);
    case ir::Shape::quad: return load_per_quad(id);
    case ir::Shape::varying: return load_per_lane(id);
  }
}

// A quad that must not read gets the address of some zeros.
Values Loads::quad_addresses(ir::ValueId id) {
  Values addresses =
      make_values(batch_.quad_count(), [&](uint32_t quad) { return addressing_.quad_address(id, quad); });
  if (function_[id].has(ir::Flags::all_lanes)) return addresses;
  if (!zeros_) zeros_ = writer_.constant_bytes(std::array<uint8_t, Addressing::largest_quad>{});
  const Value active = batch_.active_bits();
  return make_values(addresses.size(), [&](uint32_t quad) {
    return writer_.choose(batch_.has_lane_in_quad(active, quad), addresses[quad], zeros_);
  });
}

// One vector for each word of the records at the addresses of one part.
Values Loads::gather_words(uint32_t word_count, const Values& addresses, Load kind) {
  Writer& w = writer_;
  const auto load_rows = [&](uint32_t row_count, int64_t displacement) {
    const Type record = row_count == 4 ? LLVMVectorType(w.integer_type(32), 4)
                                       : w.scalar_type(row_count == 2 ? ir::Type::f64 : ir::Type::i32);
    const uint32_t per_quad = 4 / row_count;
    return make_values(row_count, [&](uint32_t row) {
      const Values records = make_values(addresses.size() / row_count, [&](uint32_t i) {
        const uint32_t lane = i / per_quad * 4 + row * per_quad + i % per_quad;
        return w.load(record, w.offset(addresses[lane], displacement), kind);
      });
      return w.bit_cast(row_count == 4 ? w.join(records) : w.gather(records), w.vector_type(ir::Type::i32));
    });
  };
  Values words = rows_to_words(w, load_rows(std::bit_floor(word_count), 0));
  if (word_count == 3) words.push_back(load_rows(1, 8)[0]);
  return words;
}

// Another thread may change memory that is not constant, so such a load stays where it is.
void Loads::load_uniform(ir::ValueId id) {
  const ir::Instruction& load = function_[id];
  const Value address = addressing_.address(id, batch_.scalar(function_.operand(id, 1)));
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

void Loads::load_per_quad(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Instruction& load = function_[id];
  const Values addresses = quad_addresses(id);
  const auto load_each = [&](Type type, uint32_t offset) {
    return make_values(addresses.size(),
                       [&](uint32_t quad) { return w.load(type, w.offset(addresses[quad], offset), kind_of(id)); });
  };
  if (load.op == Op::load) return batch_.define(id, {.quads = load_each(w.scalar_type(load.type), 0)});

  const uint32_t word_count = load.size() / 4;
  for (uint32_t word = 0; word < word_count; ++word) {
    words_[id].push_back({.quads = load_each(w.integer_type(32), 4 * word)});
  }
  if (word_count != 4) return;
  // A whole record fills its quad's place in a vector, where one shuffle spreads any word.
  const Values records = load_each(LLVMVectorType(w.integer_type(32), 4), 0);
  const size_t per_part = batch_.quads_in_part();
  const Values rows = make_values(batch_.part_count(), [&](uint32_t part) {
    return w.join(std::span(records).subspan(part * per_part, per_part));
  });
  for (uint32_t word = 0; word < word_count; ++word) {
    words_[id][word].records = rows;
    words_[id][word].word = word;
  }
}

// Sixteen lanes are mostly a block of 4x4 pixels, and a row of blocks is followed by the one above it. A rotated
// texture crosses too many rows for the hardware to see a stream, so guess where the lanes will be six pixels higher.
void Loads::prefetch_above(ir::ValueId id, const Values& offsets) {
  constexpr uint32_t three_pixels_up = 10;
  constexpr uint32_t bottom_and_top_rows = 0xcc33;
  Writer& w = writer_;
  const auto offset = [&](uint32_t lane) { return w.cast(LLVMSExt, offsets[lane], w.integer_type(64)); };
  const Value above =
      addressing_.address(id, w.binary(LLVMShl, w.binary(LLVMSub, offset(three_pixels_up), offset(0)), 1));
  for_each_bit(bottom_and_top_rows, [&](unsigned lane) {
    const Value for_reading = w.i32(0);
    const Value into_first_cache = w.i32(3);
    const Value as_data = w.i32(1);
    w.intrinsic("prefetch", {LLVMTypeOf(above)},
                {w.offset(above, offset(lane)), for_reading, into_first_cache, as_data});
  });
}

Values Loads::load_runs(ir::ValueId id, FunctionRef<Value(Value address)> load_run) {
  const uint32_t run = addressing_.run_length();
  return make_values(batch_.part_count(), [&](uint32_t part) {
    const Value offsets = batch_.part(function_.operand(id, 1), part);
    return writer_.join(make_values(writer_.target().width / run, [&](uint32_t index) {
      return load_run(addressing_.run_address(id, offsets, index * run));
    }));
  });
}

Values Loads::load_repeated(ir::ValueId id, ir::Type type, int64_t displacement) {
  Writer& w = writer_;
  return load_runs(id, [&](Value address) {
    return w.splat(w.load(w.scalar_type(type), w.offset(address, displacement)), addressing_.run_length());
  });
}

// The elements from the address of each run's first lane on.
Values Loads::load_windows(ir::ValueId id) {
  const Type window = LLVMVectorType(writer_.scalar_type(function_[id].type), addressing_.run_length());
  return load_runs(id, [&](Value address) { return writer_.load(window, address); });
}

// Returns false unless the lanes of a run are known to read the same, or consecutive, elements.
bool Loads::load_by_stride(ir::ValueId id) {
  const ir::Instruction& load = function_[id];
  const std::optional<uint32_t> stride = strides_.of(function_.operand(id, 1));
  if (load.op == Op::load && (stride == 0U || stride == load.size())) {
    batch_.define(id, {.parts = stride == 0U ? load_repeated(id, load.type, 0) : load_windows(id)});
    return true;
  }
  if (stride != 0U) return false;
  for (uint32_t offset = 0; offset < load.size(); offset += 4) {
    words_[id].push_back({.parts = load_repeated(id, ir::Type::i32, offset)});
  }
  return true;
}

// Gives each lane the word at its distance, in bytes, into the window of its run.
Value Loads::pick_words(Value windows, Value distances) {
  Writer& w = writer_;
  const uint32_t width = w.target().width;
  if (!w.target().is_x86) {
    const Type bytes = LLVMVectorType(w.integer_type(8), 16);
    const Value indices = w.binary(LLVMAdd, w.binary(LLVMMul, distances, 0x01010101), 0x03020100);
    const Value picked =
        w.intrinsic("aarch64.neon.tbl1", {bytes}, {w.bit_cast(windows, bytes), w.bit_cast(indices, bytes)});
    return w.bit_cast(picked, LLVMTypeOf(windows));
  }
  const Value first_of_run = w.binary(LLVMAnd, w.ramp(0, 1), ~uint64_t{addressing_.run_length() - 1});
  const Value indices = w.binary(LLVMOr, w.binary(LLVMLShr, distances, 2), first_of_run);
  const Value words = w.bit_cast(windows, LLVMTypeOf(indices));
  const Value picked = w.intrinsic(width == 16 ? "x86.avx512.permvar.si.512" : "x86.avx2.permd", {}, {words, indices});
  return w.bit_cast(picked, LLVMTypeOf(windows));
}

// If each run reads within one window of memory, as when its lanes read a row or all the same word, a load and a
// permutation take the place of a gather.
void Loads::load_clustered(ir::ValueId id) {
  Writer& w = writer_;
  const uint32_t run = addressing_.run_length();
  const Values offsets = batch_.parts(function_.operand(id, 1));
  const Values distances =
      make_values(offsets.size(), [&](uint32_t part) { return addressing_.distances_in_runs(offsets[part]); });
  Value all_bits = distances[0];
  for (size_t part = 1; part < distances.size(); ++part) all_bits = w.binary(LLVMOr, all_bits, distances[part]);
  const Value is_outside = w.to_mask(w.is_not_zero(w.binary(LLVMAnd, all_bits, ~uint64_t{4 * (run - 1)})));

  const Values result = batch_.new_locals(function_[id].type);
  const auto pick_from_windows = [&] {
    Values parts = load_windows(id);
    for (size_t part = 0; part < parts.size(); ++part) parts[part] = pick_words(parts[part], distances[part]);
    batch_.write(result, parts);
  };
  w.if_else(w.invert(w.any({&is_outside, 1})), Odds::likely, pick_from_windows,
            [&] { batch_.write(result, run_gathers(std::array{Gather{id}})[0][0].parts); });
  addressing_.forget_lane_offsets();
  batch_.define(id, {.parts = batch_.read(result)});
}

Values Loads::addresses_of(const Gather& gather, uint32_t part, const Values& offsets) {
  Writer& w = writer_;
  Value distance = w.i64(0);
  return make_values(offsets.size(), [&](uint32_t lane) {
    if (gather.distance != ir::no_value && lane % 4 == 0 && (lane == 0 || !batch_.is_uniform(gather.distance))) {
      distance = batch_.quad(gather.distance, part * batch_.quads_in_part() + lane / 4);
    }
    return w.offset(addressing_.address(gather.load, distance), offsets[lane]);
  });
}

// For each gather, its words, or else its one value. Inactive lanes hold anything.
std::vector<std::vector<Forms>> Loads::run_gathers(std::span<const Gather> gathers) {
  const ir::ValueId first = gathers[0].load;
  const Spilled offsets = addressing_.lane_offsets(first, !function_[first].has(ir::Flags::all_lanes));
  const bool prefetches = is_worth_prefetching(function_, batch_.analysis(), first);
  std::vector<std::vector<Forms>> results(gathers.size());
  Values block;
  for (uint32_t part = 0; part < batch_.part_count(); ++part) {
    const Values lanes = addressing_.offsets_of_part(offsets, part);
    block.insert(block.end(), lanes.begin(), lanes.end());
    if (prefetches && block.size() == lanes_in_block) prefetch_above(first, std::exchange(block, {}));
    for (size_t index = 0; index < gathers.size(); ++index) {
      const ir::ValueId id = gathers[index].load;
      Values values = addresses_of(gathers[index], part, lanes);
      if (function_[id].op == Op::load_record) {
        add_part(results[index], gather_words(function_[id].size() / 4, values, kind_of(id)));
        continue;
      }
      for (Value& value : values) value = writer_.load(writer_.scalar_type(function_[id].type), value, kind_of(id));
      add_part(results[index], {writer_.gather(values)});
    }
  }
  return results;
}

void Loads::load_per_lane(ir::ValueId id) {
  const ir::Instruction& load = function_[id];
  const bool is_masked = !load.has(ir::Flags::all_lanes);
  if (!words_.contains(id)) {
    if (!is_masked && load_by_stride(id)) return;
    if (load.op == Op::load && load.has(ir::Flags::clustered) && load.size() == 4 && !writer_.target().is_sse2) {
      return load_clustered(id);
    }
    const std::vector<Gather> gathers = gathers_with(function_, batch_.analysis(), id);
    std::vector<std::vector<Forms>> results = run_gathers(gathers);
    for (size_t index = 0; index < gathers.size(); ++index) words_[gathers[index].load] = std::move(results[index]);
  }
  for (Forms& word : words_[id]) {
    if (is_masked)
      word.parts = batch_.where_active(word.parts, Values(word.parts.size(), Writer::zero_like(word.parts[0])));
  }
  if (load.op == Op::load) batch_.define(id, words_[id][0]);
}

void Loads::load_quad(ir::ValueId id) {
  Writer& w = writer_;
  const uint32_t size = function_[id].size();
  const Values addresses = quad_addresses(id);
  for (uint32_t first = 0; first < addresses.size(); first += batch_.quads_in_part()) {
    const Values rows = make_values(divide_rounding_up(size, 4), [&](uint32_t row) {
      const Value joined = w.join(make_values(batch_.quads_in_part(), [&](uint32_t quad) {
        return w.load(addressing_.quad_row_type(size), w.offset(addresses[first + quad], int64_t{16} * row),
                      kind_of(id));
      }));
      return w.cast(LLVMZExt, joined, w.integer_type(32));
    });
    add_part(words_[id], rows_to_words(w, rows));
  }
}

void Loads::load_item(ir::ValueId id) {
  const ir::Type type = function_[id].type;
  const Value first = addressing_.item_address(id, batch_.first_item(), type);
  if (function_[id].has(ir::Flags::all_lanes)) {
    return batch_.define(id, {.parts = addressing_.load_parts(first, type, kind_of(id))});
  }
  const Values result = batch_.new_locals(type);
  const auto load_whole = [&] { batch_.write(result, addressing_.load_parts(first, type, kind_of(id))); };
  const auto load_active_lanes = [&] {
    const Value copy = addressing_.spill(batch_.zeros(type), ir::byte_size(type)).memory;
    addressing_.copy_active_lanes(copy, first, type);
    batch_.write(result, addressing_.load_parts(copy, type, Load::plain));
  };
  writer_.if_else(batch_.are_all_active(id), Odds::likely, load_whole, load_active_lanes);
  batch_.define(id, {.parts = batch_.read(result)});
}

void Loads::load_quad_item(ir::ValueId id) {
  Writer& w = writer_;
  const ir::Type type = function_[id].type;
  const Value first = addressing_.item_address(id, w.binary(LLVMLShr, batch_.first_item(), 2), type);
  Forms forms;
  forms.quads = make_values(batch_.quad_count(), [&](uint32_t quad) {
    return w.load(w.scalar_type(type), w.offset(first, int64_t{quad} * ir::byte_size(type)), Load::constant);
  });
  const Value all = w.load(LLVMVectorType(w.scalar_type(type), batch_.quad_count()), first, Load::constant);
  forms.packed = w.shuffle(all, all, w.target().width, [&](uint32_t lane) {
    return lane % 4 * batch_.part_count() / 4 * batch_.quads_in_part() + lane / 4;
  });
  batch_.define(id, std::move(forms));
}

}  // namespace tessera::jit
