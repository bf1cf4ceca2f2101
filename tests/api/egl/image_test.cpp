#include <EGL/egl.h>

#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class EglImageTest : public GlTest {
 protected:
  const EGLDisplay display = eglGetCurrentDisplay();
  const TestContext unrelated{{}};

  EGLImage create(EGLenum target, GLuint name, EGLAttrib level = 0, EGLAttrib slice = 0) const {
    const EGLAttrib attributes[] = {EGL_GL_TEXTURE_LEVEL, level, EGL_GL_TEXTURE_ZOFFSET, slice, EGL_NONE};
    return eglCreateImage(display, eglGetCurrentContext(), target, reinterpret_cast<EGLClientBuffer>(uintptr_t{name}),
                          attributes);
  }

  static void call_import(const char* command, GLenum target, EGLImage image) {
    reinterpret_cast<void (*)(GLenum, void*)>(eglGetProcAddress(command))(target, image);
  }
  static GLuint import_texture(EGLImage image) {
    const GLuint texture = make_texture(GL_TEXTURE_2D);
    call_import("glEGLImageTargetTexture2DOES", GL_TEXTURE_2D, image);
    return texture;
  }
};

TEST_F(EglImageTest, AnotherShareGroupDrawsIntoATexture) {
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  define_solid(GL_TEXTURE_2D, 0, 2, 2, red);
  const EGLImage image = create(EGL_GL_TEXTURE_2D, texture);

  unrelated.make_current();
  make_target(GL_RGBA8, 1, 1);
  call_import("glEGLImageTargetRenderbufferStorageOES", GL_RENDERBUFFER, image);
  EXPECT_TRUE(eglDestroyImage(display, image));
  EXPECT_EQ(read_pixel(1, 1), red);
  clear_to(green);

  context().make_current();
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), green);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, import_texture(image));
}

TEST_F(EglImageTest, ASliceOfALevelIsSampledAsATexture) {
  const GLuint volume = make_texture(GL_TEXTURE_3D);
  glTexStorage3D(GL_TEXTURE_3D, 2, GL_RGBA8, 2, 2, 4);
  glTexSubImage3D(GL_TEXTURE_3D, 1, 0, 0, 1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &blue);
  import_texture(create(EGL_GL_TEXTURE_3D, volume, 1, 1));
  EXPECT_EQ(look_up("sampler2D", "texture(image, uv)"), blue);
}

TEST_F(EglImageTest, RedefiningOneSiblingLeavesTheOthersAlone) {
  const GLuint source = make_texture(GL_TEXTURE_2D);
  define_solid(GL_TEXTURE_2D, 0, 2, 2, red);
  const EGLImage image = create(EGL_GL_TEXTURE_2D, source);
  define_solid(GL_TEXTURE_2D, 0, 2, 2, green);

  import_texture(image);
  glGenerateMipmap(GL_TEXTURE_2D);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D, 1), ElementsAre(red));
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &blue);

  import_texture(image);
  EXPECT_THAT(get_texels(GL_TEXTURE_2D), Each(red));
}

TEST_F(EglImageTest, UnsuitableSourcesAreRefused) {
  const auto error_of = [](EGLImage image) { return image == EGL_NO_IMAGE ? eglGetError() : EGL_SUCCESS; };
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  EXPECT_EQ(error_of(create(EGL_GL_TEXTURE_2D, texture)), EGL_BAD_PARAMETER);
  define_solid(GL_TEXTURE_2D, 0, 2, 2, red);
  EXPECT_EQ(error_of(create(EGL_GL_TEXTURE_2D, 0)), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(create(EGL_GL_TEXTURE_3D, texture)), EGL_BAD_PARAMETER);
  EXPECT_EQ(error_of(create(EGL_GL_TEXTURE_2D, texture, 1)), EGL_BAD_MATCH);
  EXPECT_EQ(error_of(create(EGL_GL_TEXTURE_2D, import_texture(create(EGL_GL_TEXTURE_2D, texture)))), EGL_BAD_ACCESS);
  make_target(GL_RGBA8, 2, 2, 4);
  EXPECT_EQ(error_of(create(EGL_GL_RENDERBUFFER, get_integer(GL_RENDERBUFFER_BINDING))), EGL_BAD_PARAMETER);
}

}  // namespace
}  // namespace tessera::test
