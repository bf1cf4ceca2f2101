#pragma once

#include "shader/glsl/library/builtin_functions.h"

// The generic signatures of the specification ("genType min(genType, float)"), for the tables of built-in functions.
namespace tessera::shader::glsl::signatures {

// A signature stands for one overload with each scalar T of its set, at each size N from 1 to 4 and M from 2 to 4 at
// which all of its shapes exist.
enum class Shape : uint8_t {
  none,
  counter,
  fixed,       // Pattern::size components.
  any,         // N components.
  vector,      // N components, at least 2.
  row_vector,  // M components.
  matrix,      // M columns of N rows.
  transposed,  // N columns of M rows.
  square,      // N columns of N rows.
};

struct Pattern {
  Shape shape = Shape::none;
  std::optional<Scalar> scalar;  // T, if unset.
  uint8_t size = 1;
  Demand demand = Demand::none;
  bool is_output = false;
};

constexpr Pattern gen_of(Scalar scalar) { return {Shape::any, scalar}; }
constexpr Pattern fixed(Scalar scalar, uint8_t size = 1) { return {Shape::fixed, scalar, size}; }
constexpr Pattern out(Pattern pattern) { return {pattern.shape, pattern.scalar, pattern.size, Demand::none, true}; }
constexpr Pattern with(Demand demand, Pattern pattern) { return {pattern.shape, pattern.scalar, pattern.size, demand}; }

constexpr Pattern nothing;
constexpr Pattern gen = {Shape::any};
constexpr Pattern one = {Shape::fixed};
constexpr Pattern one_int = fixed(Scalar::int32);
constexpr Pattern one_uint = fixed(Scalar::uint32);
constexpr Pattern vec2 = fixed(Scalar::float32, 2);

using ScalarSet = uint8_t;
constexpr ScalarSet set_of(Scalar scalar) { return static_cast<ScalarSet>(1 << static_cast<unsigned>(scalar)); }
constexpr ScalarSet bools = set_of(Scalar::boolean);
constexpr ScalarSet floats = set_of(Scalar::float32);
constexpr ScalarSet doubles = set_of(Scalar::float64);
constexpr ScalarSet ints = set_of(Scalar::int32);
constexpr ScalarSet uints = set_of(Scalar::uint32);
constexpr ScalarSet int64s = set_of(Scalar::int64);
constexpr ScalarSet uint64s = set_of(Scalar::uint64);
constexpr ScalarSet reals = floats | doubles;
constexpr ScalarSet words = ints | uints;
constexpr ScalarSet integers = words | int64s | uint64s;
constexpr ScalarSet numbers = reals | integers;

struct Signature {
  ScalarSet scalars;
  Pattern result;
  std::array<Pattern, 4> parameters;
};

// Adds a copy of `model` for each overload that the dialect has. Those of 64-bit scalars come with their types,
// whatever `availability` says.
void add_overloads(const Signature& signature, const Availability& availability, const Language& language,
                   const BuiltInFunction& model, Overloads& overloads);

}  // namespace tessera::shader::glsl::signatures
