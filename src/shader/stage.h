#pragma once

#include <cstdint>
#include <string_view>

#include "base/enum_array.h"

namespace tessera::shader {

// In pipeline order.
enum class Stage : uint8_t { vertex, geometry, fragment, count };

inline constexpr std::array all_stages = {Stage::vertex, Stage::geometry, Stage::fragment};

constexpr std::string_view stage_name(Stage stage) {
  return EnumArray<Stage, std::string_view>{{"vertex", "geometry", "fragment"}}[stage];
}

// A set of stages has one bit for each.
using StageMask = uint8_t;
constexpr StageMask stage_bit(Stage stage) { return static_cast<StageMask>(1 << static_cast<unsigned>(stage)); }

}  // namespace tessera::shader
