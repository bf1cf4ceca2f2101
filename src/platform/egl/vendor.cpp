// The libglvnd vendor interface: the entry points of EGL, and the stubs that dispatch extension functions.
#include <new>
#include <string_view>

#include "base/float_environment.h"
#include "base/problems.h"
#include "gl/window_system.h"
#include "platform/egl/commands.h"
#include "platform/egl/error.h"
#include "platform/egl/loader.h"
#include "platform/egl/platforms.h"
#include "platform/exports.h"
#include "platform/vendor_function.h"

namespace tessera::platform::egl {
namespace {

const __EGLapiExports* loader_functions = nullptr;

// What a command returns when it fails.
enum class Failure : uint8_t { zero, error_code };

// What the first argument of an extension function is, and so how its stub finds the vendor.
enum class Owner : uint8_t { display, device };

template <EntryName name, auto command, Failure failure = Failure::zero>
struct EntryPoint;

template <EntryName name, class Result, class... Arguments, Result (*command)(Arguments...), Failure failure>
struct EntryPoint<name, command, failure> {
  static Result call(Arguments... arguments) {
    begin_call();
    ErrorReport report;
    try {
      const WindowSystemCall running(name.text);
      const DefaultFloatEnvironment environment;
      return command(arguments...);
    } catch (const Error& error) {
      report.set(error.code, error.message.c_str());
    } catch (const std::bad_alloc&) {
      report.set(EGL_BAD_ALLOC, "out of memory");
    }
    // Outside the handlers, so that what a debug callback throws passes through.
    report_error(name.text, report.code, report.message);
    if constexpr (failure == Failure::error_code) return report.code;
    return Result{};
  }

  // libglvnd hands out the first vendor's stub for every vendor's displays, so it has to dispatch in earnest.
  template <Owner owner>
  static Result stub(Arguments... arguments) {
    loader().threadInit();
    void* handle = [](void* first, auto...) { return first; }(arguments...);
    __EGLvendorInfo* vendor =
        owner == Owner::display ? loader().getVendorFromDisplay(handle) : loader().getVendorFromDevice(handle);
    const auto function = vendor ? loader().fetchDispatchEntry(vendor, dispatch_index) : nullptr;
    if (!function || !loader().setLastVendor(vendor)) {
      loader().setEGLError(owner == Owner::display ? EGL_BAD_DISPLAY : EGL_BAD_DEVICE_EXT);
      return Result{};
    }
    return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  }

  static inline int dispatch_index = -1;
};

template <EntryName name, auto command, Failure failure = Failure::zero>
VendorFunction core() {
  return {name.text, reinterpret_cast<void*>(&EntryPoint<name, command, failure>::call)};
}

template <EntryName name, auto command, Owner owner>
VendorFunction extension() {
  using Entry = EntryPoint<name, command>;
  return {name.text, reinterpret_cast<void*>(&Entry::call), reinterpret_cast<void*>(&Entry::template stub<owner>),
          &Entry::dispatch_index};
}

VendorFunction find_function(std::string_view name) {
  static const VendorFunction table[] = {
      {"eglGetError", reinterpret_cast<void*>(&get_error)},
      core<"eglBindTexImage", bind_tex_image>(),
      core<"eglChooseConfig", choose_config>(),
      core<"eglClientWaitSync", client_wait_sync>(),
      core<"eglCopyBuffers", copy_buffers>(),
      core<"eglCreateContext", create_context>(),
      core<"eglCreateImage", create_image>(),
      core<"eglCreatePbufferFromClientBuffer", create_pbuffer_from_client_buffer>(),
      core<"eglCreatePbufferSurface", create_pbuffer_surface>(),
      core<"eglCreatePixmapSurface", create_pixmap_surface>(),
      core<"eglCreatePlatformPixmapSurface", create_platform_pixmap_surface>(),
      core<"eglCreatePlatformPixmapSurfaceEXT", create_platform_pixmap_surface_ext>(),
      core<"eglCreatePlatformWindowSurface", create_platform_window_surface>(),
      core<"eglCreatePlatformWindowSurfaceEXT", create_platform_window_surface_ext>(),
      core<"eglCreateSync", create_sync>(),
      core<"eglCreateWindowSurface", create_window_surface>(),
      core<"eglDebugMessageControlKHR", debug_message_control, Failure::error_code>(),
      core<"eglDestroyContext", destroy_context>(),
      core<"eglDestroyImage", destroy_image>(),
      core<"eglDestroySurface", destroy_surface>(),
      core<"eglDestroySync", destroy_sync>(),
      core<"eglGetConfigAttrib", get_config_attrib>(),
      core<"eglGetConfigs", get_configs>(),
      core<"eglGetSyncAttrib", get_sync_attrib>(),
      core<"eglInitialize", initialize>(),
      core<"eglLabelObjectKHR", label_object, Failure::error_code>(),
      core<"eglMakeCurrent", make_current>(),
      core<"eglQueryContext", query_context>(),
      core<"eglQueryDebugKHR", query_debug>(),
      core<"eglQueryDevicesEXT", query_devices>(),
      core<"eglQueryDisplayAttribEXT", query_display_attrib>(),
      core<"eglQueryString", query_string>(),
      core<"eglQuerySurface", query_surface>(),
      core<"eglReleaseTexImage", release_tex_image>(),
      core<"eglReleaseThread", release_thread>(),
      core<"eglSurfaceAttrib", surface_attrib>(),
      core<"eglSwapBuffers", swap_buffers>(),
      core<"eglSwapInterval", swap_interval>(),
      core<"eglTerminate", terminate>(),
      core<"eglWaitClient", wait_client>(),
      core<"eglWaitGL", wait_client>(),
      core<"eglWaitNative", wait_native>(),
      core<"eglWaitSync", wait_sync>(),
      extension<"eglClientWaitSyncKHR", client_wait_sync, Owner::display>(),
      extension<"eglCreateImageKHR", create_image_khr, Owner::display>(),
      extension<"eglCreateSyncKHR", create_sync_khr, Owner::display>(),
      extension<"eglDestroyImageKHR", destroy_image, Owner::display>(),
      extension<"eglDestroySyncKHR", destroy_sync, Owner::display>(),
      extension<"eglGetSyncAttribKHR", get_sync_attrib_khr, Owner::display>(),
      extension<"eglSwapBuffersWithDamageEXT", swap_buffers_with_damage, Owner::display>(),
      extension<"eglSwapBuffersWithDamageKHR", swap_buffers_with_damage, Owner::display>(),
      extension<"eglWaitSyncKHR", wait_sync, Owner::display>(),
      extension<"eglQueryDeviceAttribEXT", query_device_attrib, Owner::device>(),
      extension<"eglQueryDeviceStringEXT", query_device_string, Owner::device>(),
  };
  return find_vendor_function(table, name);
}

void* get_proc_address(const char* name) {
  return std::string_view(name).starts_with("egl") ? find_function(name).address : gl::get_proc_address(name);
}

void set_dispatch_index(const char* name, int index) {
  if (int* slot = find_function(name).dispatch_index) *slot = index;
}

EGLDisplay open_display(EGLenum platform, void* native_display, const EGLAttrib* attributes) {
  const EGLDisplay display =
      EntryPoint<"eglGetPlatformDisplay", get_platform_display>::call(platform, native_display, attributes);
  // For a device, libglvnd 1.6 forgets which vendor it called, and would not ask us for the error.
  if (display == EGL_NO_DISPLAY && platform == EGL_PLATFORM_DEVICE_EXT) loader().setEGLError(peek_error());
  return display;
}

EGLBoolean supports_api(EGLenum api) { return api == EGL_OPENGL_API || api == EGL_OPENGL_ES_API; }

}  // namespace

const __EGLapiExports& loader() { return *loader_functions; }

}  // namespace tessera::platform::egl

EGLBoolean tessera_egl_main(uint32_t version, const __EGLapiExports* loader, __EGLvendorInfo*,
                            __EGLapiImports* imports) {
  using namespace tessera::platform::egl;
  if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION) return EGL_FALSE;
  loader_functions = loader;
  imports->getPlatformDisplay = open_display;
  imports->getSupportsAPI = supports_api;
  imports->getVendorString = [](int name) {
    return name == __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS ? platform_extensions : nullptr;
  };
  imports->getProcAddress = get_proc_address;
  imports->getDispatchAddress = [](const char* name) { return find_function(name).stub; };
  imports->setDispatchIndex = set_dispatch_index;
  return EGL_TRUE;
}
