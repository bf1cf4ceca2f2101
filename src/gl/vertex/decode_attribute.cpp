#include "gl/vertex/decode_attribute.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <utility>

#include "base/check.h"
#include "gl/checks.h"
#include "gl/legacy/immediate/immediate.h"
#include "ir/semantics.h"

namespace tessera::gl {
namespace {

using kernels::VertexConversion;
using kernels::VertexFormat;
using kernels::VertexType;

template <class T>
T load(const void* element, int component) {
  T value;
  std::memcpy(&value, static_cast<const std::byte*>(element) + component * sizeof(T), sizeof(T));
  return value;
}

uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

uint32_t convert_integer(int64_t value, int64_t largest, VertexConversion conversion) {
  if (conversion == VertexConversion::integer) return static_cast<uint32_t>(value);
  const auto number = static_cast<float>(value);
  return bits_of(conversion == VertexConversion::normalized ? std::max(number / static_cast<float>(largest), -1.0f)
                                                            : number);
}

template <class T>
uint32_t decode_integer(const VertexFormat& format, const void* element, int component) {
  return convert_integer(load<T>(element, component), std::numeric_limits<T>::max(), format.conversion);
}

template <class T>
uint32_t decode_packed(const VertexFormat& format, const void* element, int component) {
  const int bits = component == 3 ? 2 : 10;
  const auto at_top = static_cast<T>(load<uint32_t>(element, 0) << (32 - 10 * component - bits));
  return convert_integer(at_top >> (32 - bits), std::numeric_limits<T>::max() >> (32 - bits), format.conversion);
}

uint32_t decode_component(const VertexFormat& format, const void* element, int component) {
  switch (format.type) {
    case VertexType::int8: return decode_integer<int8_t>(format, element, component);
    case VertexType::uint8: return decode_integer<uint8_t>(format, element, component);
    case VertexType::int16: return decode_integer<int16_t>(format, element, component);
    case VertexType::uint16: return decode_integer<uint16_t>(format, element, component);
    case VertexType::int32: return decode_integer<int32_t>(format, element, component);
    case VertexType::uint32: return decode_integer<uint32_t>(format, element, component);
    case VertexType::float16: return ir::semantics::half_to_float(uint32_t{load<uint16_t>(element, component)});
    case VertexType::float32: return load<uint32_t>(element, component);
    case VertexType::float64: return bits_of(static_cast<float>(load<double>(element, component)));
    case VertexType::fixed16_16: return bits_of(static_cast<float>(load<int32_t>(element, component)) / 65536);
    case VertexType::int2_10_10_10: return decode_packed<int32_t>(format, element, component);
    case VertexType::uint2_10_10_10: return decode_packed<uint32_t>(format, element, component);
    case VertexType::ufloat10_11_11:  // Halves, but for the sign and the last bits.
      return ir::semantics::half_to_float((load<uint32_t>(element, 0) >> 11 * component & 0x7ff)
                                          << (4 + component / 2));
  }
  unreachable();
}

}  // namespace

AttributeValue decode_attribute(const VertexFormat& format, const void* element) {
  AttributeValue value =
      format.conversion == VertexConversion::integer ? AttributeValue{0, 0, 0, 1} : float_attribute(0);
  for (int component = 0; component < format.components; ++component)
    value[component] = decode_component(format, element, component);
  if (format.is_bgra) std::swap(value[0], value[2]);
  return value;
}

std::optional<AttributeValue> unpack_attribute(Context& context, int components, GLenum type, bool normalized,
                                               const GLuint* value) {
  if (type != GL_INT_2_10_10_10_REV && type != GL_UNSIGNED_INT_2_10_10_10_REV) {
    reject_vertex_command(context, type, [](Context& context, GLenum bad) {
      raise_not_one_of(context, "type", bad, {GL_INT_2_10_10_10_REV, GL_UNSIGNED_INT_2_10_10_10_REV});
    });
    return std::nullopt;
  }
  const GLuint packed = value ? *value : 0;
  return decode_attribute(
      {type == GL_INT_2_10_10_10_REV ? VertexType::int2_10_10_10 : VertexType::uint2_10_10_10,
       static_cast<uint8_t>(components), normalized ? VertexConversion::normalized : VertexConversion::to_float},
      &packed);
}

}  // namespace tessera::gl
