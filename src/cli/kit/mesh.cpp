#include "cli/kit/mesh.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace tessera::kit {
namespace {

void append(Geometry& whole, const Geometry& part) {
  const auto first = static_cast<uint32_t>(whole.vertices.size());
  whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
  for (const uint32_t index : part.indices) whole.indices.push_back(first + index);
}

Geometry square(vec3 centre, vec3 right, vec3 up) {
  return parametric_surface(1, 1, [=](float u, float v) { return centre + (2 * u - 1) * right + (2 * v - 1) * up; });
}

// The direction in the xz plane after `turns` counter-clockwise, as seen from above.
vec3 outwards(float turns) { return {std::cos(2 * pi * turns), 0, -std::sin(2 * pi * turns)}; }

}  // namespace

const char* const vertex_inputs = R"(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec3 tangent;
    layout(location = 3) in vec2 uv;)";

Geometry parametric_surface(int columns, int rows, const std::function<vec3(float u, float v)>& point) {
  constexpr float step = 1.0f / 2048;
  Geometry geometry;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const vec2 uv = vec2(column, row) / vec2(columns, rows);
      const float v = std::clamp(uv.y, step, 1 - step);  // A pole has no tangent of its own.
      const vec3 along_u = glm::normalize(point(uv.x + step, v) - point(uv.x - step, v));
      const vec3 along_v = glm::normalize(point(uv.x, v + step) - point(uv.x, v - step));
      geometry.vertices.push_back({point(uv.x, uv.y), glm::normalize(glm::cross(along_u, along_v)), along_u, uv});
      if (row == rows || column == columns) continue;
      const auto here = static_cast<uint32_t>(row * (columns + 1) + column);
      const uint32_t above = here + columns + 1;
      geometry.indices.insert(geometry.indices.end(), {here, here + 1, above + 1, here, above + 1, above});
    }
  }
  return geometry;
}

Geometry sphere(int columns, int rows) {
  return parametric_surface(
      columns, rows, [](float u, float v) { return std::sin(pi * v) * outwards(u) - vec3(0, std::cos(pi * v), 0); });
}

Geometry torus(int columns, int rows, float thickness) {
  return parametric_surface(columns, rows, [=](float u, float v) {
    const float from_axis = 1 - thickness + thickness * std::cos(2 * pi * v);
    return from_axis * outwards(u) + vec3(0, thickness * std::sin(2 * pi * v), 0);
  });
}

Geometry torus_knot(int columns, int rows, int p, int q, float thickness) {
  constexpr float major_radius = 0.62f, minor_radius = 0.29f;
  return parametric_surface(columns, rows, [=](float u, float v) {
    // The curve lies on a torus, whose normal gives the tube a frame that never flips.
    const vec3 radial = outwards(p * u), around = outwards(p * u + 0.25f), up(0, 1, 0);
    const float cosine = std::cos(2 * pi * q * u), sine = std::sin(2 * pi * q * u);
    const vec3 normal = cosine * radial + sine * up;
    const vec3 tangent =
        p * (major_radius + minor_radius * cosine) * around + q * minor_radius * (cosine * up - sine * radial);
    const vec3 side = glm::normalize(glm::cross(normal, tangent));
    const vec3 centre = major_radius * radial + minor_radius * normal;
    return centre + thickness * (std::cos(2 * pi * v) * normal + std::sin(2 * pi * v) * side);
  });
}

Geometry ground() { return square(vec3(0), {1, 0, 0}, {0, 0, -1}); }

Geometry cube() {
  Geometry geometry;
  for (int axis = 0; axis < 3; ++axis) {
    for (const float sign : {1.0f, -1.0f}) {
      vec3 normal(0), right(0);
      normal[axis] = sign;
      right[(axis + 1) % 3] = 1;
      append(geometry, square(normal, right, glm::cross(normal, right)));
    }
  }
  return geometry;
}

Mesh::Mesh(const Geometry& geometry)
    : vertex_array_(generate(glGenVertexArrays)), index_count_(static_cast<GLsizei>(geometry.indices.size())) {
  glBindVertexArray(vertex_array_);
  glBindBuffer(GL_ARRAY_BUFFER, generate(glGenBuffers));
  glBufferData(GL_ARRAY_BUFFER, std::span(geometry.vertices).size_bytes(), geometry.vertices.data(), GL_STATIC_DRAW);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, generate(glGenBuffers));
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::span(geometry.indices).size_bytes(), geometry.indices.data(),
               GL_STATIC_DRAW);
  set_attribute(0, 3, sizeof(Vertex), offsetof(Vertex, position));
  set_attribute(1, 3, sizeof(Vertex), offsetof(Vertex, normal));
  set_attribute(2, 3, sizeof(Vertex), offsetof(Vertex, tangent));
  set_attribute(3, 2, sizeof(Vertex), offsetof(Vertex, uv));
}

void Mesh::set_instances(std::span<const vec4> values, int vectors) {
  constexpr GLuint first_attribute = 4;
  if (instance_buffer_ == 0) instance_buffer_ = generate(glGenBuffers);
  instance_count_ = static_cast<GLsizei>(values.size()) / vectors;
  glBindVertexArray(vertex_array_);
  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_);
  glBufferData(GL_ARRAY_BUFFER, values.size_bytes(), values.data(), GL_DYNAMIC_DRAW);
  for (int i = 0; i < vectors; ++i) {
    set_attribute(first_attribute + i, 4, vectors * sizeof(vec4), i * sizeof(vec4));
    glVertexAttribDivisor(first_attribute + i, 1);
  }
}

void Mesh::draw() const {
  glBindVertexArray(vertex_array_);
  if (instance_buffer_ == 0) return glDrawElements(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr);
  glDrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr, instance_count_);
}

const char* const ScreenTriangle::vertex_shader = R"(
    out vec2 uv;
    void main() {
      uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
      gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
    })";

void ScreenTriangle::draw() const {
  glBindVertexArray(vertex_array_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace tessera::kit
