#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "cli/kit/opengl.h"

namespace tessera::kit {

// Its members are attributes 0 to 3.
struct Vertex {
  vec3 position;
  vec3 normal;
  vec3 tangent;
  vec2 uv;
};

// Declares those attributes as position, normal, tangent and uv.
extern const char* const vertex_inputs;

// Counter-clockwise triangles.
struct Geometry {
  std::vector<Vertex> vertices;
  std::vector<uint32_t> indices;
};

// A grid over the unit square of (u, v). The front is the side from which u runs rightwards and v upwards.
Geometry parametric_surface(int columns, int rows, const std::function<vec3(float u, float v)>& point);
Geometry sphere(int columns, int rows);  // Of radius 1.
Geometry torus(int columns, int rows, float thickness);
// A tube that winds `p` times about the y axis and `q` times through the hole, within a radius of about 1.
Geometry torus_knot(int columns, int rows, int p, int q, float thickness);
Geometry ground();  // From -1 to 1 in x and z, facing up.
Geometry cube();    // From -1 to 1.

class Mesh {
 public:
  explicit Mesh(const Geometry& geometry);

  // Gives each instance `vectors` consecutive values, as attributes 4 and up.
  void set_instances(std::span<const vec4> values, int vectors);
  void draw() const;

 private:
  GLuint vertex_array_;
  GLuint instance_buffer_ = 0;
  GLsizei index_count_;
  GLsizei instance_count_ = 0;
};

// One triangle over the whole viewport, for use with `vertex_shader`, which gives `out vec2 uv` from 0 to 1.
class ScreenTriangle {
 public:
  static const char* const vertex_shader;

  void draw() const;

 private:
  GLuint vertex_array_ = generate(glGenVertexArrays);
};

}  // namespace tessera::kit
