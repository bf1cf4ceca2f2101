#pragma once

#include <cstdint>

namespace tessera::shader {

enum class FogMode : uint8_t { none, linear, exp, exp2 };

}  // namespace tessera::shader
