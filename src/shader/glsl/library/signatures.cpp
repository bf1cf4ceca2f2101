#include "shader/glsl/library/signatures.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/check.h"
#include "shader/glsl/features.h"

namespace tessera::shader::glsl::signatures {
namespace {

bool has_overloads_of(Scalar scalar, const Availability& availability, const Language& language) {
  if (scalar == Scalar::float64) return language.has(features::doubles.availability);
  if (is_wide(scalar)) return language.has(features::wide_integers.availability);
  return language.has(availability) &&
         (scalar != Scalar::uint32 || language.has(features::unsigned_integers.availability));
}

BasicType instantiate(const Pattern& pattern, Scalar generic, uint32_t n, uint32_t m) {
  const Scalar scalar = pattern.scalar.value_or(generic);
  switch (pattern.shape) {
    case Shape::none: return void_type;
    case Shape::counter: return atomic_counter_type;
    case Shape::fixed: return vector_type(scalar, pattern.size);
    case Shape::any:
    case Shape::vector: return vector_type(scalar, n);
    case Shape::row_vector: return vector_type(scalar, m);
    case Shape::matrix: return matrix_type(scalar, m, n);
    case Shape::transposed: return matrix_type(scalar, n, m);
    case Shape::square: return matrix_type(scalar, n, n);
  }
  unreachable();
}

BuiltInFunction instantiate(const Signature& signature, BuiltInFunction function, Scalar scalar, uint32_t n,
                            uint32_t m) {
  function.result = instantiate(signature.result, scalar, n, m);
  for (const Pattern& parameter : signature.parameters) {
    if (parameter.shape == Shape::none) break;
    function.add_parameter({instantiate(parameter, scalar, n, m), parameter.demand, parameter.is_output});
  }
  return function;
}

}  // namespace

void add_overloads(const Signature& signature, const Availability& availability, const Language& language,
                   const BuiltInFunction& model, Overloads& overloads) {
  const Shape widest = std::ranges::max(signature.parameters, {}, &Pattern::shape).shape;
  const uint32_t first_n = widest >= Shape::vector ? 2 : 1;
  const uint32_t last_n = widest <= Shape::fixed ? 1 : 4;
  const uint32_t last_m = widest == Shape::row_vector || widest == Shape::matrix ? 4 : 2;
  for_each_bit(uint32_t{signature.scalars}, [&](unsigned bit) {
    const auto scalar = static_cast<Scalar>(bit);
    if (!has_overloads_of(scalar, availability, language)) return;
    for (uint32_t n = first_n; n <= last_n; ++n) {
      for (uint32_t m = 2; m <= last_m; ++m) overloads.push_back(instantiate(signature, model, scalar, n, m));
    }
  });
}

}  // namespace tessera::shader::glsl::signatures
