#pragma once

#include "bench/sweep/drawing.h"

namespace tessera::sweep {

// Slightly uneven cells over the viewport, in a bound vertex array: positions are attribute 0, and colours attribute 1.
struct Grid {
  Grid(int columns, int rows);

  // Indices of the corners of each cell: 0 and 1 along the bottom, and 2 and 3 along the top. "|" is a restart, and
  // whatever follows "/" comes only at the end of a row.
  std::vector<GLuint> indices(std::string_view corners) const;
  // Binds them, and returns how many there are.
  GLsizei bind_indices(std::string_view corners) const;
  Size vertex_counts() const { return {columns + 1, rows + 1}; }

  int columns;
  int rows;
};

constexpr const char* cell_triangles = "013320";

// Passes on `uv` and `tint`, and then runs `more`. Uniform 0 moves the vertices.
Shader grid_shader(std::string_view more = "", std::string_view colour_type = "vec4");
// Clears, and sets that uniform.
void start_grid_frame(int turn);

}  // namespace tessera::sweep
