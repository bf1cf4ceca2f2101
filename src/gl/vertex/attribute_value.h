#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace tessera::gl {

// One vertex's value of one attribute: the bits of four floats, or of four integers.
using AttributeValue = std::array<uint32_t, 4>;

constexpr AttributeValue float_attribute(float x, float y = 0, float z = 0, float w = 1) {
  return std::bit_cast<AttributeValue>(std::array{x, y, z, w});
}

constexpr std::array<float, 4> as_floats(const AttributeValue& value) {
  return std::bit_cast<std::array<float, 4>>(value);
}

}  // namespace tessera::gl
