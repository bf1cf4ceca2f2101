#include "bench/sweep/grid.h"

#include "cli/kit/random.h"

namespace tessera::sweep {

Grid::Grid(int columns, int rows) : columns(columns), rows(rows) {
  kit::Random random(1);
  const auto place = [&](int index, int count) {
    return 2 * (static_cast<float>(index) + random.between(0.3f, 0.7f)) / static_cast<float>(count + 1) - 1;
  };
  std::vector<kit::vec2> positions;
  for (int y = 0; y <= rows; ++y) {
    for (int x = 0; x <= columns; ++x) positions.push_back({place(x, columns), place(y, rows)});
  }
  glBindVertexArray(generate(glGenVertexArrays));
  make_buffer(GL_ARRAY_BUFFER, positions);
  kit::set_attribute(0, 2, 0, 0);
  make_buffer(GL_ARRAY_BUFFER, make_pixels({GL_RGBA, GL_FLOAT}, vertex_counts()));
  kit::set_attribute(1, 4, 0, 0);
}

std::vector<GLuint> Grid::indices(std::string_view corners) const {
  std::vector<GLuint> indices;
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      for (const char corner : corners) {
        if (corner == '/' && x + 1 < columns) break;
        if (corner == '/') continue;
        indices.push_back(corner == '|' ? ~0u : (y + (corner - '0') / 2) * (columns + 1) + x + (corner - '0') % 2);
      }
    }
  }
  return indices;
}

GLsizei Grid::bind_indices(std::string_view corners) const {
  const std::vector<GLuint> all = indices(corners);
  make_buffer(GL_ELEMENT_ARRAY_BUFFER, all);
  if (corners.find('|') != std::string_view::npos) glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
  return static_cast<GLsizei>(all.size());
}

Shader grid_shader(std::string_view more, std::string_view colour_type) {
  return {GL_VERTEX_SHADER, "layout(location = 1) in " + std::string(colour_type) + R"( colour;
      layout(location = 0) in vec2 position; layout(location = 0) uniform float drift; out vec2 uv; out vec4 tint;
      void main() {
        gl_Position = vec4(position + drift, 0.3 * position.x, 1.0);
        uv = 0.5 * position + 0.5;
        tint = vec4(colour);)" + std::string(more) +
                                "}"};
}

void start_grid_frame(int turn) {
  glClear(all_buffers);
  glUniform1f(0, static_cast<float>(turn % 64) / 4096);
}

}  // namespace tessera::sweep
