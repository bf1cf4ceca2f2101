#include "kernels/vertex_format.h"

#include "base/check.h"

namespace tessera::kernels {

uint32_t VertexFormat::bytes() const {
  switch (type) {
    case VertexType::int8:
    case VertexType::uint8: return components;
    case VertexType::int16:
    case VertexType::uint16:
    case VertexType::float16: return 2 * components;
    case VertexType::int32:
    case VertexType::uint32:
    case VertexType::float32:
    case VertexType::fixed16_16: return 4 * components;
    case VertexType::float64: return 8 * components;
    case VertexType::int2_10_10_10:
    case VertexType::uint2_10_10_10:
    case VertexType::ufloat10_11_11: return 4;
  }
  unreachable();
}

}  // namespace tessera::kernels
