#include <thread>

#include "api/gl_test.h"

namespace tessera::test {
namespace {

struct ObjectKind {
  const char* name;
  GLenum identifier;
  void (*generate)(GLsizei, GLuint*);
  void (*bind)(GLuint);
  GLboolean (*is)(GLuint);
  void (*remove)(GLsizei, const GLuint*);
  GLenum binding;  // Zero if binding leaves nothing bound.
  bool is_shared;
  bool exists_once_generated = false;
};

void run_query(GLuint name) {
  glBeginQuery(GL_SAMPLES_PASSED, name);
  GLint current = 0;
  glGetQueryiv(GL_SAMPLES_PASSED, GL_CURRENT_QUERY, &current);
  if (current != 0) glEndQuery(GL_SAMPLES_PASSED);
}

const ObjectKind kinds[] = {
    {"Buffer", GL_BUFFER, glGenBuffers, [](GLuint name) { glBindBuffer(GL_ARRAY_BUFFER, name); }, glIsBuffer,
     glDeleteBuffers, GL_ARRAY_BUFFER_BINDING, true},
    {"Texture", GL_TEXTURE, glGenTextures, [](GLuint name) { glBindTexture(GL_TEXTURE_2D, name); }, glIsTexture,
     glDeleteTextures, GL_TEXTURE_BINDING_2D, true},
    {"Sampler", GL_SAMPLER, glGenSamplers, [](GLuint name) { glBindSampler(0, name); }, glIsSampler, glDeleteSamplers,
     GL_SAMPLER_BINDING, true, true},
    {"Renderbuffer", GL_RENDERBUFFER, glGenRenderbuffers,
     [](GLuint name) { glBindRenderbuffer(GL_RENDERBUFFER, name); }, glIsRenderbuffer, glDeleteRenderbuffers,
     GL_RENDERBUFFER_BINDING, true},
    {"Framebuffer", GL_FRAMEBUFFER, glGenFramebuffers, [](GLuint name) { glBindFramebuffer(GL_FRAMEBUFFER, name); },
     glIsFramebuffer, glDeleteFramebuffers, GL_DRAW_FRAMEBUFFER_BINDING, false},
    {"VertexArray", GL_VERTEX_ARRAY, glGenVertexArrays, glBindVertexArray, glIsVertexArray, glDeleteVertexArrays,
     GL_VERTEX_ARRAY_BINDING, false},
    {"Query", GL_QUERY, glGenQueries, run_query, glIsQuery, glDeleteQueries, 0, false},
};

class NameTest : public GlTest, public testing::WithParamInterface<ObjectKind> {
 protected:
  GLuint make_object() const {
    const GLuint name = generate(kind.generate);
    kind.bind(name);
    return name;
  }

  const ObjectKind& kind = GetParam();
};

INSTANTIATE_TEST_SUITE_P(EachKind, NameTest, testing::ValuesIn(kinds),
                         [](const auto& test) { return test.param.name; });

TEST_P(NameTest, OnlyTheCurrentNameOfAnObjectIsOne) {
  EXPECT_FALSE(kind.is(0));
  EXPECT_FALSE(kind.is(12345));
  EXPECT_FALSE(kind.is(0xffffffff));
  const GLuint name = generate(kind.generate);
  EXPECT_EQ(kind.is(name), kind.exists_once_generated);
  kind.bind(name);
  EXPECT_TRUE(kind.is(name));
  kind.remove(1, &name);
  EXPECT_FALSE(kind.is(name));
}

TEST_P(NameTest, DeletingUnbinds) {
  const GLuint name = make_object();
  kind.remove(1, &name);
  EXPECT_FALSE(kind.is(name));
  if (kind.binding) {
    EXPECT_EQ(get_integer(kind.binding), 0);
  }
}

TEST_P(NameTest, BindingAnUnknownOrDeletedNameFailsAndCreatesNothing) {
  const GLuint bound = make_object();
  const GLuint never_bound = generate(kind.generate);
  kind.remove(1, &never_bound);
  for (const GLuint name : {never_bound, 12345u}) {
    EXPECT_GL_ERROR(GL_INVALID_OPERATION, kind.bind(name));
    EXPECT_THAT(last_message(), testing::HasSubstr(std::to_string(name)));
    EXPECT_FALSE(kind.is(name));
  }
  if (kind.binding) {
    EXPECT_EQ(get_integer(kind.binding), static_cast<GLint>(bound));
  }
}

TEST_P(NameTest, DeletingIgnoresZeroUnknownAndRepeatedNames) {
  const GLuint kept = make_object();
  const GLuint doomed = make_object();
  const GLuint names[] = {0, 12345, doomed, doomed};
  EXPECT_GL_ERROR(GL_INVALID_VALUE, kind.remove(-1, names));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, kind.generate(-1, nullptr));
  EXPECT_GL_ERROR(GL_NO_ERROR, kind.remove(4, names));
  EXPECT_TRUE(kind.is(kept));
  EXPECT_FALSE(kind.is(doomed));
}

TEST_P(NameTest, OnlySharedKindsReachASharingContextAndNoneAnUnrelatedOne) {
  make_object();
  const GLuint name = make_object();
  const TestContext sharing({.share = &context()});
  const TestContext unrelated({});
  sharing.make_current();
  EXPECT_EQ(kind.is(name), kind.is_shared);
  unrelated.make_current();
  EXPECT_FALSE(kind.is(name));
  context().make_current();
}

TEST_P(NameTest, DeletingElsewhereEndsASharedNameButNotItsBinding) {
  const GLuint name = make_object();
  const TestContext sharing({.share = &context()});
  std::jthread([&] {
    sharing.make_current();
    kind.remove(1, &name);
    TestContext::release();
  }).join();
  EXPECT_EQ(kind.is(name), !kind.is_shared);
  if (kind.binding) {
    EXPECT_EQ(get_integer(kind.binding), static_cast<GLint>(name));
  }
  EXPECT_GL_ERROR(kind.is_shared ? GL_INVALID_OPERATION : GL_NO_ERROR, kind.bind(name));
}

TEST_P(NameTest, ContextsOnManyThreadsMakeAndDeleteObjectsAtOnce) {
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&] {
      const TestContext own({.share = &context()});
      own.make_current();
      int wrong = 0;
      for (int round = 0; round < 300; ++round) {
        const GLuint name = make_object();
        wrong += !kind.is(name);
        kind.remove(1, &name);
        wrong += kind.is(name);
      }
      EXPECT_EQ(wrong, 0);
      EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
      TestContext::release();
    });
  }
}

TEST_P(NameTest, ALabelLastsAsLongAsTheName) {
  const GLuint name = make_object();
  glObjectLabel(kind.identifier, name, -1, "kettle");
  char label[5];
  GLsizei length = 0;
  glGetObjectLabel(kind.identifier, name, sizeof(label), &length, label);
  EXPECT_STREQ(label, "kett");
  EXPECT_EQ(length, 4);
  glGetObjectLabel(kind.identifier, name, 0, &length, nullptr);
  EXPECT_EQ(length, 6);
  kind.remove(1, &name);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glObjectLabel(kind.identifier, name, -1, "kettle"));
}

using ObjectLifeTest = GlTest;

TEST_F(ObjectLifeTest, ABindingThatFailsCreatesNothing) {
  const GLuint buffer = generate(glGenBuffers);
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glBindBuffer(GL_TEXTURE_2D, buffer));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glBindBufferBase(GL_UNIFORM_BUFFER, 1000, buffer));
  EXPECT_FALSE(glIsBuffer(buffer));
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
  EXPECT_TRUE(glIsBuffer(buffer));

  const GLuint renderbuffer = generate(glGenRenderbuffers);
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glBindRenderbuffer(GL_FRAMEBUFFER, renderbuffer));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer));
  EXPECT_FALSE(glIsRenderbuffer(renderbuffer));
}

TEST_F(ObjectLifeTest, AttachingAGeneratedRenderbufferCreatesIt) {
  glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
  const GLuint name = generate(glGenRenderbuffers);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
  EXPECT_TRUE(glIsRenderbuffer(name));
  EXPECT_EQ(get_integer(GL_RENDERBUFFER_BINDING), 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name + 1));
  EXPECT_FALSE(glIsRenderbuffer(name + 1));
}

TEST_F(ObjectLifeTest, ADeletedRenderbufferLeavesOnlyTheBoundFramebuffer) {
  const GLuint unbound = make_target(GL_RGBA8, 4, 4);
  GLint attached = 0;
  glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
                                        &attached);
  const GLuint name = attached;
  glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
  glDeleteRenderbuffers(1, &name);
  EXPECT_FALSE(glIsRenderbuffer(name));
  EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GLenum{GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT});

  glBindFramebuffer(GL_FRAMEBUFFER, unbound);
  draw_solid_rect({0, 0, 4, 4}, {0, 1, 0, 1});
  EXPECT_EQ(read_pixel(2, 2), green);
}

TEST_F(ObjectLifeTest, ADeletedBufferStillFeedsAnUnboundVertexArrayAndDrawsInFlight) {
  use_fragment_shader("out vec4 colour; void main() { colour = vec4(0, 1, 0, 1); }");
  const GLuint array = get_integer(GL_VERTEX_ARRAY_BINDING);
  const GLuint buffer = make_buffer<float>(GL_ARRAY_BUFFER, {-1, -1, 3, -1, -1, 3});
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  glBindVertexArray(0);
  glDeleteBuffers(1, &buffer);
  EXPECT_FALSE(glIsBuffer(buffer));

  glBindVertexArray(array);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDeleteVertexArrays(1, &array);
  EXPECT_EQ(read_pixel(8, 8), green);
}

TEST_F(ObjectLifeTest, ADeletedBufferLeavesEveryBindingOfItsContext) {
  const GLuint buffer = make_buffer<float>(GL_ARRAY_BUFFER, {1, 2, 3, 4});
  glVertexAttribPointer(3, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
  glBindBufferBase(GL_UNIFORM_BUFFER, 2, buffer);
  glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY);
  glDeleteBuffers(1, &buffer);
  GLint bound = -1;
  glGetVertexAttribiv(3, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &bound);
  EXPECT_EQ(bound, 0);
  glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 2, &bound);
  EXPECT_EQ(bound, 0);
  EXPECT_EQ(get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING), 0);
  EXPECT_EQ(get_integer(GL_UNIFORM_BUFFER_BINDING), 0);
}

TEST_F(ObjectLifeTest, ShadersAndProgramsKeepTheirNamesWhileInUse) {
  const GLuint program = use_fragment_shader("out vec4 colour; void main() { colour = vec4(1); }");
  GLuint shader = 0;
  glGetAttachedShaders(program, 1, nullptr, &shader);
  EXPECT_FALSE(glIsProgram(shader));
  EXPECT_FALSE(glIsShader(program));
  glDeleteShader(shader);
  glDeleteProgram(program);
  EXPECT_TRUE(glIsShader(shader));
  EXPECT_TRUE(glIsProgram(program));
  glUseProgram(0);
  EXPECT_FALSE(glIsShader(shader));
  EXPECT_FALSE(glIsProgram(program));
}

TEST_F(ObjectLifeTest, SharedObjectsOutliveTheContextThatMadeThem) {
  GLuint buffer = 0;
  GLsync sync = nullptr;
  {
    const TestContext maker({.share = &context()});
    maker.make_current();
    buffer = make_buffer<int>(GL_ARRAY_BUFFER, {42});
    sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    context().make_current();
  }
  EXPECT_TRUE(glIsSync(sync));
  glWaitSync(sync, 0, GL_TIMEOUT_IGNORED);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  int value = 0;
  glGetBufferSubData(GL_ARRAY_BUFFER, 0, sizeof(value), &value);
  EXPECT_EQ(value, 42);
}

}  // namespace
}  // namespace tessera::test
