#include <string>

#include "jit/arithmetic.h"

// Operations on words that are seen as 16-bit or 8-bit fields.
namespace tessera::jit {
namespace {

using ir::Op;

Value as_fields(Writer& w, Value words, uint32_t bits) {
  return w.bit_cast(words, LLVMVectorType(w.integer_type(bits), w.target().width * 32 / bits));
}

Value x86_multiply(Writer& w, const std::string& name, Value a, Value b) {
  return w.intrinsic(w.target().width == 16 ? "x86.avx512." + name + ".512" : "x86.avx2." + name, {}, {a, b});
}

bool has_x86_multiplies(const Writer& w) { return w.target().is_x86 && !w.target().is_sse2; }

// Each product has twice the bits of a field.
Value wide_products(Writer& w, LLVMOpcode extend_a, Value a, LLVMOpcode extend_b, Value b) {
  const Type wide = w.integer_type(2 * LLVMGetIntTypeWidth(Writer::element_type(a)));
  return w.binary(LLVMMul, w.cast(extend_a, a, wide), w.cast(extend_b, b, wide));
}

Value every_other(Writer& w, Value vector, uint32_t first) {
  return w.shuffle(vector, vector, Writer::length(vector) / 2, [&](uint32_t i) { return first + 2 * i; });
}

Value multiply_high(Writer& w, Value a, Value b) {
  if (has_x86_multiplies(w)) return x86_multiply(w, "pmulhu.w", a, b);
  return w.cast(LLVMTrunc, w.binary(LLVMLShr, wide_products(w, LLVMZExt, a, LLVMZExt, b), 16), w.integer_type(16));
}

Value multiply_high_rounding(Writer& w, Value a, Value b) {
  if (has_x86_multiplies(w)) return x86_multiply(w, "pmul.hr.sw", a, b);
  const Value rounded = w.binary(LLVMAdd, wide_products(w, LLVMSExt, a, LLVMSExt, b), 0x4000);
  return w.cast(LLVMTrunc, w.binary(LLVMLShr, rounded, 15), w.integer_type(16));
}

Value dot_halves(Writer& w, Value a, Value b) {
  if (has_x86_multiplies(w)) return x86_multiply(w, w.target().width == 16 ? "pmaddw.d" : "pmadd.wd", a, b);
  const Value products = wide_products(w, LLVMSExt, a, LLVMSExt, b);
  return w.binary(LLVMAdd, every_other(w, products, 0), every_other(w, products, 1));
}

Value dot_bytes(Writer& w, Value a, Value b) {
  if (has_x86_multiplies(w)) return x86_multiply(w, w.target().width == 16 ? "pmaddubs.w" : "pmadd.ub.sw", a, b);
  const Value products = wide_products(w, LLVMZExt, a, LLVMSExt, b);
  return w.same_type_intrinsic("sadd.sat", {every_other(w, products, 0), every_other(w, products, 1)});
}

Value shuffle_bytes(Writer& w, Value a, Value b, uint64_t nibbles) {
  constexpr uint32_t zero_source = 8;
  const uint32_t count = Writer::length(a);
  const auto source = [&](uint32_t i) { return static_cast<uint32_t>(nibbles >> 4 * (i % 4) & 0xf); };
  const Value picked = w.shuffle(a, b, count, [&](uint32_t i) {
    return source(i) >= zero_source ? i : source(i) / 4 * count + i / 4 * 4 + source(i) % 4;
  });
  return w.shuffle(picked, Writer::zero_like(a), count,
                   [&](uint32_t i) { return source(i) >= zero_source ? count + i : i; });
}

Value write_on_fields(Writer& w, const ir::Instruction& instruction, Value a, Value b) {
  const auto halves = [&](Value words) { return as_fields(w, words, 16); };
  const auto bytes = [&](Value words) { return as_fields(w, words, 8); };
  switch (instruction.op) {
    case Op::add_16x2: return w.binary(LLVMAdd, halves(a), halves(b));
    case Op::sub_16x2: return w.binary(LLVMSub, halves(a), halves(b));
    case Op::mul_16x2: return w.binary(LLVMMul, halves(a), halves(b));
    case Op::umul_high_16x2: return multiply_high(w, halves(a), halves(b));
    case Op::mul_high_round_16x2: return multiply_high_rounding(w, halves(a), halves(b));
    case Op::ushr_16x2: return w.binary(LLVMLShr, halves(a), instruction.immediate);
    case Op::dot_16x2: return dot_halves(w, halves(a), halves(b));
    case Op::dot_8x2: return dot_bytes(w, bytes(a), bytes(b));
    case Op::add_saturate_8x4: return w.same_type_intrinsic("uadd.sat", {bytes(a), bytes(b)});
    case Op::sub_saturate_8x4: return w.same_type_intrinsic("usub.sat", {bytes(a), bytes(b)});
    case Op::shuffle_bytes: return shuffle_bytes(w, bytes(a), bytes(b), instruction.immediate);
    default: return nullptr;
  }
}

}  // namespace

Value write_field_arithmetic(Writer& w, const ir::Instruction& instruction, Value a, Value b) {
  const Value fields = write_on_fields(w, instruction, a, b);
  return fields ? w.bit_cast(fields, LLVMTypeOf(a)) : nullptr;
}

}  // namespace tessera::jit
