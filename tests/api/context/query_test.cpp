#include <thread>

#include "api/gl_test.h"

namespace tessera::test {
namespace {

class QueryTest : public GlTest {
 protected:
  GLuint measure(GLenum target, const Rect& rect) {
    const GLuint query = generate(glGenQueries);
    glBeginQuery(target, query);
    draw_solid_rect(rect, {1, 0, 0, 1});
    glEndQuery(target);
    return query;
  }
  static GLuint64 result(GLuint query) {
    GLuint64 value = 0;
    glGetQueryObjectui64v(query, GL_QUERY_RESULT, &value);
    return value;
  }

  static constexpr Rect off_screen{100, 100, 4, 4};
};

TEST_F(QueryTest, EachQueryCountsOnlyItsOwnDraws) {
  const GLuint samples = measure(GL_SAMPLES_PASSED, {0, 0, 3, 5});
  const GLuint some = measure(GL_ANY_SAMPLES_PASSED, whole_target);
  const GLuint none = measure(GL_ANY_SAMPLES_PASSED, off_screen);
  const GLuint primitives = measure(GL_PRIMITIVES_GENERATED, off_screen);
  EXPECT_EQ(result(samples), 15u);
  EXPECT_EQ(result(some), 1u);
  EXPECT_EQ(result(none), 0u);
  EXPECT_EQ(result(primitives), 2u);
}

TEST_F(QueryTest, PollingAloneMakesAResultAvailable) {
  const GLuint query = measure(GL_SAMPLES_PASSED, whole_target);
  for (GLint available = 0; !available;) glGetQueryObjectiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
  EXPECT_EQ(result(query), 256u);
}

TEST_F(QueryTest, ElapsedTimeLiesBetweenTheTimestampsAroundIt) {
  const GLuint before = generate(glGenQueries);
  const GLuint after = generate(glGenQueries);
  glQueryCounter(before, GL_TIMESTAMP);
  const GLuint elapsed = measure(GL_TIME_ELAPSED, whole_target);
  glQueryCounter(after, GL_TIMESTAMP);
  EXPECT_GT(result(elapsed), 0u);
  EXPECT_LE(result(elapsed), result(after) - result(before));
  GLint64 now = 0;
  glGetInteger64v(GL_TIMESTAMP, &now);
  EXPECT_GE(static_cast<GLuint64>(now), result(after));
}

TEST_F(QueryTest, AQueryKeepsItsTargetAndRunsOnceAtATime) {
  const GLuint query = measure(GL_SAMPLES_PASSED, off_screen);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBeginQuery(GL_TIME_ELAPSED, query));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBeginQuery(GL_SAMPLES_PASSED, 0));
  glBeginQuery(GL_SAMPLES_PASSED, query);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, result(query));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glBeginQuery(GL_ANY_SAMPLES_PASSED, generate(glGenQueries)));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glEndQuery(GL_ANY_SAMPLES_PASSED));
  glDeleteQueries(1, &query);
  EXPECT_FALSE(glIsQuery(query));
  EXPECT_GL_ERROR(GL_NO_ERROR, glEndQuery(GL_SAMPLES_PASSED));
}

TEST_F(QueryTest, AConditionDiscardsDrawsAndClears) {
  const GLuint none = measure(GL_SAMPLES_PASSED, off_screen);
  glBeginConditionalRender(none, GL_QUERY_NO_WAIT);
  glClearColor(1, 1, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  draw_solid_rect({0, 0, 8, 16}, {0, 0, 1, 1});
  glEndConditionalRender();
  glBeginConditionalRender(none, GL_QUERY_WAIT_INVERTED);
  draw_solid_rect({8, 0, 8, 16}, {0, 1, 0, 1});
  glEndConditionalRender();
  EXPECT_EQ(read_pixel(4, 4), transparent);
  EXPECT_EQ(read_pixel(12, 4), green);
}

using SyncTest = GlTest;

TEST_F(SyncTest, PollingAloneSignalsAFence) {
  draw_solid_rect(whole_target, {1, 0, 0, 1});
  GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  for (GLint status = 0; status != GL_SIGNALED;) glGetSynciv(sync, GL_SYNC_STATUS, 1, nullptr, &status);
  EXPECT_EQ(glClientWaitSync(sync, 0, 0), GLenum{GL_ALREADY_SIGNALED});
}

TEST_F(SyncTest, AnotherThreadWaitsForAFence) {
  draw_solid_rect(whole_target, {1, 0, 0, 1});
  GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  const TestContext sharing({.share = &context()});
  std::jthread([&] {
    sharing.make_current();
    EXPECT_THAT(glClientWaitSync(sync, 0, GL_TIMEOUT_IGNORED),
                testing::AnyOf(GL_ALREADY_SIGNALED, GL_CONDITION_SATISFIED));
    TestContext::release();
  }).join();
}

TEST_F(SyncTest, AStaleOrInventedHandleIsRefused) {
  GLsync deleted = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  EXPECT_TRUE(glIsSync(deleted));
  glDeleteSync(deleted);
  for (GLsync sync : {deleted, reinterpret_cast<GLsync>(this)}) {
    EXPECT_FALSE(glIsSync(sync));
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glClientWaitSync(sync, 0, 0));
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glDeleteSync(sync));
  }
  EXPECT_FALSE(glIsSync(nullptr));
  EXPECT_GL_ERROR(GL_NO_ERROR, glDeleteSync(nullptr));
}

}  // namespace
}  // namespace tessera::test
