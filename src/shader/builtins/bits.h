#pragma once

#include "shader/builtins/call.h"

// The functions that look at bits: packing, and integer functions (GLSL 4.60, 8.4 and 8.8).
namespace tessera::shader::builtins {

// The argument's bits as the result's type. A 64-bit component goes with two of 32 bits, the low one first.
Values reinterpret(const Call& call);

// Between a word and two or four floats, of which the first has the low bits.
Values pack_unorm(const Call& call);
Values pack_snorm(const Call& call);
Values pack_half(const Call& call);
Values unpack_unorm(const Call& call);
Values unpack_snorm(const Call& call);
Values unpack_half(const Call& call);

Values add_with_carry(const Call& call);        // The sums, then the carries.
Values subtract_with_borrow(const Call& call);  // The differences, then the borrows.
Values multiply_high_low(const Call& call);     // The high words, then the low ones. It ignores the result's type.

Number extract_bits(Number value, Number offset, Number count);  // A signed field is sign-extended.
Number insert_bits(Number base, Number field, Number offset, Number count);
ir::UInt reverse_bits(ir::UInt value);
ir::Int lowest_bit(ir::UInt value);
ir::Int highest_bit(Number value);  // Of 32 bits. In a negative number, the highest that is clear.

}  // namespace tessera::shader::builtins
