#pragma once

#include <cstdint>
#include <string_view>

#include "base/enum_array.h"
#include "ir/shader.h"

namespace tessera::shader {

using ir::Stage;

// In pipeline order.
inline constexpr std::array all_stages = {Stage::vertex,   Stage::tess_control, Stage::tess_evaluation,
                                          Stage::geometry, Stage::fragment,     Stage::compute};

constexpr std::string_view stage_name(Stage stage) {
  return EnumArray<Stage, std::string_view>{
      {"vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute"}}[stage];
}

// A set of stages has one bit for each.
using StageMask = uint8_t;
constexpr StageMask stage_bit(Stage stage) { return static_cast<StageMask>(1 << static_cast<unsigned>(stage)); }

}  // namespace tessera::shader
