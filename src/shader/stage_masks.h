#pragma once

#include "shader/stage.h"

// Short names for the tables that say which stages have a built-in variable, constant or function.
namespace tessera::shader::stage_masks {

inline constexpr StageMask vertex = stage_bit(Stage::vertex);
inline constexpr StageMask control = stage_bit(Stage::tess_control);
inline constexpr StageMask evaluation = stage_bit(Stage::tess_evaluation);
inline constexpr StageMask geometry = stage_bit(Stage::geometry);
inline constexpr StageMask fragment = stage_bit(Stage::fragment);
inline constexpr StageMask compute = stage_bit(Stage::compute);
inline constexpr StageMask read_vertices = control | evaluation | geometry;
inline constexpr StageMask write_vertices = vertex | read_vertices;
inline constexpr StageMask every_stage = write_vertices | fragment | compute;

}  // namespace tessera::shader::stage_masks
