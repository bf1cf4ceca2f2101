#include "bench/assets.h"

#include <cmath>

#include "cli/kit/random.h"
#include "cli/kit/target.h"

namespace tessera::bench {
namespace {

float lattice_value(glm::ivec3 cell, int period, int seed) {
  const glm::uvec3 wrapped = (cell % period + period) % period;
  uint32_t hash = wrapped.x * 73856093u ^ wrapped.y * 19349663u ^ wrapped.z * 83492791u ^ seed * 2654435761u;
  hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
  hash = (hash ^ hash >> 13) * 0x297a2d39u;
  return static_cast<float>(hash >> 8) * 0x1p-24f;
}

float tile_noise(vec2 uv, int cells, int seed) { return noise(vec3(uv * static_cast<float>(cells), 0), cells, seed); }

template <class Colour>
Picture paint(int side, Colour colour_at) {
  Picture picture({side, side});
  auto byte = picture.bytes.begin();
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const vec4 colour = glm::clamp(colour_at(vec2(x, y) / static_cast<float>(side)), 0.0f, 1.0f);
      for (int channel = 0; channel < 4; ++channel) *byte++ = static_cast<uint8_t>(std::lround(255 * colour[channel]));
    }
  }
  return picture;
}

}  // namespace

float noise(const vec3& point, int period, int seed) {
  const glm::ivec3 cell = glm::floor(point);
  const vec3 weight = glm::smoothstep(0.0f, 1.0f, glm::fract(point));
  const auto row = [&](int y, int z) {
    return glm::mix(lattice_value(cell + glm::ivec3(0, y, z), period, seed),
                    lattice_value(cell + glm::ivec3(1, y, z), period, seed), weight.x);
  };
  const auto slice = [&](int z) { return glm::mix(row(0, z), row(1, z), weight.y); };
  return weight.z == 0 ? slice(0) : glm::mix(slice(0), slice(1), weight.z);
}

Picture colour_pattern(int side, int seed, bool translucent) {
  Random random(seed);
  const vec3 dark = random.between(vec3(0), vec3(0.6f)), light = random.between(vec3(0.3f), vec3(1.3f));
  return paint(side, [&](vec2 uv) {
    const glm::ivec2 square = uv * 8.0f;
    const float blend = 0.6f * tile_noise(uv, 8, seed) + 0.4f * tile_noise(uv, 64, seed);
    const vec3 colour = glm::mix(dark, light, blend) * ((square.x + square.y) % 2 ? 1.0f : 0.55f);
    return vec4(colour, translucent ? 0.1f + 0.85f * glm::smoothstep(0.4f, 0.7f, tile_noise(uv, 4, seed + 1)) : 1.0f);
  });
}

Picture normal_pattern(int side, int seed) {
  return paint(side, [&](vec2 uv) {
    const vec2 slope(tile_noise(uv, 32, seed) - 0.5f, tile_noise(uv, 32, seed + 1) - 0.5f);
    return vec4(glm::normalize(vec3(slope, 0.8f)) * 0.5f + 0.5f, 1);
  });
}

GLuint make_texture(const Picture& picture, GLenum minification) {
  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture.size.width, picture.size.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               picture.bytes.data());
  if (minification != GL_LINEAR && minification != GL_NEAREST) glGenerateMipmap(GL_TEXTURE_2D);
  set_sampling(GL_TEXTURE_2D, minification, GL_REPEAT);
  return texture;
}

Crowd::Crowd(int count, const vec3& low, const vec3& high, Look look) {
  shapes_.emplace_back(sphere(look.segments, look.segments / 2));
  shapes_.emplace_back(torus(look.segments, look.segments / 2, 0.33f));
  shapes_.emplace_back(torus_knot(3 * look.segments, std::max(4, look.segments / 3), 2, 3, 0.18f));
  shapes_.emplace_back(cube());
  Random random(count);
  for (int i = 0; i < count; ++i) {
    const bool is_cube = i % shapes_.size() == shapes_.size() - 1;
    members_.push_back({.position = random.between(low, high),
                        .axis = random.direction(),
                        .tint = random.between(vec3(0.4f), vec3(1)),
                        .size = look.size * random.between(0.7f, 1.3f) * (is_cube ? 0.65f : 1.0f),
                        .speed = random.between(0.3f, 1.5f)});
  }
}

void Crowd::draw(const Program& program, float seconds, std::span<const GLuint> textures) const {
  const GLint model = program.location("model"), tint = program.location("tint");
  glActiveTexture(GL_TEXTURE0);
  for (size_t i = 0; i < members_.size(); ++i) {
    const Member& member = members_[i];
    const mat4 placed =
        glm::rotate(glm::translate(mat4(1), member.position), member.speed * (seconds + 3), member.axis);
    set_uniform(model, glm::scale(placed, vec3(member.size)));
    set_uniform(tint, member.tint);
    if (!textures.empty()) glBindTexture(GL_TEXTURE_2D, textures[i % textures.size()]);
    shapes_[i % shapes_.size()].draw();
  }
}

const char* const surface_vertex_shader = R"(
    uniform mat4 model, view_projection;
    out vec3 world_position, world_normal, world_tangent;
    out vec2 surface_uv;
    void main() {
      vec4 world = model * vec4(position, 1.0);
      world_position = world.xyz;
      world_normal = mat3(model) * normal;
      world_tangent = mat3(model) * tangent;
      surface_uv = uv;
      gl_Position = view_projection * world;
    })";

const char* const surface_inputs = R"(
    in vec3 world_position, world_normal, world_tangent;
    in vec2 surface_uv;
    uniform vec3 eye, tint;)";

const char* const normal_mapping = R"(
    vec3 mapped_normal(sampler2D map, vec2 at) {
      vec3 n = normalize(world_normal), t = normalize(world_tangent);
      return normalize(mat3(t, cross(n, t), n) * (texture(map, at).xyz * 2.0 - 1.0));
    })";

const char* const ggx_lighting = R"(
    const float pi = 3.14159265;
    vec3 ggx(vec3 n, vec3 to_eye, vec3 to_light, vec3 albedo, float roughness, float metal) {
      vec3 h = normalize(to_eye + to_light);
      float nl = max(dot(n, to_light), 0.0), nv = max(dot(n, to_eye), 0.001), nh = max(dot(n, h), 0.0);
      float a2 = roughness * roughness * roughness * roughness;
      float d = nh * nh * (a2 - 1.0) + 1.0;
      float distribution = a2 / (pi * d * d);
      float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
      float geometry = nl / (nl * (1.0 - k) + k) * nv / (nv * (1.0 - k) + k);
      vec3 f0 = mix(vec3(0.04), albedo, metal);
      vec3 fresnel = f0 + (1.0 - f0) * pow(clamp(1.0 - dot(h, to_eye), 0.0, 1.0), 5.0);
      vec3 specular = distribution * geometry * fresnel / (4.0 * nv * nl + 0.001);
      return ((1.0 - fresnel) * (1.0 - metal) * albedo / pi + specular) * nl;
    })";

}  // namespace tessera::bench
