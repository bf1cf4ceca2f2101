#include "platform/wayland/shared_buffer.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace tessera::platform::wayland {
namespace {

// Of WL_SHM_FORMAT_ARGB8888, and of XRGB8888, whose alpha the compositor ignores.
constexpr TexelLayout pixel_layout = TexelLayout::array(Encoding::unorm, "bgra", 8);

struct MemoryFile {
  const int descriptor = memfd_create("tessera-window", MFD_CLOEXEC);
  ~MemoryFile() {
    if (descriptor >= 0) close(descriptor);
  }
};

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
  const MemoryFile file;
  // Unlike ftruncate, this finds out now if the memory is lacking, and not by a SIGBUS later.
  if (posix_fallocate(file.descriptor, 0, bytes) != 0) throw std::bad_alloc();
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  memory_ = {static_cast<std::byte*>(memory), Unmap{static_cast<size_t>(bytes)}};
  frame_ = {memory_.get(), static_cast<size_t>(pitch), size, pixel_layout};

  const Proxy pool = create(shm, WL_SHM_CREATE_POOL, client().wl_shm_pool_interface, new_id, file.descriptor, bytes);
  buffer_ = create(pool.get(), WL_SHM_POOL_CREATE_BUFFER, client().wl_buffer_interface, new_id, 0, size.width,
                   size.height, pitch, has_alpha ? WL_SHM_FORMAT_ARGB8888 : WL_SHM_FORMAT_XRGB8888);
  send(pool.get(), WL_SHM_POOL_DESTROY);
  static constexpr wl_buffer_listener listener = {
      .release = [](void* self, wl_buffer*) { static_cast<SharedBuffer*>(self)->is_lent_ = false; }};
  listen(buffer_, listener, this);
}

SharedBuffer::~SharedBuffer() { send(buffer_.get(), WL_BUFFER_DESTROY); }

void SharedBuffer::Unmap::operator()(std::byte* memory) const { munmap(memory, bytes); }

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
