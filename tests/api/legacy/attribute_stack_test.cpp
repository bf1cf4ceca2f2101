#include "api/legacy/column_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

using AttributeStackTest = ColumnTest;

TEST_F(AttributeStackTest, OnlyThePushedGroupsAreRestored) {
  glEnablei(GL_BLEND, 1);
  glPushAttrib(GL_COLOR_BUFFER_BIT | GL_CURRENT_BIT);
  glEnable(GL_BLEND);
  glEnable(GL_CULL_FACE);
  glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
  glColor3f(1, 1, 0);
  draw_column(0);
  glPopAttrib();
  draw_column(1);
  EXPECT_THAT(columns(), ElementsAre(red, white, transparent, transparent));
  EXPECT_FALSE(glIsEnabled(GL_BLEND));
  EXPECT_TRUE(glIsEnabledi(GL_BLEND, 1));
  EXPECT_TRUE(glIsEnabled(GL_CULL_FACE));
}

TEST_F(AttributeStackTest, ACapabilityReturnsAtTheLevelThatHasItsGroup) {
  const auto enabled = [] { return std::array{glIsEnabled(GL_FOG), glIsEnabled(GL_CULL_FACE), glIsEnabled(GL_BLEND)}; };
  glPushAttrib(GL_ENABLE_BIT);
  glEnable(GL_BLEND);
  glPushAttrib(GL_CURRENT_BIT);
  glPushAttrib(GL_FOG_BIT);
  for (const GLenum capability : {GL_FOG, GL_CULL_FACE, GL_FOG}) glEnable(capability);
  glDisablei(GL_BLEND, 0);
  glPopAttrib();
  EXPECT_THAT(enabled(), ElementsAre(false, true, false));
  glPopAttrib();
  EXPECT_THAT(enabled(), ElementsAre(false, true, false));
  glPopAttrib();
  EXPECT_THAT(enabled(), ElementsAre(false, false, false));
  EXPECT_FALSE(glIsEnabledi(GL_BLEND, 1));
}

TEST_F(AttributeStackTest, TheTexturesOfEveryUnitAreRestored) {
  const GLenum last_unit = GL_TEXTURE0 + get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1;
  glActiveTexture(GL_TEXTURE5);
  glBindTexture(GL_TEXTURE_2D, 7);
  glPushAttrib(GL_TEXTURE_BIT);
  glBindTexture(GL_TEXTURE_2D, 0);
  glActiveTexture(last_unit);
  glBindTexture(GL_TEXTURE_2D, 8);
  glPopAttrib();
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_2D), 7);
  glActiveTexture(last_unit);
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_2D), 0);
}

TEST_F(AttributeStackTest, DrawingReachesALevelThatAPopHasBroughtIntoTheMipmaps) {
  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
  glPushAttrib(GL_TEXTURE_BIT);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
  for (const int level : {1, 0})
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, 32 >> level, 32 >> level, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 1);
  draw_column(0);
  glPopAttrib();
  draw_column(1);
  EXPECT_THAT(columns(), ElementsAre(white, white, transparent, transparent));
}

TEST_F(AttributeStackTest, TextureStateThatIsFirstUsedAfterThePushIsRestored) {
  glActiveTexture(GL_TEXTURE3);
  glPushAttrib(GL_TEXTURE_BIT);
  glTexParameteri(GL_TEXTURE_RECTANGLE, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MAX_LEVEL, 2);
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_ADD);
  glPopAttrib();
  GLint filter = 0, level = 0, mode = 0;
  glGetTexParameteriv(GL_TEXTURE_RECTANGLE, GL_TEXTURE_MAG_FILTER, &filter);
  glGetTexParameteriv(GL_TEXTURE_3D, GL_TEXTURE_MAX_LEVEL, &level);
  glGetTexEnviv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &mode);
  EXPECT_THAT((std::array{filter, level, mode}), ElementsAre(GL_LINEAR, 1000, GL_MODULATE));
}

TEST_F(AttributeStackTest, ALevelServesManyMasksInTurn) {
  for (int turn = 0; turn < 40; ++turn) {
    const GLbitfield mask = turn * 7 % 20;  // Of the first five groups.
    const int width = get_integer(GL_LINE_WIDTH), size = get_integer(GL_POINT_SIZE);
    glPushAttrib(mask);
    glLineWidth(static_cast<float>(turn + 2));
    glPointSize(static_cast<float>(turn + 3));
    glPopAttrib();
    EXPECT_EQ(get_integer(GL_LINE_WIDTH), mask & GL_LINE_BIT ? width : turn + 2);
    EXPECT_EQ(get_integer(GL_POINT_SIZE), mask & GL_POINT_BIT ? size : turn + 3);
  }
}

TEST_F(AttributeStackTest, TheStackHasLimits) {
  EXPECT_GL_ERROR(GL_STACK_UNDERFLOW, glPopAttrib());
  for (int depth = 0; depth < get_integer(GL_MAX_ATTRIB_STACK_DEPTH); ++depth) glPushAttrib(GL_ALL_ATTRIB_BITS);
  EXPECT_GL_ERROR(GL_STACK_OVERFLOW, glPushAttrib(GL_ALL_ATTRIB_BITS));
}

}  // namespace
}  // namespace tessera::test
