// What the host has set up for itself changes nothing, and is left as it was.
#include <dlfcn.h>
#include <pthread.h>

#include <cfenv>
#include <clocale>

#include "host/scene.h"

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
  const auto body = [&] {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 << 10);
    std::function<bool()> renders = [&] { return renders_as_usual(); };
    const auto run = [](void* function) {
      return (*static_cast<std::function<bool()>*>(function))() ? function : nullptr;
    };
    pthread_t thread{};
    void* result = nullptr;
    return pthread_create(&thread, &attributes, run, &renders) == 0 && pthread_join(thread, &result) == 0 && result;
  };
  EXPECT_EQ(status_of_child(body), 0);
}

}  // namespace
}  // namespace tessera::test
