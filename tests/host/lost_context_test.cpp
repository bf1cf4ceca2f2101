// An endless shader loses its share group, and only that (GL 4.6 core, 2.3.2).
#include "host/scene.h"

namespace tessera::test {
namespace {

const int has_short_limit = setenv("TESSERA_SHADER_TIMEOUT", "1", /*overwrite=*/1);

void draw_endlessly() {
  use_fragment_shader(R"(uniform float step; out vec4 colour;
      void main() {
        colour = vec4(0);
        while (colour.x < 1) colour.x += step;
      })");
  draw_rect({0, 0, 2, 2});
}

TEST(LostContextTest, TheShareGroupIsToldAndOthersGoOn) {
  const TestContext guilty({.robust = true}), sharing({.share = &guilty, .robust = true});
  const std::vector<Rgba8> picture = render_scene_in_new_context();
  guilty.make_current();
  EXPECT_EQ(glGetGraphicsResetStatus(), GLenum{GL_NO_ERROR});
  const GLuint query = generate(glGenQueries);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  testing::internal::CaptureStderr();
  draw_endlessly();
  glEndQuery(GL_SAMPLES_PASSED);
  const GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFinish();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("TESSERA_SHADER_TIMEOUT"));

  for (const TestContext* context : {&sharing, &guilty}) {
    context->make_current();
    EXPECT_EQ(glGetGraphicsResetStatus(), GLenum{GL_UNKNOWN_CONTEXT_RESET});
    EXPECT_EQ(glGetGraphicsResetStatus(), GLenum{GL_NO_ERROR});
    EXPECT_GL_ERROR(GL_CONTEXT_LOST, EXPECT_EQ(get_integer(GL_MAX_VIEWPORTS), -1));
  }
  GLint status = 0;
  GLuint is_available = GL_FALSE;
  EXPECT_GL_ERROR(GL_CONTEXT_LOST, glGetSynciv(fence, GL_SYNC_STATUS, 1, nullptr, &status));
  EXPECT_GL_ERROR(GL_CONTEXT_LOST, glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &is_available));
  EXPECT_EQ(status, GL_SIGNALED);
  EXPECT_TRUE(is_available);
  EXPECT_TRUE(render_scene_in_new_context() == picture);
}

TEST(LostContextTest, AContextThatAskedForNoNoticeStillGetsTheError) {
  const TestContext context({});
  context.make_current();
  draw_endlessly();
  glFinish();
  EXPECT_EQ(glGetGraphicsResetStatus(), GLenum{GL_NO_ERROR});
  EXPECT_EQ(glGetError(), GLenum{GL_CONTEXT_LOST});
  // Programs read errors in a loop until there is none.
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

}  // namespace
}  // namespace tessera::test
