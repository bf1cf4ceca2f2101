#include "platform/wayland/window_presenter.h"

#include <wayland-egl-backend.h>

#include <algorithm>
#include <list>
#include <new>
#include <optional>
#include <span>
#include <utility>

#include "platform/context.h"
#include "platform/wayland/connection.h"
#include "platform/wayland/shared_buffer.h"

namespace tessera::platform::wayland {
namespace {

// One on the screen, one waiting for it, one with the compositor's renderer, and one to fill.
constexpr size_t max_buffers = 4;
// libwayland drops a connection whose requests overflow its small buffer.
constexpr size_t max_damage_requests = 64;

// A compositor may insist that the very next frame has the size it asked for, so this cannot wait for a swap.
void follow_resize(wl_egl_window* /*window*/, void* /*presenter*/) noexcept {
  try {
    if (const Ref<Surface>& surface = current_binding().draw) surface->follow_window(current_gl_context());
  } catch (const std::bad_alloc&) {
    // The next swap tries again, and can report the failure.
  }
}

class WindowPresenter final : public Presenter {
 public:
  WindowPresenter(std::shared_ptr<const Connection> connection, wl_egl_window* window, bool has_alpha)
      : connection_(std::move(connection)),
        window_(window),
        has_alpha_(has_alpha),
        queue_(allocated(client().wl_display_create_queue(connection_->display))),
        display_(wrap(connection_->display, queue_)),
        shm_(wrap(connection_->shm.get(), queue_)),
        surface_(wrap(window->surface, queue_)) {
    window->driver_private = this;
    window->resize_callback = follow_resize;
    window->destroy_window_callback = [](void* self) { static_cast<WindowPresenter*>(self)->window_ = nullptr; };
  }

  ~WindowPresenter() override {
    if (!window_) return;
    window_->driver_private = nullptr;
    window_->resize_callback = nullptr;
    window_->destroy_window_callback = nullptr;
  }

  std::optional<Size> size() override {
    if (!window_ || !is_connected()) return std::nullopt;
    return Size{window_->width, window_->height};
  }

  bool present(Size size, std::span<const Area> damage, Paint paint) override {
    std::erase_if(buffers_, [&](const SharedBuffer& buffer) { return buffer.size() != size && !buffer.is_lent(); });
    for (SharedBuffer& buffer : buffers_) {
      // A buffer of another size may yet be used again, if the window returns to it.
      const Area whole{0, 0, buffer.size().width, buffer.size().height};
      buffer.add_damage(buffer.size() == size ? damage : std::span(&whole, 1));
    }
    SharedBuffer* buffer = window_ ? wait_for_buffer(size) : nullptr;
    if (!buffer) return false;
    attach(buffer->lend(paint), size);
    report_damage(damage);
    commit();
    return is_connected();
  }

  void set_swap_interval(int interval) override { waits_for_frames_ = interval != 0; }

 private:
  bool is_connected() const { return client().wl_display_get_error(connection_->display) == 0; }
  bool wait_for_events() { return client().wl_display_dispatch_queue(connection_->display, queue_.get()) >= 0; }
  bool surface_has(uint32_t version) const { return client().wl_proxy_get_version(surface_.get()) >= version; }

  // Null if the connection is lost.
  SharedBuffer* wait_for_buffer(Size size) {
    while (true) {
      if (!throttle_) {
        const auto free = std::ranges::find_if(
            buffers_, [&](const SharedBuffer& buffer) { return buffer.size() == size && !buffer.is_lent(); });
        if (free != buffers_.end()) return &*free;
        if (std::cmp_less(std::ranges::count(buffers_, size, &SharedBuffer::size), max_buffers)) {
          return &buffers_.emplace_back(shm_.get(), size, has_alpha_);
        }
      }
      if (!wait_for_events()) return nullptr;
    }
  }

  void attach(wl_proxy* buffer, Size size) {
    const int dx = std::exchange(window_->dx, 0);
    const int dy = std::exchange(window_->dy, 0);
    if (surface_has(WL_SURFACE_OFFSET_SINCE_VERSION)) {
      if (dx != 0 || dy != 0) send(surface_.get(), WL_SURFACE_OFFSET, dx, dy);
      send(surface_.get(), WL_SURFACE_ATTACH, buffer, 0, 0);
    } else {
      send(surface_.get(), WL_SURFACE_ATTACH, buffer, dx, dy);
    }
    window_->attached_width = size.width;
    window_->attached_height = size.height;
  }

  void report_damage(std::span<const Area> damage) {
    // The older request counts in the surface's coordinates, whose scale and rotation only the program knows.
    if (!surface_has(WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION) || damage.size() > max_damage_requests) {
      return send(surface_.get(), WL_SURFACE_DAMAGE, 0, 0, INT32_MAX, INT32_MAX);
    }
    for (const Area& area : damage) {
      send(surface_.get(), WL_SURFACE_DAMAGE_BUFFER, area.x, area.y, area.width, area.height);
    }
  }

  // The next swap waits until the compositor wants another frame or, with an interval of zero, has heard of this one.
  void commit() {
    const wl_interface* callback = client().wl_callback_interface;
    if (waits_for_frames_) set_throttle(create(surface_.get(), WL_SURFACE_FRAME, callback, new_id));
    send(surface_.get(), WL_SURFACE_COMMIT);
    if (!waits_for_frames_) set_throttle(create(display_.get(), WL_DISPLAY_SYNC, callback, new_id));
    client().wl_display_flush(connection_->display);
  }

  void set_throttle(Proxy callback) {
    static constexpr wl_callback_listener listener = {
        .done = [](void* self, wl_callback*, uint32_t) { static_cast<WindowPresenter*>(self)->throttle_.reset(); }};
    throttle_ = std::move(callback);
    listen(throttle_, listener, this);
  }

  const std::shared_ptr<const Connection> connection_;
  wl_egl_window* window_;  // Null once the program has destroyed it.
  const bool has_alpha_;
  const Queue queue_;
  const Wrapper display_;
  const Wrapper shm_;
  const Wrapper surface_;
  std::list<SharedBuffer> buffers_;
  Proxy throttle_;
  bool waits_for_frames_ = true;
};

}  // namespace

std::unique_ptr<Presenter> open_window(std::shared_ptr<const Connection> connection, wl_egl_window* window,
                                       bool has_alpha) {
  if (!window || window->driver_private) return nullptr;
  return std::make_unique<WindowPresenter>(std::move(connection), window, has_alpha);
}

}  // namespace tessera::platform::wayland
