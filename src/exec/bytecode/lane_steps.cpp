// The steps that are worth building for each instruction set. The arithmetic is ir/semantics.h, in loops of a fixed
// length that the compiler vectorises.

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/simd.h"
#include "exec/bytecode/bytecode.h"
#include "ir/semantics.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/bytecode/lane_steps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::exec::HWY_NAMESPACE {

using ir::Op;
using ir::Type;

template <Op op>
HWY_INLINE void compute_chunk(uint32_t* HWY_RESTRICT out, const uint32_t* a, const uint32_t* b, const uint32_t* c,
                              uint32_t source_width, uint32_t result_bits, uint32_t immediate) {
  for (uint32_t lane = 0; lane < chunk_lanes; ++lane) {
    out[lane] = ir::semantics::result<uint32_t>(op, source_width, a[lane], b[lane], c[lane], immediate) & result_bits;
  }
}

// Arithmetic on lanes of 32 bits.
template <Op op>
const Step* word_arithmetic(const Step& step, Machine& machine) {
  const uint32_t source_width = op == Op::sign_extend ? ir::bit_width(step.source) : 32;
  const uint32_t result_bits =
      ir::low_bits<uint32_t>(op == Op::sign_extend || op == Op::narrow ? ir::bit_width(step.type) : 32);
  // Copies, which the stores cannot alias.
  const Machine state = machine;
  const Register out = step.out, a = step.in[0], b = step.in[1], c = step.in[2];
  const uint32_t immediate = step.immediate;
  for (size_t chunk = 0, count = state.chunks_of(out); chunk < count; ++chunk) {
    compute_chunk<op>(state.chunk(out, chunk), state.chunk(a, chunk), state.chunk(b, chunk), state.chunk(c, chunk),
                      source_width, result_bits, immediate);
  }
  return step.next();
}

constexpr Op first_arithmetic = Op::add;
constexpr size_t arithmetic_count = static_cast<size_t>(Op::shuffle_bytes) - static_cast<size_t>(first_arithmetic) + 1;

template <size_t... index>
Handler find_word_arithmetic(Op op, std::index_sequence<index...>) {
  static constexpr Handler handlers[] = {
      word_arithmetic<static_cast<Op>(static_cast<size_t>(first_arithmetic) + index)>...};
  return handlers[static_cast<size_t>(op) - static_cast<size_t>(first_arithmetic)];
}

// Arithmetic with a 64-bit operand or result.
template <Op op, class To, class From>
const Step* wide_arithmetic(const Step& step, Machine& machine) {
  using First = std::conditional_t<op == Op::select, uint32_t, From>;
  const uint32_t source_width = op == Op::sign_extend ? ir::bit_width(step.source) : 8 * sizeof(From);
  const To result_bits = ir::low_bits<To>(ir::bit_width(step.type));
  for (size_t chunk = 0, count = machine.chunks_of(step.out); chunk < count; ++chunk) {
    To* HWY_RESTRICT const out = machine.chunk<To>(step.out, chunk);
    const First* const a = machine.chunk<First>(step.in[0], chunk);
    const From* const b = machine.chunk<From>(step.in[1], chunk);
    const From* const c = machine.chunk<From>(step.in[2], chunk);
    for (uint32_t lane = 0; lane < chunk_lanes; ++lane) {
      out[lane] = ir::semantics::result<To, From>(op, source_width, a[lane], b[lane], c[lane], 0) & result_bits;
    }
  }
  return step.next();
}

template <class To, class From, Op... ops>
Handler find_wide_among(Op op) {
  Handler found = nullptr;
  ((found = op == ops ? wide_arithmetic<ops, To, From> : found), ...);
  return found;
}

// Null for the rare ones.
Handler find_wide_arithmetic(const Step& step) {
  using enum Op;
  if (ir::bit_width(step.source) < 64) {
    return find_wide_among<uint64_t, uint32_t, zero_extend, sign_extend, sint_to_float, resize_float>(step.op);
  }
  if (ir::bit_width(step.type) < 64) {
    return find_wide_among<uint32_t, uint64_t, equal, not_equal, sless, uless, sless_equal, uless_equal, fequal,
                           fnot_equal, fless, fless_equal, narrow, resize_float>(step.op);
  }
  return find_wide_among<uint64_t, uint64_t, add, sub, mul, bit_and, bit_or, bit_xor, shl, sshr, ushr, fadd, fsub, fmul,
                         fdiv, Op::fma, Op::fmin, Op::fmax, Op::sqrt, Op::floor, fneg, Op::fabs, canonicalise,
                         Op::select>(step.op);
}

LaneSet find_lanes(const uint32_t* mask, uint32_t chunk_count) {
  LaneSet lanes = 0;
  for (uint32_t chunk = 0; chunk < chunk_count; ++chunk) {
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < chunk_lanes; ++lane) bits |= mask[chunk * chunk_lanes + lane] << lane;
    lanes |= LaneSet{bits} << chunk * chunk_lanes;
  }
  return lanes;
}

uint64_t lane_bits(const Machine& machine, Register source, Type type, uint32_t lane) {
  return ir::bit_width(type) == 64 ? machine.lane<uint64_t>(source, lane) : machine.lane(source, lane);
}

// The steps whose result has lanes of one size.
template <class Lane>
struct Steps {
  using Chunk = std::array<Lane, chunk_lanes>;

  static const Step* broadcast(const Step& step, const Machine& machine, Lane value) {
    std::fill_n(machine.chunk<Lane>(step.out), chunk_lanes, value);
    return step.next();
  }

  static const Step* constant(const Step& step, Machine& machine) { return broadcast(step, machine, step.immediate); }

  static const Step* arguments(const Step& step, Machine& machine) {
    return broadcast(step, machine, reinterpret_cast<uintptr_t>(machine.arguments));
  }

  static const Step* offset_pointer(const Step& step, Machine& machine) {
    const int64_t bytes = ir::to_signed(lane_bits(machine, step.in[1], step.source, 0), ir::bit_width(step.source));
    return broadcast(step, machine, machine.lane<Lane>(step.in[0], 0) + bytes);
  }

  static const Step* any(const Step& step, Machine& machine) {
    return broadcast(step, machine, (machine.lanes_in(step.in[0]) & machine.active) != 0);
  }

  static const Step* item_index(const Step& step, Machine& machine) {
    Lane* const out = machine.chunk<Lane>(step.out);
    for (uint32_t lane = 0, first = machine.first_item; lane < ir::max_lanes; ++lane) out[lane] = first + lane;
    return step.next();
  }

  static const Step* active(const Step& step, Machine& machine) {
    Lane* const out = machine.chunk<Lane>(step.out);
    for (LaneSet lane = 0, lanes = machine.active; lane < ir::max_lanes; ++lane) out[lane] = lanes >> lane & 1;
    return step.next();
  }

  static const Step* copy(const Step& step, Machine& machine) {
    for (uint32_t chunk = 0, count = machine.chunks_of(step.out); chunk < count; ++chunk) {
      *machine.chunk<Chunk>(step.out, chunk) = *machine.chunk<Chunk>(step.in[0], chunk);
    }
    return step.next();
  }

  static void blend_chunk(Lane* HWY_RESTRICT out, const Lane* in, uint32_t lanes) {
    for (uint32_t lane = 0; lane < chunk_lanes; ++lane) {
      const Lane taken = Lane{0} - ((lanes >> lane) & 1);
      out[lane] = (in[lane] & taken) | (out[lane] & ~taken);
    }
  }

  static const Step* copy_active(const Step& step, Machine& machine) {
    for (uint32_t chunk = 0, count = machine.chunk_count; chunk < count; ++chunk) {
      blend_chunk(machine.chunk<Lane>(step.out, chunk), machine.chunk<Lane>(step.in[0], chunk),
                  machine.active >> chunk * chunk_lanes);
    }
    return step.next();
  }

  static const Step* quad_swizzle(const Step& step, Machine& machine) {
    Lane* const out = machine.chunk<Lane>(step.out);
    const Lane* const in = machine.chunk<Lane>(step.in[0]);
    const uint32_t pattern = step.immediate;
    for (uint32_t quad = 0, count = machine.lanes_of(step.out); quad < count; quad += 4) {
      for (uint32_t lane = 0; lane < 4; ++lane) out[quad + lane] = in[quad + (pattern >> 2 * lane & 3)];
    }
    return step.next();
  }

  // Arithmetic on the rarer types and operations, a lane at a time.
  static const Step* any_arithmetic(const Step& step, Machine& machine) {
    const ir::Operation operation{step.op, step.type, step.source, step.immediate};
    const uint32_t operand_count = ir::info(step.op).operand_count;
    const auto compute = [&](uint32_t lane) {
      uint64_t bits[3] = {};
      for (uint32_t index = 0; index < operand_count; ++index) {
        const Type type = step.op == Op::select && index == 0 ? Type::mask : step.source;
        bits[index] = lane_bits(machine, step.in[index], type, lane);
      }
      return ir::evaluate(operation, bits[0], bits[1], bits[2]);
    };
    if (step.out.is_uniform()) return broadcast(step, machine, compute(0));
    for (uint32_t lane = 0; lane < machine.lanes_of(step.out); ++lane)
      machine.lane<Lane>(step.out, lane) = compute(lane);
    return step.next();
  }

  static Handler find(const Step& step) {
    switch (step.op) {
      case Op::constant: return constant;
      case Op::arguments: return arguments;
      case Op::offset_pointer: return offset_pointer;
      case Op::any: return any;
      case Op::item_index: return item_index;
      case Op::active: return active;
      case Op::quad_swizzle: return quad_swizzle;
      case Op::variable:
      case Op::read:
      case Op::write:
      case Op::carry: return step.reach == Step::all_lanes ? copy : copy_active;
      default: TESSERA_CHECK(ir::info(step.op).op_class == ir::OpClass::arithmetic); return any_arithmetic;
    }
  }
};

bool is_word_arithmetic(const Step& step) {
  const uint32_t width = ir::bit_width(step.source);
  if (ir::info(step.op).op_class != ir::OpClass::arithmetic || width == 64) return false;
  // These keep zero-extended lanes so.
  return width == 32 || ir::is_between(step.op, Op::bit_and, Op::bit_xor) ||
         ir::is_between(step.op, Op::select, Op::narrow);
}

Handler find_handler(const Step& step) {
  const bool is_wide = ir::bit_width(step.type) == 64 || ir::bit_width(step.source) == 64;
  if (const Handler wide = is_wide ? find_wide_arithmetic(step) : nullptr) return wide;
  if (ir::bit_width(step.type) == 64) return Steps<uint64_t>::find(step);
  if (is_word_arithmetic(step)) return find_word_arithmetic(step.op, std::make_index_sequence<arithmetic_count>());
  return Steps<uint32_t>::find(step);
}

}  // namespace tessera::exec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::exec {

Handler find_lane_handler(const Step& step, Isa isa) { return TESSERA_TARGET_FOR(isa, find_handler)(step); }

LaneFinder find_lane_finder(Isa isa) { return TESSERA_TARGET_FOR(isa, find_lanes); }

}  // namespace tessera::exec
#endif
