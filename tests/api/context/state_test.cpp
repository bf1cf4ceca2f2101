#include <climits>

#include "api/gl_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using StateTest = GlTest;

template <class T>
std::array<T, 4> get(void (*function)(GLenum, T*), GLenum name) {
  std::array<T, 4> values{};
  function(name, values.data());
  return values;
}

TEST_F(StateTest, StartsAsTheStateTablesSay) {
  const std::pair<GLenum, GLint> initial[] = {
      {GL_MAJOR_VERSION, 4},
      {GL_MINOR_VERSION, 6},
      {GL_CONTEXT_PROFILE_MASK, GL_CONTEXT_CORE_PROFILE_BIT},
      {GL_CULL_FACE_MODE, GL_BACK},
      {GL_FRONT_FACE, GL_CCW},
      {GL_POLYGON_MODE, GL_FILL},
      {GL_DEPTH_FUNC, GL_LESS},
      {GL_DEPTH_WRITEMASK, 1},
      {GL_DITHER, 1},
      {GL_MULTISAMPLE, 1},
      {GL_BLEND, 0},
      {GL_BLEND_SRC_RGB, GL_ONE},
      {GL_BLEND_EQUATION_ALPHA, GL_FUNC_ADD},
      {GL_LOGIC_OP_MODE, GL_COPY},
      {GL_STENCIL_BACK_FUNC, GL_ALWAYS},
      {GL_STENCIL_VALUE_MASK, -1},
      {GL_POINT_SPRITE_COORD_ORIGIN, GL_UPPER_LEFT},
      {GL_PROVOKING_VERTEX, GL_LAST_VERTEX_CONVENTION},
      {GL_LINE_SMOOTH_HINT, GL_DONT_CARE},
      {GL_CLAMP_READ_COLOR, GL_FIXED_ONLY},
      {GL_ACTIVE_TEXTURE, GL_TEXTURE0},
      {GL_PACK_ALIGNMENT, 4},
      {GL_STEREO, 0},
      {GL_SAMPLE_BUFFERS, 0},
      {GL_CURRENT_PROGRAM, 0},
      {GL_TEXTURE_CUBE_MAP_SEAMLESS, 0},
  };
  for (const auto& [name, value] : initial) EXPECT_EQ(get(glGetIntegerv, name)[0], value) << std::hex << name;
  EXPECT_THAT(get(glGetIntegerv, GL_VIEWPORT), ElementsAre(0, 0, target_size, target_size));
  EXPECT_THAT(get(glGetIntegerv, GL_SCISSOR_BOX), ElementsAre(0, 0, target_size, target_size));
}

TEST_F(StateTest, QueriesConvertBetweenTypes) {
  glLineWidth(2.6f);
  EXPECT_EQ(get(glGetIntegerv, GL_LINE_WIDTH)[0], 3);
  glPolygonOffset(0.25f, -1e20f);
  EXPECT_EQ(get(glGetBooleanv, GL_POLYGON_OFFSET_FACTOR)[0], GL_TRUE);
  EXPECT_EQ(get(glGetIntegerv, GL_POLYGON_OFFSET_UNITS)[0], INT_MIN);
  glBlendColor(1, 0, -1, 2);
  EXPECT_THAT(get(glGetIntegerv, GL_BLEND_COLOR), ElementsAre(INT_MAX, 0, -INT_MAX, INT_MAX));
  EXPECT_THAT(get(glGetDoublev, GL_BLEND_COLOR), ElementsAre(1, 0, -1, 2));
  EXPECT_EQ(get(glGetInteger64v, GL_STENCIL_WRITEMASK)[0], 0xffffffff);
  EXPECT_EQ(get(glGetFloatv, GL_DEPTH_FUNC)[0], GL_LESS);
}

TEST_F(StateTest, IndexedStateIsSetForOneDrawBufferOrAll) {
  glEnable(GL_BLEND);
  glDisablei(GL_BLEND, 2);
  EXPECT_TRUE(glIsEnabled(GL_BLEND));
  EXPECT_FALSE(glIsEnabledi(GL_BLEND, 2));
  EXPECT_TRUE(glIsEnabledi(GL_BLEND, 7));
  glColorMaski(1, GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
  GLboolean mask[4];
  glGetBooleani_v(GL_COLOR_WRITEMASK, 1, mask);
  EXPECT_THAT(mask, ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(get(glGetBooleanv, GL_COLOR_WRITEMASK), ElementsAre(1, 1, 1, 1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glEnablei(GL_BLEND, 8));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glEnablei(GL_DEPTH_TEST, 0));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glGetBooleani_v(GL_DEPTH_FUNC, 0, mask));
}

TEST_F(StateTest, AnErrorChangesNothing) {
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE, GL_ONE, GL_LESS));
  EXPECT_EQ(get_integer(GL_BLEND_SRC_RGB), GL_ONE);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glViewport(1, 1, -1, 1));
  EXPECT_EQ(get(glGetIntegerv, GL_VIEWPORT)[0], 0);
  GLint untouched = 7;
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glGetIntegerv(GL_NEAREST, &untouched));
  EXPECT_EQ(untouched, 7);
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glGetString(GL_EXTENSIONS));
}

TEST_F(StateTest, EachChangeReachesTheNextDraw) {
  draw_solid_rect(whole_target, {1, 0, 0, 1});
  glScissor(0, 0, 4, 16);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  draw_solid_rect(whole_target, {0, 1, 0, 0});
  glScissor(4, 0, 4, 16);
  glEnable(GL_COLOR_LOGIC_OP);
  glLogicOp(GL_INVERT);
  glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_FALSE);
  draw_solid_rect(whole_target, {});
  glScissor(8, 0, 4, 16);
  glEnable(GL_CULL_FACE);
  glFrontFace(GL_CW);
  draw_solid_rect(whole_target, {});
  EXPECT_EQ(read_pixel(2, 2), (Rgba8{255, 255, 0, 255}));
  EXPECT_EQ(read_pixel(6, 2), blue);
  EXPECT_EQ(read_pixel(10, 2), red);
}

TEST_F(StateTest, EachStencilFaceHasItsOwnState) {
  glEnable(GL_STENCIL_TEST);
  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  glStencilFuncSeparate(GL_FRONT, GL_ALWAYS, 1000, ~0u);
  glStencilFuncSeparate(GL_BACK, GL_ALWAYS, 0x35, ~0u);
  glStencilMaskSeparate(GL_BACK, 0x0f);
  draw_solid_rect({0, 0, 8, 16}, {});
  glFrontFace(GL_CW);
  draw_solid_rect({8, 0, 8, 16}, {});
  EXPECT_EQ(read_stencil(4, 4), 255);
  EXPECT_EQ(read_stencil(12, 4), 5);
}

TEST_F(StateTest, ClipControlFlipsThePictureAndRescalesDepth) {
  glEnable(GL_DEPTH_TEST);
  glClear(GL_DEPTH_BUFFER_BIT);
  glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
  draw_solid_rect({0, 0, 16, 4}, {0, 1, 0, 1}, 0.25f);
  EXPECT_EQ(read_pixel(8, 14), green);
  EXPECT_EQ(read_pixel(8, 2), transparent);
  EXPECT_NEAR(read_depth(8, 14), 0.25f, 1e-6f);
}

}  // namespace
}  // namespace tessera::test
