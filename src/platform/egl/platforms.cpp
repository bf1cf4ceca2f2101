#include "platform/egl/platforms.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "platform/egl/attributes.h"
#include "platform/wayland/wayland.h"
#include "platform/x11/x11_windows.h"

namespace tessera::platform::egl {
namespace {

struct Platform {
  EGLenum value;
  const char* name;  // As EGL_PLATFORM has it.
  // Null for a platform with no windows. Gives null if the server cannot be reached.
  std::unique_ptr<WindowSystem> (*connect)(const DisplayKey& key) = nullptr;
  EGLAttrib screen_attribute = EGL_NONE;
};

constexpr Platform platforms[] = {
    {EGL_PLATFORM_DEVICE_EXT, "device"},
    {EGL_PLATFORM_SURFACELESS_MESA, "surfaceless"},
    {EGL_PLATFORM_WAYLAND_KHR, "wayland", [](const DisplayKey& key) { return wayland::connect(key.native); }},
    {EGL_PLATFORM_X11_KHR, "x11", [](const DisplayKey& key) { return x11::connect_xlib(key.native, key.screen); },
     EGL_PLATFORM_X11_SCREEN_KHR},
    {EGL_PLATFORM_XCB_EXT, "xcb", [](const DisplayKey& key) { return x11::connect_xcb(key.native, key.screen); },
     EGL_PLATFORM_XCB_SCREEN_EXT},
};

const Platform& find_platform(EGLenum value) {
  const auto* found = std::ranges::find(platforms, value, &Platform::value);
  if (found == std::end(platforms)) fail(EGL_BAD_PARAMETER, "Tessera does not have platform {:#x}", value);
  return *found;
}

// libglvnd does not know every name in EGL_PLATFORM, and leaves the others to us.
EGLenum platform_in_environment() {
  const char* variable = std::getenv("EGL_PLATFORM");
  const auto* found = std::ranges::find(platforms, std::string_view(variable ? variable : ""), &Platform::name);
  return found == std::end(platforms) ? EGL_NONE : found->value;
}

}  // namespace

const char* const platform_extensions =
    "EGL_EXT_platform_device EGL_EXT_platform_wayland EGL_EXT_platform_x11 EGL_EXT_platform_xcb "
    "EGL_KHR_platform_wayland EGL_KHR_platform_x11 EGL_MESA_platform_surfaceless";

DisplayKey parse_display_key(EGLenum platform, void* native_display, const EGLAttrib* attributes) {
  DisplayKey key{platform == EGL_NONE ? platform_in_environment() : platform, native_display};
  if ((key.platform == EGL_NONE || key.platform == EGL_PLATFORM_SURFACELESS_MESA) && native_display) {
    fail(EGL_BAD_PARAMETER, "the native display must be EGL_DEFAULT_DISPLAY");
  }
  const EGLAttrib screen_attribute = key.platform == EGL_NONE ? EGL_NONE : find_platform(key.platform).screen_attribute;
  for_each_attribute(attributes, [&](EGLAttrib name, EGLAttrib value) {
    if (name != screen_attribute) fail_attribute(name);
    if (value < 0) fail_value(name, value);
    key.screen = value;
  });
  return key;
}

std::unique_ptr<WindowSystem> connect(const DisplayKey& key) {
  // The default display has windows if there is an X server, and works without.
  if (key.platform == EGL_NONE) return std::getenv("DISPLAY") ? x11::connect_xlib(nullptr, key.screen) : nullptr;
  const Platform& platform = find_platform(key.platform);
  if (!platform.connect) return nullptr;
  std::unique_ptr<WindowSystem> windows = platform.connect(key);
  if (!windows) fail(EGL_NOT_INITIALIZED, "cannot use the {} display", platform.name);
  return windows;
}

}  // namespace tessera::platform::egl
