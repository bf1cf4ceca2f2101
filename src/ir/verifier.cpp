#include <fmt/core.h>

#include <bit>

#include "ir/analysis.h"
#include "ir/passes.h"
#include "ir/semantics.h"

namespace tessera::ir {
namespace {

bool is_storable(Type type) { return type != Type::none && type != Type::mask; }

bool conversion_fits(Op op, Type from, Type to) {
  const auto is_whole_word = [](Type type) { return type == Type::i32 || type == Type::i64; };
  switch (op) {
    case Op::bitcast: return from == to || (bit_width(from) == bit_width(to) && is_float(from) != is_float(to));
    case Op::zero_extend:
    case Op::sign_extend: return is_integer(from) && is_integer(to) && from < to;
    case Op::narrow: return is_integer(from) && is_integer(to) && from > to;
    case Op::sint_to_float:
    case Op::uint_to_float: return is_whole_word(from) && is_float(to);
    case Op::float_to_sint:
    case Op::float_to_uint: return is_float(from) && is_whole_word(to);
    case Op::resize_float: return is_float(from) && is_float(to) && from != to;
    case Op::half_to_float: return from == Type::i32 && to == Type::f32;
    default: return from == Type::f32 && to == Type::i32;
  }
}

bool arithmetic_takes(Op op, Type type) {
  if (is_between(op, Op::fadd, Op::fless_equal)) return is_float(type);
  if (is_between(op, Op::bit_and, Op::bit_xor) || op == Op::equal || op == Op::not_equal) {
    return is_integer(type) || type == Type::mask;
  }
  if (op == Op::select) return type != Type::none;
  const bool only_words = op == Op::smul_high || op == Op::umul_high || op >= Op::add_16x2 ||
                          is_between(op, Op::popcount, Op::trailing_zeros);
  return only_words ? type == Type::i32 : is_integer(type);
}

// The typing rules, for one instruction that has the right number of operands.
class TypeRules {
 public:
  TypeRules(const Function& function, const Instruction& instruction, std::span<const ValueId> operands)
      : function_(function), instruction_(instruction), operands_(operands), type_(instruction.type) {}

  bool hold() const {
    switch (info(instruction_.op).op_class) {
      case OpClass::arithmetic: return hold_for_arithmetic();
      case OpClass::load:
      case OpClass::store: return is(0, Type::pointer) && hold_for_access();
      case OpClass::storage: return hold_for_storage();
      default: return hold_for_the_rest();
    }
  }

 private:
  const Instruction& operand(size_t index) const { return function_[operands_[index]]; }
  bool is(size_t index, Type type) const {
    return operand(index).type == type && operand(index).op != Op::variable && operand(index).op != Op::array;
  }
  bool are(size_t first, Type type) const {
    for (size_t index = first; index < operands_.size(); ++index) {
      if (!is(index, type)) return false;
    }
    return true;
  }

  bool hold_for_arithmetic() const {
    const Op op = instruction_.op;
    const Type source = operand(operands_.size() - 1).type;
    if (is_between(op, Op::bitcast, Op::float_to_half)) return is(0, source) && conversion_fits(op, source, type_);
    return is(0, op == Op::select ? Type::mask : source) && are(1, source) && arithmetic_takes(op, source) &&
           type_ == (is_comparison(op) ? Type::mask : source);
  }

  bool hold_for_access() const {
    const uint32_t size = instruction_.size();
    const auto fits = [&](Type type) { return is_storable(type) && byte_size(type) == size; };
    const bool is_record = size >= 4 && size <= 16 && size % 4 == 0;
    const bool is_element = size <= 16 && std::has_single_bit(size);
    const auto stores_words = [&] {
      return operands_.size() == 3 + (size + 3) / 4 && is(1, Type::i32) && is(2, Type::mask) && are(3, Type::i32);
    };
    switch (instruction_.op) {
      case Op::load: return is(1, Type::i32) && fits(type_);
      case Op::store: return is(1, Type::i32) && is(2, Type::mask) && fits(operand(3).type);
      case Op::load_record: return is(1, Type::i32) && is_record;
      case Op::store_record: return is_record && stores_words();
      case Op::load_quad: return is(1, Type::i32) && is_element;
      case Op::store_quad: return is_element && stores_words();
      case Op::store_item: return fits(operand(1).type);
      default: return fits(type_);
    }
  }

  bool hold_for_storage() const {
    switch (instruction_.op) {
      case Op::variable: return type_ != Type::none && is(0, type_);
      case Op::read: return operand(0).op == Op::variable && operand(0).type == type_;
      case Op::array: return type_ != Type::none && instruction_.immediate > 0;
      case Op::read_element: return operand(0).op == Op::array && is(1, Type::i32) && operand(0).type == type_;
      case Op::write_element: return operand(0).op == Op::array && is(1, Type::i32) && is(2, operand(0).type);
      default: return operand(0).op == Op::variable && is(1, operand(0).type);
    }
  }

  bool hold_for_the_rest() const {
    switch (instruction_.op) {
      case Op::constant: return type_ != Type::none;
      case Op::data: return instruction_.immediate <= function_.data.size();
      case Op::result:
        if (is_between(operand(0).op, Op::texture, Op::read_memory)) return instruction_.immediate < 4;
        return (operand(0).op == Op::load_record || operand(0).op == Op::load_quad) &&
               instruction_.immediate < (operand(0).size() + 3) / 4;
      case Op::quad_swizzle: return is(0, type_);
      case Op::offset_pointer: return is(0, Type::pointer) && (is(1, Type::i32) || is(1, Type::i64));
      case Op::is_overdue: return is(0, Type::pointer);
      case Op::any:
      case Op::may_stop:
      case Op::begin_if: return is(0, Type::mask);
      case Op::exit: return (operand(0).op == Op::begin_block || operand(0).op == Op::begin_loop) && is(1, Type::mask);
      case Op::atomic:
        return is(0, Type::pointer) && is(1, Type::i32) && is(2, Type::mask) && are(3, Type::i32) &&
               instruction_.immediate < static_cast<uint64_t>(AtomicOp::count);
      case Op::read_image:
      case Op::write_image:
      case Op::read_memory:
      case Op::write_memory:
      case Op::memory_atomic:
      case Op::load_output:
      case Op::load_input:
      case Op::load_uniform:
      case Op::store_output: return are(0, Type::i32);
      default: return true;
    }
  }

  const Function& function_;
  const Instruction& instruction_;
  const std::span<const ValueId> operands_;
  const Type type_;
};

// Follows the nesting of constructs, and which values each place can see.
class ScopeChecker {
 public:
  explicit ScopeChecker(const Function& function) : function_(function), visible_(function.size()) {}

  const char* find_fault(ValueId id) {
    for (const ValueId operand : function_.operands(id)) {
      if (operand >= id || !visible_[operand]) return "an operand is not visible here";
    }
    const Op op = function_[id].op;
    if (closes_scope(op)) {
      if (open_.empty()) return "no construct is open";
      if (op == Op::begin_else && function_[open_.back()].op != Op::begin_if) return "no if is open";
      for (; !defined_.empty() && defined_.back() >= open_.back(); defined_.pop_back()) {
        visible_[defined_.back()] = false;
      }
      open_.pop_back();
    }
    if (opens_scope(op)) open_.push_back(id);
    visible_[id] = true;
    defined_.push_back(id);
    return nullptr;
  }

  bool is_balanced() const { return open_.empty(); }

 private:
  const Function& function_;
  std::vector<bool> visible_;
  std::vector<ValueId> defined_;
  std::vector<ValueId> open_;
};

std::string describe(const Function& function, ValueId id, const char* fault) {
  return fmt::format("%{} ({}): {}", id, info(function[id].op).name, fault);
}

}  // namespace

const char* find_type_fault(const Function& function, const Instruction& instruction,
                            std::span<const ValueId> operands) {
  const uint8_t expected = info(instruction.op).operand_count;
  const size_t fewest = info(instruction.op).op_class == OpClass::store ? 4 : 0;
  if (expected == OpInfo::variadic ? operands.size() < fewest || operands.size() > max_operands
                                   : operands.size() != expected) {
    return "the number of operands is wrong";
  }
  return TypeRules(function, instruction, operands).hold() ? nullptr : "the types or sizes do not fit";
}

std::string verify(const Function& function) {
  ScopeChecker scopes(function);
  for (ValueId id = 0; id < function.size(); ++id) {
    const char* fault = scopes.find_fault(id);
    if (!fault) fault = find_type_fault(function, function[id], function.operands(id));
    if (fault) return describe(function, id, fault);
  }
  if (!scopes.is_balanced()) return "a construct has no end";

  const Analysis analysis(function);
  for (ValueId id = 0; id < function.size(); ++id) {
    if (function[id].type == Type::pointer && analysis.shape(id) != Shape::uniform) {
      return describe(function, id, "a pointer is not uniform");
    }
    if (function[id].op == Op::may_stop && (analysis.parent(id) != no_value || analysis.shape(id) != Shape::uniform)) {
      return describe(function, id, "only a whole batch may stop");
    }
  }
  return {};
}

}  // namespace tessera::ir
