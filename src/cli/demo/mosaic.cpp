#include "cli/demo/mosaic.h"

#include <cmath>

#include "cli/kit/random.h"

namespace tessera::cli {
namespace {

using namespace kit;

constexpr float pitch = 0.125f;  // From one ring of tiles to the next.
constexpr float joint = 0.011f;

// Linear colour, and whether it is metal.
constexpr vec4 gold{1.0f, 0.60f, 0.16f, 1};
constexpr vec4 ivory{0.72f, 0.62f, 0.47f, 0};
constexpr vec4 night{0.008f, 0.018f, 0.07f, 0};
constexpr vec4 lapis{0.015f, 0.08f, 0.36f, 0};
constexpr vec4 turquoise{0.03f, 0.40f, 0.46f, 0};
constexpr vec4 terracotta{0.50f, 0.09f, 0.035f, 0};

// From 0 to 1 and back, `count` times in a turn.
float zigzag(float turns, float count) { return std::abs(2 * glm::fract(turns * count) - 1); }

vec4 sunburst(float radius, float turns) {
  const float ray = radius - (1.15f + 1.25f * zigzag(turns, 12));
  if (ray < 0) return ivory;
  return ray < 0.3f ? gold : glm::mix(turquoise, lapis, glm::smoothstep(0.3f, 1.1f, ray));
}

// Two families of spirals cross, as in the head of a sunflower.
vec4 scales(float radius, float turns) {
  const float growth = 2.6f * std::log(radius);
  const float left = glm::fract(14 * turns + growth), right = glm::fract(14 * turns - growth);
  if (std::min(left, right) < 0.42f / radius) return gold;
  const float depth = 0.5f * (left + right);
  return depth < 0.55f ? glm::mix(night, lapis, depth / 0.55f) : glm::mix(lapis, turquoise, (depth - 0.55f) / 0.35f);
}

vec4 design(int ring, float turns) {
  constexpr int border_start = 22;
  constexpr vec4 border[] = {gold, night, ivory, ivory, ivory, night, gold};
  const float radius = static_cast<float>(ring) * pitch;
  const int row = ring - border_start;
  if (row < 0) return sunburst(radius, turns);
  if (row >= static_cast<int>(std::size(border))) return scales(radius, turns);
  const bool in_diamond = row >= 2 && row <= 4 && zigzag(turns, 26) < (row == 3 ? 0.55f : 0.2f);
  return in_diamond ? terracotta : border[row];
}

Geometry bevelled_square() {
  constexpr vec2 corners[] = {{-1, 1}, {1, 1}, {1, -1}, {-1, -1}};
  Geometry tile{.indices = {0, 2, 4, 0, 4, 6}};
  for (uint32_t i = 0; i < 4; ++i) {
    const vec3 corner(corners[i].x, 0, corners[i].y), up(0, 1, 0);
    tile.vertices.push_back({.position = 0.84f * corner, .normal = glm::normalize(up + 0.025f * corner)});
    tile.vertices.push_back({.position = corner - 0.012f * up, .normal = glm::normalize(up + 0.55f * corner)});
    const uint32_t top = 2 * i, next_top = 2 * (i + 1) % 8;
    tile.indices.insert(tile.indices.end(), {top, top + 1, next_top + 1, top, next_top + 1, next_top});
  }
  return tile;
}

}  // namespace

Mesh make_mosaic() {
  Random random(7);
  std::vector<vec4> tiles;
  for (int ring = 1; static_cast<float>(ring) * pitch < mosaic_radius; ++ring) {
    const float radius = static_cast<float>(ring) * pitch;
    const float count = std::round(2 * pi * static_cast<float>(ring)), offset = random.between(0, 1);
    for (int index = 0; index < static_cast<int>(count); ++index) {
      const float turns = (static_cast<float>(index) + offset) / count, angle = 2 * pi * turns;
      const vec4 material = design(ring, turns);
      // No two tiles that were cut and set by hand are alike.
      const float shade = random.between(0.78f, 1.1f), twist = random.between(-0.035f, 0.035f);
      const vec3 tilt = random.between(vec3(-0.028f), vec3(0.028f)) * (1 + 2 * material.a);
      const float roughness = random.between(0.16f, 0.3f) + 0.2f * material.a;
      tiles.emplace_back(radius * std::cos(angle), radius * std::sin(angle), angle + twist,
                         pi * radius / count - joint / 2);
      tiles.emplace_back(vec3(material) * shade, material.a);
      tiles.emplace_back(tilt.x, tilt.z, roughness, (pitch - joint) / 2);
    }
  }
  Mesh mesh(bevelled_square());
  mesh.set_instances(tiles, 3);
  return mesh;
}

}  // namespace tessera::cli
