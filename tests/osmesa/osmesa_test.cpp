// This program links with libOSMesa.so.8 and no other GL library.
#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <latch>
#include <thread>
#include <vector>

namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class OsmesaTest : public testing::Test {
 protected:
  void TearDown() override {
    for (OSMesaContext context : contexts_) OSMesaDestroyContext(context);
    EXPECT_EQ(OSMesaGetCurrentContext(), nullptr);
  }

  OSMesaContext keep(OSMesaContext context) { return contexts_.emplace_back(context); }

  OSMesaContext start(GLenum format, void* buffer, GLenum type, int width, int height) {
    OSMesaContext context = keep(OSMesaCreateContext(format, nullptr));
    EXPECT_TRUE(OSMesaMakeCurrent(context, buffer, type, width, height));
    EXPECT_THAT(text(GL_RENDERER), testing::StartsWith("Tessera"));
    return context;
  }

  // One pixel of this colour, in a buffer of the format and type.
  template <class Component>
  std::vector<Component> cleared(GLenum format, GLenum type, size_t count, const std::array<float, 4>& colour) {
    std::vector<Component> pixel(count);
    start(format, pixel.data(), type, 1, 1);
    glClearColor(colour[0], colour[1], colour[2], colour[3]);
    glClear(GL_COLOR_BUFFER_BIT);
    glFinish();
    return pixel;
  }

  static std::string text(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

  static GLint get(GLint name) {
    GLint value = -1;
    OSMesaGetIntegerv(name, &value);
    return value;
  }

  static void draw_lower_left_quarter() { glRectf(-1, -1, 0, 0); }

 private:
  std::vector<OSMesaContext> contexts_;
};

constexpr uint32_t white = 0xffffffff;
constexpr uint32_t untouched = 0x12345678;

TEST_F(OsmesaTest, NeedsNoOtherGlLibrary) {
  uint32_t pixel = 0;
  start(OSMESA_RGBA, &pixel, GL_UNSIGNED_BYTE, 1, 1);
  EXPECT_EQ(dlopen("libGLdispatch.so.0", RTLD_NOW | RTLD_NOLOAD), nullptr);
}

TEST_F(OsmesaTest, FormatsOrderTheirComponents) {
  const std::array<float, 4> colour{0.2F, 0.4F, 0.6F, 0.8F};
  EXPECT_THAT(cleared<uint8_t>(OSMESA_RGBA, GL_UNSIGNED_BYTE, 4, colour), ElementsAre(51, 102, 153, 204));
  EXPECT_THAT(cleared<uint8_t>(OSMESA_BGRA, GL_UNSIGNED_BYTE, 4, colour), ElementsAre(153, 102, 51, 204));
  EXPECT_THAT(cleared<uint8_t>(OSMESA_ARGB, GL_UNSIGNED_BYTE, 4, colour), ElementsAre(204, 51, 102, 153));
  EXPECT_THAT(cleared<uint8_t>(OSMESA_RGB, GL_UNSIGNED_BYTE, 4, colour), ElementsAre(51, 102, 153, 0));
  EXPECT_THAT(cleared<uint8_t>(OSMESA_BGR, GL_UNSIGNED_BYTE, 4, colour), ElementsAre(153, 102, 51, 0));
  EXPECT_THAT(cleared<uint16_t>(OSMESA_RGB_565, GL_UNSIGNED_SHORT_5_6_5, 1, {1, 0, 0.1F, 0}), ElementsAre(0xf803));
}

TEST_F(OsmesaTest, WideTypesKeepTheirPrecisionAndRange) {
  EXPECT_THAT(cleared<uint16_t>(OSMESA_BGR, GL_UNSIGNED_SHORT, 3, {0.001F, 1, 2, 0}), ElementsAre(65535, 65535, 66));
  EXPECT_THAT(cleared<uint16_t>(OSMESA_RGB, GL_HALF_FLOAT, 3, {1, -2, 0, 0}), ElementsAre(0x3c00, 0xc000, 0));
  EXPECT_THAT(cleared<float>(OSMESA_ARGB, GL_FLOAT, 4, {0.1F, -2, 300, 0.5}), ElementsAre(0.5, 0.1F, -2, 300));
}

TEST_F(OsmesaTest, ColourClampingCanBeForced) {
  std::array<float, 4> pixel{};
  start(OSMESA_RGBA, pixel.data(), GL_FLOAT, 1, 1);
  glClampColor(GL_CLAMP_VERTEX_COLOR, GL_FALSE);
  glColor3f(2, 0, 0);
  for (const bool clamps : {false, true}) {
    OSMesaColorClamp(clamps);
    glRectf(-1, -1, 1, 1);
    glFlush();
    EXPECT_EQ(pixel[0], clamps ? 1 : 2);
  }
}

TEST_F(OsmesaTest, RowsFollowThePixelStore) {
  std::vector<uint32_t> pixels(6, untouched);
  start(OSMESA_RGBA, pixels.data(), GL_UNSIGNED_BYTE, 2, 2);
  OSMesaPixelStore(OSMESA_ROW_LENGTH, 3);
  draw_lower_left_quarter();
  glFinish();
  EXPECT_THAT(pixels, ElementsAre(white, 0, untouched, 0, 0, untouched));
  OSMesaPixelStore(OSMESA_Y_UP, 0);
  glFinish();
  EXPECT_THAT(pixels, ElementsAre(0, 0, untouched, white, 0, untouched));
  EXPECT_THAT((std::array{get(OSMESA_WIDTH), get(OSMESA_ROW_LENGTH), get(OSMESA_Y_UP), get(OSMESA_TYPE)}),
              ElementsAre(2, 3, 0, GL_UNSIGNED_BYTE));
}

TEST_F(OsmesaTest, GivesItsColourAndDepthBuffers) {
  std::vector<uint32_t> pixels(4);
  OSMesaContext context = start(OSMESA_BGRA, pixels.data(), GL_UNSIGNED_BYTE, 2, 2);
  glEnable(GL_DEPTH_TEST);
  glClear(GL_DEPTH_BUFFER_BIT);
  GLint width = 0, height = 0, kind = 0;
  void* memory = nullptr;
  ASSERT_TRUE(OSMesaGetDepthBuffer(context, &width, &height, &kind, &memory));
  EXPECT_THAT((std::array{width, height, kind}), ElementsAre(2, 2, 4));
  const auto* depths = static_cast<uint32_t*>(memory);
  glDepthRange(0, 0);
  draw_lower_left_quarter();
  glFinish();
  EXPECT_THAT((std::array{depths[0], depths[3]}), ElementsAre(0, 0xffffff));

  ASSERT_TRUE(OSMesaGetColorBuffer(context, &width, &height, &kind, &memory));
  EXPECT_EQ(kind, OSMESA_BGRA);
  EXPECT_EQ(memory, pixels.data());

  OSMesaContext flat = keep(OSMesaCreateContextExt(OSMESA_RGBA, 0, 0, 0, nullptr));
  ASSERT_TRUE(OSMesaMakeCurrent(flat, pixels.data(), GL_UNSIGNED_BYTE, 2, 2));
  EXPECT_FALSE(OSMesaGetDepthBuffer(flat, &width, &height, &kind, &memory));
  EXPECT_EQ(memory, nullptr);
}

TEST_F(OsmesaTest, ReleasingWritesOnlyWhatWasDrawnSinceTheLastFlush) {
  std::vector<uint32_t> pixels(4);
  OSMesaContext context = start(OSMESA_RGBA, pixels.data(), GL_UNSIGNED_BYTE, 2, 2);
  draw_lower_left_quarter();
  ASSERT_TRUE(OSMesaMakeCurrent(nullptr, nullptr, 0, 0, 0));
  EXPECT_THAT(pixels, ElementsAre(white, 0, 0, 0));

  ASSERT_TRUE(OSMesaMakeCurrent(context, pixels.data(), GL_UNSIGNED_BYTE, 2, 2));
  pixels.assign(4, untouched);
  ASSERT_TRUE(OSMesaMakeCurrent(nullptr, nullptr, 0, 0, 0));
  EXPECT_THAT(pixels, Each(untouched));
}

TEST_F(OsmesaTest, AFlushCopiesOnlyAPictureThatTheBufferLacks) {
  std::vector<uint32_t> first(4), second(4);
  OSMesaContext context = start(OSMESA_RGBA, first.data(), GL_UNSIGNED_BYTE, 2, 2);
  draw_lower_left_quarter();
  glFinish();
  first.assign(4, untouched);
  glFinish();
  EXPECT_THAT(first, Each(untouched));

  ASSERT_TRUE(OSMesaMakeCurrent(context, second.data(), GL_UNSIGNED_BYTE, 2, 2));
  glFinish();
  EXPECT_THAT(second, ElementsAre(white, 0, 0, 0));
}

// So small a transfer is done at once, with no command.
TEST_F(OsmesaTest, AFewDrawnPixelsCountAsDrawing) {
  std::vector<uint32_t> pixels(4);
  start(OSMESA_RGBA, pixels.data(), GL_UNSIGNED_BYTE, 2, 2);
  glFinish();
  glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &white);
  ASSERT_TRUE(OSMesaMakeCurrent(nullptr, nullptr, 0, 0, 0));
  EXPECT_THAT(pixels, ElementsAre(white, 0, 0, 0));
}

TEST_F(OsmesaTest, AReplacedOrAbandonedBufferIsLeftAlone) {
  std::vector<uint32_t> small(4, untouched);
  std::vector<uint32_t> large(16);
  OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, nullptr);
  ASSERT_TRUE(OSMesaMakeCurrent(context, small.data(), GL_UNSIGNED_BYTE, 2, 2));
  draw_lower_left_quarter();
  ASSERT_TRUE(OSMesaMakeCurrent(context, large.data(), GL_UNSIGNED_BYTE, 4, 4));
  glViewport(0, 0, 4, 4);
  draw_lower_left_quarter();
  glFinish();
  EXPECT_THAT((std::array{large[5], large[6]}), ElementsAre(white, 0));

  glRectf(-1, -1, 1, 1);
  OSMesaDestroyContext(context);
  EXPECT_EQ(large[6], 0);
  EXPECT_THAT(small, Each(untouched));
}

TEST_F(OsmesaTest, ContextsShareObjectsAndHaveProfiles) {
  uint32_t pixel = 0;
  OSMesaContext first = start(OSMESA_RGBA, &pixel, GL_UNSIGNED_BYTE, 1, 1);
  EXPECT_THAT(text(GL_VERSION), HasSubstr("Compatibility"));
  glBindTexture(GL_TEXTURE_2D, 7);
  const int attributes[] = {OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 3, 0};
  ASSERT_TRUE(OSMesaMakeCurrent(keep(OSMesaCreateContextAttribs(attributes, first)), &pixel, GL_UNSIGNED_BYTE, 1, 1));
  EXPECT_THAT(text(GL_VERSION), HasSubstr("Core"));
  EXPECT_TRUE(glIsTexture(7));
}

TEST_F(OsmesaTest, FindsFunctionsByName) {
  uint32_t pixel = 0;
  OSMesaContext context = start(OSMESA_RGBA, &pixel, GL_UNSIGNED_BYTE, 1, 1);
  EXPECT_EQ(reinterpret_cast<OSMesaContext (*)()>(OSMesaGetProcAddress("OSMesaGetCurrentContext"))(), context);
  EXPECT_NE(reinterpret_cast<PFNGLCREATEPROGRAMPROC>(OSMesaGetProcAddress("glCreateProgram"))(), 0);
  EXPECT_EQ(OSMesaGetProcAddress("glNoSuchCommand"), nullptr);
}

TEST_F(OsmesaTest, BadArgumentsAreExplainedAndChangeNothing) {
  uint32_t pixel = 0;
  OSMesaContext context = start(OSMESA_RGBA, &pixel, GL_UNSIGNED_BYTE, 1, 1);
  const auto refusal_of = [](const auto& call) {
    testing::internal::CaptureStderr();
    EXPECT_FALSE(call());
    return testing::internal::GetCapturedStderr();
  };
  const auto refusal_to_bind = [&](OSMesaContext which, void* buffer, GLenum type, int width) {
    return refusal_of([&] { return OSMesaMakeCurrent(which, buffer, type, width, 1); });
  };
  const int too_new[] = {OSMESA_CONTEXT_MAJOR_VERSION, 9, 0};
  EXPECT_THAT(refusal_of([&] { return OSMesaCreateContextAttribs(too_new, nullptr); }), HasSubstr("no version 9.0"));
  EXPECT_THAT(refusal_of([] { return OSMesaCreateContext(OSMESA_COLOR_INDEX, nullptr); }), HasSubstr("colour-index"));
  EXPECT_THAT(refusal_to_bind(context, nullptr, GL_UNSIGNED_BYTE, 1), HasSubstr("the buffer is null"));
  EXPECT_THAT(refusal_to_bind(context, &pixel, GL_INT, 1), HasSubstr("cannot have the type"));
  EXPECT_THAT(refusal_to_bind(context, &pixel, GL_UNSIGNED_BYTE, get(OSMESA_MAX_WIDTH) + 1), HasSubstr("each side"));
  EXPECT_THAT(refusal_to_bind(reinterpret_cast<OSMesaContext>(&pixel), &pixel, GL_UNSIGNED_BYTE, 1),
              HasSubstr("is not a context"));
  std::thread([&] {
    EXPECT_THAT(refusal_to_bind(context, &pixel, GL_UNSIGNED_BYTE, 1), HasSubstr("another thread"));
  }).join();
  EXPECT_EQ(OSMesaGetCurrentContext(), context);
}

// The C library gives the child's new thread the stack, and so the address, of the one that the fork left behind.
TEST_F(OsmesaTest, ANewThreadInAForkedChildHasNoContext) {
  std::latch is_current(1);
  std::latch has_forked(1);
  std::jthread left_behind([&] {
    uint32_t pixel = 0;
    start(OSMESA_RGBA, &pixel, GL_UNSIGNED_BYTE, 1, 1);
    is_current.count_down();
    has_forked.wait();
    OSMesaMakeCurrent(nullptr, nullptr, GL_UNSIGNED_BYTE, 0, 0);
  });
  is_current.wait();
  const pid_t child = fork();
  if (child == 0) std::thread([] { _exit(glIsEnabled(GL_DITHER)); }).join();
  has_forked.count_down();
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
