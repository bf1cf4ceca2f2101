#pragma once

// Textures, models and shader code that several scenes use. All are made from seeds.
#include <vector>

#include "cli/kit/mesh.h"
#include "cli/kit/picture.h"
#include "cli/kit/program.h"

namespace tessera::bench {

using namespace kit;

// Smooth, from 0 to 1, and repeating every `period` in each direction.
float noise(const vec3& point, int period, int seed);

// These repeat. The alpha of the first varies if it is `translucent`.
Picture colour_pattern(int side, int seed, bool translucent = false);
Picture normal_pattern(int side, int seed);

// A repeating RGBA8 texture, with mipmaps if the filter wants them.
GLuint make_texture(const Picture& picture, GLenum minification);

// Spheres, tori, knots and cubes, each spinning about a fixed place in a box.
class Crowd {
 public:
  struct Look {
    int segments;  // Around a sphere.
    float size;
  };
  Crowd(int count, const vec3& low, const vec3& high, Look look);

  // Sets `model` and `tint` in the current program for each object. With `textures`, each binds one to unit 0.
  void draw(const Program& program, float seconds, std::span<const GLuint> textures = {}) const;

 private:
  struct Member {
    vec3 position, axis, tint;
    float size, speed;
  };
  std::vector<Mesh> shapes_;
  std::vector<Member> members_;
};

// Follows vertex_inputs. Takes `model` and `view_projection`, and writes what surface_inputs declares.
extern const char* const surface_vertex_shader;
// Declares world_position, world_normal, world_tangent, surface_uv, `eye` and `tint`.
extern const char* const surface_inputs;
// Follows surface_inputs: vec3 mapped_normal(sampler2D map, vec2 at).
extern const char* const normal_mapping;
// vec3 ggx(vec3 n, vec3 to_eye, vec3 to_light, vec3 albedo, float roughness, float metal), with the cosine applied.
extern const char* const ggx_lighting;

}  // namespace tessera::bench
