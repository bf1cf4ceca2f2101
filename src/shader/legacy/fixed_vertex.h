#pragma once

#include <array>
#include <cstdint>

#include "base/ref.h"
#include "shader/limits.h"

namespace tessera::shader {

class Module;

enum class FogDistance : uint8_t { depth, signed_depth, radial, coordinate };

enum class CoordinateSource : uint8_t { attribute, object_linear, eye_linear, sphere_map, reflection_map, normal_map };

// In the order of StateKind's.
enum class MaterialColor : uint8_t { ambient, diffuse, specular, emission, count };
constexpr uint8_t material_bit(MaterialColor color, uint32_t face) {
  return static_cast<uint8_t>(1 << (4 * face + static_cast<uint32_t>(color)));
}

// The state that changes the code of the fixed vertex stage. Masks have a bit for each light or texture unit.
struct FixedVertexKey {
  bool lighting = false;
  bool two_sided = false;
  bool local_viewer = false;
  bool has_highlights = false;  // Unless the material's specular colour is black.
  bool separate_specular = false;
  uint8_t tracked_material = 0;  // The material_bit of each colour that the vertex supplies.
  uint8_t varying_material = 0;  // Likewise, of each that has an attribute of its own.
  uint8_t lights = 0;
  uint8_t positional_lights = 0;
  uint8_t attenuated_lights = 0;
  uint8_t spot_lights = 0;

  bool normalizes = false;
  bool rescales_normal = false;
  FogDistance fog_distance = FogDistance::depth;
  bool attenuates_points = false;
  bool has_point_size_array = false;
  uint8_t texture_matrices = 0;  // Those that are not the identity.
  std::array<std::array<CoordinateSource, 4>, limits::max_texture_coordinates> coordinate_sources{};
};

Ref<const Module> make_fixed_vertex_stage(const FixedVertexKey& key);

}  // namespace tessera::shader
