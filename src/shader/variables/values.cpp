#include "shader/variables/values.h"

#include "base/check.h"

namespace tessera::shader {
namespace {

using ir::Value;

void append_scalars(const Type& type, std::vector<Scalar>& scalars) {
  if (type.is_array()) {
    for (uint32_t i = 0; i < type.length(); ++i) append_scalars(type.element(), scalars);
  } else if (type.is_record()) {
    for (const Member& member : type.members()) append_scalars(member.type, scalars);
  } else if (!type.is_void()) {
    scalars.insert(scalars.end(), type.component_count(), type.is_numeric() ? type.scalar : Scalar::int32);
  }
}

}  // namespace

std::vector<Scalar> component_scalars(const Type& type) {
  std::vector<Scalar> scalars;
  append_scalars(type, scalars);
  return scalars;
}

ir::Type lane_type(Scalar scalar) {
  switch (scalar) {
    case Scalar::boolean: return ir::Type::mask;
    case Scalar::int32:
    case Scalar::uint32: return ir::Type::i32;
    case Scalar::float32: return ir::Type::f32;
    case Scalar::float64: return ir::Type::f64;
    case Scalar::int64:
    case Scalar::uint64: return ir::Type::i64;
  }
  unreachable();
}

Value make_constant(Scalar scalar, uint64_t bits) { return ir::constant(lane_type(scalar), bits); }

Values make_zeros(const Type& type) {
  Values zeros;
  for (const Scalar scalar : component_scalars(type)) zeros.push_back(make_constant(scalar, 0));
  return zeros;
}

Value convert_scalar(Value value, Scalar from, Scalar to) {
  if (lane_type(from) == lane_type(to)) return value;
  return ir::convert(value, is_signed_integer(from), lane_type(to), is_signed_integer(to));
}

ir::Value from_words(Scalar scalar, ir::UInt low, ir::UInt high) {
  switch (scalar) {
    case Scalar::boolean: return low != 0;
    case Scalar::float32: return ir::bit_cast<ir::Float>(low);
    case Scalar::float64: return ir::bit_cast<ir::Double>(join_words(low, high));
    case Scalar::int64:
    case Scalar::uint64: return join_words(low, high);
    default: return low;
  }
}

ir::UInt to_word(ir::Value value, bool high) {
  switch (value.type()) {
    case ir::Type::mask: return select(ir::Mask(value), ir::UInt(1), 0);
    case ir::Type::f64:
    case ir::Type::i64: return high ? high_word(value) : low_word(value);
    default: return ir::bit_cast<ir::UInt>(value);
  }
}

}  // namespace tessera::shader
