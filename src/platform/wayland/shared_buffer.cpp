#include "platform/wayland/shared_buffer.h"

#include <algorithm>
#include <new>

namespace tessera::platform::wayland {
namespace {

// Of WL_SHM_FORMAT_ARGB8888, and of XRGB8888, whose alpha the compositor ignores.
constexpr TexelLayout pixel_layout = TexelLayout::array(Encoding::unorm, "bgra", 8);

Area bounds_of(const Area& a, const Area& b) {
  if (a.width == 0) return b;
  const int x = std::min(a.x, b.x);
  const int y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x, std::max(a.y + a.height, b.y + b.height) - y};
}

}  // namespace

SharedBuffer::SharedBuffer(wl_proxy* shm, Size size, bool has_alpha) : stale_{0, 0, size.width, size.height} {
  const int pitch = size.width * pixel_layout.bytes;
  const int bytes = pitch * size.height;
  const MemoryFile file(bytes);
  if (!file.is_open()) throw std::bad_alloc();
  memory_ = map_memory(bytes, &file);
  frame_ = {memory_.get(), static_cast<size_t>(pitch), size, pixel_layout};

  const Proxy pool = create(shm, WL_SHM_CREATE_POOL, client().wl_shm_pool_interface, new_id, file.descriptor(), bytes);
  buffer_ = create(pool.get(), WL_SHM_POOL_CREATE_BUFFER, client().wl_buffer_interface, new_id, 0, size.width,
                   size.height, pitch, has_alpha ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888);
  send(pool.get(), WL_SHM_POOL_DESTROY);
  static constexpr wl_buffer_listener listener = {
      .release = [](void* self, wl_buffer*) { static_cast<SharedBuffer*>(self)->is_lent_ = false; }};
  listen(buffer_, listener, this);
}

SharedBuffer::~SharedBuffer() { send(buffer_.get(), WL_BUFFER_DESTROY); }

void SharedBuffer::add_damage(std::span<const Area> damage) {
  for (const Area& area : damage) stale_ = bounds_of(stale_, area);
}

wl_proxy* SharedBuffer::lend(Presenter::Paint paint) {
  if (stale_.width > 0) paint(frame_, stale_);
  stale_ = {};
  is_lent_ = true;
  return buffer_.get();
}

}  // namespace tessera::platform::wayland
