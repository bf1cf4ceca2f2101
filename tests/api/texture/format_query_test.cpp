#include "api/gl_test.h"

namespace tessera::test {
namespace {

using FormatQueryTest = Gl46Test;

TEST_F(FormatQueryTest, AnswersForEachKindOfObject) {
  const auto ask = [](GLenum target, GLenum format, GLenum pname) {
    GLint64 value = -1;
    glGetInternalformati64v(target, format, pname, 1, &value);
    return value;
  };
  EXPECT_EQ(ask(GL_TEXTURE_2D, GL_RGB9_E5, GL_INTERNALFORMAT_SUPPORTED), GL_TRUE);
  EXPECT_EQ(ask(GL_RENDERBUFFER, GL_RGB9_E5, GL_INTERNALFORMAT_SUPPORTED), GL_FALSE);
  EXPECT_EQ(ask(GL_TEXTURE_3D, GL_DEPTH_COMPONENT16, GL_MAX_WIDTH), 0);
  EXPECT_EQ(ask(GL_TEXTURE_3D, GL_R8, GL_MAX_COMBINED_DIMENSIONS), int64_t{1} << 33);
  EXPECT_EQ(ask(GL_TEXTURE_2D, GL_RGB16F, GL_VIEW_COMPATIBILITY_CLASS), GL_VIEW_CLASS_48_BITS);
  EXPECT_EQ(ask(GL_TEXTURE_2D, GL_RG16I, GL_IMAGE_COMPATIBILITY_CLASS), GL_IMAGE_CLASS_2_X_16);
  EXPECT_EQ(ask(GL_TEXTURE_2D, GL_RG16I, GL_FILTER), GL_NONE);
  EXPECT_GL_ERROR(GL_INVALID_ENUM, ask(GL_TEXTURE_2D, GL_NONE, GL_TEXTURE_WIDTH));
}

}  // namespace
}  // namespace tessera::test
