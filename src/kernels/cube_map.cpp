#include "kernels/cube_map.h"

namespace tessera::kernels {

using namespace ir;

namespace {

// Which way a face looks, and which ways its s and t run. 1, 2 and 3 are x, y and z, and negatives their opposites.
struct FaceAxes {
  int normal;
  int s;
  int t;
};
constexpr FaceAxes faces[] = {{1, -3, -2}, {-1, 3, -2}, {2, 1, 3}, {-2, 1, -3}, {3, 1, -2}, {-3, -1, -2}};

// A crossing is a byte that says where one arrives by stepping over an edge: the face, and these flags.
constexpr int32_t crossing_face = 7;
constexpr int32_t arrives_in_column = 8;  // Rather than in a row.
constexpr int32_t arrives_at_far_side = 16;
constexpr int32_t runs_backwards = 32;

constexpr uint8_t find_crossing(int normal, int outwards, int along) {
  int32_t face = 0;
  while (faces[face].normal != outwards) ++face;
  const FaceAxes& next = faces[face];
  const bool in_column = next.s == normal || next.s == -normal;
  return static_cast<uint8_t>(face | (in_column ? arrives_in_column : 0) |
                              ((in_column ? next.s : next.t) == normal ? arrives_at_far_side : 0) |
                              ((in_column ? next.t : next.s) == along ? 0 : runs_backwards));
}

// A word for each face: over the edges where x is too low, x too high, y too low and y too high.
constexpr std::array<uint8_t, 24> crossings = [] {
  std::array<uint8_t, 24> table{};
  uint32_t index = 0;
  for (const FaceAxes& face : faces) {
    for (const int outwards : {-face.s, face.s}) table[index++] = find_crossing(face.normal, outwards, face.t);
    for (const int outwards : {-face.t, face.t}) table[index++] = find_crossing(face.normal, outwards, face.s);
  }
  return table;
}();

// The axis along which a direction is longest. Ties go to z, then to y.
struct MajorAxis {
  explicit MajorAxis(const Direction& direction)
      : is_z(abs(direction[2]) >= max(abs(direction[0]), abs(direction[1]))),
        is_y((abs(direction[1]) >= abs(direction[0])) & !is_z) {}

  template <class V>
  V choose(V for_x, V for_y, V for_z) const {
    return select(is_z, for_z, select(is_y, for_y, for_x));
  }
  Float of(const Direction& vector) const { return choose(vector[0], vector[1], vector[2]); }

  Mask is_z;
  Mask is_y;
};

}  // namespace

FacePoint project_onto_cube(const Direction& direction) {
  const auto [x, y, z] = direction;
  const MajorAxis axis(direction);
  const Float major = axis.of(direction);
  const Float scale = Float(0.5f) / major;
  return {.face = axis.choose<Int>(0, 2, 4) + select(major < 0.0f, Int(1), 0),
          .s = fma(select(axis.is_y | axis.is_z, x, -z), select(axis.is_y, abs(scale), scale), 0.5f),
          .t = fma(select(axis.is_y, z, y), select(axis.is_y, scale, -abs(scale)), 0.5f)};
}

// The point is direction * 0.5 / major. Its derivative lies in the face, so no axis needs to be picked out.
Float squared_face_distance(const Direction& direction, const Direction& change) {
  const MajorAxis axis(direction);
  const Float scale = Float(0.5f) / axis.of(direction);
  const Float shrink = axis.of(change) * scale * -2.0f;
  Float sum = 0;
  for (uint32_t index = 0; index < 3; ++index) {
    const Float step = fma(direction[index], shrink, change[index]) * scale;
    sum = fma(step, step, sum);
  }
  return sum;
}

FaceTexel fold_onto_cube(const FaceTexel& texel, Int last) {
  const Mask x_is_off = UInt(texel.x) > UInt(last);
  const Mask is_off = x_is_off | (UInt(texel.y) > UInt(last));
  const Int across = select(x_is_off, texel.x, texel.y);
  const Int of_face = load<Int>(constant_table(crossings.data(), sizeof(crossings)), texel.face * 4, Access::invariant);
  const Int crossing = of_face >> (select(x_is_off, Int(0), 16) + select(across < 0, Int(0), 8));

  const Int along = clamp(select(x_is_off, texel.y, texel.x), 0, last);
  const Int new_along = select((crossing & runs_backwards) == 0, along, last - along);
  const Int new_across = select((crossing & arrives_at_far_side) == 0, 0, last);
  const Mask in_row = (crossing & arrives_in_column) == 0;
  return {.face = select(is_off, crossing & crossing_face, texel.face),
          .x = select(is_off, select(in_row, new_along, new_across), texel.x),
          .y = select(is_off, select(in_row, new_across, new_along), texel.y)};
}

}  // namespace tessera::kernels
