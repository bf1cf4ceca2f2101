// What sets a compatibility context apart, other than its commands.
#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using CompatibilityTest = LegacyTest;

TEST_F(CompatibilityTest, AProgramMayInventNames) {
  glBindBuffer(GL_ARRAY_BUFFER, 1);
  EXPECT_TRUE(glIsBuffer(1));
  EXPECT_NE(generate(glGenBuffers), 1u);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindVertexArray(77));
}

TEST_F(CompatibilityTest, TheExtensionStringHasEveryExtension) {
  std::string joined;
  for (int index = 0; index < get_integer(GL_NUM_EXTENSIONS); ++index) {
    joined += reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index)) + std::string(" ");
  }
  EXPECT_EQ(reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS)), joined);
}

TEST_F(CompatibilityTest, ACoreContextHasNoneOfIt) {
  const TestContext core({});
  core.make_current();
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBegin(GL_POINTS));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glColor3f(0, 0, 0));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glEnable(GL_LINE_STIPPLE));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glHint(GL_FOG_HINT, GL_NICEST));
  context().make_current();
}

}  // namespace
}  // namespace tessera::test
