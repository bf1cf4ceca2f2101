#include "platform/x11/x11_windows.h"

#include <optional>
#include <utility>

#include "platform/x11/x11_presenter.h"
#include "platform/x11/xlib.h"

namespace tessera::platform::x11 {
namespace {

// `Handle` is the type of a window's id in the program's library.
template <class Handle>
class X11Windows final : public WindowSystem {
 public:
  X11Windows(Ref<Connection> connection, const VisualFormat& visual)
      : connection_(std::move(connection)), visual_(visual) {}

  // Presenting converts, so one visual serves all. A program that asks for no particular depth gets the smallest
  // config, so those with less than the screen shows are kept from windows.
  std::optional<NativeVisual> visual_of(const Config& config) const override {
    if (!config.color.is_enough_for(visual_.color_bits())) return std::nullopt;
    return NativeVisual{static_cast<int>(visual_.id), visual_.visual_class};
  }

  bool has_pixmaps() const override { return true; }
  uintptr_t handle_behind(void* pointer) const override { return *static_cast<Handle*>(pointer); }

  std::unique_ptr<Presenter> open(DrawableKind kind, uintptr_t handle, const Config&) override {
    NativeDrawable drawable = open_drawable(connection_, static_cast<uint32_t>(handle));
    return drawable.is_window == (kind == DrawableKind::window) ? std::move(drawable.presenter) : nullptr;
  }

 private:
  Ref<Connection> connection_;
  VisualFormat visual_;
};

template <class Handle>
std::unique_ptr<WindowSystem> use_screen(const Ref<Connection>& connection, intptr_t screen) {
  if (!connection) return nullptr;
  const size_t index = screen < 0 ? connection->default_screen() : screen;
  if (index >= connection->screens().size() || connection->screens()[index].visuals.empty()) return nullptr;
  return std::make_unique<X11Windows<Handle>>(connection, connection->screens()[index].visuals.front());
}

}  // namespace

std::unique_ptr<WindowSystem> connect_xlib(void* display, intptr_t screen) {
  return use_screen<unsigned long>(
      display ? connection_of(static_cast<_XDisplay*>(display)) : Connection::open_default(), screen);
}

std::unique_ptr<WindowSystem> connect_xcb(void* connection, intptr_t screen) {
  return use_screen<uint32_t>(
      connection ? Connection::borrow(static_cast<xcb_connection_t*>(connection), 0) : Connection::open_default(),
      screen);
}

}  // namespace tessera::platform::x11
