// Vertices and primitives, on a grid of cells about six pixels wide.
#include <cmath>

#include "bench/sweep/grid.h"

namespace tessera::sweep {
namespace {

// At the large size, two rows of vertices are just within reach of a byte.
Grid make_grid(const Stage& stage) { return {std::min(stage.size.width / 6, 126), stage.size.height / 6}; }

const Shader& tint_shader() {
  static const Shader shader = fragment_shader("colour = tint;");
  return shader;
}

Trial indexed_trial(const Grid& grid, GLenum mode, std::string_view corners) {
  return {[=, count = grid.bind_indices(corners)](int turn) {
    start_grid_frame(turn);
    glDrawElements(mode, count, GL_UNSIGNED_INT, nullptr);
  }};
}

struct Primitives {
  const char* name;
  Needs needs;
  GLenum mode;
  const char* corners;
  void (*set)() = [] {};
  const char* vertex_code = "gl_PointSize = 1.0;";
};

template <GLenum... capabilities>
void enable() {
  (glEnable(capabilities), ...);
}
template <GLenum capability>
void smooth() {
  enable<capability, GL_BLEND>();
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

constexpr Primitives primitives[] = {
    {"points", Needs::any, GL_POINTS, "0"},
    {"lines", Needs::any, GL_LINES, "0102"},
    {"line_strip", Needs::any, GL_LINE_STRIP, "02/|"},
    {"line_loop", Needs::any, GL_LINE_LOOP, "013|"},
    {"triangles", Needs::any, GL_TRIANGLES, cell_triangles},
    {"triangle_strip", Needs::any, GL_TRIANGLE_STRIP, "20/31|"},
    {"triangle_fan", Needs::any, GL_TRIANGLE_FAN, "0132|"},
    {"lines_adjacency", Needs::any, GL_LINES_ADJACENCY, "2013"},
    {"line_strip_adjacency", Needs::any, GL_LINE_STRIP_ADJACENCY, "02/|"},
    {"triangles_adjacency", Needs::any, GL_TRIANGLES_ADJACENCY, "001133332200"},
    {"triangle_strip_adjacency", Needs::any, GL_TRIANGLE_STRIP_ADJACENCY, "2200/3311|"},
    {"quads", Needs::compatibility, GL_QUADS, "0132"},
    {"quad_strip", Needs::compatibility, GL_QUAD_STRIP, "20/31|"},
    {"polygon", Needs::compatibility, GL_POLYGON, "0132|"},
};

constexpr const char* crossing_near_plane = "gl_Position.z = 1.5 * sin(40.0 * position.x);";

constexpr Primitives raster_modes[] = {
    {"culled", Needs::any, GL_TRIANGLES, "013302", enable<GL_CULL_FACE>},
    {"off_screen", Needs::any, GL_TRIANGLES, cell_triangles, enable<>, "gl_Position.xy *= 5.0;"},
    {"near_clipped", Needs::any, GL_TRIANGLES, cell_triangles, enable<>, crossing_near_plane},
    {"near_clipped_lines", Needs::any, GL_LINES, "0102", enable<>, crossing_near_plane},
    {"depth_clamp", Needs::desktop, GL_TRIANGLES, cell_triangles, enable<GL_DEPTH_CLAMP, GL_DEPTH_TEST>,
     crossing_near_plane},
    {"clip_distances", Needs::desktop, GL_TRIANGLES, cell_triangles, enable<GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1>,
     "gl_ClipDistance[0] = sin(30.0 * position.x) + 0.5; gl_ClipDistance[1] = position.y + 0.7;"},
    {"slivers", Needs::any, GL_TRIANGLES, "013", enable<>,
     "gl_Position.xy += float(gl_VertexID % 2) * vec2(0.11, 0.13);"},
    {"polygon_offset", Needs::any, GL_TRIANGLES, cell_triangles,
     [] {
       enable<GL_POLYGON_OFFSET_FILL, GL_DEPTH_TEST>();
       glPolygonOffset(1, 2);
     }},
    {"polygon_lines", Needs::desktop, GL_TRIANGLES, cell_triangles, [] { glPolygonMode(GL_FRONT_AND_BACK, GL_LINE); }},
    {"polygon_points", Needs::desktop, GL_TRIANGLES, cell_triangles,
     [] { glPolygonMode(GL_FRONT_AND_BACK, GL_POINT); }},
    {"polygon_smooth", Needs::desktop, GL_TRIANGLES, cell_triangles, smooth<GL_POLYGON_SMOOTH>},
    {"long_lines", Needs::any, GL_LINES, "/23", enable<>, "if (gl_VertexID % 2 == 0) gl_Position.xy *= -0.9;"},
    {"wide_lines", Needs::any, GL_LINES, "0102", [] { glLineWidth(3); }},
    {"smooth_lines", Needs::desktop, GL_LINES, "0102", smooth<GL_LINE_SMOOTH>},
    {"wide_smooth_lines", Needs::desktop, GL_LINES, "0102",
     [] {
       smooth<GL_LINE_SMOOTH>();
       glLineWidth(3);
     }},
    {"stippled_lines", Needs::compatibility, GL_LINE_STRIP, "02/|",
     [] {
       enable<GL_LINE_STIPPLE>();
       glLineStipple(2, 0x3c5a);
     }},
    {"stippled_polygons", Needs::compatibility, GL_TRIANGLES, cell_triangles,
     [] {
       enable<GL_POLYGON_STIPPLE>();
       glPolygonStipple(make_pixels(rgba8_pixels, {32, 1}).data());
     }},
    {"large_points", Needs::desktop, GL_POINTS, "0", enable<GL_PROGRAM_POINT_SIZE>, "gl_PointSize = 9.0;"},
    {"smooth_points", Needs::compatibility, GL_POINTS, "0",
     [] {
       smooth<GL_POINT_SMOOTH>();
       glPointSize(5);
     }},
};

SetUp primitive_case(const Primitives& row) {
  return [&](const Stage& stage) {
    const Grid grid = make_grid(stage);
    use_program({grid_shader(row.vertex_code), tint_shader()});
    row.set();
    return indexed_trial(grid, row.mode, row.corners);
  };
}

struct Attribute {
  Named type;
  int size = 4;
  Needs needs = Needs::any;
  const char* shader_type = "vec4";
};

constexpr Attribute attributes[] = {
    {NAMED(GL_BYTE)},
    {NAMED(GL_UNSIGNED_BYTE)},
    {NAMED(GL_UNSIGNED_BYTE), 3},
    {NAMED(GL_UNSIGNED_BYTE), GL_BGRA, Needs::desktop},
    {NAMED(GL_SHORT)},
    {NAMED(GL_SHORT), 3},
    {NAMED(GL_UNSIGNED_SHORT)},
    {NAMED(GL_INT)},
    {NAMED(GL_UNSIGNED_INT)},
    {NAMED(GL_FIXED)},
    {NAMED(GL_HALF_FLOAT)},
    {NAMED(GL_FLOAT), 3},
    {NAMED(GL_DOUBLE), 3, Needs::desktop},
    {NAMED(GL_INT_2_10_10_10_REV)},
    {NAMED(GL_UNSIGNED_INT_2_10_10_10_REV)},
    {NAMED(GL_UNSIGNED_INT_10F_11F_11F_REV), 3, Needs::desktop},
    {NAMED(GL_UNSIGNED_BYTE), 4, Needs::any, "uvec4"},
    {NAMED(GL_INT), 4, Needs::any, "ivec4"},
    {NAMED(GL_DOUBLE), 4, Needs::desktop, "dvec4"},
};

Trial attribute_trial(const Attribute& row, const Stage& stage) {
  const Grid grid = make_grid(stage);
  const GLenum type = row.type.value;
  const bool is_integer = row.shader_type[0] == 'i' || row.shader_type[0] == 'u';
  make_buffer(GL_ARRAY_BUFFER, make_pixels({row.size == 3 ? GLenum{GL_RGB} : GL_RGBA, type}, grid.vertex_counts()));
  if (is_integer) {
    glVertexAttribIPointer(1, row.size, type, 0, nullptr);
  } else if (row.shader_type[0] == 'd') {
    glVertexAttribLPointer(1, row.size, type, 0, nullptr);
  } else {
    glVertexAttribPointer(1, row.size, type, GL_TRUE, 0, nullptr);
  }
  use_program(
      {grid_shader(is_integer ? "tint = vec4(ivec4(colour) & 127) / 127.0;" : "", row.shader_type), tint_shader()});
  return indexed_trial(grid, GL_TRIANGLES, cell_triangles);
}

// A draw for each row, from the first row's indices.
template <class Index, GLenum type>
Trial rows_trial(const Stage& stage) {
  const Grid grid = make_grid(stage);
  const std::vector<GLuint> indices = grid.indices(cell_triangles);
  make_buffer(GL_ELEMENT_ARRAY_BUFFER, std::vector<Index>(indices.begin(), indices.begin() + 6 * grid.columns));
  use_program({grid_shader(), tint_shader()});
  return {[=](int turn) {
    start_grid_frame(turn);
    for (int y = 0; y < grid.rows; ++y)
      glDrawElementsBaseVertex(GL_TRIANGLES, 6 * grid.columns, type, nullptr, y * (grid.columns + 1));
  }};
}

Trial arrays_trial(const Stage& stage) {
  const Size vertices = make_grid(stage).vertex_counts();
  use_program({grid_shader(), tint_shader()});
  return {[=](int turn) {
    start_grid_frame(turn);
    for (int y = 0; y < vertices.height; ++y) glDrawArrays(GL_LINE_STRIP, y * vertices.width, vertices.width);
  }};
}

// A range of indices for each cell.
Trial multi_draw_trial(const Stage& stage) {
  std::vector<const void*> offsets;
  for (GLsizei first = 0, count = make_grid(stage).bind_indices(cell_triangles); first < count; first += 6)
    offsets.push_back(reinterpret_cast<const void*>(first * sizeof(GLuint)));
  use_program({grid_shader(), tint_shader()});
  return {[=, counts = std::vector<GLsizei>(offsets.size(), 6)](int turn) {
    start_grid_frame(turn);
    glMultiDrawElements(GL_TRIANGLES, counts.data(), GL_UNSIGNED_INT, offsets.data(), std::ssize(offsets));
  }};
}

Trial vertex_texture_trial(const Stage& stage) {
  const Grid grid = make_grid(stage);
  make_texture(texture_format(GL_RGBA8), {128, 128});
  Shader vertex = grid_shader("tint = texelFetch(heights, ivec2(gl_VertexID & 127, gl_VertexID >> 7), 0);");
  vertex.text.insert(0, "uniform sampler2D heights;");
  use_program({vertex, tint_shader()});
  return indexed_trial(grid, GL_TRIANGLES, cell_triangles);
}

Trial instanced_trial(const Stage& stage) {
  const Grid grid = make_grid(stage);
  for (const GLuint attribute : {0, 1}) glVertexAttribDivisor(attribute, 1);
  use_program({grid_shader("gl_Position.xy += 0.015 * vec2(gl_VertexID & 1, gl_VertexID >> 1);"), tint_shader()});
  return {[=](int turn) {
    start_grid_frame(turn);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, grid.columns * grid.rows);
  }};
}

Trial indirect_trial(const Stage& stage) {
  const Grid grid = make_grid(stage);
  std::vector<GLuint> commands;
  for (GLuint first = 0, count = grid.bind_indices(cell_triangles); first < count; first += 6)
    commands.insert(commands.end(), {6, 1, first, 0, 0});
  make_buffer(GL_DRAW_INDIRECT_BUFFER, commands);
  use_program({grid_shader(), tint_shader()});
  return {[=](int turn) {
    start_grid_frame(turn);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr, grid.columns * grid.rows, 0);
  }};
}

Trial feedback_trial(const Stage& stage) {
  const Grid grid = make_grid(stage);
  const GLsizei count = grid.columns * grid.rows;
  const GLuint buffer = make_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, nullptr, 16 * count);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  use_program({grid_shader(), tint_shader()}, "tint");
  return {[=](int) {
            glEnable(GL_RASTERIZER_DISCARD);
            glBeginTransformFeedback(GL_POINTS);
            glDrawArrays(GL_POINTS, 0, count);
            glEndTransformFeedback();
            glDisable(GL_RASTERIZER_DISCARD);
          },
          [=] { show_buffer(buffer, stage.size); }};
}

constexpr const char* shade_shader = "in vec4 shade; out vec4 colour; void main() { colour = shade; }";

Trial geometry_shader_trial(const Stage& stage) {
  const Grid grid = make_grid(stage);
  use_program({grid_shader(), {GL_FRAGMENT_SHADER, shade_shader}, {GL_GEOMETRY_SHADER, R"(
      layout(points) in; layout(triangle_strip, max_vertices = 4) out; in vec4 tint[]; out vec4 shade;
      void main() {
        for (int i = 0; i < 4; ++i) {
          gl_Position = gl_in[0].gl_Position + 0.015 * vec4(i & 1, i >> 1, 0, 0);
          shade = tint[0];
          EmitVertex();
        }
      })"}});
  return indexed_trial(grid, GL_POINTS, "0");
}

// Every triangle goes to both halves of the window.
Trial viewports_trial(const Stage& stage) {
  const Grid grid = make_grid(stage);
  const float half = std::floor(static_cast<float>(stage.size.width) / 2),
              height = static_cast<float>(stage.size.height);
  glViewportIndexedf(0, 0, 0, half, height);
  glViewportIndexedf(1, half, 0, half, height);
  use_program({grid_shader(), {GL_FRAGMENT_SHADER, shade_shader}, {GL_GEOMETRY_SHADER, R"(
      layout(triangles, invocations = 2) in; layout(triangle_strip, max_vertices = 3) out;
      in vec4 tint[]; out vec4 shade;
      void main() {
        for (int i = 0; i < 3; ++i) {
          gl_Position = gl_in[i].gl_Position;
          gl_ViewportIndex = gl_InvocationID;
          shade = tint[i];
          EmitVertex();
        }
      })"}});
  return indexed_trial(grid, GL_TRIANGLES, cell_triangles);
}

Trial tessellation_trial(const Stage& stage) {
  const Grid grid(stage.size.width / 48 + 1, stage.size.height / 48 + 1);
  use_program({grid_shader(),
               {GL_FRAGMENT_SHADER, shade_shader},
               {GL_TESS_CONTROL_SHADER, R"(
      layout(vertices = 3) out;
      void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[0] = 7.0;
      })"},
               {GL_TESS_EVALUATION_SHADER, R"(
      layout(triangles) in; out vec4 shade;
      void main() {
        gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
        shade = vec4(gl_TessCoord, 1);
      })"}});
  return indexed_trial(grid, GL_PATCHES, cell_triangles);
}

}  // namespace

void add_geometry_cases(Catalog& catalog) {
  for (const Primitives& row : primitives) catalog.add("primitive", row.name, row.needs, primitive_case(row));
  catalog.add("primitive", "patches", Needs::any, tessellation_trial);
  for (const Primitives& row : raster_modes) catalog.add("raster", row.name, row.needs, primitive_case(row));
  for (const Attribute& row : attributes) {
    const std::string size = row.size == GL_BGRA ? "bgra" : std::to_string(row.size);
    catalog.add("attribute", row.type.name + ("," + size + ",") + row.shader_type, row.needs,
                [&](const Stage& stage) { return attribute_trial(row, stage); });
  }
  catalog.add("draw", "byte_indices", Needs::any, rows_trial<GLubyte, GL_UNSIGNED_BYTE>);
  catalog.add("draw", "short_indices", Needs::any, rows_trial<GLushort, GL_UNSIGNED_SHORT>);
  catalog.add("draw", "int_indices", Needs::any, rows_trial<GLuint, GL_UNSIGNED_INT>);
  catalog.add("draw", "arrays", Needs::any, arrays_trial);
  catalog.add("draw", "multi", Needs::desktop, multi_draw_trial);
  catalog.add("draw", "vertex_texture", Needs::any, vertex_texture_trial);
  catalog.add("draw", "viewports", Needs::desktop, viewports_trial);
  catalog.add("draw", "instanced", Needs::any, instanced_trial);
  catalog.add("draw", "indirect", Needs::desktop, indirect_trial);
  catalog.add("draw", "feedback", Needs::any, feedback_trial);
  catalog.add("draw", "geometry_shader", Needs::any, geometry_shader_trial);
}

}  // namespace tessera::sweep
