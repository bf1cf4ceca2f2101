#include "platform/wayland/wayland.h"

#include <EGL/egl.h>

#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "platform/wayland/connection.h"
#include "platform/wayland/window_presenter.h"

namespace tessera::platform::wayland {
namespace {

class Compositor final : public WindowSystem {
 public:
  explicit Compositor(std::shared_ptr<const Connection> connection) : connection_(std::move(connection)) {}

  // Wayland has no visuals, and every config's pixels can be converted to one of its two mandatory formats.
  std::optional<NativeVisual> visual_of(const Config& /*config*/) const override { return NativeVisual{0, EGL_NONE}; }

  std::unique_ptr<Presenter> open(DrawableKind kind, uintptr_t handle, const Config& config) override {
    if (kind != DrawableKind::window) return nullptr;
    return open_window(connection_, reinterpret_cast<wl_egl_window*>(handle), config.color.alpha_bits > 0);
  }

 private:
  std::shared_ptr<const Connection> connection_;
};

// Null if the compositor has gone, or has no wl_shm.
Proxy bind_shm(const Connection& connection) {
  static constexpr wl_registry_listener listener = {
      .global =
          [](void* shm_name, wl_registry*, uint32_t name, const char* interface, uint32_t /*version*/) {
            if (std::string_view(interface) == "wl_shm") *static_cast<std::optional<uint32_t>*>(shm_name) = name;
          },
      .global_remove = [](void*, wl_registry*, uint32_t) {},
  };
  std::optional<uint32_t> name;
  const Wrapper display = wrap(connection.display, connection.queue);
  const Proxy registry = create(display.get(), WL_DISPLAY_GET_REGISTRY, client().wl_registry_interface, new_id);
  listen(registry, listener, &name);
  if (client().wl_display_roundtrip_queue(connection.display, connection.queue.get()) < 0 || !name) return nullptr;
  const wl_interface* shm = client().wl_shm_interface;
  return create(registry.get(), WL_REGISTRY_BIND, shm, *name, shm->name, 1, new_id);
}

}  // namespace

std::unique_ptr<WindowSystem> connect(void* native_display) {
  if (!client().is_loaded()) return nullptr;
  auto connection = std::make_shared<Connection>();
  if (!native_display) connection->own_display.reset(client().wl_display_connect(nullptr));
  connection->display = native_display ? static_cast<wl_display*>(native_display) : connection->own_display.get();
  if (!connection->display) return nullptr;
  connection->queue.reset(allocated(client().wl_display_create_queue(connection->display)));
  connection->shm = bind_shm(*connection);
  return connection->shm ? std::make_unique<Compositor>(std::move(connection)) : nullptr;
}

}  // namespace tessera::platform::wayland
