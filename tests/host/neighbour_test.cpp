// What the host has set up for itself changes nothing, and is left as it was.
#include <dlfcn.h>

#include <bit>
#include <cfenv>
#include <clocale>
#include <cmath>
#include <limits>

#include "host/scene.h"
#include "small_stack.h"

namespace tessera::test {
namespace {

// Each case runs in a child, so that what it sets does not outlast it.
class NeighbourTest : public testing::Test {
 protected:
  bool renders_as_usual() const { return render_scene_in_new_context() == picture_; }

 private:
  const std::vector<Rgba8> picture_ = render_scene_in_new_context();
};

std::array<float, 16> some_matrix() {
  const TestContext context(scene_context);
  context.make_current();
  glFrustum(-0.3, 0.7, -0.1, 0.9, 0.7, 11);
  glRotated(33, 0.3, 0.7, 0.1);
  std::array<float, 16> matrix{};
  glGetFloatv(GL_MODELVIEW_MATRIX, matrix.data());
  return matrix;
}

TEST_F(NeighbourTest, TheRoundingMode) {
  const std::array<float, 16> matrix = some_matrix();
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    const auto body = [&] {
      std::fesetround(mode);
      const auto third = [] {
        const volatile float one = 1, three = 3;
        return one / three;
      };
      const float before = third();
      return renders_as_usual() && some_matrix() == matrix && std::fegetround() == mode && third() == before;
    };
    EXPECT_EQ(status_of_child(body), 0) << mode;
  }
}

TEST_F(NeighbourTest, UnmaskedTraps) {
  const auto body = [&] {
    feenableexcept(FE_ALL_EXCEPT);
    const int unmasked = fegetexcept();  // Most arm64 cores have no traps.
    const bool renders = renders_as_usual();
    return renders && fedisableexcept(FE_ALL_EXCEPT) == unmasked;
  };
  EXPECT_EQ(status_of_child(body), 0);
}

// The commands that are too frequent to set an environment, with values that would round or trap.
void (*const frequent_calls[])() = {
    [] { glColor4ub(1, 77, 131, 254); },
    [] { glColor3b(-128, 77, -5); },
    [] { glColor3us(1, 777, 65534); },
    [] { glColor3d(0.1, 1e300, 1e-300); },
    [] { glNormal3d(-0.1, 1e-40, NAN); },
    [] { glNormal3s(-7, 77, 777); },
    [] { glTexCoord2i(INT32_MAX, -16777219); },
    [] { glMultiTexCoord2d(GL_TEXTURE0, 1 / 3.0, 0.7); },
    [] { glVertex3d(0.1, 0.7, 1e300); },
    [] { glVertexAttrib2f(1, std::numeric_limits<float>::signaling_NaN(), 1e-40f); },
    [] { glVertexAttrib2d(1, 0.1, 0.7); },
    [] { glUniform1f(0, std::numeric_limits<float>::signaling_NaN()); },
    [] { glUniform1i(0, INT32_MAX); },
    [] {
      for (GLuint name = 1; name < 100; ++name) {
        glBindTexture(GL_TEXTURE_2D, name);
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, name);
      }
    },
    [] { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LOD, 16777217); },
    [] { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_PRIORITY, 77777); },
    [] { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1); },
    [] {
      glPushMatrix();
      glLoadIdentity();
      glPopMatrix();
      glEnable(GL_COLOR_MATERIAL);
    },
    [] {
      glPushAttrib(GL_ALL_ATTRIB_BITS);
      glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
      glPopClientAttrib();
      glLoadName(1);
    },
};

// The bits of the current values after each of them, when `disturb` has come just before it.
std::vector<uint32_t> values_after_frequent_calls(const std::function<void()>& disturb) {
  const TestContext context(scene_context);
  context.make_current();
  use_fragment_shader("uniform bool flag; out vec4 colour; void main() { colour = vec4(flag); }");
  std::array<float, 16> matrix{};
  matrix.fill(std::numeric_limits<float>::signaling_NaN());
  glMatrixMode(GL_TEXTURE);
  glLoadMatrixf(matrix.data());
  std::vector<uint32_t> bits;
  for (const auto call : frequent_calls) {
    std::feclearexcept(FE_ALL_EXCEPT);
    disturb();
    call();
    std::fesetenv(FE_DFL_ENV);
    std::array<float, 16> values{};
    glGetFloatv(GL_CURRENT_COLOR, &values[0]);
    glGetFloatv(GL_CURRENT_NORMAL, &values[4]);
    glGetFloatv(GL_CURRENT_TEXTURE_COORDS, &values[8]);
    glGetVertexAttribfv(1, GL_CURRENT_VERTEX_ATTRIB, &values[12]);
    for (const float value : values) bits.push_back(std::bit_cast<uint32_t>(value));
  }
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
  return bits;
}

TEST_F(NeighbourTest, AChangeJustBeforeAFrequentCommand) {
  const std::vector<uint32_t> usual = values_after_frequent_calls([] {});
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    EXPECT_EQ(values_after_frequent_calls([&] { std::fesetround(mode); }), usual) << mode;
  }
  EXPECT_EQ(
      status_of_child([&] { return values_after_frequent_calls([] { feenableexcept(FE_ALL_EXCEPT); }) == usual; }), 0);
}

// The answers to every query of state that sets no environment, when `disturb` has come before them.
template <class T>
std::vector<uint8_t> answers_of_queries(void (*get)(GLenum, T*), const std::function<void()>& disturb) {
  const TestContext context(scene_context);
  context.make_current();
  constexpr float signaling = std::numeric_limits<float>::signaling_NaN();
  glClearColor(signaling, 1e-40f, 0.3f, 7);
  glFogfv(GL_FOG_COLOR, std::array{0.1f, NAN, -1e-40f, 1e30f}.data());
  glColor4f(0.1f, signaling, 1e-40f, -1e30f);
  glDepthRange(0.1, 0.7);
  glViewportIndexedf(0, 0.5f, 1.25f, 2.5f, 3.75f);
  glRotatef(10, 1, 2, 3);
  glListBase(16777217);
  std::vector<uint8_t> answers;
  std::feclearexcept(FE_ALL_EXCEPT);
  disturb();
  for (const GLenum first : {0x0B00, 0x0C00, 0x0D00, 0x8000, 0x8100, 0x8400, 0x8800}) {
    for (GLenum name = first; name < first + 0x100; ++name) {
      std::array<T, 16> values{};
      get(name, values.data());
      const auto bytes = std::bit_cast<std::array<uint8_t, sizeof values>>(values);
      if (glGetError() == GL_NO_ERROR) answers.insert(answers.end(), bytes.begin(), bytes.end());
    }
  }
  std::fesetenv(FE_DFL_ENV);
  return answers;
}

template <class T>
void expect_the_usual_answers(void (*get)(GLenum, T*)) {
  const std::vector<uint8_t> usual = answers_of_queries(get, [] {});
  EXPECT_GT(usual.size(), 200 * 16 * sizeof(T));
  EXPECT_TRUE(answers_of_queries(get, [] { std::fesetround(FE_UPWARD); }) == usual);
  EXPECT_EQ(status_of_child([&] { return answers_of_queries(get, [] { feenableexcept(FE_ALL_EXCEPT); }) == usual; }),
            0);
}

TEST_F(NeighbourTest, AChangeJustBeforeAQuery) {
  expect_the_usual_answers(glGetBooleanv);
  expect_the_usual_answers(glGetIntegerv);
  expect_the_usual_answers(glGetFloatv);
  expect_the_usual_answers(glGetDoublev);
}

TEST_F(NeighbourTest, ALocaleWithADecimalComma) {
  const auto body = [&] {
    setenv("LOCPATH", TESSERA_TEST_LOCALES, /*overwrite=*/1);
    const auto has_comma = [] { return std::string_view(std::localeconv()->decimal_point) == ","; };
    return std::setlocale(LC_NUMERIC, "comma") && has_comma() && renders_as_usual() && has_comma();
  };
  EXPECT_EQ(status_of_child(body), 0);
}

TEST_F(NeighbourTest, AnotherLlvmLoadedGlobally) {
  EXPECT_EQ(status_of_child([&] { return dlopen(TESSERA_SHARED_LLVM, RTLD_NOW | RTLD_GLOBAL) && renders_as_usual(); }),
            0);
}

TEST_F(NeighbourTest, AThreadWithASmallStack) {
  run_on_small_stack([&] { EXPECT_TRUE(renders_as_usual()); });
}

}  // namespace
}  // namespace tessera::test
