#pragma once

#include <span>

#include "platform/mapped_memory.h"
#include "platform/presenter.h"
#include "platform/wayland/client_library.h"

namespace tessera::platform::wayland {

// A wl_buffer in memory that the compositor shares. It remembers where it lags behind the window's picture.
class SharedBuffer {
 public:
  SharedBuffer(wl_proxy* shm, Size size, bool has_alpha);  // Throws std::bad_alloc.
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();

  Size size() const { return frame_.size; }
  // From `lend` until the compositor gives it back.
  bool is_lent() const { return is_lent_; }

  void add_damage(std::span<const Area> damage);
  // Brings the pixels up to date, and gives the wl_buffer to attach.
  wl_proxy* lend(Presenter::Paint paint);

 private:
  MappedMemory memory_;
  Frame frame_;
  Area stale_;
  Proxy buffer_;
  bool is_lent_ = false;
};

}  // namespace tessera::platform::wayland
