#pragma once

#include <sys/types.h>

#include "api/legacy_test.h"

// After GoogleTest's headers, which their macros would break.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace tessera::test {

// Gives each test an Xvfb of its own, and fails it if it leaves an X error unread.
class XServerTest : public testing::Test {
 protected:
  // `options` go to Xvfb.
  explicit XServerTest(int depth = 24, const std::vector<std::string>& options = {});
  ~XServerTest() override;

  // Mapped, at the top left of the screen.
  Window make_window(VisualID visual, int width, int height) const;
  void resize(Window window, int width, int height) const;
  // What the server shows, from the top left corner.
  Rgba8 shown(Drawable drawable, int x, int y) const;
  // The code of the last X error since the last call, or zero.
  int take_error() const;
  void close_display();
  void stop_server();

  Display* display = nullptr;

 private:
  pid_t server_ = 0;
};

void expect_tessera();
void clear(const Rgba8& colour);
// Counts from the lower left corner, as OpenGL does.
void clear(const Rect& area, const Rgba8& colour);

}  // namespace tessera::test
