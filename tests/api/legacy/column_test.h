#pragma once

#include "api/legacy_test.h"

namespace tessera::test {

// Draws in pixels. Column `n` is the four pixels from x = 4 * n, over the whole height.
class ColumnTest : public LegacyTest {
 protected:
  ColumnTest() { glOrtho(0, target_size, 0, target_size, -1, 1); }

  static void set_colour(const Rgba8& colour) { glColor4ub(colour.r, colour.g, colour.b, colour.a); }
  static void quad_vertices(int column) {
    glVertex2i(4 * column, 0);
    glVertex2i(4 * column + 4, 0);
    glVertex2i(4 * column + 4, target_size);
    glVertex2i(4 * column, target_size);
  }
  static void draw_column(int column, GLenum mode = GL_QUADS) {
    glBegin(mode);
    quad_vertices(column);
    glEnd();
  }
  static std::vector<Rgba8> columns() {
    return {read_pixel(2, 8), read_pixel(6, 8), read_pixel(10, 8), read_pixel(14, 8)};
  }
  static Vec4 current_colour() {
    Vec4 colour;
    glGetFloatv(GL_CURRENT_COLOR, colour.data());
    return colour;
  }
};

}  // namespace tessera::test
