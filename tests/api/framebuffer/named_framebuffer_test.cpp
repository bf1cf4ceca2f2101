// Direct state access to framebuffers, and their own parameters.
#include "api/named_texture_helpers.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

using NamedFramebufferTest = Gl46Test;

TEST_F(NamedFramebufferTest, IsClearedAndBlittedWithoutBeingBound) {
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, create_storage(GL_RGBA8, 1, 1), 0);
  clear_to(red);
  glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, Vec4{0, 1, 0, 1}.data());
  draw_solid_rect({2, 0, 1, 1}, {0, 0, 1, 1});
  glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 1, 1, 1, 0, 2, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  EXPECT_THAT(read_pixels({0, 0, 3, 1}), ElementsAre(red, green, blue));
}

TEST_F(NamedFramebufferTest, ProgrammedSampleLocationsDecideCoverage) {
  const GLuint framebuffer = make_target(GL_RGBA8, 1, 1, 4);
  const GLfloat three_on_the_left[] = {0.1f, 0.1f, 0.2f, 0.5f, 0.3f, 0.9f, 9.0f, 0.5f};
  proc<PFNGLNAMEDFRAMEBUFFERSAMPLELOCATIONSFVARBPROC>("glNamedFramebufferSampleLocationsfvARB")(framebuffer, 0, 4,
                                                                                                three_on_the_left);
  const auto cover_left_half = [&](bool programs_locations) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_PROGRAMMABLE_SAMPLE_LOCATIONS_ARB, programs_locations);
    clear_to(black);
    glUseProgram(make_program("layout(location = 0) in vec4 p; void main() { gl_Position = vec4(min(p.x, 0), p.yzw); }",
                              "out vec4 colour; void main() { colour = vec4(1); }"));
    fill_viewport();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glBlitNamedFramebuffer(framebuffer, 0, 0, 0, 1, 1, 0, 0, 1, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return read_pixel(0, 0).r;
  };
  EXPECT_NEAR(cover_left_half(true), 191, 1);
  EXPECT_NEAR(cover_left_half(false), 128, 1);
}

TEST_F(NamedFramebufferTest, WithoutAttachmentsItHasItsDefaultSize) {
  bind_new_framebuffer();
  EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
  const GLint widest = get_integer(GL_MAX_FRAMEBUFFER_WIDTH);
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, widest);
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, 3);
  glViewport(0, 0, widest, 16);
  use_fragment_shader("void main() {}");
  const GLuint query = generate(glGenQueries);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  fill_viewport();
  glEndQuery(GL_SAMPLES_PASSED);
  GLint samples = 0;
  glGetQueryObjectiv(query, GL_QUERY_RESULT, &samples);
  EXPECT_EQ(samples, 3 * widest);
}

}  // namespace
}  // namespace tessera::test
