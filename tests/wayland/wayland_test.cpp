// EGL windows on a real compositor, judged by its screenshots.
#include <wayland-client.h>
#include <wayland-egl.h>
// After Wayland's headers, whose types it then takes for the native ones.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "wayland/weston.h"
#include "xdg-shell.h"

namespace tessera::test {
namespace {

// A connection with one full-screen surface, ready for its first buffer.
struct Client {
  Client() {
    static constexpr wl_registry_listener registry_listener = {.global = add_global};
    static constexpr xdg_surface_listener role_listener = {
        .configure = [](void*, xdg_surface* role, uint32_t serial) { xdg_surface_ack_configure(role, serial); }};
    wl_registry_add_listener(registry, &registry_listener, this);
    wl_display_roundtrip(display);
    surface = wl_compositor_create_surface(compositor);
    role = xdg_wm_base_get_xdg_surface(shell, surface);
    xdg_surface_add_listener(role, &role_listener, nullptr);
    toplevel = xdg_surface_get_toplevel(role);
    xdg_toplevel_set_fullscreen(toplevel, nullptr);
    wl_surface_commit(surface);
    wl_display_roundtrip(display);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() {
    for (void* proxy : std::initializer_list<void*>{toplevel, role, surface, shell, compositor, registry}) {
      wl_proxy_destroy(static_cast<wl_proxy*>(proxy));
    }
    wl_display_disconnect(display);
  }

  static void add_global(void* data, wl_registry* registry, uint32_t name, const char* interface, uint32_t version) {
    auto& self = *static_cast<Client*>(data);
    if (std::string_view(interface) == "wl_compositor") {
      self.compositor = static_cast<wl_compositor*>(
          wl_registry_bind(registry, name, &wl_compositor_interface, std::min(version, 5U)));
    } else if (std::string_view(interface) == "xdg_wm_base") {
      self.shell = static_cast<xdg_wm_base*>(wl_registry_bind(registry, name, &xdg_wm_base_interface, 1));
    }
  }

  wl_display* display = wl_display_connect(nullptr);
  wl_registry* registry = wl_display_get_registry(display);
  wl_compositor* compositor = nullptr;
  xdg_wm_base* shell = nullptr;
  wl_surface* surface = nullptr;
  xdg_surface* role = nullptr;
  xdg_toplevel* toplevel = nullptr;
};

class WaylandTest : public testing::Test {
 protected:
  static constexpr int size = Weston::screen_size;

  void TearDown() override {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
    if (window_) wl_egl_window_destroy(window_);
  }

  void open_window(int side, EGLint alpha_bits = 0, EGLint samples = 0) {
    ASSERT_TRUE(eglInitialize(display_, nullptr, nullptr));
    eglBindAPI(EGL_OPENGL_API);
    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8,       EGL_ALPHA_SIZE,
                             alpha_bits,          EGL_SAMPLES,    samples,      EGL_NONE};
    EGLint count = 0;
    ASSERT_TRUE(eglChooseConfig(display_, wanted, &config_, 1, &count) && count == 1);
    window_ = wl_egl_window_create(client_.surface, side, side);
    surface_ = eglCreatePlatformWindowSurface(display_, config_, window_, nullptr);
    ASSERT_TRUE(eglMakeCurrent(display_, surface_, surface_, eglCreateContext(display_, config_, nullptr, nullptr)));
    ASSERT_THAT(reinterpret_cast<const char*>(glGetString(GL_RENDERER)), testing::StartsWith("Tessera"));
  }

  static void fill(const Rect& rect, Rgba8 colour) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(rect.x, rect.y, rect.width, rect.height);
    const auto fraction = [](uint8_t value) { return static_cast<float>(value) / 255; };
    glClearColor(fraction(colour.r), fraction(colour.g), fraction(colour.b), fraction(colour.a));
    glClear(GL_COLOR_BUFFER_BIT);
  }

  EGLint query(EGLint attribute) const {
    EGLint value = -1;
    eglQuerySurface(display_, surface_, attribute, &value);
    return value;
  }

  // The screen's pixels at these places.
  std::vector<Rgba8> on_screen(std::initializer_list<std::pair<int, int>> places) const {
    EXPECT_GE(wl_display_roundtrip(client_.display), 0);
    const std::vector<Rgba8> screen = weston_.screenshot();
    std::vector<Rgba8> pixels;
    for (const auto& [x, y] : places) pixels.push_back(screen.at(y * size + x));
    return pixels;
  }

  Weston weston_;
  Client client_;
  EGLDisplay display_ = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, client_.display, nullptr);
  EGLConfig config_ = nullptr;
  wl_egl_window* window_ = nullptr;
  EGLSurface surface_ = EGL_NO_SURFACE;
};

using testing::ElementsAre;

TEST_F(WaylandTest, ShowsThePictureUprightAndOpaque) {
  open_window(size);
  fill({0, 0, size, size}, {0, 0, 255, 0});
  fill({0, 0, 8, 4}, red);
  ASSERT_TRUE(eglSwapBuffers(display_, surface_));
  EXPECT_THAT(on_screen({{7, 3}, {8, 3}, {7, 4}, {0, size - 1}}), ElementsAre(red, blue, blue, blue));
}

TEST_F(WaylandTest, ResolvesSamples) {
  open_window(size, 8, 4);
  fill({0, 0, size, size}, green);
  ASSERT_TRUE(eglSwapBuffers(display_, surface_));
  EXPECT_THAT(on_screen({{30, 30}}), ElementsAre(green));
}

TEST_F(WaylandTest, AResizeHoldsForTheNextFrame) {
  open_window(size / 2);
  fill({0, 0, size, size}, red);
  ASSERT_TRUE(eglSwapBuffers(display_, surface_));
  EXPECT_THAT(on_screen({{0, 0}, {size / 2, size / 2}}), ElementsAre(black, red));

  wl_egl_window_resize(window_, size, size, 0, 0);
  fill({0, 0, size, size}, green);
  ASSERT_TRUE(eglSwapBuffers(display_, surface_));
  EXPECT_THAT(on_screen({{0, 0}, {size - 1, size - 1}}), ElementsAre(green, green));
  int width = 0, height = 0;
  wl_egl_window_get_attached_size(window_, &width, &height);
  EXPECT_THAT((std::array{width, height, query(EGL_WIDTH)}), testing::Each(size));
}

// Frames go to the compositor in several buffers, and each must catch up on the damage that it missed.
TEST_F(WaylandTest, DamageAccumulatesAcrossFrames) {
  const auto swap_with_damage =
      reinterpret_cast<PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC>(eglGetProcAddress("eglSwapBuffersWithDamageKHR"));
  open_window(size);
  EXPECT_EQ(query(EGL_BUFFER_AGE_EXT), 0);
  fill({0, 0, size, size}, blue);
  ASSERT_TRUE(eglSwapBuffers(display_, surface_));
  for (int frame = 0; frame < 6; ++frame) {
    eglSwapInterval(display_, frame / 3);
    EXPECT_EQ(query(EGL_BUFFER_AGE_EXT), 1);
    const EGLint damage[] = {frame * 8, 2, 4, 4};
    fill({damage[0], damage[1], damage[2], damage[3]}, red);
    ASSERT_TRUE(swap_with_damage(display_, surface_, damage, 1));
  }
  // New damage from the program makes the compositor repaint everything from the last buffer.
  wl_surface_damage(client_.surface, 0, 0, size, size);
  wl_surface_commit(client_.surface);
  EXPECT_THAT(on_screen({{0, 2}, {16, 2}, {32, 2}, {43, 5}, {44, 5}, {0, 6}}),
              ElementsAre(red, red, red, red, blue, blue));
}

TEST_F(WaylandTest, AWindowHasOneSurfaceAtATime) {
  open_window(size);
  EXPECT_EQ(eglCreatePlatformWindowSurface(display_, config_, window_, nullptr), EGL_NO_SURFACE);
  EXPECT_EQ(eglGetError(), EGL_BAD_ALLOC);
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  ASSERT_TRUE(eglDestroySurface(display_, surface_));
  // GLFW uses the extension's name.
  const auto create = reinterpret_cast<PFNEGLCREATEPLATFORMWINDOWSURFACEEXTPROC>(
      eglGetProcAddress("eglCreatePlatformWindowSurfaceEXT"));
  EXPECT_NE(create(display_, config_, window_, nullptr), EGL_NO_SURFACE);
}

TEST_F(WaylandTest, ADestroyedWindowGivesAnError) {
  open_window(size);
  ASSERT_TRUE(eglSwapBuffers(display_, surface_));
  wl_egl_window_destroy(std::exchange(window_, nullptr));
  EXPECT_FALSE(eglSwapBuffers(display_, surface_));
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_WINDOW);
}

TEST_F(WaylandTest, ALostCompositorGivesErrors) {
  open_window(size);
  ASSERT_TRUE(eglSwapBuffers(display_, surface_));
  weston_.stop();
  // The first swap may be answered by an event that was already on its way.
  EXPECT_FALSE(eglSwapBuffers(display_, surface_) && eglSwapBuffers(display_, surface_));
  EXPECT_EQ(eglGetError(), EGL_BAD_NATIVE_WINDOW);

  EXPECT_FALSE(eglInitialize(eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, nullptr, nullptr), nullptr, nullptr));
  EXPECT_EQ(eglGetError(), EGL_NOT_INITIALIZED);
}

TEST_F(WaylandTest, DisplaysComeFromEveryKindOfHandle) {
  EXPECT_EQ(eglGetDisplay(client_.display), display_);
  EGLDisplay own = eglGetPlatformDisplay(EGL_PLATFORM_WAYLAND_KHR, nullptr, nullptr);
  ASSERT_TRUE(eglInitialize(own, nullptr, nullptr));
  EXPECT_STREQ(eglQueryString(own, EGL_VENDOR), "Tessera");
  EXPECT_TRUE(eglTerminate(own));
}

}  // namespace
}  // namespace tessera::test
