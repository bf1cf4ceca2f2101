#pragma once

#include "cli/kit/mesh.h"

namespace tessera::cli {

constexpr float mosaic_radius = 11;

// A round floor of glass and gold tiles, whose tops lie at y = 0. Each is an instance of one bevelled square, with
// three vectors: (x, z, angle, length), (colour, metal) and (tilt in x and z, roughness, width).
kit::Mesh make_mosaic();

}  // namespace tessera::cli
