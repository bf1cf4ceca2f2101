#include <thread>

#include "x11/x_server_test.h"

#include <EGL/egl.h>
#include <GL/glx.h>

namespace tessera::test {
namespace {

using Attributes = std::vector<int>;

template <class Function>
Function glx_extension(const char* name) {
  return reinterpret_cast<Function>(glXGetProcAddress(reinterpret_cast<const GLubyte*>(name)));
}

class GlxTest : public XServerTest {
 protected:
  using XServerTest::XServerTest;
  void TearDown() override {
    if (!display) return;
    if (glXGetCurrentContext()) EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    glXMakeCurrent(display, None, nullptr);
  }

  // The way of GLX 1.2: a visual, and a plain window of 40x30.
  Window open_window(Attributes wanted = {GLX_RGBA, GLX_DOUBLEBUFFER}) {
    wanted.push_back(None);
    XVisualInfo* visual = glXChooseVisual(display, 0, wanted.data());
    if (!visual) throw std::runtime_error("no visual matches");
    const Window window = make_window(visual->visualid, 40, 30);
    EXPECT_TRUE(glXMakeCurrent(display, window, glXCreateContext(display, visual, nullptr, True)));
    XFree(visual);
    expect_tessera();
    return window;
  }

  GLXFBConfig choose(Attributes wanted) const {
    wanted.push_back(None);
    int count = 0;
    GLXFBConfig* configs = glXChooseFBConfig(display, 0, wanted.data(), &count);
    const GLXFBConfig best = count > 0 ? configs[0] : nullptr;
    XFree(configs);
    return best;
  }
  int attribute(GLXFBConfig config, int name) const {
    int value = -1;
    EXPECT_EQ(glXGetFBConfigAttrib(display, config, name, &value), Success);
    return value;
  }
  GLXContext create_context(GLXFBConfig config, Attributes attributes = {}) const {
    attributes.push_back(None);
    const auto create = glx_extension<PFNGLXCREATECONTEXTATTRIBSARBPROC>("glXCreateContextAttribsARB");
    return create(display, config, nullptr, True, attributes.data());
  }
  unsigned query(GLXDrawable drawable, int name) const {
    unsigned value = ~0u;
    glXQueryDrawable(display, drawable, name, &value);
    return value;
  }
  int glx_error(int code) const {
    int first_error = 0, first_event = 0;
    glXQueryExtension(display, &first_error, &first_event);
    return first_error + code;
  }

  void expect_swaps_to_show_upright() {
    const Window window = open_window();
    for (const Rgba8& colour : {red, green}) {
      clear(blue);
      clear({0, 0, 10, 10}, colour);
      glXSwapBuffers(display, window);
      EXPECT_EQ(shown(window, 9, 20), colour);
      EXPECT_EQ(shown(window, 9, 19), blue);
      EXPECT_EQ(shown(window, 10, 29), blue);
    }
  }
};

struct GlxWithoutSharedMemoryTest : GlxTest {
  GlxWithoutSharedMemoryTest() : GlxTest(24, {"-extension", "MIT-SHM"}) {}
};
struct GlxSixteenBitTest : GlxTest {
  GlxSixteenBitTest() : GlxTest(16) {}
};

TEST_F(GlxTest, SwapsShowUpright) { expect_swaps_to_show_upright(); }
TEST_F(GlxWithoutSharedMemoryTest, SwapsShowUpright) { expect_swaps_to_show_upright(); }
TEST_F(GlxSixteenBitTest, SwapsShowUpright) { expect_swaps_to_show_upright(); }

TEST_F(GlxTest, TheBackBufferStaysHiddenAndTheFrontShowsAtAFlush) {
  const Window window = open_window();
  clear(red);
  glXSwapBuffers(display, window);
  clear(green);
  glFinish();
  EXPECT_EQ(shown(window, 0, 0), red);
  glReadBuffer(GL_FRONT);
  EXPECT_EQ(read_pixel(0, 0), red);

  glDrawBuffer(GL_FRONT);
  clear({0, 0, 5, 30}, blue);
  glDrawBuffer(GL_BACK);
  glFlush();
  EXPECT_EQ(shown(window, 4, 0), blue);
  EXPECT_EQ(shown(window, 5, 0), red);
  glXSwapBuffers(display, window);
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(GlxTest, TheFrontShowsAlsoWhenPoppingAttributesChoseIt) {
  const Window window = open_window();
  glDrawBuffer(GL_FRONT);
  glPushAttrib(GL_COLOR_BUFFER_BIT);
  glDrawBuffer(GL_BACK);
  glFlush();
  glPopAttrib();
  clear(blue);
  glDrawBuffer(GL_BACK);
  glFlush();
  EXPECT_EQ(shown(window, 0, 0), blue);
}

TEST_F(GlxTest, WhatIsCurrentIsKnownAlsoToFunctionsFromEgl) {
  const Window window = open_window();
  EXPECT_EQ(reinterpret_cast<Display* (*)()>(eglGetProcAddress("glXGetCurrentDisplay"))(), display);
  EXPECT_EQ(reinterpret_cast<GLXDrawable (*)()>(eglGetProcAddress("glXGetCurrentDrawable"))(), window);
}

TEST_F(GlxTest, ASingleBufferedWindowShowsAtAFlush) {
  const Window window = open_window({GLX_RGBA});
  EXPECT_EQ(get_integer(GL_DOUBLEBUFFER), GL_FALSE);
  glColor3f(0, 1, 0);
  glRectf(-1, -1, 1, 1);
  glFlush();
  EXPECT_EQ(shown(window, 39, 29), green);

  // So small a transfer is done at once, with no command.
  glWindowPos2i(39, 0);
  glDrawPixels(1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &red);
  glFlush();
  EXPECT_EQ(shown(window, 39, 29), red);
}

TEST_F(GlxTest, AMultisampleWindowIsResolved) {
  const Window window = open_window({GLX_RGBA, GLX_DOUBLEBUFFER, GLX_SAMPLES, 4});
  EXPECT_EQ(get_integer(GL_SAMPLES), 4);
  clear(black);
  glRectf(-1, -1, 0.025f, 1);  // To the middle of pixel 20.
  glXSwapBuffers(display, window);
  EXPECT_THAT(shown(window, 20, 5), IsNear(Rgba8{128, 128, 128, 255}));
  glReadBuffer(GL_FRONT);
  EXPECT_EQ(read_pixel(19, 5), white);
}

TEST_F(GlxTest, TheBuffersFollowTheWindowAtAViewportOrASwap) {
  const Window window = open_window({GLX_RGBA, GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 1});
  resize(window, 200, 100);
  glViewport(0, 0, 200, 100);
  clear(green);
  glXSwapBuffers(display, window);
  EXPECT_EQ(shown(window, 199, 99), green);

  resize(window, 300, 20);
  glXSwapBuffers(display, window);
  clear(blue);
  EXPECT_EQ(read_pixel(299, 19), blue);
  EXPECT_EQ(query(window, GLX_WIDTH), 300u);
}

TEST_F(GlxTest, ViewportsAndBindingsThatRepeatAskTheServerNothing) {
  const Window window = open_window();
  const GLXContext context = glXGetCurrentContext();
  const auto requests_for = [&](int repeats) {
    XNoOp(display);
    const unsigned long before = XNextRequest(display);
    for (int i = 0; i < repeats; ++i) {
      glViewport(0, 0, 10 + i % 2, 10);
      glXMakeCurrent(display, None, nullptr);
      glXMakeCurrent(display, window, context);
    }
    XNoOp(display);
    return XNextRequest(display) - before;
  };
  requests_for(2);
  EXPECT_EQ(requests_for(10), requests_for(0));
}

TEST_F(GlxTest, AViewportThatWasSeenBeforeStillShowsANewSize) {
  const Window window = open_window();
  glViewport(0, 0, 200, 100);
  resize(window, 200, 100);
  glViewport(0, 0, 200, 100);
  clear(green);
  EXPECT_EQ(read_pixel(199, 99), green);

  glViewport(0, 0, 10, 10);
  XResizeWindow(display, window, 250, 100);  // The program hears nothing of this.
  glViewport(0, 0, 250, 100);
  clear(blue);
  EXPECT_EQ(read_pixel(249, 99), blue);
}

TEST_F(GlxTest, AViewportShowsANewSizeThoughASubBufferWasCopiedSince) {
  const Window window = open_window();
  const auto copy_sub_buffer = glx_extension<PFNGLXCOPYSUBBUFFERMESAPROC>("glXCopySubBufferMESA");
  glViewport(0, 0, 200, 100);
  copy_sub_buffer(display, window, 0, 0, 10, 10);
  resize(window, 200, 100);
  copy_sub_buffer(display, window, 0, 0, 10, 10);
  glViewport(0, 0, 200, 100);
  clear(green);
  EXPECT_EQ(read_pixel(199, 99), green);
}

TEST_F(GlxTest, BindingAgainShowsANewSize) {
  const Window window = open_window();
  const GLXContext context = glXGetCurrentContext();
  glXMakeCurrent(display, None, nullptr);
  resize(window, 200, 100);
  glXMakeCurrent(display, window, context);
  clear(green);
  EXPECT_EQ(read_pixel(199, 99), green);
}

TEST_F(GlxTest, DrawingGoesOnAfterAnotherThreadSawTheWindowChangeSizeAndBack) {
  const Window window = open_window();
  std::thread([&] {
    for (const int width : {50, 40}) {
      resize(window, width, 30);
      EXPECT_EQ(query(window, GLX_WIDTH), static_cast<unsigned>(width));
    }
  }).join();
  glXSwapBuffers(display, window);
  clear(green);
  glXSwapBuffers(display, window);
  EXPECT_EQ(shown(window, 0, 0), green);
}

TEST_F(GlxTest, ConfigsAreChosenByTheRules) {
  const GLXFBConfig config = choose({GLX_DOUBLEBUFFER, True, GLX_ALPHA_SIZE, 1, GLX_DEPTH_SIZE, 1, GLX_SAMPLES, 3});
  EXPECT_EQ(attribute(config, GLX_BUFFER_SIZE), 32);
  EXPECT_EQ(attribute(config, GLX_DEPTH_SIZE), 24);
  EXPECT_EQ(attribute(config, GLX_STENCIL_SIZE), 0);
  EXPECT_EQ(attribute(config, GLX_SAMPLES), 4);
  EXPECT_EQ(choose({GLX_FBCONFIG_ID, attribute(config, GLX_FBCONFIG_ID), GLX_STEREO, True}), config);
  EXPECT_EQ(choose({GLX_STEREO, True}), nullptr);
  int colour_index[] = {GLX_DOUBLEBUFFER, None};
  EXPECT_EQ(glXChooseVisual(display, 0, colour_index), nullptr);
}

TEST_F(GlxTest, ContextAttributesChooseTheProfileOrRaiseAnError) {
  const GLXFBConfig config = choose({});
  ASSERT_TRUE(glXMakeCurrent(
      display, None, create_context(config, {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 3})));
  expect_tessera();
  EXPECT_EQ(get_integer(GL_CONTEXT_PROFILE_MASK), GL_CONTEXT_CORE_PROFILE_BIT);
  ASSERT_TRUE(glXMakeCurrent(display, None,
                             create_context(config, {GLX_CONTEXT_MAJOR_VERSION_ARB, 2, GLX_CONTEXT_PROFILE_MASK_ARB,
                                                     GLX_CONTEXT_ES_PROFILE_BIT_EXT})));
  EXPECT_THAT(reinterpret_cast<const char*>(glGetString(GL_VERSION)), testing::StartsWith("OpenGL ES 3.2 Tessera"));
  const auto error_for = [&](const Attributes& attributes) {
    EXPECT_EQ(create_context(config, attributes), nullptr);
    return take_error();
  };
  EXPECT_EQ(error_for({GLX_CONTEXT_MAJOR_VERSION_ARB, 5}), BadMatch);
  EXPECT_EQ(error_for({GLX_CONTEXT_PROFILE_MASK_ARB, 3}), glx_error(13));  // GLXBadProfileARB
  EXPECT_EQ(error_for({GLX_CONTEXT_MINOR_VERSION_ARB, 9}), BadMatch);
  EXPECT_EQ(error_for({GLX_WIDTH, 1}), BadValue);
}

TEST_F(GlxTest, GlxWindowsAndPbuffersCanBeDrawnAndReadApart) {
  const GLXFBConfig config = choose({GLX_DOUBLEBUFFER, True});
  const Window window = make_window(attribute(config, GLX_VISUAL_ID), 8, 8);
  const GLXWindow drawable = glXCreateWindow(display, config, window, nullptr);
  const int size[] = {GLX_PBUFFER_WIDTH, 8, GLX_PBUFFER_HEIGHT, 8, None};
  const GLXPbuffer pbuffer = glXCreatePbuffer(display, config, size);
  const GLXContext context = create_context(config);
  ASSERT_TRUE(glXMakeContextCurrent(display, pbuffer, pbuffer, context));
  clear(green);
  ASSERT_TRUE(glXMakeContextCurrent(display, drawable, pbuffer, context));
  glBlitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  ASSERT_TRUE(glXMakeCurrent(display, None, nullptr));
  glXSwapBuffers(display, drawable);
  EXPECT_EQ(shown(window, 7, 7), green);
  glXDestroyPbuffer(display, pbuffer);
  glXDestroyWindow(display, drawable);
}

TEST_F(GlxTest, APixmapMixesWithTheServersDrawing) {
  const Pixmap pixmap = XCreatePixmap(display, DefaultRootWindow(display), 8, 8, 24);
  const GLXFBConfig config = choose({GLX_DRAWABLE_TYPE, GLX_PIXMAP_BIT});
  ASSERT_TRUE(glXMakeCurrent(display, glXCreatePixmap(display, config, pixmap, nullptr), create_context(config)));
  XSetForeground(display, DefaultGC(display, 0), 0xff0000);
  XFillRectangle(display, pixmap, DefaultGC(display, 0), 0, 0, 8, 8);
  glXWaitX();
  clear({0, 0, 8, 4}, green);
  glXWaitGL();
  EXPECT_EQ(shown(pixmap, 0, 3), red);
  EXPECT_EQ(shown(pixmap, 0, 4), green);
}

TEST_F(GlxTest, XFontsBecomeDisplayLists) {
  const Window window = open_window();
  const Font font = XLoadFont(display, "fixed");
  const GLuint list = glGenLists(1);
  glXUseXFont(font, 'R', 1, static_cast<int>(list));
  clear(black);
  glWindowPos2i(4, 10);
  glCallList(list);
  const std::vector<Rgba8> ours = read_pixels({0, 0, 40, 30});

  const GC gc = XCreateGC(display, window, 0, nullptr);
  XSetFont(display, gc, font);
  XSetForeground(display, gc, 0xffffff);
  XDrawString(display, window, gc, 4, 20, "R", 1);
  XFreeGC(display, gc);
  EXPECT_THAT(ours, testing::Contains(white));
  for (int y = 5; y < 25; ++y) {
    for (int x = 0; x < 14; ++x) ASSERT_EQ(ours[y * 40 + x], shown(window, x, 29 - y)) << x << ", " << y;
  }
}

TEST_F(GlxTest, SwapIntervalAndBufferAgeCanBeRead) {
  const Window window = open_window();
  glx_extension<PFNGLXSWAPINTERVALEXTPROC>("glXSwapIntervalEXT")(display, window, 2);
  EXPECT_EQ(glx_extension<PFNGLXGETSWAPINTERVALMESAPROC>("glXGetSwapIntervalMESA")(), 2);
  EXPECT_EQ(query(window, GLX_BACK_BUFFER_AGE_EXT), 0u);
  glXSwapBuffers(display, window);
  EXPECT_EQ(query(window, GLX_BACK_BUFFER_AGE_EXT), 1u);
}

TEST_F(GlxTest, AContextBelongsToOneThreadButAWindowDoesNot) {
  const Window window = open_window();
  const GLXContext mine = glXGetCurrentContext(), theirs = create_context(choose({GLX_DOUBLEBUFFER, True}));
  std::thread([&] {
    EXPECT_FALSE(glXMakeCurrent(display, window, mine));
    EXPECT_EQ(take_error(), BadAccess);
    EXPECT_TRUE(glXMakeCurrent(display, window, theirs));
    clear(green);
    glXMakeCurrent(display, None, nullptr);
  }).join();
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(GlxTest, AFlushShowsWhatWasDrawnBeforeAnotherThreadFlushed) {
  const Window window = open_window({GLX_RGBA});
  const GLXContext theirs = create_context(choose({GLX_DOUBLEBUFFER, False}));
  clear(green);
  std::thread([&] {
    EXPECT_TRUE(glXMakeCurrent(display, window, theirs));
    glFlush();
    glXMakeCurrent(display, None, nullptr);
  }).join();
  glFlush();
  EXPECT_EQ(shown(window, 0, 0), green);
}

TEST_F(GlxTest, AWindowThatHasGoneIsHarmlessAndCannotBeBound) {
  const Window window = open_window();
  const Window never_used = make_window(XVisualIDFromVisual(DefaultVisual(display, 0)), 1, 1);
  glXSwapBuffers(display, window);
  XDestroyWindow(display, window);
  XDestroyWindow(display, never_used);
  clear(red);
  glViewport(0, 0, 500, 500);
  glXSwapBuffers(display, window);
  EXPECT_EQ(take_error(), 0);
  EXPECT_FALSE(glXMakeCurrent(display, never_used, glXGetCurrentContext()));
  EXPECT_EQ(take_error(), glx_error(2));  // GLXBadDrawable
}

TEST_F(GlxTest, TheDisplayMayCloseUnderACurrentContext) {
  open_window({GLX_RGBA});
  clear(red);
  close_display();
  display = XOpenDisplay(nullptr);
  const Window window = open_window();
  clear(green);
  glXSwapBuffers(display, window);
  EXPECT_EQ(shown(window, 0, 0), green);
}

TEST_F(GlxTest, CopyingAContextTakesTheGroupsInTheMask) {
  const Window window = open_window();
  const GLXContext source = glXGetCurrentContext();
  const GLXFBConfig config = choose({GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8});
  const GLXContext copy = glXCreateNewContext(display, config, GLX_RGBA_TYPE, source, True);
  glClearColor(0, 1, 0, 1);
  glEnable(GL_BLEND);
  glLineWidth(3);
  glBindTexture(GL_TEXTURE_2D, 7);
  glXCopyContext(display, source, copy, GL_COLOR_BUFFER_BIT | GL_TEXTURE_BIT);
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_2D), 7);
  ASSERT_TRUE(glXMakeCurrent(display, window, copy));
  glClear(GL_COLOR_BUFFER_BIT);
  EXPECT_EQ(read_pixel(0, 0), green);
  EXPECT_TRUE(glIsEnabled(GL_BLEND));
  EXPECT_EQ(get_integer(GL_TEXTURE_BINDING_2D), 7);
  EXPECT_EQ(get_integer(GL_LINE_WIDTH), 1);
  glXCopyContext(display, source, copy, GL_ALL_ATTRIB_BITS);
  EXPECT_EQ(take_error(), BadAccess);
}

TEST_F(GlxTest, CopyingASubBufferShowsOnlyThatArea) {
  const Window window = open_window();
  clear(red);
  glXSwapBuffers(display, window);
  clear(green);
  glx_extension<PFNGLXCOPYSUBBUFFERMESAPROC>("glXCopySubBufferMESA")(display, window, -5, 0, 15, 10);
  EXPECT_EQ(shown(window, 9, 20), green);
  EXPECT_EQ(shown(window, 9, 19), red);
  glReadBuffer(GL_FRONT);
  EXPECT_EQ(read_pixel(9, 9), green);
  EXPECT_EQ(read_pixel(10, 9), red);
}

TEST_F(GlxTest, TheRendererIsKnownBeforeAnyContext) {
  const auto integer = glx_extension<PFNGLXQUERYRENDERERINTEGERMESAPROC>("glXQueryRendererIntegerMESA");
  unsigned version[2] = {};
  EXPECT_TRUE(integer(display, 0, 0, GLX_RENDERER_OPENGL_ES2_PROFILE_VERSION_MESA, version));
  EXPECT_THAT(version, testing::ElementsAre(3, 2));
  EXPECT_FALSE(integer(display, 0, 1, GLX_RENDERER_ACCELERATED_MESA, version));
  const auto string = glx_extension<PFNGLXQUERYRENDERERSTRINGMESAPROC>("glXQueryRendererStringMESA");
  EXPECT_THAT(string(display, 0, 0, GLX_RENDERER_DEVICE_ID_MESA), testing::StartsWith("Tessera"));
}

}  // namespace
}  // namespace tessera::test
