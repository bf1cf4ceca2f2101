#include "shader/glsl/check/conversions.h"

#include "shader/glsl/features.h"

namespace tessera::shader::glsl {
namespace {

using enum Scalar;

// Where a dialect has a 64-bit type at all, it has the conversions to it.
bool converts(const Language& language, Scalar from, Scalar to) {
  switch (to) {
    case uint32: return from == int32 && language.has(features::unsigned_conversion.availability);
    case float32: return (from == int32 || from == uint32) && language.has(features::implicit_conversion.availability);
    case float64: return from != boolean;
    case int64: return from == int32;
    case uint64: return from == int32 || from == uint32 || from == int64;
    default: return false;
  }
}

}  // namespace

bool can_convert(const Language& language, const Type& from, const Type& to) {
  if (!from.is_numeric() || !to.is_numeric()) return from == to;
  return from.rows == to.rows && from.columns == to.columns &&
         (from.scalar == to.scalar || converts(language, from.scalar, to.scalar));
}

bool is_better(Conversion first, Conversion second) {
  const auto is_promotion = [](Conversion conversion) {
    return conversion.from == float32 && conversion.to == float64;
  };
  if (second.from == second.to) return false;
  if (first.from == first.to) return true;
  if (is_promotion(first) || is_promotion(second)) return !is_promotion(second);
  // Widening an integer loses nothing, so it also beats making a double of it.
  return second.to == float64 ? first.to == float32 || (is_wide(first.to) && first.to != float64)
                              : is_wide(second.to) && !is_wide(first.to);
}

}  // namespace tessera::shader::glsl
