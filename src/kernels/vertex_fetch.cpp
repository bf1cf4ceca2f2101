#include "kernels/vertex_fetch.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/arithmetic.h"
#include "kernels/arguments.h"

namespace tessera::kernels {
namespace {

using namespace ir;

bool is_packed(VertexType type) { return type == VertexType::int2_10_10_10 || type == VertexType::uint2_10_10_10; }

bool is_signed(VertexType type) {
  return type == VertexType::int8 || type == VertexType::int16 || type == VertexType::int32 ||
         type == VertexType::int2_10_10_10;
}

UInt element_index(AttributeRate rate, Pointer source, const VertexIds& ids) {
  if (rate == AttributeRate::per_vertex) return ids.vertex;
  if (rate == AttributeRate::per_instance) return ids.instance + ids.base_instance;
  return ids.instance / field<UInt>(source, offsetof(AttributeSource, divisor)) + ids.base_instance;
}

// Signed values are normalised as in GL 4.6 core, 2.3.5.1, so that zero is exact.
UInt convert_integer(const VertexFormat& format, UInt value, uint32_t bits) {
  if (format.conversion == VertexConversion::integer) return value;
  const bool has_sign = is_signed(format.type);
  const Float number = has_sign || bits < 32 ? to_float(Int(value)) : to_float(value);
  if (format.conversion == VertexConversion::to_float) return bit_cast<UInt>(number);
  const Float scaled = number / static_cast<float>(std::ldexp(1.0, static_cast<int>(bits - has_sign)) - 1);
  return bit_cast<UInt>(has_sign ? max(scaled, -1.0f) : scaled);
}

UInt decode_component(const VertexFormat& format, const Words& words, uint32_t component) {
  if (format.type == VertexType::ufloat10_11_11) {  // Halves, but for the sign and the last bits.
    return bit_cast<UInt>(half_to_float((words[0] >> 11 * component & 0x7ff) << (4 + component / 2)));
  }
  const uint32_t pitch = is_packed(format.type) ? 10 : format.bytes() / format.components * 8;
  const uint32_t bits = is_packed(format.type) && component == 3 ? 2 : pitch;
  const UInt at_top = words[component * pitch / 32] << (32 - bits - component * pitch % 32);
  const UInt value = is_signed(format.type) ? UInt(Int(at_top) >> (32 - bits)) : at_top >> (32 - bits);
  switch (format.type) {
    case VertexType::float32: return value;
    case VertexType::float16: return bit_cast<UInt>(half_to_float(value));
    case VertexType::fixed16_16: return bit_cast<UInt>(to_float(Int(value)) * (1.0f / 65536));
    default: return convert_integer(format, value, bits);
  }
}

Words load_narrow(const VertexFormat& format, Pointer data, Int offset) {
  const UInt one = format.conversion == VertexConversion::integer ? UInt(1) : bit_cast<UInt>(Float(1));
  Words result = {0, 0, 0, one};
  if (format.type == VertexType::float64) {
    for (uint32_t component = 0; component < format.components; ++component) {
      const Double value = load<Double>(data, offset + 8 * component, Access::constant_all_lanes);
      result[component] = bit_cast<UInt>(convert<Float>(value));
    }
    return result;
  }
  // Four words load faster than three, and storage has slack at its end.
  const uint32_t word_count = divide_rounding_up(format.bytes(), 4);
  const Words words = load_record(data, offset, word_count == 3 ? 4 : word_count, Access::constant_all_lanes);
  for (uint32_t component = 0; component < format.components; ++component) {
    result[component] = decode_component(format, words, component);
  }
  if (format.is_bgra) std::swap(result[0], result[2]);
  return result;
}

AttributeWords load_words(Pointer data, Int offset, uint32_t count, Access access) {
  AttributeWords result;
  result.fill(0);
  for (uint32_t first = 0; first < count; first += 4) {
    std::ranges::copy(load_record(data, offset + 4 * first, std::min(count - first, 4U), access), &result[first]);
  }
  return result;
}

}  // namespace

AttributeWords fetch_attribute(const AttributeKey& key, Pointer source, const VertexIds& ids) {
  const Pointer data = field<Pointer>(source, offsetof(AttributeSource, data));
  if (key.rate == AttributeRate::constant) return load_words(data, 0, 8, Access::invariant);

  const UInt first = field<UInt>(source, offsetof(AttributeSource, first_element));
  const UInt element =
      min(element_index(key.rate, source, ids) - first, field<UInt>(source, offsetof(AttributeSource, last_element)));
  const Int offset(element * field<UInt>(source, offsetof(AttributeSource, stride)));
  if (key.format.conversion == VertexConversion::wide) {
    return load_words(data, offset, 2 * key.format.components, Access::constant_all_lanes);
  }
  const auto [x, y, z, w] = load_narrow(key.format, data, offset);
  return {x, y, z, w, 0, 0, 0, 0};
}

}  // namespace tessera::kernels
