// Displays, and the one device behind them all.
#include "platform/egl/display.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "base/process_mutex.h"
#include "platform/egl/attributes.h"
#include "platform/egl/commands.h"
#include "platform/egl/platforms.h"

namespace tessera::platform::egl {
namespace {

constexpr const char* vendor_name = "Tessera";

constexpr const char* client_extensions =
    "EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration EGL_EXT_device_query "
    "EGL_EXT_platform_base EGL_KHR_client_get_all_proc_addresses EGL_KHR_debug";

#define TESSERA_DISPLAY_EXTENSIONS                                                                               \
  "EGL_KHR_context_flush_control EGL_KHR_create_context EGL_KHR_fence_sync EGL_KHR_get_all_proc_addresses "      \
  "EGL_KHR_gl_colorspace EGL_KHR_gl_renderbuffer_image EGL_KHR_gl_texture_2D_image EGL_KHR_gl_texture_3D_image " \
  "EGL_KHR_gl_texture_cubemap_image EGL_KHR_image_base EGL_KHR_no_config_context EGL_KHR_surfaceless_context "   \
  "EGL_KHR_wait_sync EGL_KHR_create_context_no_error EGL_EXT_create_context_robustness EGL_MESA_configless_context"
constexpr const char* headless_extensions = TESSERA_DISPLAY_EXTENSIONS;
constexpr const char* windowed_extensions =
    TESSERA_DISPLAY_EXTENSIONS " EGL_EXT_buffer_age EGL_EXT_swap_buffers_with_damage EGL_KHR_swap_buffers_with_damage";

// A display's handle stays valid for as long as the process lives.
struct Displays {
  ProcessMutex mutex;
  std::list<Display> all;
};

Displays& displays() {
  static auto* instance = new Displays;
  return *instance;
}

// Handles must differ from other vendors', so the device's is an address.
EGLDeviceEXT the_device() {
  static char device;
  return &device;
}

void require_device(EGLDeviceEXT device) {
  if (device != the_device()) fail(EGL_BAD_DEVICE_EXT, "{} is not a device", device);
}

}  // namespace

void Display::initialize() {
  const std::lock_guard lock(mutex_);
  if (!is_initialized_) windows_ = connect(key);
  is_initialized_ = true;
}

// Whatever is current lives on until its thread releases it (EGL 1.5, 3.2).
void Display::terminate() {
  is_initialized_ = false;
  syncs.clear();
  images.clear();
  contexts.clear();
  surfaces.clear();
  const std::lock_guard lock(mutex_);
  windows_ = nullptr;
}

std::shared_ptr<WindowSystem> Display::windows() const {
  const std::lock_guard lock(mutex_);
  return windows_;
}

Display& any_display(EGLDisplay handle) {
  const std::lock_guard lock(displays().mutex);
  for (Display& display : displays().all) {
    if (&display != handle) continue;
    note_object(display.label);
    return display;
  }
  fail(EGL_BAD_DISPLAY, "{} is not a display", handle);
}

Display& initialized_display(EGLDisplay handle) {
  Display& display = any_display(handle);
  if (!display.is_initialized()) fail(EGL_NOT_INITIALIZED, "the display needs eglInitialize first");
  return display;
}

EGLDisplay get_platform_display(EGLenum platform, void* native_display, const EGLAttrib* attributes) {
  if (platform == EGL_PLATFORM_DEVICE_EXT && native_display != the_device()) {
    fail(EGL_BAD_PARAMETER, "{} is not a device", native_display);
  }
  const DisplayKey key = parse_display_key(platform, native_display, attributes);
  const std::lock_guard lock(displays().mutex);
  const auto found = std::ranges::find(displays().all, key, &Display::key);
  return found != displays().all.end() ? &*found : &displays().all.emplace_back(key);
}

EGLBoolean initialize(EGLDisplay display, EGLint* major, EGLint* minor) {
  any_display(display).initialize();
  if (major) *major = 1;
  if (minor) *minor = 5;
  return EGL_TRUE;
}

EGLBoolean terminate(EGLDisplay display) {
  any_display(display).terminate();
  return EGL_TRUE;
}

const char* query_string(EGLDisplay display, EGLint name) {
  if (display == EGL_NO_DISPLAY && name == EGL_EXTENSIONS) return client_extensions;
  const bool has_windows = initialized_display(display).windows() != nullptr;
  switch (name) {
    case EGL_CLIENT_APIS: return "OpenGL OpenGL_ES";
    case EGL_EXTENSIONS: return has_windows ? windowed_extensions : headless_extensions;
    case EGL_VENDOR: return vendor_name;
    case EGL_VERSION: return "1.5 Tessera " TESSERA_VERSION;
    default: fail(EGL_BAD_PARAMETER, "{:#x} is not a string of a display", name);
  }
}

EGLBoolean query_display_attrib(EGLDisplay display, EGLint attribute, EGLAttrib* value) {
  initialized_display(display);
  if (attribute != EGL_DEVICE_EXT) fail_attribute(attribute);
  output(value, "value") = reinterpret_cast<EGLAttrib>(the_device());
  return EGL_TRUE;
}

EGLBoolean query_devices(EGLint capacity, EGLDeviceEXT* devices, EGLint* count) {
  if (devices && capacity <= 0) fail(EGL_BAD_PARAMETER, "max_devices is {}, and must be positive", capacity);
  output(count, "num_devices") = 1;
  if (devices) devices[0] = the_device();
  return EGL_TRUE;
}

EGLBoolean query_device_attrib(EGLDeviceEXT device, EGLint attribute, EGLAttrib*) {
  require_device(device);
  fail_attribute(attribute);
}

const char* query_device_string(EGLDeviceEXT device, EGLint name) {
  require_device(device);
  switch (name) {
    case EGL_EXTENSIONS: return "EGL_EXT_device_query_name EGL_MESA_device_software";
    case EGL_RENDERER_EXT:
    case EGL_VENDOR: return vendor_name;
    default: fail(EGL_BAD_PARAMETER, "{:#x} is not a string of a device", name);
  }
}

EGLint label_object(EGLDisplay display, EGLenum type, EGLObjectKHR object, EGLLabelKHR label) {
  const auto label_in = [&](auto& table) {
    try {
      table.get(object)->label = label;
    } catch (Error& error) {
      error.code = EGL_BAD_PARAMETER;
      throw;
    }
  };
  switch (type) {
    case EGL_OBJECT_THREAD_KHR: set_thread_label(label); break;
    case EGL_OBJECT_DISPLAY_KHR:
      if (object != &any_display(display)) fail(EGL_BAD_PARAMETER, "the object must be the display itself");
      any_display(display).label = label;
      break;
    case EGL_OBJECT_CONTEXT_KHR: label_in(initialized_display(display).contexts); break;
    case EGL_OBJECT_SURFACE_KHR: label_in(initialized_display(display).surfaces); break;
    case EGL_OBJECT_IMAGE_KHR: label_in(initialized_display(display).images); break;
    case EGL_OBJECT_SYNC_KHR: label_in(initialized_display(display).syncs); break;
    default: fail(EGL_BAD_PARAMETER, "there is no object of type {:#x}", type);
  }
  return EGL_SUCCESS;
}

}  // namespace tessera::platform::egl
