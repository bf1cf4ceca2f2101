// OpenGL ES 1.1: fixed function, with its fixed-point commands and its own extensions.
#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

constexpr GLfixed one = 1 << 16;
constexpr GLenum point_size_array = 0x8B9C;
constexpr GLfixed covering_triangle[] = {-one, -one, 3 * one, -one, -one, 3 * one};

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  proc<void (*)(Arguments...)>(name)(arguments...);
}

void draw_covering_triangle() {
  glEnableClientState(GL_VERTEX_ARRAY);
  glVertexPointer(2, GL_FIXED, 0, covering_triangle);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

TEST_F(Es1Test, FixedPointCommandsAndArraysDraw) {
  EXPECT_THAT(reinterpret_cast<const char*>(glGetString(GL_VERSION)), testing::StartsWith("OpenGL ES-CM 1.1"));
  call("glClearColorx", 0, 0, one, one);
  glClear(GL_COLOR_BUFFER_BIT);
  call("glColor4x", 0, one, 0, one);
  call("glTranslatex", one, 0, 0);
  draw_covering_triangle();
  EXPECT_EQ(read_pixel(7, 0), blue);
  EXPECT_EQ(read_pixel(8, 0), green);
}

TEST_F(Es1Test, NumbersAreScaledAndEnumsAreNot) {
  call("glFogx", GL_FOG_MODE, GL_LINEAR);
  call("glFogx", GL_FOG_END, 5 * one / 2);
  call("glTexEnvx", GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_ADD);
  call("glTexParameterx", GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  GLfixed values[5] = {};
  call("glGetFixedv", GL_FOG_MODE, &values[0]);
  call("glGetFixedv", GL_FOG_END, &values[1]);
  call("glGetFixedv", GL_MAX_LIGHTS, &values[2]);
  call("glGetTexEnvxv", GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &values[3]);
  call("glGetTexParameterxv", GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &values[4]);
  EXPECT_THAT(values, ElementsAre(GL_LINEAR, 5 * one / 2, 8 * one, GL_ADD, GL_CLAMP_TO_EDGE));
}

TEST_F(Es1Test, ATextureIsModulated) {
  const Rgba8 texel{255, 255, 0, 255};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &texel);
  glEnable(GL_TEXTURE_2D);
  glColor4f(0, 1, 1, 1);
  draw_covering_triangle();
  EXPECT_EQ(read_pixel(4, 4), green);
}

TEST_F(Es1Test, AnArrayGivesEachPointItsSize) {
  const GLfloat positions[] = {-0.5f, 0, 0.5f, 0}, sizes[] = {2, 4};
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(point_size_array);
  glVertexPointer(2, GL_FLOAT, 0, positions);
  call("glPointSizePointerOES", GL_FLOAT, 0, &sizes[0]);
  glDrawArrays(GL_POINTS, 0, 2);
  EXPECT_EQ(std::ranges::count(read_pixels({0, 0, 8, 16}), white), 4);
  EXPECT_EQ(std::ranges::count(read_pixels({8, 0, 8, 16}), white), 16);
}

TEST_F(Es1Test, ACroppedTextureIsDrawnInWindowCoordinates) {
  constexpr GLenum crop_rect = 0x8B9D;
  const Rgba8 texels[] = {red, green};
  const GLint right_half[] = {1, 0, 1, 1};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteriv(GL_TEXTURE_2D, crop_rect, right_half);
  glEnable(GL_TEXTURE_2D);
  glTranslatef(1, 0, 0);
  call("glDrawTexiOES", 2, 3, 0, 4, 5);
  EXPECT_THAT(read_pixels({2, 3, 4, 5}), testing::Each(green));
  EXPECT_EQ(std::ranges::count(read_pixels(whole_target), green), 20);

  draw_covering_triangle();
  EXPECT_EQ(read_pixel(7, 0), transparent);
  EXPECT_EQ(read_pixel(8, 0), red);
}

TEST_F(Es1Test, WhatOnlyOpenGlHasIsRefused) {
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBegin(GL_TRIANGLES));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glDrawArrays(GL_QUADS, 0, 4));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glEnable(GL_LINE_STIPPLE));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glVertexPointer(2, GL_DOUBLE, 0, nullptr));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glColorPointer(3, GL_FLOAT, 0, nullptr));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glMaterialf(GL_FRONT, GL_SHININESS, 1));
}

}  // namespace
}  // namespace tessera::test
