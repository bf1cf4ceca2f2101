#pragma once

#include <cstdint>

namespace tessera::kernels {

enum class VertexType : uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  float16,
  float32,
  float64,
  fixed16_16,
  int2_10_10_10,
  uint2_10_10_10,
  ufloat10_11_11,
};

// What the shader sees of an integer type. With `wide`, it sees the 64 bits of each float64 as they are.
enum class VertexConversion : uint8_t { to_float, normalized, integer, wide };

struct VertexFormat {
  VertexType type = VertexType::float32;
  uint8_t components = 4;
  VertexConversion conversion = VertexConversion::to_float;
  bool is_bgra = false;

  uint32_t bytes() const;
  bool operator==(const VertexFormat&) const = default;
};

}  // namespace tessera::kernels
