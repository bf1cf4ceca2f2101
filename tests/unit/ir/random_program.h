#pragma once

// Seeded random kernels that use every operation, for comparing two ways of running one. They are appended directly,
// so nothing has simplified them.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <random>
#include <vector>

#include "ir/function.h"
#include "ir/passes.h"
#include "ir/semantics.h"

namespace tessera::ir {

// The values at which operations are likeliest to go wrong, and some ordinary ones.
inline uint64_t awkward_bits(Type type, std::mt19937_64& random) {
  static constexpr double reals[] = {0.0,    -0.0,   1.0,    -1.0, 0.5,  2.0,   2.5,   -3.5,    0x1p31,   -0x1p31,
                                     0x1p32, 0x1p63, 0x1p64, 1e38, 6e-8, 1e-40, 65520, -1e-310, INFINITY, -NAN};
  static constexpr uint64_t integers[] = {0, 1, 2, 8, 31, 32, 0x80, 0x8000, 0x80008000, 0x80000000, 1ULL << 63, ~0ULL};
  uint64_t bits = random();
  if (random() % 4 != 0 && is_float(type)) {
    const double real = random() % 2 ? reals[random() % std::size(reals)] : static_cast<int16_t>(random()) / 1000.0;
    bits = type == Type::f64 ? std::bit_cast<uint64_t>(real) : std::bit_cast<uint32_t>(static_cast<float>(real));
  } else if (random() % 3 != 0 && is_integer(type)) {
    bits = integers[random() % std::size(integers)];
  }
  return bits & low_bits<uint64_t>(bit_width(type));
}

// A random kernel's arguments: a block of inputs, and then a block of outputs for each store in the program.
struct RandomMemory {
  static constexpr uint32_t max_items = 192;
  static constexpr uint32_t block_size = 16 * max_items;
  static constexpr uint32_t max_stores = 40;

  explicit RandomMemory(uint64_t seed) : words(block_size * (1 + max_stores) / 4) {
    std::mt19937_64 random(seed);
    for (uint32_t index = 0; index < block_size / 4; ++index) {
      words[index] = awkward_bits(random() % 2 ? Type::f32 : Type::i32, random);
    }
  }
  bool operator==(const RandomMemory&) const = default;

  std::vector<uint32_t> words;
};

class RandomProgram {
 public:
  // Optimisation may change what inactive lanes hold. So only a comparison of two executors of the same function may
  // ask for programs that look at them, and even then the count of items must be a multiple of four.
  static Function generate(uint64_t seed, bool sees_inactive_lanes = false) {
    return RandomProgram(seed, sees_inactive_lanes).run();
  }

 private:
  RandomProgram(uint64_t seed, bool sees_inactive_lanes) : random_(seed), sees_inactive_lanes_(sees_inactive_lanes) {}

  Function run() {
    base_ = add(Op::arguments, Type::pointer, {});
    item_ = add(Op::item_index, Type::i32, {});
    checksum_ = add(Op::variable, Type::i32, {integer(0)});
    for (int count = 0; count < 6; ++count) add_load();
    for (int count = 0; count < 4; ++count) add_variable();
    add_statements(10 + below(30));
    add_store(add(Op::read, Type::i32, {checksum_}));
    for (const ValueId variable : std::vector(variables_))
      add_store(add(Op::read, function_[variable].type, {variable}));
    for (int count = 0; count < 6; ++count) add_store(value(any_type()));
    return function_;
  }

  uint32_t below(size_t limit) { return random_() % limit; }
  bool one_in(uint32_t odds) { return below(odds) == 0; }
  template <class T>
  T one_of(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  Type any_type() {
    return one_in(5) ? one_of<Type>({Type::i8, Type::i16, Type::i64, Type::f64})
                     : one_of<Type>({Type::mask, Type::i32, Type::i32, Type::f32, Type::f32});
  }

  ValueId add(Op op, Type type, const std::vector<ValueId>& operands, uint64_t immediate = 0, uint8_t flags = 0) {
    const ValueId id = function_.append({.op = op, .type = type, .flags = flags, .immediate = immediate}, operands);
    if (op != Op::variable && op != Op::array) values_.push_back(id);
    return id;
  }
  ValueId integer(uint32_t bits) { return add(Op::constant, Type::i32, {}, bits); }

  // Mostly a recent one, so that chains of operations form.
  ValueId value(Type type) {
    for (size_t index = values_.size(); index-- > 0;) {
      if (function_[values_[index]].type == type && one_in(3)) return one_in(8) ? new_constant(type) : values_[index];
    }
    return new_constant(type);
  }
  ValueId new_constant(Type type) { return add(Op::constant, type, {}, awkward_bits(type, random_)); }

  ValueId condition() {
    if (one_in(3)) return value(Type::mask);
    const ValueId bit = add(Op::bit_and, Type::i32, {one_in(3) ? item_ : value(Type::i32), integer(1 << below(7))});
    return add(Op::equal, Type::mask, {bit, integer(0)});
  }

  // Tries operations and types until the verifier's rules accept them.
  void add_arithmetic() {
    for (;;) {
      const auto op = static_cast<Op>(below(static_cast<size_t>(Op::count)));
      if (info(op).op_class != OpClass::arithmetic || op == Op::canonicalise) continue;
      for (int attempt = 0; attempt < 30; ++attempt) {
        const Type source = any_type();
        std::vector<ValueId> operands;
        if (op == Op::select) operands.push_back(condition());
        while (operands.size() < info(op).operand_count) operands.push_back(value(source));
        const Type type = is_comparison(op)                                ? Type::mask
                          : is_between(op, Op::bitcast, Op::float_to_half) ? any_type()
                                                                           : source;
        if (find_type_fault(function_, {.op = op, .type = type}, operands)) continue;
        uint64_t immediate = op == Op::ushr_16x2 ? below(16) : 0;
        for (int byte = 0; op == Op::shuffle_bytes && byte < 4; ++byte) immediate = immediate << 4 | below(9);
        const ValueId result = add(op, type, operands, immediate);
        if (one_in(3)) add_to_checksum(result);
        return;
      }
    }
  }

  // Without this, most of a program would be dead code.
  void add_to_checksum(ValueId term) {
    Type type = function_[term].type;
    if (is_float(type)) term = add(Op::bitcast, type = type == Type::f32 ? Type::i32 : Type::i64, {term});
    if (type == Type::i64) term = add(Op::urem, type, {term, add(Op::constant, type, {}, 0xfffffffb)});
    if (type == Type::mask) {
      term = add(Op::select, Type::i32, {term, integer(random_()), integer(0)});
    } else if (type != Type::i32) {
      term = add(type == Type::i64 ? Op::narrow : Op::zero_extend, Type::i32, {term});
    }
    add(Op::write, Type::none, {checksum_, add(Op::sub, Type::i32, {term, add(Op::read, Type::i32, {checksum_})})});
  }

  ValueId add_load() {
    const Type type = one_in(4) ? one_of<Type>({Type::i8, Type::i16, Type::f64}) : one_of<Type>({Type::i32, Type::f32});
    const auto at = [&](uint32_t size) { return Instruction::memory_immediate(below(64), size); };
    const uint8_t flags = one_of<uint8_t>({0, 1, 2, 3, 7});
    const ValueId offset = add(Op::bit_and, Type::i32, {value(Type::i32), integer(1023)});
    const uint32_t kind = below(7);
    if (kind < 2) {
      add(Op::load, type, {base_, offset}, at(byte_size(type)), flags);
    } else if (kind < 4) {
      add(Op::load_item, type, {base_}, at(byte_size(type)), flags & Flags::all_lanes);
    } else if (kind == 4) {
      add(Op::load_quad_item, type, {base_}, at(byte_size(type)), Flags::constant | Flags::all_lanes);
    } else {
      const uint32_t size = kind == 5 ? 4 + 4 * below(4) : 1 << below(5);
      const ValueId tuple = kind == 5 ? add(Op::load_record, Type::none, {base_, offset}, at(size), flags)
                                      : add(Op::load_quad, Type::none, {base_, quad_offset(4)}, at(size), flags);
      for (uint32_t word = 0; 4 * word < size; ++word) add(Op::result, Type::i32, {tuple}, word);
    }
    return values_.back();
  }

  ValueId quad_offset(uint32_t size) {
    const ValueId first_item = add(Op::quad_swizzle, Type::i32, {item_}, 0);
    return add(Op::mul, Type::i32, {first_item, integer(size)});
  }

  void add_store(ValueId stored) {
    if (store_count_ == RandomMemory::max_stores) return;
    if (function_[stored].type == Type::mask) stored = add(Op::select, Type::i32, {stored, integer(3), integer(5)});
    const int32_t block = ++store_count_ * RandomMemory::block_size;
    const auto at = [&](uint32_t size) { return Instruction::memory_immediate(block, size); };
    const uint32_t size = byte_size(function_[stored].type);
    if (one_in(2)) {
      add(Op::store_item, Type::none, {base_, stored}, at(size));
    } else if (function_[stored].type != Type::i32 || one_in(3)) {
      add(Op::store, Type::none, {base_, add(Op::mul, Type::i32, {item_, integer(9)}), condition(), stored}, at(size));
    } else {
      const bool is_quad = one_in(2);
      const uint32_t bytes = is_quad ? 1 << below(5) : 4 + 4 * below(4);
      const ValueId offset = is_quad ? quad_offset(bytes) : add(Op::mul, Type::i32, {item_, integer(16)});
      std::vector<ValueId> operands{base_, offset, condition(), stored};
      while (4 * (operands.size() - 3) < bytes) operands.push_back(value(Type::i32));
      add(is_quad ? Op::store_quad : Op::store_record, Type::none, operands, at(bytes));
    }
  }

  void add_variable() {
    const Type type = any_type();
    variables_.push_back(add(Op::variable, type, {value(type)}));
  }

  void add_array_access() {
    if (arrays_.empty() || one_in(6)) arrays_.push_back(add(Op::array, any_type(), {}, 1 + below(5)));
    const ValueId array = one_of(arrays_);
    const ValueId index = one_in(4) ? add(Op::bit_and, Type::i32, {value(Type::i32), integer(7)}) : integer(below(5));
    if (one_in(2)) {
      add_to_checksum(add(Op::read_element, function_[array].type, {array, index}));
    } else {
      add(Op::write_element, Type::none, {array, index, value(function_[array].type)});
    }
  }

  void add_lane_operation() {
    if (!sees_inactive_lanes_) return;
    const Type type = any_type();
    add_to_checksum(add(Op::quad_swizzle, type,
                        {one_in(5) && type == Type::mask ? add(Op::active, type, {}) : value(type)},
                        one_in(2) ? below(4) * 0x55 : below(256)));
  }

  void add_scope(uint32_t statement_count) {
    const size_t sizes[] = {values_.size(), variables_.size(), arrays_.size()};
    ++depth_;
    add_statements(statement_count);
    if (!labels_.empty() && one_in(4))
      add(Op::exit, Type::none, {one_of(labels_), add(Op::constant, Type::mask, {}, 1)});
    --depth_;
    values_.resize(sizes[0]);
    variables_.resize(sizes[1]);
    arrays_.resize(sizes[2]);
  }

  void add_if() {
    add(Op::begin_if, Type::none, {condition()});
    add_scope(below(8));
    if (one_in(2)) {
      add(Op::begin_else, Type::none, {});
      add_scope(below(8));
    }
    add(Op::end, Type::none, {});
  }

  void add_block_or_loop(bool is_loop) {
    const ValueId turns = one_in(2) ? integer(below(5)) : add(Op::bit_and, Type::i32, {value(Type::i32), integer(3)});
    const ValueId counter = add(Op::variable, Type::i32, {integer(0)});
    const size_t value_count = values_.size();
    labels_.push_back(add(is_loop ? Op::begin_loop : Op::begin_block, Type::none, {}));
    if (is_loop) {
      const ValueId turn = add(Op::read, Type::i32, {counter});
      add(Op::exit, Type::none, {labels_.back(), add(Op::sless_equal, Type::mask, {turns, turn})});
      add(Op::write, Type::none, {counter, add(Op::add, Type::i32, {turn, integer(1)})});
    }
    add_scope(2 + below(10));
    labels_.pop_back();
    values_.resize(value_count);
    add(Op::end, Type::none, {});
  }

  void add_statements(uint32_t count) {
    for (; count > 0; --count) {
      const ValueId variable = one_of(variables_);
      const Type type = function_[variable].type;
      switch (below(depth_ < 4 ? 24 : 20)) {
        case 0: add_to_checksum(add_load()); break;
        case 1: one_in(2) ? add_store(value(any_type())) : add_variable(); break;
        case 2: has_arrays_ ? add_array_access() : add_arithmetic(); break;
        case 3: add_lane_operation(); break;
        case 4:
        case 5: add(Op::read, type, {variable}); break;
        case 6: add_to_checksum(add(Op::read, type, {variable})); break;
        case 7:
        case 8:
        case 9:
        case 10: add(Op::write, Type::none, {variable, value(type)}); break;
        case 11:
          if (!labels_.empty()) add(Op::exit, Type::none, {one_of(labels_), condition()});
          break;
        case 20:
        case 21: add_if(); break;
        case 22: add_block_or_loop(false); break;
        case 23: add_block_or_loop(true); break;
        default: add_arithmetic();
      }
    }
  }

  std::mt19937_64 random_;
  const bool sees_inactive_lanes_;
  const bool has_arrays_ = one_in(2);  // They keep the JIT from sharing loops between batches.
  Function function_;
  ValueId base_ = no_value;
  ValueId item_ = no_value;
  ValueId checksum_ = no_value;
  std::vector<ValueId> values_, variables_, arrays_, labels_;  // Those that are visible.
  uint32_t depth_ = 0;
  uint32_t store_count_ = 0;
};

}  // namespace tessera::ir
