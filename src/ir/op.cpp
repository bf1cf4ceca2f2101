#include "ir/op.h"

#include <cstddef>
#include <iterator>

namespace tessera::ir {
namespace {

constexpr uint8_t variadic = OpInfo::variadic;
constexpr bool commutative = true;
using enum OpClass;

constexpr OpInfo ops[] = {
    // op, name, class, operands, cost
    {Op::nop, "nop", leaf, 0, 0},
    {Op::constant, "constant", leaf, 0, 0},
    {Op::arguments, "arguments", leaf, 0, 0},
    {Op::data, "data", leaf, 0, 0},
    {Op::item_index, "item_index", leaf, 0, 0},
    {Op::result, "result", derived, 1, 0},
    {Op::add, "add", arithmetic, 2, 1, commutative},
    {Op::sub, "sub", arithmetic, 2, 1},
    {Op::mul, "mul", arithmetic, 2, 2, commutative},
    {Op::smul_high, "smul_high", arithmetic, 2, 5, commutative},
    {Op::umul_high, "umul_high", arithmetic, 2, 5, commutative},
    {Op::sdiv, "sdiv", arithmetic, 2, 24},
    {Op::udiv, "udiv", arithmetic, 2, 24},
    {Op::srem, "srem", arithmetic, 2, 24},
    {Op::urem, "urem", arithmetic, 2, 24},
    {Op::smin, "smin", arithmetic, 2, 1, commutative},
    {Op::umin, "umin", arithmetic, 2, 1, commutative},
    {Op::smax, "smax", arithmetic, 2, 1, commutative},
    {Op::umax, "umax", arithmetic, 2, 1, commutative},
    {Op::sabs, "sabs", arithmetic, 1, 1},
    {Op::bit_and, "bit_and", arithmetic, 2, 1, commutative},
    {Op::bit_or, "bit_or", arithmetic, 2, 1, commutative},
    {Op::bit_xor, "bit_xor", arithmetic, 2, 1, commutative},
    {Op::shl, "shl", arithmetic, 2, 1},
    {Op::sshr, "sshr", arithmetic, 2, 1},
    {Op::ushr, "ushr", arithmetic, 2, 1},
    {Op::popcount, "popcount", arithmetic, 1, 8},
    {Op::leading_zeros, "leading_zeros", arithmetic, 1, 8},
    {Op::trailing_zeros, "trailing_zeros", arithmetic, 1, 8},
    {Op::equal, "equal", arithmetic, 2, 1, commutative},
    {Op::not_equal, "not_equal", arithmetic, 2, 1, commutative},
    {Op::sless, "sless", arithmetic, 2, 1},
    {Op::uless, "uless", arithmetic, 2, 1},
    {Op::sless_equal, "sless_equal", arithmetic, 2, 1},
    {Op::uless_equal, "uless_equal", arithmetic, 2, 1},
    {Op::fadd, "fadd", arithmetic, 2, 1, commutative},
    {Op::fsub, "fsub", arithmetic, 2, 1},
    {Op::fmul, "fmul", arithmetic, 2, 1, commutative},
    {Op::fdiv, "fdiv", arithmetic, 2, 6},
    {Op::fma, "fma", arithmetic, 3, 1},
    {Op::fmin, "fmin", arithmetic, 2, 1},
    {Op::fmax, "fmax", arithmetic, 2, 1},
    {Op::sqrt, "sqrt", arithmetic, 1, 8},
    {Op::floor, "floor", arithmetic, 1, 1},
    {Op::ceil, "ceil", arithmetic, 1, 1},
    {Op::trunc, "trunc", arithmetic, 1, 1},
    {Op::round_even, "round_even", arithmetic, 1, 1},
    {Op::fneg, "fneg", arithmetic, 1, 1},
    {Op::fabs, "fabs", arithmetic, 1, 1},
    {Op::canonicalise, "canonicalise", arithmetic, 1, 2},
    {Op::fequal, "fequal", arithmetic, 2, 1, commutative},
    {Op::fnot_equal, "fnot_equal", arithmetic, 2, 1, commutative},
    {Op::fless, "fless", arithmetic, 2, 1},
    {Op::fless_equal, "fless_equal", arithmetic, 2, 1},
    {Op::select, "select", arithmetic, 3, 1},
    {Op::bitcast, "bitcast", arithmetic, 1, 0},
    {Op::zero_extend, "zero_extend", arithmetic, 1, 1},
    {Op::sign_extend, "sign_extend", arithmetic, 1, 1},
    {Op::narrow, "narrow", arithmetic, 1, 1},
    {Op::sint_to_float, "sint_to_float", arithmetic, 1, 1},
    {Op::uint_to_float, "uint_to_float", arithmetic, 1, 5},
    {Op::float_to_sint, "float_to_sint", arithmetic, 1, 5},
    {Op::float_to_uint, "float_to_uint", arithmetic, 1, 5},
    {Op::truncate_in_range, "truncate_in_range", arithmetic, 1, 1},
    {Op::round_in_range, "round_in_range", arithmetic, 1, 1},
    {Op::resize_float, "resize_float", arithmetic, 1, 2},
    {Op::half_to_float, "half_to_float", arithmetic, 1, 2},
    {Op::float_to_half, "float_to_half", arithmetic, 1, 2},
    {Op::add_16x2, "add_16x2", arithmetic, 2, 1, commutative},
    {Op::sub_16x2, "sub_16x2", arithmetic, 2, 1},
    {Op::mul_16x2, "mul_16x2", arithmetic, 2, 1, commutative},
    {Op::umul_high_16x2, "umul_high_16x2", arithmetic, 2, 1, commutative},
    {Op::mul_high_round_16x2, "mul_high_round_16x2", arithmetic, 2, 1, commutative},
    {Op::ushr_16x2, "ushr_16x2", arithmetic, 1, 1},
    {Op::dot_16x2, "dot_16x2", arithmetic, 2, 1, commutative},
    {Op::dot_8x2, "dot_8x2", arithmetic, 2, 1},
    {Op::add_saturate_8x4, "add_saturate_8x4", arithmetic, 2, 1, commutative},
    {Op::sub_saturate_8x4, "sub_saturate_8x4", arithmetic, 2, 1},
    {Op::shuffle_bytes, "shuffle_bytes", arithmetic, 2, 2},
    {Op::quad_swizzle, "quad_swizzle", derived, 1, 1},
    {Op::active, "active", lane_query, 0, 0},
    {Op::any, "any", lane_query, 1, 2},
    {Op::offset_pointer, "offset_pointer", derived, 2, 0},
    {Op::load, "load", load, 2, 2},
    {Op::store, "store", store, 4, 16},
    {Op::load_record, "load_record", load, 2, 12},
    {Op::store_record, "store_record", store, variadic, 16},
    {Op::load_quad, "load_quad", load, 2, 4},
    {Op::store_quad, "store_quad", store, variadic, 16},
    {Op::load_item, "load_item", load, 1, 1},
    {Op::store_item, "store_item", store, 2, 1},
    {Op::load_quad_item, "load_quad_item", load, 1, 1},
    {Op::atomic, "atomic", synchronisation, 5, 80},
    {Op::fence, "fence", synchronisation, 0, 16},
    {Op::barrier, "barrier", synchronisation, 0, 80},
    {Op::may_stop, "may_stop", synchronisation, 1, 2},
    {Op::is_overdue, "is_overdue", lane_query, 1, 0},
    {Op::variable, "variable", storage, 1, 0},
    {Op::read, "read", storage, 1, 0},
    {Op::write, "write", storage, 2, 1},
    {Op::carry, "carry", storage, 2, 1},
    {Op::array, "array", storage, 0, 4},
    {Op::read_element, "read_element", storage, 2, 4},
    {Op::write_element, "write_element", storage, 3, 4},
    {Op::begin_if, "begin_if", control, 1, 2},
    {Op::begin_else, "begin_else", control, 0, 0},
    {Op::begin_block, "begin_block", control, 0, 0},
    {Op::begin_loop, "begin_loop", control, 0, 0},
    {Op::end, "end", control, 0, 0},
    {Op::exit, "exit", control, 2, 2},
    {Op::load_input, "load_input", shader_read, variadic, 1},
    {Op::load_output, "load_output", shader_load, variadic, 4},
    {Op::load_input_at, "load_input_at", shader_read, variadic, 16},
    {Op::load_framebuffer, "load_framebuffer", shader_read, 0, 1},
    {Op::store_output, "store_output", shader_effect, 1, 1},
    {Op::load_system_value, "load_system_value", shader_read, 0, 1},
    {Op::load_uniform, "load_uniform", shader_read, 1, 0},
    {Op::texture, "texture", shader_read, variadic, 80},
    {Op::read_image, "read_image", shader_load, variadic, 40},
    {Op::write_image, "write_image", shader_effect, variadic, 80},
    {Op::read_memory, "read_memory", shader_load, 1, 16},
    {Op::write_memory, "write_memory", shader_effect, variadic, 24},
    {Op::memory_atomic, "memory_atomic", shader_effect, 3, 80},
    {Op::storage_size, "storage_size", shader_read, 0, 0},
    {Op::is_helper, "is_helper", shader_load, 0, 1},
    {Op::discard, "discard", shader_effect, 0, 1},
    {Op::emit_vertex, "emit_vertex", shader_effect, 0, 80},
    {Op::end_primitive, "end_primitive", shader_effect, 0, 1},
};

constexpr bool rows_follow_the_enum() {
  for (size_t row = 0; row < std::size(ops); ++row) {
    if (ops[row].op != static_cast<Op>(row)) return false;
  }
  return std::size(ops) == static_cast<size_t>(Op::count);
}
static_assert(rows_follow_the_enum());

}  // namespace

const OpInfo& info(Op op) { return ops[static_cast<size_t>(op)]; }

std::string_view type_name(Type type) {
  static constexpr std::string_view names[] = {"none", "mask", "i8", "i16", "i32", "i64", "f32", "f64", "pointer"};
  return names[static_cast<size_t>(type)];
}

}  // namespace tessera::ir
