#pragma once

#include <array>

#include "ir/builder.h"

// The geometry of cube maps (GL 3.3 core, 3.8.10).
namespace tessera::kernels {

constexpr int32_t cube_faces = 6;

using Direction = std::array<ir::Float, 3>;

struct FacePoint {
  ir::Int face;  // 0 to 5, whatever the direction.
  ir::Float s;
  ir::Float t;
};
FacePoint project_onto_cube(const Direction& direction);

// The squared distance that the point moves on its face, which is one unit wide, when the direction changes a little.
ir::Float squared_face_distance(const Direction& direction, const Direction& change);

struct FaceTexel {
  ir::Int face;
  ir::Int x;
  ir::Int y;
};
// Takes a texel that may lie one step off its face, whose indices run up to `last`, onto the adjoining face. Off a
// corner there is none, and the result is merely some texel of the cube.
FaceTexel fold_onto_cube(const FaceTexel& texel, ir::Int last);

}  // namespace tessera::kernels
