#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "x11/x_server_test.h"

#include <X11/Xlib-xcb.h>

namespace tessera::test {
namespace {

class EglX11Test : public XServerTest {
 protected:
  void TearDown() override {
    eglReleaseThread();
    EXPECT_TRUE(eglTerminate(egl));
  }

  // Opens the display, and makes a window of 40x30 that suits its first config.
  void start(EGLDisplay opened) {
    egl = opened;
    ASSERT_TRUE(eglInitialize(egl, nullptr, nullptr));
    eglBindAPI(EGL_OPENGL_API);
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLint count = 0, visual = 0;
    ASSERT_TRUE(eglChooseConfig(egl, wanted, &config, 1, &count));
    ASSERT_TRUE(eglGetConfigAttrib(egl, config, EGL_NATIVE_VISUAL_ID, &visual));
    window = make_window(visual, 40, 30);
  }
  void bind(EGLSurface created) {
    surface = created;
    ASSERT_TRUE(eglMakeCurrent(egl, surface, surface, eglCreateContext(egl, config, EGL_NO_CONTEXT, nullptr)));
    expect_tessera();
  }
  void start_with_window() {
    start(eglGetDisplay(display));
    bind(eglCreateWindowSurface(egl, config, window, nullptr));
  }
  EGLint query(EGLint name) const {
    EGLint value = -1;
    EXPECT_TRUE(eglQuerySurface(egl, surface, name, &value));
    return value;
  }
  void expect_a_swap_to_show() {
    constexpr Rgba8 needs_eight_bits{1, 130, 255, 255};
    clear(needs_eight_bits);
    clear({0, 0, 40, 1}, green);
    EXPECT_TRUE(eglSwapBuffers(egl, surface));
    query(EGL_WIDTH);  // A round trip, in case EGL has a connection of its own.
    EXPECT_EQ(shown(window, 39, 28), needs_eight_bits);
    EXPECT_EQ(shown(window, 39, 29), green);
  }

  EGLDisplay egl = EGL_NO_DISPLAY;
  EGLConfig config = nullptr;
  EGLSurface surface = EGL_NO_SURFACE;
  Window window = 0;
};

TEST_F(EglX11Test, XlibDisplayShowsAWindow) {
  start(eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, display, nullptr));
  bind(eglCreatePlatformWindowSurface(egl, config, &window, nullptr));
  expect_a_swap_to_show();
}

TEST_F(EglX11Test, XcbConnectionShowsAWindow) {
  start(eglGetPlatformDisplay(EGL_PLATFORM_XCB_EXT, XGetXCBConnection(display), nullptr));
  auto id = static_cast<xcb_window_t>(window);
  const auto create = reinterpret_cast<PFNEGLCREATEPLATFORMWINDOWSURFACEEXTPROC>(
      eglGetProcAddress("eglCreatePlatformWindowSurfaceEXT"));
  const EGLint attributes[] = {EGL_RENDER_BUFFER, EGL_BACK_BUFFER, EGL_NONE};
  bind(create(egl, config, &id, attributes));
  expect_a_swap_to_show();
}

TEST_F(EglX11Test, DefaultDisplayShowsAWindowAndSurvivesTheServer) {
  start(eglGetDisplay(EGL_DEFAULT_DISPLAY));
  bind(eglCreateWindowSurface(egl, config, window, nullptr));
  expect_a_swap_to_show();
  close_display();
  stop_server();
  EXPECT_FALSE(eglSwapBuffers(egl, surface));
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_WINDOW);
  EXPECT_TRUE(eglTerminate(egl));
  EXPECT_TRUE(eglInitialize(egl, nullptr, nullptr));
  const EGLDisplay x11_only = eglGetPlatformDisplay(EGL_PLATFORM_X11_KHR, EGL_DEFAULT_DISPLAY, nullptr);
  EXPECT_FALSE(eglInitialize(x11_only, nullptr, nullptr));
  EXPECT_EQ(eglGetError(), EGL_NOT_INITIALIZED);
}

TEST_F(EglX11Test, OnlyDamageIsSentAndTheBufferKeepsItsFrameUntilAResize) {
  start_with_window();
  const auto swap =
      reinterpret_cast<PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC>(eglGetProcAddress("eglSwapBuffersWithDamageKHR"));
  EXPECT_EQ(query(EGL_BUFFER_AGE_EXT), 0);
  clear(red);
  EXPECT_TRUE(eglSwapBuffers(egl, surface));
  EXPECT_EQ(query(EGL_BUFFER_AGE_EXT), 1);
  EXPECT_EQ(read_pixel(0, 0), red);
  clear(green);
  EGLint damage[] = {-5, -5, 10, 10, 1000, 0, 5, 5};
  EXPECT_TRUE(swap(egl, surface, damage, 2));
  EXPECT_EQ(shown(window, 4, 25), green);
  EXPECT_EQ(shown(window, 4, 24), red);

  resize(window, 64, 48);
  EXPECT_EQ(query(EGL_HEIGHT), 48);
  EXPECT_EQ(query(EGL_BUFFER_AGE_EXT), 0);
  clear(blue);
  EXPECT_TRUE(swap(egl, surface, damage, 2));
  EXPECT_EQ(shown(window, 63, 0), blue);
}

TEST_F(EglX11Test, PixmapsCanBeDrawnIntoAndCopiedTo) {
  start_with_window();
  const Pixmap pixmap = XCreatePixmap(display, window, 40, 30, 24);
  clear(red);
  EXPECT_TRUE(eglCopyBuffers(egl, surface, pixmap));
  bind(eglCreatePixmapSurface(egl, config, pixmap, nullptr));
  clear({0, 0, 1, 30}, green);
  EXPECT_TRUE(eglWaitClient());
  EXPECT_EQ(shown(pixmap, 0, 0), green);
  EXPECT_EQ(shown(pixmap, 1, 0), red);
}

TEST_F(EglX11Test, BadWindowsGiveErrors) {
  start_with_window();
  EXPECT_EQ(eglCreateWindowSurface(egl, config, window, nullptr), EGL_NO_SURFACE);
  EXPECT_EQ(eglGetError(), EGL_BAD_ALLOC);
  EXPECT_EQ(eglCreateWindowSurface(egl, config, XCreatePixmap(display, window, 1, 1, 24), nullptr), EGL_NO_SURFACE);
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_WINDOW);
  XDestroyWindow(display, window);
  EXPECT_FALSE(eglSwapBuffers(egl, surface));
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_WINDOW);
}

TEST_F(EglX11Test, TheDisplayMayCloseBeforeEglIsDone) {
  start_with_window();
  expect_a_swap_to_show();
  close_display();
  EXPECT_FALSE(eglSwapBuffers(egl, surface));
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_WINDOW);
}

}  // namespace
}  // namespace tessera::test
