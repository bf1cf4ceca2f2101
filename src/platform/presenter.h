#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "base/function_ref.h"
#include "format/texel_layout.h"

namespace tessera::platform {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

// From the top left corner, as window systems count.
struct Area {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

// Pixels in the memory and the format of a window system.
struct Frame {
  std::byte* top_row = nullptr;
  size_t pitch = 0;
  Size size;
  TexelLayout layout;
  uint8_t swap_size = 1;  // 2 or 4 reverses the bytes of each pixel.
};

// Shows a surface's pixels in one native window or pixmap. Its surface calls it from one thread at a time.
class Presenter {
 public:
  // Copies an area of the picture to the same place in a frame of the picture's size.
  using Paint = FunctionRef<void(const Frame&, const Area&)>;

  virtual ~Presenter() = default;

  // The window's size now, or nothing once the window or the connection has gone.
  virtual std::optional<Size> size() = 0;
  // False if the program cannot have heard of any change since the last size(). Quick.
  virtual bool may_have_news() const { return true; }

  // Shows a picture that differs from the last one only inside `damage`, which lies within `size`. Returns false if
  // the window has gone.
  virtual bool present(Size size, std::span<const Area> damage, Paint paint) = 0;

  virtual void set_swap_interval(int /*interval*/) {}

  // The picture that was last presented, and what the native drawable holds now. Each is valid until the next call.
  // Only surfaces with a front buffer ask for them.
  virtual std::optional<Frame> last_frame() { return std::nullopt; }
  virtual std::optional<Frame> read_native() { return std::nullopt; }
};

}  // namespace tessera::platform
