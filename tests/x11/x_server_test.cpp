#include "x11/x_server_test.h"

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <utility>

namespace tessera::test {
namespace {

int last_error = 0;

// libglvnd opens a GLX vendor by its bare name, which also finds a library that is loaded already.
void choose_glx_vendor() {
  const std::filesystem::path build_root = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  if (!dlopen((build_root / "lib/libGLX_tessera.so.0").c_str(), RTLD_NOW)) throw std::runtime_error(dlerror());
  setenv("__GLX_VENDOR_LIBRARY_NAME", "tessera", /*overwrite=*/1);
}

// Returns its process, and the name of its display once it is ready.
std::pair<pid_t, std::string> start_server(std::vector<std::string> words) {
  int ends[2] = {};
  if (pipe(ends) != 0) throw std::runtime_error("cannot make a pipe");
  words.insert(words.begin(), {"Xvfb", "-nolisten", "tcp", "-noreset", "-displayfd", std::to_string(ends[1])});
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  const pid_t server = fork();
  if (server == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execvp(arguments[0], arguments.data());
    _exit(127);
  }
  close(ends[1]);
  std::string name = ":";
  for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) name += digit;
  close(ends[0]);
  if (name == ":") throw std::runtime_error("Xvfb did not start");
  return {server, name};
}

uint8_t channel(unsigned long pixel, unsigned long mask) { return (pixel & mask) * 255 / mask; }

}  // namespace

XServerTest::XServerTest(int depth, const std::vector<std::string>& options) {
  choose_glx_vendor();
  std::vector<std::string> words = {"-screen", "0", "320x240x" + std::to_string(depth)};
  words.insert(words.end(), options.begin(), options.end());
  const auto [server, name] = start_server(words);
  server_ = server;
  setenv("DISPLAY", name.c_str(), /*overwrite=*/1);
  display = XOpenDisplay(nullptr);
  if (!display) throw std::runtime_error("cannot open display " + name);
  XSetErrorHandler([](Display*, XErrorEvent* error) { return last_error = error->error_code; });
}

XServerTest::~XServerTest() {
  if (display) close_display();
  stop_server();
}

void XServerTest::close_display() {
  EXPECT_EQ(take_error(), 0);
  XCloseDisplay(std::exchange(display, nullptr));
}

void XServerTest::stop_server() {
  if (server_ == 0) return;
  kill(server_, SIGTERM);
  waitpid(std::exchange(server_, 0), nullptr, 0);
}

Window XServerTest::make_window(VisualID visual, int width, int height) const {
  XVisualInfo wanted{.visualid = visual};
  int count = 0;
  XVisualInfo* info = XGetVisualInfo(display, VisualIDMask, &wanted, &count);
  if (!info) throw std::runtime_error("there is no such visual");
  const Window root = DefaultRootWindow(display);
  XSetWindowAttributes attributes{.colormap = XCreateColormap(display, root, info->visual, AllocNone)};
  const Window window = XCreateWindow(display, root, 0, 0, width, height, 0, info->depth, InputOutput, info->visual,
                                      CWColormap | CWBorderPixel | CWBackPixel, &attributes);
  XFree(info);
  XMapWindow(display, window);
  XSync(display, False);
  return window;
}

void XServerTest::resize(Window window, int width, int height) const {
  XResizeWindow(display, window, width, height);
  XSync(display, False);
}

Rgba8 XServerTest::shown(Drawable drawable, int x, int y) const {
  XImage* image = XGetImage(display, drawable, x, y, 1, 1, AllPlanes, ZPixmap);
  if (!image) return transparent;
  const unsigned long pixel = XGetPixel(image, 0, 0);
  XDestroyImage(image);
  const Visual& visual = *DefaultVisual(display, 0);
  return {channel(pixel, visual.red_mask), channel(pixel, visual.green_mask), channel(pixel, visual.blue_mask), 255};
}

int XServerTest::take_error() const {
  XSync(display, False);
  return std::exchange(last_error, 0);
}

void expect_tessera() {
  EXPECT_THAT(reinterpret_cast<const char*>(glGetString(GL_RENDERER)), testing::StartsWith("Tessera"));
}

void clear(const Rgba8& colour) {
  glClearColor(colour.r / 255.0f, colour.g / 255.0f, colour.b / 255.0f, colour.a / 255.0f);
  glClear(GL_COLOR_BUFFER_BIT);
}

void clear(const Rect& area, const Rgba8& colour) {
  glEnable(GL_SCISSOR_TEST);
  glScissor(area.x, area.y, area.width, area.height);
  clear(colour);
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace tessera::test
