// The large one of each pair has ten times the work of the small one, whatever the size of the window.
#include "bench/sweep/grid.h"

namespace tessera::sweep {
namespace {

constexpr Size usual_size = {1280, 720};

int times(const Stage& stage) { return stage.is_large ? 10 : 1; }

void bind_target(Size size) {
  make_multisample_framebuffer(GL_RGBA8, 0, size);
  glViewport(0, 0, size.width, size.height);
  glEnable(GL_DEPTH_TEST);
}

// Each draw has `cells` of the grid, and a uniform of its own.
Trial grid_trial(int columns, int rows, int cells) {
  bind_target(usual_size);
  const GLsizei count = Grid(columns, rows).bind_indices(cell_triangles);
  use_program({grid_shader(), fragment_shader("colour = tint;")});
  return {[=](int turn) {
    start_grid_frame(turn);
    for (GLsizei first = 0; first < count; first += 6 * cells) {
      glUniform1f(0, static_cast<float>((turn + first) % 64) / 4096);
      glDrawElements(GL_TRIANGLES, 6 * cells, GL_UNSIGNED_INT, reinterpret_cast<void*>(first * sizeof(GLuint)));
    }
  }};
}

Trial pixels_trial(const Stage& stage) {
  bind_target(stage.is_large ? Size{4048, 2277} : usual_size);
  use_sheet_program(fragment_shader("colour = tint;"));
  return sheets_trial(3);
}

// Each draw has a buffer, a vertex array and a texture of its own, and all live until the end of the step.
Trial objects_trial(const Stage& stage) {
  use_program({grid_shader(), fragment_shader("colour = tint;")});
  return {[count = 5000 * times(stage)](int) {
    const GLfloat point[] = {0, 0};
    std::vector<GLuint> arrays, buffers, textures;
    for (int i = 0; i < count; ++i) {
      glBindVertexArray(arrays.emplace_back(generate(glGenVertexArrays)));
      buffers.push_back(make_buffer(GL_ARRAY_BUFFER, point, sizeof point));
      glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
      glEnableVertexAttribArray(0);
      textures.push_back(make_empty_texture(texture_format(GL_RGBA8), {2, 2}));
      glDrawArrays(GL_POINTS, 0, 1);
    }
    glDeleteVertexArrays(count, arrays.data());
    glDeleteBuffers(count, buffers.data());
    glDeleteTextures(count, textures.data());
  }};
}

// Every program is new, and all live until the end of the step.
Trial programs_trial(const Stage& stage) {
  glViewport(0, 0, 16, 12);
  return {[count = 100 * times(stage)](int turn) {
    std::vector<GLuint> programs;
    for (int i = 0; i < count; ++i) {
      programs.push_back(
          use_sheet_program(fragment_shader("colour = sin(tint * " + std::to_string(turn * count + i) + ".5);")));
      draw_sheets(1, turn);
    }
    for (const GLuint program : programs) glDeleteProgram(program);
  }};
}

}  // namespace

void add_scaling_cases(Catalog& catalog) {
  catalog.add("scaling", "triangles", Needs::any,
              [](const Stage& stage) { return grid_trial(500, 500 * times(stage), 500 * 500 * times(stage)); });
  catalog.add("scaling", "draws", Needs::any,
              [](const Stage& stage) { return grid_trial(100, 100 * times(stage), 1); });
  catalog.add("scaling", "pixels", Needs::any, pixels_trial);
  catalog.add("scaling", "objects", Needs::any, objects_trial);
  catalog.add("scaling", "programs", Needs::any, programs_trial);
}

}  // namespace tessera::sweep
