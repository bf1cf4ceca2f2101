#include <stdexcept>

#include "api/legacy_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

class DebugOutputTest : public GlTest {
 protected:
  static void insert(GLuint id, const char* text, GLenum severity = GL_DEBUG_SEVERITY_MEDIUM) {
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, id, severity, -1, text);
  }
  static void enable_id(GLuint id, bool enabled) {
    glDebugMessageControl(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_MARKER, GL_DONT_CARE, 1, &id, enabled);
  }
  static void use_log() { glDebugMessageCallback(nullptr, nullptr); }
  static std::vector<std::string> take_log() {
    std::vector<std::string> texts;
    char text[256];
    while (glGetDebugMessageLog(1, sizeof(text), nullptr, nullptr, nullptr, nullptr, nullptr, text))
      texts.push_back(text);
    return texts;
  }
};

TEST_F(DebugOutputTest, AnErrorNamesTheCallTheArgumentAndTheRule) {
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glFrontFace(GL_TEXTURE_2D));
  EXPECT_EQ(last_message(), "glFrontFace: mode is GL_TEXTURE_2D, but must be GL_CW or GL_CCW (GL_INVALID_ENUM)");
}

TEST_F(DebugOutputTest, TheFirstErrorIsKeptButAllAreReported) {
  use_log();
  glLineWidth(-1);
  glEnable(0);
  EXPECT_EQ(glGetError(), GLenum{GL_INVALID_VALUE});
  EXPECT_EQ(take_log().size(), 2u);
}

TEST_F(DebugOutputTest, TheLatestControlThatMatchesDecides) {
  use_log();
  insert(1, "low is off at first", GL_DEBUG_SEVERITY_LOW);
  glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
  enable_id(2, true);
  insert(1, "off with all");
  insert(2, "on by id");
  glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_MEDIUM, 0, nullptr, GL_FALSE);
  insert(2, "off by severity");
  insert(2, "still on", GL_DEBUG_SEVERITY_LOW);
  glDisable(GL_DEBUG_OUTPUT);
  insert(2, "off altogether", GL_DEBUG_SEVERITY_LOW);
  EXPECT_THAT(take_log(), ElementsAre("on by id", "still on"));
}

TEST_F(DebugOutputTest, AGroupHasItsOwnControls) {
  use_log();
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 7, 4, "pass one");
  enable_id(1, false);
  insert(1, "inside");
  glPopDebugGroup();
  insert(1, "outside");
  EXPECT_THAT(take_log(), ElementsAre("pass", "pass", "outside"));
}

TEST_F(DebugOutputTest, TheGroupStackHasLimits) {
  EXPECT_GL_ERROR(GL_STACK_UNDERFLOW, glPopDebugGroup());
  const GLint limit = get_integer(GL_MAX_DEBUG_GROUP_STACK_DEPTH);
  for (GLint depth = 1; depth < limit; ++depth) glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "");
  EXPECT_EQ(get_integer(GL_DEBUG_GROUP_STACK_DEPTH), limit);
  EXPECT_GL_ERROR(GL_STACK_OVERFLOW, glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, ""));
}

TEST_F(DebugOutputTest, TheLogIsBoundedAndKeepsWhatDoesNotFitTheBuffer) {
  use_log();
  const GLint limit = get_integer(GL_MAX_DEBUG_LOGGED_MESSAGES);
  for (GLint id = 0; id <= limit; ++id) insert(id, "abc");
  EXPECT_EQ(get_integer(GL_DEBUG_LOGGED_MESSAGES), limit);
  EXPECT_EQ(get_integer(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH), 4);
  char texts[11];
  GLuint ids[5] = {};
  EXPECT_EQ(glGetDebugMessageLog(5, sizeof(texts), nullptr, nullptr, ids, nullptr, nullptr, texts), 2u);
  EXPECT_EQ(ids[1], 1u);
  EXPECT_EQ(get_integer(GL_DEBUG_LOGGED_MESSAGES), limit - 2);
}

TEST_F(DebugOutputTest, OverlongTextIsRefused) {
  const std::string text(get_integer(GL_MAX_DEBUG_MESSAGE_LENGTH), 'x');
  EXPECT_GL_ERROR(GL_INVALID_VALUE, insert(0, text.c_str()));
  EXPECT_GL_ERROR(GL_NO_ERROR, insert(0, text.c_str() + 1));
  EXPECT_EQ(last_message().size(), text.size() - 1);
}

void throw_message(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text, const void*) {
  throw std::runtime_error(text);
}

TEST_F(DebugOutputTest, WhatACallbackThrowsReachesTheCaller) {
  using testing::StartsWith, testing::ThrowsMessage;
  glDebugMessageCallback(throw_message, nullptr);
  EXPECT_THAT([] { glFrontFace(0); }, ThrowsMessage<std::runtime_error>(StartsWith("glFrontFace")));
  EXPECT_EQ(glGetError(), GLenum{GL_INVALID_ENUM});
  EXPECT_GL_ERROR(GL_INVALID_ENUM, EXPECT_THROW(glCreateShader(0), std::runtime_error));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, EXPECT_THROW(proc<void (*)()>("glLoadIdentity")(), std::runtime_error));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, EXPECT_THROW(proc<void (*)()>("glPathCommandsNV")(), std::runtime_error));
  EXPECT_THROW(compile_shader(GL_VERTEX_SHADER, "nonsense"), std::runtime_error);
  EXPECT_EQ(std::uncaught_exceptions(), 0);
  draw_solid_rect(whole_target, {0, 1, 0, 1});
  EXPECT_EQ(read_pixel(0, 0), green);
}

using ListDebugOutputTest = LegacyTest;

TEST_F(ListDebugOutputTest, AListRunsToItsEndBeforeTheCallbackHearsOfIt) {
  glNewList(1, GL_COMPILE);
  glFrontFace(0);
  glCullFace(0);
  glFrontFace(GL_CW);
  glEndList();
  glDebugMessageCallback(throw_message, nullptr);
  EXPECT_GL_ERROR(GL_INVALID_ENUM, EXPECT_THROW(glCallList(1), std::runtime_error));
  EXPECT_EQ(get_integer(GL_FRONT_FACE), GL_CW);

  std::vector<std::string> heard;
  glDebugMessageCallback(
      [](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text, const void* texts) {
        glGetError();
        static_cast<std::vector<std::string>*>(const_cast<void*>(texts))->emplace_back(text);
      },
      &heard);
  glCallList(1);
  EXPECT_THAT(heard, ElementsAre(testing::StartsWith("glFrontFace"), testing::StartsWith("glCullFace")));
}

}  // namespace
}  // namespace tessera::test
