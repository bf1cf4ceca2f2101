// Constant folding, and the algebraic identities that keep every bit of a result.

#include <algorithm>
#include <utility>

#include "base/float_environment.h"
#include "ir/emitter.h"
#include "ir/passes.h"
#include "ir/semantics.h"

namespace tessera::ir {
namespace {

using Simpler = std::optional<ValueId>;

class Simplifier {
 public:
  Simplifier(Emitter& emitter, Instruction& instruction, std::span<ValueId> operands)
      : emitter_(emitter),
        function_(emitter.function()),
        instruction_(instruction),
        operands_(operands),
        op_(instruction.op),
        type_(instruction.type) {}

  Simpler run() {
    const OpInfo& op_info = info(op_);
    if (op_info.op_class == OpClass::load || op_info.op_class == OpClass::store) return simplify_access();
    if (op_info.op_class != OpClass::arithmetic) return simplify_other();
    if (std::ranges::all_of(operands_, [&](ValueId id) { return is(id, Op::constant); })) return fold();

    // Constants go right, and otherwise the older value goes left, so that a + b merges with b + a.
    const auto rank = [&](ValueId id) { return std::pair(is(id, Op::constant), id); };
    if ((op_info.is_commutative || op_ == Op::fma) && rank(a()) > rank(b())) std::swap(operands_[0], operands_[1]);

    if (is_between(op_, Op::equal, Op::uless_equal)) return simplify_comparison();
    if (is_between(op_, Op::add, Op::ushr) && operands_.size() == 2) return simplify_integer();
    if (is_between(op_, Op::fadd, Op::canonicalise)) return simplify_float();
    if (op_ == Op::select) return simplify_select();
    return simplify_conversion();
  }

 private:
  ValueId a() const { return operands_[0]; }
  ValueId b() const { return operands_[1]; }
  ValueId c() const { return operands_[2]; }
  bool is(ValueId id, Op op) const { return function_[id].op == op; }
  ValueId inner(ValueId id, uint32_t index = 0) const { return function_.operand(id, index); }
  std::optional<uint64_t> bits(ValueId id) const { return emitter_.constant_bits(id); }
  // The constant k, if the value is op(x, k).
  std::optional<uint64_t> constant_operand(ValueId id, Op op) const {
    return is(id, op) ? bits(inner(id, 1)) : std::nullopt;
  }
  uint64_t real_bits(double value) const {
    return type_ == Type::f64 ? std::bit_cast<uint64_t>(value) : std::bit_cast<uint32_t>(static_cast<float>(value));
  }
  ValueId constant(uint64_t value) { return emitter_.constant(type_, value); }
  ValueId emit(Op op, std::initializer_list<ValueId> operands) { return emitter_.emit(op, type_, operands); }

  ValueId fold() {
    uint64_t values[3] = {};
    for (size_t index = 0; index < operands_.size(); ++index) values[index] = function_[operands_[index]].immediate;
    const Operation operation{op_, type_, function_[operands_.back()].type, instruction_.immediate};
    std::optional<FloatEnvironment> environment;
    if (is_float(operation.type) || is_float(operation.source)) environment.emplace();
    return constant(evaluate(operation, values[0], values[1], values[2]));
  }

  Simpler simplify_integer() {
    if (a() == b()) {
      if (op_ == Op::sub || op_ == Op::bit_xor) return constant(0);
      if (is_between(op_, Op::smin, Op::umax) || op_ == Op::bit_and || op_ == Op::bit_or) return a();
    }
    const std::optional<uint64_t> right = bits(b());
    if (!right) return op_ == Op::add && type_ == Type::i32 ? move_constant_last() : std::nullopt;
    if (const Simpler simpler = simplify_with_constant(*right)) return simpler;
    if (const Simpler simpler = type_ == Type::i32 ? simplify_by_range(*right) : std::nullopt) return simpler;

    const bool is_associative = op_ == Op::add || op_ == Op::mul || is_between(op_, Op::smin, Op::bit_xor);
    if (is_associative && constant_operand(a(), op_)) return emit(op_, {inner(a()), emit(op_, {inner(a(), 1), b()})});
    return std::nullopt;
  }

  Simpler simplify_with_constant(uint64_t right) {
    const uint64_t ones = low_bits<uint64_t>(bit_width(type_));
    const bool is_power_of_two = std::has_single_bit(right);
    switch (op_) {
      case Op::add:
      case Op::shl:
      case Op::sshr:
      case Op::ushr: return right == 0 ? Simpler(a()) : std::nullopt;
      case Op::sub: return emit(Op::add, {a(), constant(0 - right)});
      case Op::mul:
        if (right == 0) return b();
        return is_power_of_two ? Simpler(emit(Op::shl, {a(), constant(std::countr_zero(right))})) : std::nullopt;
      case Op::sdiv: return right == 1 ? Simpler(a()) : std::nullopt;
      case Op::udiv:
        return is_power_of_two ? Simpler(emit(Op::ushr, {a(), constant(std::countr_zero(right))})) : std::nullopt;
      case Op::urem: return is_power_of_two ? Simpler(emit(Op::bit_and, {a(), constant(right - 1)})) : std::nullopt;
      case Op::umin:
      case Op::bit_and: return right == 0 ? Simpler(b()) : right == ones ? Simpler(a()) : std::nullopt;
      case Op::umax:
      case Op::bit_or: return right == 0 ? Simpler(a()) : right == ones ? Simpler(b()) : std::nullopt;
      case Op::bit_xor: return right == 0 ? Simpler(a()) : type_ == Type::mask ? invert_comparison() : std::nullopt;
      default: return std::nullopt;
    }
  }

  // Indices are bounded before they reach memory, but most are known to be in range.
  Simpler simplify_by_range(uint64_t right) {
    const uint32_t highest = emitter_.highest(a());
    const bool are_positive = highest <= INT32_MAX && right <= INT32_MAX;
    switch (op_) {
      case Op::umin: return highest <= right ? Simpler(a()) : std::nullopt;
      case Op::sdiv: return are_positive ? Simpler(emit(Op::udiv, {a(), b()})) : std::nullopt;
      case Op::srem: return are_positive ? Simpler(emit(Op::urem, {a(), b()})) : std::nullopt;
      case Op::sshr: return are_positive ? Simpler(emit(Op::ushr, {a(), b()})) : std::nullopt;
      case Op::shl:
      case Op::mul:  // The constant term of a scaled index can then join the access's displacement.
        if (!constant_operand(a(), Op::add) || highest > INT32_MAX) return std::nullopt;
        return emit(Op::add, {emit(op_, {inner(a()), b()}), emit(op_, {inner(a(), 1), b()})});
      default: return std::nullopt;
    }
  }

  // In a sum of small numbers, for the same reason.
  Simpler move_constant_last() {
    if (emitter_.highest(a()) > INT32_MAX || emitter_.highest(b()) > INT32_MAX) return std::nullopt;
    for (const auto& [sum, other] : {std::pair(a(), b()), std::pair(b(), a())}) {
      if (constant_operand(sum, Op::add)) return emit(Op::add, {emit(Op::add, {inner(sum), other}), inner(sum, 1)});
    }
    return std::nullopt;
  }

  Simpler invert_comparison() {
    static constexpr std::pair<Op, Op> opposites[] = {{Op::equal, Op::not_equal},
                                                      {Op::fequal, Op::fnot_equal},
                                                      {Op::sless, Op::sless_equal},
                                                      {Op::uless, Op::uless_equal}};
    for (const auto& [first, second] : opposites) {
      if (is(a(), first)) return emit(second, {inner(a(), 1), inner(a())});
      if (is(a(), second)) return emit(first, {inner(a(), 1), inner(a())});
    }
    return std::nullopt;
  }

  Simpler simplify_comparison() {
    if (a() == b()) return constant(op_ == Op::equal || op_ == Op::sless_equal || op_ == Op::uless_equal);
    if (function_[a()].type == Type::mask) {
      const ValueId differs = emit(Op::bit_xor, {a(), b()});
      return op_ == Op::equal ? emitter_.invert(differs) : differs;
    }
    // A mask that was turned into a number and is now tested.
    if (bits(b()) && is(a(), Op::select) && bits(inner(a(), 1)) && bits(inner(a(), 2))) {
      return emit(Op::select, {inner(a()), emit(op_, {inner(a(), 1), b()}), emit(op_, {inner(a(), 2), b()})});
    }
    return std::nullopt;
  }

  // Multiplying by one is not a move: it flushes a denormal and canonicalises a NaN, unless that has been done.
  Simpler if_computed(ValueId id) const {
    const Op op = function_[id].op;
    return computes_float(op) || op == Op::sint_to_float || op == Op::uint_to_float ? Simpler(id) : std::nullopt;
  }

  // Whether arithmetic sees the value as minus its first operand.
  bool negates(ValueId id) const { return is(id, Op::fneg) || constant_operand(id, Op::fmul) == real_bits(-1.0); }

  Simpler simplify_float() {
    switch (op_) {
      case Op::fadd:
        if (negates(b())) return emit(Op::fsub, {a(), inner(b())});
        if (negates(a())) return emit(Op::fsub, {b(), inner(a())});
        return bits(b()) == real_bits(-0.0) ? if_computed(a()) : std::nullopt;
      case Op::fsub:
        if (negates(b())) return emit(Op::fadd, {a(), inner(b())});
        return bits(b()) == real_bits(0.0) ? if_computed(a()) : std::nullopt;
      case Op::fmul:
        if (is(a(), Op::fneg) && is(b(), Op::fneg)) return emit(Op::fmul, {inner(a()), inner(b())});
        return bits(b()) == real_bits(1.0) ? if_computed(a()) : std::nullopt;
      case Op::fdiv:
        if (!has_exact_reciprocal(b())) return std::nullopt;
        return emit(Op::fmul, {a(), emit(Op::fdiv, {constant(real_bits(1.0)), b()})});
      case Op::fma:
        if (bits(b()) == real_bits(1.0)) return emit(Op::fadd, {a(), c()});
        if (bits(b()) == real_bits(-1.0)) return emit(Op::fsub, {c(), a()});
        if (bits(a()) == real_bits(1.0)) return emit(Op::fadd, {b(), c()});
        return bits(c()) == real_bits(-0.0) ? Simpler(emit(Op::fmul, {a(), b()})) : std::nullopt;
      case Op::fmin:
      case Op::fmax: return is(a(), op_) && inner(a(), 1) == b() ? Simpler(a()) : std::nullopt;
      case Op::fneg: return is(a(), Op::fneg) ? Simpler(inner(a())) : std::nullopt;
      case Op::fabs: return is(a(), Op::fneg) || is(a(), Op::fabs) ? Simpler(emit(op_, {inner(a())})) : std::nullopt;
      case Op::canonicalise: return a();  // optimise() places them afresh.
      default: return std::nullopt;
    }
  }

  bool has_exact_reciprocal(ValueId id) const {
    if (!bits(id) || type_ != Type::f32) return false;
    const uint64_t exponent = *bits(id) >> 23 & 0xff;
    return (*bits(id) & 0x7fffff) == 0 && exponent > 0 && exponent < 254;
  }

  Simpler simplify_select() {
    if (bits(a())) return *bits(a()) != 0 ? b() : c();
    if (b() == c()) return b();
    if (constant_operand(a(), Op::bit_xor)) return emit(Op::select, {inner(a()), c(), b()});
    if (is(b(), Op::select) && inner(b()) == a()) return emit(Op::select, {a(), inner(b(), 1), c()});
    if (is(c(), Op::select) && inner(c()) == a()) return emit(Op::select, {a(), b(), inner(c(), 2)});
    if (type_ != Type::mask) return std::nullopt;
    if (bits(b()) == 1) return emit(Op::bit_or, {a(), c()});
    if (bits(b()) == 0) return emit(Op::bit_and, {emitter_.invert(a()), c()});
    if (bits(c()) == 1) return emit(Op::bit_or, {emitter_.invert(a()), b()});
    if (bits(c()) == 0) return emit(Op::bit_and, {a(), b()});
    return std::nullopt;
  }

  Simpler simplify_conversion() {
    if (op_ == Op::bitcast && function_[a()].type == type_) return a();
    const bool undoes_operand = (op_ == Op::bitcast && is(a(), Op::bitcast)) ||
                                (op_ == Op::narrow && (is(a(), Op::zero_extend) || is(a(), Op::sign_extend)));
    if (undoes_operand && function_[inner(a())].type == type_) return inner(a());
    if (op_ == Op::round_in_range && is(a(), Op::round_even)) return emit(op_, {inner(a())});
    if (op_ == Op::truncate_in_range && is(a(), Op::trunc)) return emit(op_, {inner(a())});
    return std::nullopt;
  }

  // Moves the constant terms of an address into its displacement, so that neighbouring accesses share the rest.
  Simpler simplify_access() {
    if (is_between(op_, Op::load_item, Op::load_quad_item)) return std::nullopt;
    if (info(op_).op_class == OpClass::store && bits(c()) == 0) return no_value;
    if (add_displacement(constant_operand(a(), Op::offset_pointer))) operands_[0] = inner(a());
    if (add_displacement(constant_operand(b(), Op::add))) operands_[1] = inner(b());
    if (add_displacement(bits(b()))) operands_[1] = emitter_.constant(Type::i32, 0);
    return std::nullopt;
  }

  // Only a small positive term: a sum that is in bounds cannot have wrapped around because of it.
  bool add_displacement(std::optional<uint64_t> term) {
    constexpr int32_t limit = 1 << 24;
    if (!term || *term == 0 || *term >= limit || instruction_.displacement() >= limit) return false;
    const int32_t displacement = instruction_.displacement() + static_cast<int32_t>(*term);
    instruction_.immediate = Instruction::memory_immediate(displacement, instruction_.size());
    return true;
  }

  Simpler simplify_other() {
    switch (op_) {
      case Op::constant: return constant(instruction_.immediate);
      case Op::any: return emitter_.is_invariant(a()) ? Simpler(a()) : std::nullopt;
      case Op::offset_pointer: return bits(b()) == 0 ? Simpler(a()) : std::nullopt;
      case Op::quad_swizzle: return simplify_swizzle();
      default: return std::nullopt;
    }
  }

  Simpler simplify_swizzle() {
    constexpr uint64_t identity = 0b11'10'01'00;
    const uint64_t lanes = instruction_.immediate;
    if (lanes == identity || emitter_.is_invariant(a()) || is(a(), Op::load_quad_item)) return a();
    if (!is(a(), Op::quad_swizzle)) return std::nullopt;
    uint64_t composed = 0;
    for (uint32_t shift = 0; shift < 8; shift += 2) {
      composed |= (function_[a()].immediate >> 2 * (lanes >> shift & 3) & 3) << shift;
    }
    return emitter_.emit(op_, type_, {inner(a())}, composed);
  }

  Emitter& emitter_;
  const Function& function_;
  Instruction& instruction_;
  const std::span<ValueId> operands_;
  const Op op_;
  const Type type_;
};

}  // namespace

std::optional<ValueId> simplify(Emitter& emitter, Instruction& instruction, std::span<ValueId> operands) {
  return Simplifier(emitter, instruction, operands).run();
}

}  // namespace tessera::ir
