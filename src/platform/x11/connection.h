#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/ref.h"
#include "format/texel_layout.h"

struct xcb_connection_t;

namespace tessera::platform::x11 {

// A TrueColor or DirectColor visual, of 16 or 32 bits a pixel.
struct VisualFormat {
  uint32_t id = 0;
  uint8_t depth = 0;
  uint8_t visual_class = 0;
  uint8_t swap_size = 1;
  uint8_t row_alignment = 4;  // In bytes.
  TexelLayout layout;         // Alpha has whatever bits the colours leave.

  int color_bits() const { return layout.channels[0].bits + layout.channels[1].bits + layout.channels[2].bits; }
};

struct ScreenFormats {
  uint32_t root = 0;
  std::vector<VisualFormat> visuals;  // The root window's comes first.
};

// A connection to an X server: the program's own, or else one of ours.
class Connection : public RefCounted {
 public:
  // These give null if libxcb is missing or the connection does not work.
  static Ref<Connection> borrow(xcb_connection_t* connection, int default_screen);
  static Ref<Connection> open_default();
  ~Connection() override;

  // Null once the program has closed it, or the server has gone.
  xcb_connection_t* get() const;
  void mark_closed() { connection_ = nullptr; }

  // All that the program has received through it. Nothing if that is not known.
  std::optional<uint64_t> bytes_heard() const;
  // Leaves a reply of the least size out of that, so that asking about one window is no news for another.
  void note_own_reply() { own_bytes_ += 32; }

  int default_screen() const { return default_screen_; }
  const std::vector<ScreenFormats>& screens() const { return screens_; }
  bool can_share_memory() const { return can_share_memory_; }
  // For an object that the server never hears of.
  uint32_t new_id() const;

 private:
  Connection(xcb_connection_t* connection, int default_screen);

  std::atomic<xcb_connection_t*> connection_;
  std::atomic<uint64_t> own_bytes_ = 0;
  int default_screen_;
  bool is_ours_ = false;
  bool can_share_memory_;
  std::vector<ScreenFormats> screens_;
};

}  // namespace tessera::platform::x11
