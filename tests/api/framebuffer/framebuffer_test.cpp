// Renderbuffers, framebuffers and their attachments.
#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

GLint status() { return static_cast<GLint>(glCheckFramebufferStatus(GL_FRAMEBUFFER)); }

GLint attachment_parameter(GLenum attachment, GLenum pname) {
  GLint value = -1;
  glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, pname, &value);
  return value;
}

GLint renderbuffer_parameter(GLenum pname) {
  GLint value = -1;
  glGetRenderbufferParameteriv(GL_RENDERBUFFER, pname, &value);
  return value;
}

void attach_renderbuffer(GLuint name) {
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
}

using RenderbufferTest = GlTest;

TEST_F(RenderbufferTest, ANameIsARenderbufferFromBindingToDeletion) {
  const GLuint name = generate(glGenRenderbuffers);
  EXPECT_FALSE(glIsRenderbuffer(0));
  EXPECT_FALSE(glIsRenderbuffer(name));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glBindRenderbuffer(GL_FRAMEBUFFER, name));
  EXPECT_FALSE(glIsRenderbuffer(name));
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  EXPECT_TRUE(glIsRenderbuffer(name));
  glDeleteRenderbuffers(1, &name);
  EXPECT_FALSE(glIsRenderbuffer(name));
  EXPECT_EQ(get_integer(GL_RENDERBUFFER_BINDING), 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBindRenderbuffer(GL_RENDERBUFFER, name));
}

TEST_F(RenderbufferTest, AttachingAGeneratedNameCreatesTheObject) {
  const GLuint name = generate(glGenRenderbuffers);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, attach_renderbuffer(name));  // To the default framebuffer.
  EXPECT_FALSE(glIsRenderbuffer(name));
  bind_new_framebuffer();
  EXPECT_GL_ERROR(GL_NO_ERROR, attach_renderbuffer(name));
  EXPECT_TRUE(glIsRenderbuffer(name));
  EXPECT_EQ(get_integer(GL_RENDERBUFFER_BINDING), 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, attach_renderbuffer(name + 1));
  EXPECT_FALSE(glIsRenderbuffer(name + 1));
}

TEST_F(RenderbufferTest, DeletionDetachesOnlyFromBoundFramebuffers) {
  const GLuint unbound = bind_new_framebuffer();
  const GLuint name = attach_new_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4, 4);
  clear_to(green);
  bind_new_framebuffer();
  attach_renderbuffer(name);
  glDeleteRenderbuffers(1, &name);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
  glBindFramebuffer(GL_FRAMEBUFFER, unbound);
  EXPECT_FALSE(glIsRenderbuffer(name));
  EXPECT_EQ(read_pixel(3, 3), green);
}

TEST_F(RenderbufferTest, SampleCountsRoundUp) {
  glBindRenderbuffer(GL_RENDERBUFFER, generate(glGenRenderbuffers));
  const auto define = [](int samples) { glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_RGBA8, 4, 4); };
  const int granted[] = {0, 2, 2, 4, 4, 8, 8, 8, 8};
  for (int samples = 0; samples <= 8; ++samples) {
    define(samples);
    EXPECT_EQ(renderbuffer_parameter(GL_RENDERBUFFER_SAMPLES), granted[samples]);
  }
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, define(get_integer(GL_MAX_SAMPLES) + 1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, define(-1));
  std::array<GLint, 4> counts{};
  glGetInternalformativ(GL_RENDERBUFFER, GL_RGBA8, GL_SAMPLES, counts.size(), counts.data());
  EXPECT_THAT(counts, ElementsAre(8, 4, 2, 0));
}

TEST_F(RenderbufferTest, ThreeChannelsOfTenBitsAreReadAsTheQueriesAdvise) {
  make_target(GL_RGB10, 1, 1);
  clear_to(red);
  uint32_t pixel = 0;
  glReadPixels(0, 0, 1, 1, get_integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT),
               get_integer(GL_IMPLEMENTATION_COLOR_READ_TYPE), &pixel);
  EXPECT_EQ(pixel, 0xc00003ff);
}

TEST_F(RenderbufferTest, StorageIsDescribedAndChecked) {
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1));
  glBindRenderbuffer(GL_RENDERBUFFER, generate(glGenRenderbuffers));
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_STENCIL, 3, 5);
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glRenderbufferStorage(GL_RENDERBUFFER, GL_COMPRESSED_RED, 1, 1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE,
                  glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, 1, get_integer(GL_MAX_RENDERBUFFER_SIZE) + 1));
  EXPECT_EQ(renderbuffer_parameter(GL_RENDERBUFFER_HEIGHT), 5);
  EXPECT_EQ(renderbuffer_parameter(GL_RENDERBUFFER_INTERNAL_FORMAT), GL_DEPTH_STENCIL);
  EXPECT_EQ(renderbuffer_parameter(GL_RENDERBUFFER_DEPTH_SIZE), 24);
  EXPECT_EQ(renderbuffer_parameter(GL_RENDERBUFFER_STENCIL_SIZE), 8);
  EXPECT_EQ(renderbuffer_parameter(GL_RENDERBUFFER_RED_SIZE), 0);
}

using FramebufferTest = GlTest;

TEST_F(FramebufferTest, NamesAreNotSharedAndDeletionUnbinds) {
  const GLuint name = generate(glGenFramebuffers);
  EXPECT_FALSE(glIsFramebuffer(name));
  glBindFramebuffer(GL_READ_FRAMEBUFFER, name);
  EXPECT_TRUE(glIsFramebuffer(name));
  EXPECT_EQ(get_integer(GL_DRAW_FRAMEBUFFER_BINDING), 0);
  const TestContext other({.share = &context()});
  other.make_current();
  EXPECT_FALSE(glIsFramebuffer(name));
  context().make_current();
  glDeleteFramebuffers(1, &name);
  EXPECT_EQ(get_integer(GL_READ_FRAMEBUFFER_BINDING), 0);
}

TEST_F(FramebufferTest, TheDefaultFramebufferDescribesTheSurface) {
  EXPECT_EQ(status(), GL_FRAMEBUFFER_COMPLETE);
  EXPECT_EQ(get_integer(GL_DRAW_BUFFER), GL_BACK);
  EXPECT_EQ(attachment_parameter(GL_BACK_LEFT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE), GL_FRAMEBUFFER_DEFAULT);
  EXPECT_EQ(attachment_parameter(GL_BACK_RIGHT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE), GL_NONE);
  EXPECT_EQ(attachment_parameter(GL_BACK_LEFT, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE), 8);
  EXPECT_EQ(attachment_parameter(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE), 24);
  EXPECT_EQ(attachment_parameter(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE), 8);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawBuffer(GL_RIGHT));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawBuffer(GL_COLOR_ATTACHMENT0));
  glDrawBuffer(GL_FRONT_AND_BACK);
  glReadBuffer(GL_FRONT);
  clear_to(green);
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(FramebufferTest, WithNoSurfaceOnlyObjectsCanBeDrawnTo) {
  const TestContext surfaceless({.width = 0});
  surfaceless.make_current();
  EXPECT_EQ(status(), GL_FRAMEBUFFER_UNDEFINED);
  EXPECT_EQ(get_integer(GL_DRAW_BUFFER), GL_NONE);
  EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, clear_to(red));
  make_target(GL_RGBA8, 2, 2);
  clear_to(green);
  EXPECT_EQ(read_pixel(1, 1), green);
  context().make_current();
}

TEST_F(FramebufferTest, CompletenessFollowsTheAttachedImages) {
  bind_new_framebuffer();
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
  define_solid(GL_TEXTURE_2D, 0, 4, 4, red);
  EXPECT_GL_ERROR(GL_NO_ERROR, draw_solid_rect(whole_target, {0, 1, 0, 1}));

  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 4, 4, 0, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
  EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, clear_to(red));
  EXPECT_THAT(last_message(), HasSubstr("cannot be rendered to at its attachment point"));

  define_solid(GL_TEXTURE_2D, 0, 4, 4, red);
  attach_new_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 4, 4, 4);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 2, 8);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_COMPLETE);

  const GLuint array = make_texture(GL_TEXTURE_2D_ARRAY);
  glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, 4, 4, 2);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, array, 0);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS);
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, array, 0, 2);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
}

TEST_F(FramebufferTest, DepthAloneIsCompleteWhateverTheDrawBuffer) {
  bind_new_framebuffer();
  attach_new_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, 4, 4);
  glClear(GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  draw_solid_rect(whole_target, {1, 1, 1, 1}, -0.5f);
  EXPECT_EQ(read_depth(1, 1), 0.25f);
}

TEST_F(FramebufferTest, BadAttachmentsAreRefused) {
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  bind_new_framebuffer();
  const auto attach = [](GLenum attachment, GLenum target, GLuint name, int level) {
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, target, name, level);
  };
  EXPECT_GL_ERROR(GL_INVALID_ENUM, attach(GL_BACK, GL_TEXTURE_2D, texture, 0));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, attach(GL_COLOR_ATTACHMENT8, GL_TEXTURE_2D, texture, 0));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, attach(GL_COLOR_ATTACHMENT0, GL_TEXTURE_RECTANGLE, texture, 0));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, attach(GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, generate(glGenTextures), 0));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, attach(GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, -1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 0));
  EXPECT_GL_ERROR(GL_NO_ERROR, attach(GL_COLOR_ATTACHMENT0, GL_NONE, 0, -1));
}

TEST_F(FramebufferTest, AttachmentsAreDescribed) {
  const GLuint cube = make_texture(GL_TEXTURE_CUBE_MAP);
  glTexStorage2D(GL_TEXTURE_CUBE_MAP, 2, GL_SRGB8_ALPHA8, 4, 4);
  bind_new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT2, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, cube, 1);
  const auto colour = [](GLenum pname) { return attachment_parameter(GL_COLOR_ATTACHMENT2, pname); };
  EXPECT_EQ(colour(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE), GL_TEXTURE);
  EXPECT_EQ(colour(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME), GLint(cube));
  EXPECT_EQ(colour(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL), 1);
  EXPECT_EQ(colour(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE), GL_TEXTURE_CUBE_MAP_NEGATIVE_Y);
  EXPECT_EQ(colour(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING), GL_SRGB);
  EXPECT_EQ(colour(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE), GL_UNSIGNED_NORMALIZED);

  EXPECT_EQ(attachment_parameter(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME), 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  attachment_parameter(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE));
  attach_new_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH24_STENCIL8, 2, 2);
  EXPECT_GL_ERROR(GL_INVALID_ENUM, attachment_parameter(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  attachment_parameter(GL_DEPTH_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME));
}

TEST_F(FramebufferTest, DrawBuffersRouteOutputsAndClears) {
  bind_new_framebuffer();
  for (int index = 0; index < 3; ++index) attach_new_renderbuffer(GL_COLOR_ATTACHMENT0 + index, GL_RGBA8, 16, 16);
  const GLenum buffers[] = {GL_COLOR_ATTACHMENT2, GL_NONE, GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0};
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawBuffers(4, buffers));
  glDrawBuffers(3, buffers);
  EXPECT_EQ(get_integer(GL_DRAW_BUFFER2), GL_COLOR_ATTACHMENT0);
  glClearBufferfv(GL_COLOR, 2, Vec4{1, 1, 1, 1}.data());
  use_fragment_shader(
      "layout(location = 0) out vec4 colours[3];"
      "void main() { colours = vec4[](vec4(1, 0, 0, 1), vec4(0, 1, 0, 1), vec4(0, 0, 1, 1)); }");
  draw_rect({0, 0, 1, 1});
  const auto first_two = [](GLenum buffer) {
    glReadBuffer(buffer);
    return read_pixels({0, 0, 2, 1});
  };
  EXPECT_THAT(first_two(GL_COLOR_ATTACHMENT0), ElementsAre(blue, white));
  EXPECT_THAT(first_two(GL_COLOR_ATTACHMENT1), Each(transparent));
  EXPECT_THAT(first_two(GL_COLOR_ATTACHMENT2), ElementsAre(red, transparent));
}

TEST_F(FramebufferTest, AnAttachedLevelMayMoveToOtherStorage) {
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  define_solid(GL_TEXTURE_2D, 1, 2, 2, red);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
  bind_new_framebuffer();
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 1);
  draw_solid_rect({0, 0, 1, 2}, {0, 1, 0, 1});
  define_solid(GL_TEXTURE_2D, 0, 4, 4, red);
  define_solid(GL_TEXTURE_2D, 2, 1, 1, red);
  draw_solid_rect({0, 1, 1, 1}, {1, 1, 1, 1});
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 0);
  draw_solid_rect({1, 1, 1, 1}, {0, 0, 1, 1});
  EXPECT_THAT(get_texels(GL_TEXTURE_2D, 1), ElementsAre(green, red, white, blue));
}

TEST_F(FramebufferTest, SrgbIsEncodedOnlyWhenEnabled) {
  make_target(GL_SRGB8_ALPHA8, 16, 16);
  clear_to({128, 0, 0, 128});
  glEnable(GL_FRAMEBUFFER_SRGB);
  draw_solid_rect({1, 0, 1, 1}, {0.5f, 0, 0, 0.5f});
  EXPECT_THAT(read_pixels({0, 0, 2, 1}), ElementsAre(Rgba8{128, 0, 0, 128}, IsNear(Rgba8{188, 0, 0, 128})));
  clear_to({0, 128, 0, 255});
  EXPECT_THAT(read_pixel(0, 0), IsNear(Rgba8{0, 188, 0, 255}));
}

TEST_F(FramebufferTest, MultisampleTexturesKeepEachSampleWhereItIsSaidToBe) {
  for (const int samples : {2, 4, 8}) {
    const GLuint texture = make_texture(GL_TEXTURE_2D_MULTISAMPLE);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, GL_RGBA8, 16, 16, GL_TRUE);
    bind_new_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    ASSERT_EQ(get_integer(GL_SAMPLES), samples);
    std::vector<Rgba8> expected;
    std::array<float, 2> position{};
    for (int sample = 0; sample < samples; ++sample) {
      glGetMultisamplefv(GL_SAMPLE_POSITION, sample, position.data());
      expected.push_back(position[1] < 0.5f ? green : red);
    }
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glGetMultisamplefv(GL_SAMPLE_POSITION, samples, position.data()));

    // In a viewport one pixel high, this covers the lower half of the pixel.
    clear_to(red);
    glViewport(0, 0, 16, 1);
    glUseProgram(make_program("in vec4 position; void main() { gl_Position = position - vec4(0, 1, 0, 0); }",
                              "out vec4 colour; void main() { colour = vec4(0, 1, 0, 1); }"));
    fill_viewport();

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, 16, 16);
    draw_lookup("sampler2DMS", "texelFetch(image, ivec2(3, 0), int(gl_FragCoord.x))");
    EXPECT_EQ(read_pixels({0, 0, samples, 1}), expected);
  }
}

TEST_F(FramebufferTest, InvalidationOnlyChecksItsArguments) {
  const GLenum colour = GL_COLOR;
  EXPECT_GL_ERROR(GL_NO_ERROR, glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &colour));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glInvalidateSubFramebuffer(GL_FRAMEBUFFER, 1, &colour, 0, 0, -1, 1));
  bind_new_framebuffer();
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &colour));
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  define_solid(GL_TEXTURE_2D, 0, 2, 2, red);
  EXPECT_GL_ERROR(GL_NO_ERROR, glInvalidateTexImage(texture, 0));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glInvalidateTexSubImage(texture, 0, 1, 1, 0, 2, 2, 1));
}

using KeptStatusTest = GlTest;

TEST_F(KeptStatusTest, FollowsEachChangeToTheFramebuffer) {
  bind_new_framebuffer();
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, 4);
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 4);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_COMPLETE);
  const GLuint renderbuffer = generate(glGenRenderbuffers);
  attach_renderbuffer(renderbuffer);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
  glDeleteRenderbuffers(1, &renderbuffer);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_COMPLETE);
}

TEST_F(KeptStatusTest, FollowsWhatAnotherContextDoesToTheAttachedImages) {
  const TestContext other({.share = &context()});
  const auto in_other_context = [&](const auto& change) {
    other.make_current();
    change();
    context().make_current();
  };
  const GLuint texture = generate(glGenTextures), renderbuffer = generate(glGenRenderbuffers);
  glBindTexture(GL_TEXTURE_2D, texture);
  bind_new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, texture, 0);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
  in_other_context([&] {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  });
  EXPECT_EQ(status(), GL_FRAMEBUFFER_COMPLETE);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, 4, 4, 0, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
  EXPECT_EQ(status(), GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);

  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, 0, 0);
  attach_renderbuffer(renderbuffer);
  for (const GLint samples : {4, 0}) {
    glNamedRenderbufferStorageMultisample(renderbuffer, samples, GL_RGBA8, 4, 4);
    EXPECT_EQ(get_integer(GL_SAMPLES), samples);
  }
}

}  // namespace
}  // namespace tessera::test
