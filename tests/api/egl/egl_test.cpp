// EGL as programs use it: displays, configs, surfaces, contexts, syncs and their errors.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <thread>

#include "api/gl_test.h"

#define EXPECT_EGL_ERROR(error, call)           \
  do {                                          \
    EXPECT_FALSE(call);                         \
    EXPECT_EQ(eglGetError(), error) << (#call); \
  } while (false)

namespace tessera::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Attributes = std::vector<EGLint>;

template <class Function>
Function extension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

Attributes terminated(Attributes attributes) {
  attributes.push_back(EGL_NONE);
  return attributes;
}

Attributes version(int major, int minor, Attributes more = {}) {
  more.insert(more.end(), {EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor});
  return more;
}

std::string renderer() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

Rgba8 clear_and_read(float r, float g, float b, float a) {
  glClearColor(r, g, b, a);
  glClear(GL_COLOR_BUFFER_BIT);
  return read_pixel(0, 0);
}

class EglTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(eglInitialize(display, nullptr, nullptr));
    ASSERT_STREQ(eglQueryString(display, EGL_VENDOR), "Tessera");
    ASSERT_TRUE(eglBindAPI(EGL_OPENGL_API));
  }
  void TearDown() override {
    EXPECT_TRUE(eglReleaseThread());
    EXPECT_TRUE(eglTerminate(display));
  }

  std::vector<EGLConfig> choose(Attributes wanted) const {
    wanted.insert(wanted.begin(), {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT});
    std::vector<EGLConfig> found(256);
    EGLint count = 0;
    EXPECT_TRUE(eglChooseConfig(display, terminated(wanted).data(), found.data(), found.size(), &count));
    found.resize(count);
    return found;
  }
  EGLConfig rgba8() const { return choose({EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8}).at(0); }
  EGLint attribute(EGLConfig config, EGLint name) const {
    EGLint value = -1;
    EXPECT_TRUE(eglGetConfigAttrib(display, config, name, &value));
    return value;
  }
  EGLContext create_context(const Attributes& attributes = version(3, 3), EGLConfig config = EGL_NO_CONFIG_KHR,
                            EGLContext share = EGL_NO_CONTEXT) const {
    return eglCreateContext(display, config, share, terminated(attributes).data());
  }
  EGLSurface create_pbuffer(EGLConfig config, const Attributes& attributes = {EGL_WIDTH, 4, EGL_HEIGHT, 2}) const {
    return eglCreatePbufferSurface(display, config, terminated(attributes).data());
  }
  bool bind(EGLContext context, EGLSurface surface = EGL_NO_SURFACE) const {
    return eglMakeCurrent(display, surface, surface, context);
  }

  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
};

TEST_F(EglTest, DefaultSurfacelessAndDeviceDisplaysAllRender) {
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  ASSERT_TRUE(extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(1, &device, &count));
  ASSERT_EQ(count, 1);
  for (const EGLDisplay each :
       {display, eglGetDisplay(EGL_DEFAULT_DISPLAY), eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr)}) {
    display = each;
    EGLint major = 0, minor = 0;
    ASSERT_TRUE(eglInitialize(display, &major, &minor));
    EXPECT_EQ(major * 10 + minor, 15);
    ASSERT_TRUE(bind(create_context(), create_pbuffer(rgba8())));
    EXPECT_THAT(renderer(), StartsWith("Tessera"));
    EXPECT_EQ(clear_and_read(0, 1, 0, 1), green);
    EGLAttrib owner = 0;
    EXPECT_TRUE(
        extension<PFNEGLQUERYDISPLAYATTRIBEXTPROC>("eglQueryDisplayAttribEXT")(display, EGL_DEVICE_EXT, &owner));
    EXPECT_EQ(owner, reinterpret_cast<EGLAttrib>(device));
    EXPECT_TRUE(eglTerminate(display));
  }
  const auto query = extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  EXPECT_STREQ(query(device, EGL_RENDERER_EXT), "Tessera");
  EXPECT_EGL_ERROR(EGL_BAD_PARAMETER, query(device, EGL_VERSION));
  EXPECT_EGL_ERROR(EGL_BAD_DEVICE_EXT, query(&count, EGL_EXTENSIONS));
  const EGLAttrib unknown[] = {EGL_WIDTH, 1, EGL_NONE};
  EXPECT_EGL_ERROR(EGL_BAD_ATTRIBUTE, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, unknown));
}

TEST_F(EglTest, AdvertisesItsPlatformsAndDeclinesOthers) {
  EXPECT_THAT(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), HasSubstr("EGL_MESA_platform_surfaceless"));
  EXPECT_THAT(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), HasSubstr("EGL_EXT_platform_device"));
  EXPECT_EQ(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr), display);
  EXPECT_EGL_ERROR(EGL_BAD_PARAMETER, eglGetPlatformDisplay(EGL_PLATFORM_GBM_KHR, EGL_DEFAULT_DISPLAY, nullptr));
  EXPECT_EGL_ERROR(EGL_BAD_NATIVE_WINDOW, eglCreateWindowSurface(display, rgba8(), 1, nullptr));
  EXPECT_EGL_ERROR(EGL_BAD_CONFIG, eglCreatePixmapSurface(display, nullptr, 1, nullptr));
}

TEST_F(EglTest, ConfigsSortAsTheSpecificationSays) {
  EXPECT_EQ(attribute(choose({}).at(0), EGL_BUFFER_SIZE), 16);  // No channel was asked for, so smallest first.
  const EGLConfig deepest = choose({EGL_RED_SIZE, 1, EGL_DEPTH_SIZE, 17, EGL_SAMPLES, 3}).at(0);
  EXPECT_EQ(attribute(deepest, EGL_RED_SIZE), 8);
  EXPECT_EQ(attribute(deepest, EGL_ALPHA_SIZE), 0);
  EXPECT_EQ(attribute(deepest, EGL_DEPTH_SIZE), 24);
  EXPECT_EQ(attribute(deepest, EGL_STENCIL_SIZE), 0);
  EXPECT_EQ(attribute(deepest, EGL_SAMPLES), 4);
  EXPECT_THAT(choose({EGL_CONFIG_ID, attribute(deepest, EGL_CONFIG_ID), EGL_SAMPLES, 8}),
              testing::ElementsAre(deepest));
  EXPECT_THAT(choose({EGL_SURFACE_TYPE, EGL_WINDOW_BIT}), testing::IsEmpty());
}

TEST_F(EglTest, ConfigCallsCheckTheirArguments) {
  EGLint value = 0;
  EXPECT_EGL_ERROR(EGL_BAD_ATTRIBUTE, eglChooseConfig(display, terminated({EGL_WIDTH, 1}).data(), nullptr, 0, &value));
  EXPECT_EGL_ERROR(EGL_BAD_ATTRIBUTE,
                   eglChooseConfig(display, terminated({EGL_RED_SIZE, -2}).data(), nullptr, 0, &value));
  EXPECT_EGL_ERROR(EGL_BAD_PARAMETER, eglGetConfigs(display, nullptr, 0, nullptr));
  EXPECT_EGL_ERROR(EGL_BAD_CONFIG, eglGetConfigAttrib(display, &value, EGL_RED_SIZE, &value));
  EXPECT_EGL_ERROR(EGL_BAD_ATTRIBUTE, eglGetConfigAttrib(display, rgba8(), EGL_WIDTH, &value));
}

TEST_F(EglTest, EveryConfigGivesTheFramebufferThatItDescribes) {
  const auto bits = [](GLenum attachment, GLenum name) {
    GLint value = 0;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &value);
    if (value != GL_NONE) glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, attachment, name, &value);
    return value;
  };
  const EGLContext context = create_context();
  for (const EGLConfig config : choose({})) {
    SCOPED_TRACE(attribute(config, EGL_CONFIG_ID));
    ASSERT_TRUE(bind(context, create_pbuffer(config)));
    EXPECT_EQ(bits(GL_BACK_LEFT, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE), attribute(config, EGL_GREEN_SIZE));
    EXPECT_EQ(bits(GL_BACK_LEFT, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE), attribute(config, EGL_ALPHA_SIZE));
    EXPECT_EQ(bits(GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE), attribute(config, EGL_DEPTH_SIZE));
    EXPECT_EQ(bits(GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE), attribute(config, EGL_STENCIL_SIZE));
    EXPECT_EQ(get_integer(GL_SAMPLES), attribute(config, EGL_SAMPLES));
    EXPECT_EQ(clear_and_read(1, 0, 0, 1), red);
  }
}

TEST_F(EglTest, SrgbPbufferEncodes) {
  const Attributes srgb = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB};
  ASSERT_TRUE(bind(create_context(), create_pbuffer(rgba8(), srgb)));
  EXPECT_THAT(clear_and_read(0.5f, 0, 0, 1), IsNear(Rgba8{128, 0, 0, 255}));
  glEnable(GL_FRAMEBUFFER_SRGB);
  EXPECT_THAT(clear_and_read(0.5f, 0, 0, 1), IsNear(Rgba8{188, 0, 0, 255}));
  EXPECT_EGL_ERROR(EGL_BAD_MATCH, create_pbuffer(choose({}).at(0), srgb));
}

TEST_F(EglTest, AnSrgbPbufferWithoutAlphaEncodesInEs) {
  ASSERT_TRUE(eglBindAPI(EGL_OPENGL_ES_API));
  const EGLSurface surface = create_pbuffer(choose({EGL_RED_SIZE, 8}).at(0),
                                            {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB});
  ASSERT_TRUE(bind(create_context(version(3, 0)), surface));
  EXPECT_THAT(clear_and_read(0.5f, 0, 0, 1), IsNear(Rgba8{188, 0, 0, 255}));
}

TEST_F(EglTest, PbufferSizesAreChecked) {
  const EGLint limit = attribute(rgba8(), EGL_MAX_PBUFFER_WIDTH);
  EXPECT_EGL_ERROR(EGL_BAD_PARAMETER, create_pbuffer(rgba8(), {EGL_WIDTH, -1}));
  EXPECT_EGL_ERROR(EGL_BAD_ALLOC, create_pbuffer(rgba8(), {EGL_WIDTH, limit + 1}));
  EGLint width = -1;
  EXPECT_TRUE(eglQuerySurface(display, create_pbuffer(rgba8(), {EGL_WIDTH, limit + 1, EGL_LARGEST_PBUFFER, EGL_TRUE}),
                              EGL_WIDTH, &width));
  EXPECT_EQ(width, limit);
  const EGLSurface empty = create_pbuffer(rgba8(), {});
  EXPECT_TRUE(eglQuerySurface(display, empty, EGL_WIDTH, &width));
  EXPECT_EQ(width, 0);
  ASSERT_TRUE(bind(create_context(), empty));
  glClear(GL_COLOR_BUFFER_BIT);
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

TEST_F(EglTest, VersionAndFlagsChooseTheProfile) {
  const auto profile_for = [&](const Attributes& request) {
    EXPECT_TRUE(bind(create_context(request))) << testing::PrintToString(request);
    EXPECT_EQ(get_integer(GL_MAJOR_VERSION) * 10 + get_integer(GL_MINOR_VERSION), 46);
    return get_integer(GL_CONTEXT_PROFILE_MASK);
  };
  const Attributes forward = {EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, EGL_TRUE};
  const Attributes compatible = {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT};
  for (const Attributes& request : {version(3, 2), version(4, 6), version(3, 0, forward), version(3, 1, forward)}) {
    EXPECT_EQ(profile_for(request), GL_CONTEXT_CORE_PROFILE_BIT) << testing::PrintToString(request);
  }
  for (const Attributes& request : {Attributes{}, version(2, 1), version(3, 0), version(3, 3, compatible)}) {
    EXPECT_EQ(profile_for(request), GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) << testing::PrintToString(request);
  }
  ASSERT_TRUE(bind(create_context(version(3, 3, {EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR}))));
  EXPECT_EQ(get_integer(GL_CONTEXT_FLAGS), GL_CONTEXT_FLAG_DEBUG_BIT);
}

TEST_F(EglTest, ARequestFor31GetsThatVersionWithCompatibility) {
  ASSERT_TRUE(bind(create_context(version(3, 1))));
  EXPECT_EQ(get_integer(GL_MAJOR_VERSION) * 10 + get_integer(GL_MINOR_VERSION), 31);
  EXPECT_THAT(reinterpret_cast<const char*>(glGetString(GL_VERSION)), testing::StartsWith("3.1 Tessera"));
  EXPECT_THAT(reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS)), HasSubstr("GL_ARB_compatibility"));
  glBindBuffer(GL_ARRAY_BUFFER, 7);  // The core profile refuses a name that was not generated.
  EXPECT_TRUE(glIsBuffer(7));
}

TEST_F(EglTest, ImpossibleRequestsFail) {
  for (const Attributes& request :
       {version(3, 4), version(4, 7), version(-1, 0), version(3, 1 << 30),
        version(2, 1, {EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, EGL_TRUE}),
        version(3, 3, {EGL_CONTEXT_OPENGL_PROFILE_MASK, 3}),
        version(3, 3, {EGL_CONTEXT_OPENGL_ROBUST_ACCESS, 1, EGL_CONTEXT_OPENGL_NO_ERROR_KHR, 1})}) {
    SCOPED_TRACE(testing::PrintToString(request));
    EXPECT_EGL_ERROR(EGL_BAD_MATCH, create_context(request));
  }
  EXPECT_EGL_ERROR(EGL_BAD_ATTRIBUTE, create_context({EGL_WIDTH, 1}));
  EXPECT_EGL_ERROR(EGL_BAD_ATTRIBUTE, create_context({EGL_CONTEXT_FLAGS_KHR, 8}));
  EXPECT_EGL_ERROR(EGL_BAD_CONTEXT, create_context(version(3, 3), EGL_NO_CONFIG_KHR, &display));
  EXPECT_EGL_ERROR(EGL_BAD_PARAMETER, eglBindAPI(EGL_OPENVG_API));
  const Attributes notified = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET};
  EXPECT_EGL_ERROR(EGL_BAD_MATCH, create_context(notified, EGL_NO_CONFIG_KHR, create_context({})));
}

TEST_F(EglTest, EachVersionOfEsGetsTheHighestThatIsCompatible) {
  ASSERT_TRUE(eglBindAPI(EGL_OPENGL_ES_API));
  const auto version_for = [&](const Attributes& request) -> std::string {
    return bind(create_context(request)) ? reinterpret_cast<const char*>(glGetString(GL_VERSION)) : "";
  };
  EXPECT_THAT(version_for({}), StartsWith("OpenGL ES-CM 1.1 Tessera"));
  for (const Attributes& request : {version(2, 0), version(3, 0), version(3, 2)})
    EXPECT_THAT(version_for(request), StartsWith("OpenGL ES 3.2 Tessera"));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glEnable(GL_PROGRAM_POINT_SIZE));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glBindBuffer(GL_QUERY_BUFFER, 0));
  EXPECT_EGL_ERROR(EGL_BAD_MATCH, create_context(version(3, 3)));
}

TEST_F(EglTest, AContextWithoutErrorsReportsNone) {
  ASSERT_TRUE(bind(create_context(version(4, 6, {EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE}))));
  EXPECT_EQ(get_integer(GL_CONTEXT_FLAGS), GL_CONTEXT_FLAG_NO_ERROR_BIT);
  EXPECT_GL_ERROR(GL_NO_ERROR, glBindVertexArray(5));
}

TEST_F(EglTest, DebugCallbackGetsTheCallTheLabelAndTheReason) {
  const auto control = extension<PFNEGLDEBUGMESSAGECONTROLKHRPROC>("eglDebugMessageControlKHR");
  const auto label = extension<PFNEGLLABELOBJECTKHRPROC>("eglLabelObjectKHR");
  std::string heard;
  ASSERT_EQ(label(display, EGL_OBJECT_DISPLAY_KHR, display, &heard), EGL_SUCCESS);
  control([](EGLenum, const char* command, EGLint, EGLLabelKHR, EGLLabelKHR object,
             const char* message) { *static_cast<std::string*>(object) = std::string(command) + ": " + message; },
          nullptr);
  EXPECT_EGL_ERROR(EGL_BAD_MATCH, create_context(version(4, 7)));
  control(nullptr, nullptr);
  label(display, EGL_OBJECT_DISPLAY_KHR, display, nullptr);
  EXPECT_THAT(heard, StartsWith("eglCreateContext: "));
  EXPECT_THAT(heard, HasSubstr("no version 4.7"));
}

TEST_F(EglTest, WhatADebugCallbackThrowsReachesTheCaller) {
  const auto control = extension<PFNEGLDEBUGMESSAGECONTROLKHRPROC>("eglDebugMessageControlKHR");
  control([](EGLenum code, const char*, EGLint, EGLLabelKHR, EGLLabelKHR, const char*) { throw code; }, nullptr);
  EXPECT_THROW(create_context(version(4, 7)), EGLenum);
  control(nullptr, nullptr);
  EXPECT_TRUE(bind(create_context()));
}

TEST_F(EglTest, SurfacelessContextDrawsIntoFramebufferObjects) {
  ASSERT_TRUE(bind(create_context()));
  EXPECT_EQ(glCheckFramebufferStatus(GL_FRAMEBUFFER), GLenum{GL_FRAMEBUFFER_UNDEFINED});
  make_target(GL_RGBA8, 2, 2);
  EXPECT_EQ(clear_and_read(0, 0, 1, 1), blue);
}

TEST_F(EglTest, MakeCurrentChecksItsArgumentsAndKeepsTheOldBinding) {
  const EGLContext context = create_context(version(3, 3), rgba8());
  const EGLSurface surface = create_pbuffer(rgba8());
  ASSERT_TRUE(bind(context, surface));
  EXPECT_EGL_ERROR(EGL_BAD_MATCH, bind(context, create_pbuffer(choose({}).at(0))));
  EXPECT_EGL_ERROR(EGL_BAD_MATCH, eglMakeCurrent(display, surface, EGL_NO_SURFACE, context));
  EXPECT_EGL_ERROR(EGL_BAD_SURFACE, bind(context, context));
  EXPECT_EGL_ERROR(EGL_BAD_CONTEXT, bind(surface, surface));
  EXPECT_EQ(clear_and_read(1, 1, 1, 1), white);
  EXPECT_TRUE(eglSwapBuffers(display, surface));
  EXPECT_EQ(read_pixel(0, 0), white);
}

TEST_F(EglTest, DrawAndReadSurfacesMayDiffer) {
  const EGLContext context = create_context();
  const EGLSurface first = create_pbuffer(rgba8());
  ASSERT_TRUE(bind(context, first));
  clear_and_read(1, 0, 0, 1);
  ASSERT_TRUE(eglMakeCurrent(display, create_pbuffer(rgba8()), first, context));
  EXPECT_EQ(clear_and_read(0, 1, 0, 1), red);
}

TEST_F(EglTest, CurrentObjectsOutliveDestructionAndTermination) {
  const EGLContext context = create_context();
  const EGLSurface surface = create_pbuffer(rgba8());
  ASSERT_TRUE(bind(context, surface));
  EXPECT_TRUE(eglDestroySurface(display, surface));
  EXPECT_EGL_ERROR(EGL_BAD_SURFACE, eglDestroySurface(display, surface));
  EXPECT_TRUE(eglTerminate(display));
  EXPECT_EGL_ERROR(EGL_NOT_INITIALIZED, eglDestroyContext(display, context));
  EXPECT_EQ(clear_and_read(0, 1, 0, 1), green);
  EXPECT_TRUE(bind(EGL_NO_CONTEXT));
  ASSERT_TRUE(eglInitialize(display, nullptr, nullptr));
  EXPECT_NE(create_context(), context);
  EXPECT_EGL_ERROR(EGL_BAD_CONTEXT, bind(context));
}

TEST_F(EglTest, OnlySharingContextsSeeEachOthersObjects) {
  const EGLContext first = create_context();
  ASSERT_TRUE(bind(first));
  const GLuint buffer = make_buffer(GL_ARRAY_BUFFER, std::vector{1, 2});
  ASSERT_TRUE(bind(create_context(version(3, 3), EGL_NO_CONFIG_KHR, first)));
  EXPECT_TRUE(eglDestroyContext(display, first));
  EXPECT_TRUE(glIsBuffer(buffer));
  ASSERT_TRUE(bind(create_context()));
  EXPECT_FALSE(glIsBuffer(buffer));
}

TEST_F(EglTest, ContextsAndSurfacesBelongToOneThreadUntilItEnds) {
  const EGLContext mine = create_context();
  const EGLContext theirs = create_context();
  const EGLSurface surface = create_pbuffer(rgba8());
  ASSERT_TRUE(bind(mine, surface));
  std::thread([&] {
    EXPECT_EGL_ERROR(EGL_BAD_ACCESS, bind(mine));
    EXPECT_EGL_ERROR(EGL_BAD_ACCESS, bind(theirs, surface));
    EXPECT_TRUE(bind(theirs));
  }).join();
  EXPECT_EQ(eglGetError(), EGL_SUCCESS);
  EXPECT_TRUE(bind(theirs, surface));
}

TEST_F(EglTest, ManyThreadsDrawAtOnce) {
  const EGLContext root = create_context();
  std::vector<std::jthread> threads;
  for (uint8_t index = 0; index < 12; ++index) {
    threads.emplace_back([&, index] {
      eglBindAPI(EGL_OPENGL_API);
      const EGLContext context = create_context(version(3, 3), EGL_NO_CONFIG_KHR, index % 2 ? root : EGL_NO_CONTEXT);
      const EGLSurface surface = create_pbuffer(rgba8(), {EGL_WIDTH, 100, EGL_HEIGHT, 100});
      ASSERT_TRUE(bind(context, surface));
      const GLuint program =
          use_fragment_shader("uniform vec2 tag; out vec4 colour; void main() { colour = vec4(tag / 255.0, 0, 1); }");
      for (uint8_t frame = 0; frame < 20; ++frame) {
        ASSERT_TRUE(bind(context, surface));
        glUniform2f(glGetUniformLocation(program, "tag"), index, frame);
        fill_viewport();
        EXPECT_EQ(read_pixel(99, 70), (Rgba8{index, frame, 0, 255}));
        ASSERT_TRUE(bind(EGL_NO_CONTEXT));
      }
    });
  }
}

TEST_F(EglTest, FencesSignalForAnyThread) {
  EXPECT_EGL_ERROR(EGL_BAD_MATCH, eglCreateSync(display, EGL_SYNC_FENCE, nullptr));
  ASSERT_TRUE(bind(create_context(), create_pbuffer(rgba8())));
  EXPECT_EGL_ERROR(EGL_BAD_PARAMETER, eglCreateSync(display, EGL_SYNC_CL_EVENT, nullptr));
  glClear(GL_COLOR_BUFFER_BIT);
  const EGLSync sync = eglCreateSync(display, EGL_SYNC_FENCE, nullptr);
  std::thread([&] { EXPECT_EQ(eglClientWaitSync(display, sync, 0, EGL_FOREVER), EGL_CONDITION_SATISFIED); }).join();
  EGLAttrib status = 0;
  EXPECT_TRUE(eglGetSyncAttrib(display, sync, EGL_SYNC_STATUS, &status));
  EXPECT_EQ(status, EGL_SIGNALED);
  EXPECT_TRUE(eglWaitSync(display, sync, 0));
  EXPECT_EGL_ERROR(EGL_BAD_PARAMETER, eglWaitSync(display, sync, 1));
  EXPECT_TRUE(eglDestroySync(display, sync));
  EXPECT_EGL_ERROR(EGL_BAD_PARAMETER, eglDestroySync(display, sync));
}

TEST_F(EglTest, ExtensionFunctionsDispatchWithNoOtherVendor) {
  const auto create = extension<PFNEGLCREATESYNCKHRPROC>("eglCreateSyncKHR");
  ASSERT_NE(create, nullptr);
  ASSERT_TRUE(bind(create_context()));
  EXPECT_EGL_ERROR(EGL_BAD_DISPLAY, create(&display, EGL_SYNC_FENCE_KHR, nullptr));
  EXPECT_EGL_ERROR(EGL_BAD_ATTRIBUTE, create(display, EGL_SYNC_REUSABLE_KHR, nullptr));
  const EGLSyncKHR sync = create(display, EGL_SYNC_FENCE_KHR, nullptr);
  EGLint type = 0;
  EXPECT_TRUE(extension<PFNEGLGETSYNCATTRIBKHRPROC>("eglGetSyncAttribKHR")(display, sync, EGL_SYNC_TYPE_KHR, &type));
  EXPECT_EQ(type, EGL_SYNC_FENCE_KHR);
  EXPECT_TRUE(extension<PFNEGLDESTROYSYNCKHRPROC>("eglDestroySyncKHR")(display, sync));
}

TEST_F(EglTest, APbufferServesAsATextureUntilItIsReleased) {
  const EGLSurface picture = create_pbuffer(
      rgba8(), {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGB, EGL_TEXTURE_TARGET, EGL_TEXTURE_2D});
  const EGLContext context = create_context();
  ASSERT_TRUE(bind(context, picture));
  clear_and_read(0, 1, 0, 0);
  const EGLSurface plain = create_pbuffer(rgba8());
  ASSERT_TRUE(bind(context, plain));
  EXPECT_EGL_ERROR(EGL_BAD_MATCH, eglBindTexImage(display, plain, EGL_BACK_BUFFER));
  glBindVertexArray(generate(glGenVertexArrays));
  use_fragment_shader(
      "#version 330\nuniform sampler2D s; out vec4 color; void main() { color = texture(s, vec2(0)); }");
  const auto sampled = [] {
    fill_viewport();
    return read_pixel(0, 0);
  };

  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D, texture);
  ASSERT_TRUE(eglBindTexImage(display, picture, EGL_BACK_BUFFER));
  EXPECT_EQ(sampled(), green);
  EXPECT_EGL_ERROR(EGL_BAD_ACCESS, eglBindTexImage(display, picture, EGL_BACK_BUFFER));
  glDeleteTextures(1, &texture);
  ASSERT_TRUE(eglBindTexImage(display, picture, EGL_BACK_BUFFER));
  EXPECT_EQ(sampled(), green);
  ASSERT_TRUE(eglReleaseTexImage(display, picture, EGL_BACK_BUFFER));
  EXPECT_EQ(sampled(), black);
}

TEST_F(EglTest, TheRobustFlagIsOnlyForOpenGl) {
  const Attributes flagged = version(3, 0, {EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR});
  EXPECT_TRUE(create_context(flagged));
  eglBindAPI(EGL_OPENGL_ES_API);
  EXPECT_EGL_ERROR(EGL_BAD_ATTRIBUTE, create_context(flagged));
}

}  // namespace
}  // namespace tessera::test
