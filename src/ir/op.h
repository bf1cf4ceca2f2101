#pragma once

#include <cstdint>
#include <string_view>

namespace tessera::ir {

// The type of one lane of a value. Integers have no sign: operations do. A pointer is always uniform.
enum class Type : uint8_t { none, mask, i8, i16, i32, i64, f32, f64, pointer, count };

constexpr bool is_float(Type type) { return type == Type::f32 || type == Type::f64; }
constexpr bool is_integer(Type type) { return type >= Type::i8 && type <= Type::i64; }
constexpr uint32_t bit_width(Type type) {
  constexpr uint8_t widths[] = {0, 1, 8, 16, 32, 64, 32, 64, 64};
  return widths[static_cast<uint8_t>(type)];
}
constexpr uint32_t byte_size(Type type) { return bit_width(type) / 8; }
std::string_view type_name(Type type);

// Operands are called a, b and c. semantics.h has the arithmetic below as code.
enum class Op : uint8_t {
  nop,
  constant,    // The immediate's bits, zero-extended. A mask is 0 or 1.
  arguments,   // The kernel's argument pointer.
  data,        // A pointer to Function::data, plus the immediate.
  item_index,  // i32: the lane's item.
  result,      // i32: word number `immediate` of a, which is an instruction that gives several.

  // Integers of any width. Results wrap. The three bitwise operations also take masks.
  add,
  sub,
  mul,
  smul_high,  // i32: the high half of the 64-bit product.
  umul_high,
  sdiv,  // Towards zero. x / 0 has all bits set; lowest / -1 is lowest.
  udiv,
  srem,  // a - a / b * b, so x % 0 is x.
  urem,
  smin,
  umin,
  smax,
  umax,
  sabs,
  bit_and,
  bit_or,
  bit_xor,
  shl,  // b has a's type, and counts modulo the width.
  sshr,
  ushr,
  popcount,        // i32
  leading_zeros,   // i32; 32 for zero.
  trailing_zeros,  // i32; 32 for zero.
  equal,           // The comparisons give a mask.
  not_equal,
  sless,
  uless,
  sless_equal,
  uless_equal,

  // f32 and f64: IEEE 754, rounding to nearest even, with denormal inputs and results flushed to zero. A NaN result
  // is the positive quiet NaN without payload. Executors may leave any NaN instead: optimise() puts `canonicalise`
  // wherever that could be seen.
  fadd,
  fsub,
  fmul,
  fdiv,
  fma,   // a * b + c, rounded once.
  fmin,  // a < b ? a : b
  fmax,  // a > b ? a : b
  sqrt,
  floor,
  ceil,
  trunc,
  round_even,
  fneg,          // Flips the sign bit and keeps the others.
  fabs,          // Clears the sign bit and keeps the others.
  canonicalise,  // a != a ? the positive quiet NaN : a
  fequal,
  fnot_equal,  // The only comparison that is true for a NaN.
  fless,
  fless_equal,

  select,  // a ? b : c, for any type.

  // Conversions to the instruction's type.
  bitcast,            // Between an integer and a float of one width.
  zero_extend,        // To a wider integer.
  sign_extend,        // To a wider integer.
  narrow,             // The low bits.
  sint_to_float,      // From i32 or i64.
  uint_to_float,      // From i32 or i64.
  float_to_sint,      // To i32 or i64: towards zero, saturating; a NaN gives 0.
  float_to_uint,      // Likewise.
  truncate_in_range,  // f32 to i32, towards zero; INT32_MIN for a NaN or a result out of range (cvttps2dq).
  round_in_range,     // The same, to nearest even (cvtps2dq).
  resize_float,       // Between f32 and f64.
  half_to_float,      // The low 16 bits of an i32 to f32. Denormal halves count; a NaN is as for arithmetic.
  float_to_half,      // f32 to the low 16 bits of an i32, to nearest even, denormal halves too (vcvtps2ph).

  // An i32 seen as two 16-bit or four 8-bit fields.
  add_16x2,
  sub_16x2,
  mul_16x2,             // The low halves of the products (pmullw).
  umul_high_16x2,       // The high halves of the unsigned products (pmulhuw).
  mul_high_round_16x2,  // Signed: (a * b + 0x4000) >> 15 (pmulhrsw).
  ushr_16x2,            // Shifts each field right by the immediate, 0 to 15 (psrlw).
  dot_16x2,             // Signed: a0 * b0 + a1 * b1 in 32 bits (pmaddwd).
  dot_8x2,              // Per half, unsigned bytes of a times signed bytes of b, summed and saturated (pmaddubsw).
  add_saturate_8x4,     // Unsigned (paddusb).
  sub_saturate_8x4,     // Unsigned (psubusb).
  shuffle_bytes,        // Byte i is chosen by nibble i of the immediate: 0-3 from a, 4-7 from b, 8 is zero.

  // Across lanes. A quad is four lanes: (x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1).
  quad_swizzle,  // Lane i of each quad gets a from lane (immediate >> 2 * i) & 3, active or not.
  active,        // A mask of the active lanes.
  any,           // A uniform mask: whether a is set in some active lane.

  // Memory, little-endian and at any alignment. Operand a is a pointer, and b a signed i32 count of bytes; the address
  // is a + b + displacement(). A store's operand c is a mask, and its values follow; the lanes that are active and
  // in the mask store, in lane order. Without Flags::all_lanes, a load reads nothing and gives zero in inactive lanes
  // (in wholly inactive quads, if its result is quad-uniform; a uniform load always reads).
  offset_pointer,  // a + b, where b is a uniform i32 or i64.
  load,
  store,
  load_record,   // size() / 4 consecutive words, 1 to 4, in each lane.
  store_record,  // Likewise.
  // Lane i of a quad has the element of size() bytes at the address of the quad's first lane + i * size(). Elements
  // of 1 or 2 bytes are the low bits of one word, zero-extended. A quad with an active lane loads whole. Stores go quad
  // by quad, and may rewrite the other elements of a quad with what they held; a quad in which no lane stores is left
  // alone unless the store has Flags::all_lanes.
  load_quad,
  store_quad,
  // Element item_index of the array at a + displacement(). With Flags::all_lanes, the array is padded to a multiple of
  // 64 items, and a store may overwrite the padding.
  load_item,
  store_item,      // Stores b in the active lanes.
  load_quad_item,  // Element item_index / 4 of an array that is padded to a multiple of 16 elements.
  // Applies the AtomicOp `immediate` to the aligned word at a + b, lane by lane, in the active lanes of mask c. The
  // operand and the comparator follow. Gives what the word held before, and zero in the other lanes.
  atomic,
  fence,  // Other threads see this one's earlier accesses before its later ones.
  // No item of a call goes past a barrier until all have reached one or ended. See phases.h.
  barrier,
  // Outside all constructs: if the uniform mask a is set, nothing later matters for this batch, which may end here.
  may_stop,
  is_overdue,  // A uniform mask: whether the TimeLimit at a has passed. Asking often enough is what makes it pass.

  // Private storage, one copy for each lane. These instructions have the type of what they hold.
  variable,       // Declares a variable, and sets it to a in all lanes.
  read,           // The value of variable a.
  write,          // Sets variable a to b: in the active lanes if Analysis::is_divergent(this), or else in all.
  carry,          // Sets variable a to b in all lanes. Only for values carried to the next turn of a loop.
  array,          // Declares `immediate` elements, and sets them to zero.
  read_element,   // Element min(unsigned b, length - 1) of array a, in all lanes.
  write_element,  // Sets that element to c in the active lanes.

  // Constructs nest, and nothing runs unless a lane is active. Constants aside, a value is used only inside the
  // construct (or arm of an if) that defines it: variables take values out.
  begin_if,    // The lanes in mask a run up to begin_else, if there is one, and the others from there to `end`.
  begin_else,  // This and `end` have no operands.
  begin_block,
  begin_loop,  // Repeats until every lane has left.
  end,
  exit,  // The active lanes in mask b leave a, an enclosing begin_block or begin_loop, and resume after its end.

  // Only in shaders: splice() replaces them. See shader_ops.h.
  load_input,         // The immediate is the slot; a, if present, is the vertex.
  load_output,        // Likewise.
  load_input_at,      // Slot `immediate` at the centroid, at sample a, or at the offset (a, b).
  load_framebuffer,   // What the framebuffer holds for slot `immediate`.
  store_output,       // Stores a in slot `immediate`.
  load_system_value,  // The immediate is a SystemValue.
  load_uniform,       // See UniformImmediate.
  texture,
  read_image,
  write_image,  // A store or an atomic.
  read_memory,  // See MemoryImmediate.
  write_memory,
  memory_atomic,
  storage_size,  // Of buffer `immediate`.
  is_helper,
  discard,
  emit_vertex,  // The immediate is the stream.
  end_primitive,

  count
};

// All work on 32-bit words. The last four see them as floats; fmin and fmax are IEEE 754's minNum and maxNum.
enum class AtomicOp : uint8_t {
  add,
  smin,
  umin,
  smax,
  umax,
  bit_and,
  bit_or,
  bit_xor,
  exchange,
  compare_exchange,        // Stores the operand if the word has the comparator's bits.
  float_compare_exchange,  // Likewise, if the two are equal as floats.
  fadd,
  fmin,
  fmax,
  count
};

enum class OpClass : uint8_t {
  leaf,        // Has no operands and no effects.
  arithmetic,  // A function of its operands in the same lane: evaluate() computes it.
  derived,     // Has no effects and can run anywhere, but cannot be folded.
  lane_query,  // Depends on which lanes are active.
  load,
  store,
  synchronisation,
  storage,  // Variables and arrays.
  control,
  shader_read,  // Gives the same result wherever it runs.
  shader_load,  // Reads something that may change.
  shader_effect,
};

struct OpInfo {
  static constexpr uint8_t variadic = 0xff;

  Op op;
  std::string_view name;
  OpClass op_class;
  uint8_t operand_count;
  uint8_t cost;  // Roughly, in simple vector instructions.
  bool is_commutative;
};
const OpInfo& info(Op op);

}  // namespace tessera::ir
