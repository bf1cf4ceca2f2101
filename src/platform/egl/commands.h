#pragma once

// The commands of EGL. They report errors with fail(); vendor.cpp wraps each in an entry point.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <cstdint>

namespace tessera::platform::egl {

// display.cpp
EGLDisplay get_platform_display(EGLenum platform, void* native_display, const EGLAttrib* attributes);
EGLBoolean initialize(EGLDisplay display, EGLint* major, EGLint* minor);
EGLBoolean terminate(EGLDisplay display);
const char* query_string(EGLDisplay display, EGLint name);
EGLBoolean query_display_attrib(EGLDisplay display, EGLint attribute, EGLAttrib* value);
EGLBoolean query_devices(EGLint capacity, EGLDeviceEXT* devices, EGLint* count);
EGLBoolean query_device_attrib(EGLDeviceEXT device, EGLint attribute, EGLAttrib* value);
const char* query_device_string(EGLDeviceEXT device, EGLint name);
EGLint label_object(EGLDisplay display, EGLenum type, EGLObjectKHR object, EGLLabelKHR label);

// configs.cpp
EGLBoolean get_configs(EGLDisplay display, EGLConfig* results, EGLint capacity, EGLint* count);
EGLBoolean choose_config(EGLDisplay display, const EGLint* attributes, EGLConfig* results, EGLint capacity,
                         EGLint* count);
EGLBoolean get_config_attrib(EGLDisplay display, EGLConfig config, EGLint attribute, EGLint* value);

// surfaces.cpp
EGLSurface create_pbuffer_surface(EGLDisplay display, EGLConfig config, const EGLint* attributes);
EGLSurface create_window_surface(EGLDisplay display, EGLConfig config, uintptr_t window, const EGLint* attributes);
EGLSurface create_pixmap_surface(EGLDisplay display, EGLConfig config, uintptr_t pixmap, const EGLint* attributes);
EGLSurface create_platform_window_surface(EGLDisplay display, EGLConfig config, void* window,
                                          const EGLAttrib* attributes);
EGLSurface create_platform_pixmap_surface(EGLDisplay display, EGLConfig config, void* pixmap,
                                          const EGLAttrib* attributes);
EGLSurface create_platform_window_surface_ext(EGLDisplay display, EGLConfig config, void* window,
                                              const EGLint* attributes);
EGLSurface create_platform_pixmap_surface_ext(EGLDisplay display, EGLConfig config, void* pixmap,
                                              const EGLint* attributes);
EGLSurface create_pbuffer_from_client_buffer(EGLDisplay display, EGLenum type, EGLClientBuffer buffer, EGLConfig config,
                                             const EGLint* attributes);
EGLBoolean destroy_surface(EGLDisplay display, EGLSurface surface);
EGLBoolean query_surface(EGLDisplay display, EGLSurface surface, EGLint attribute, EGLint* value);
EGLBoolean surface_attrib(EGLDisplay display, EGLSurface surface, EGLint attribute, EGLint value);
EGLBoolean bind_tex_image(EGLDisplay display, EGLSurface surface, EGLint buffer);
EGLBoolean release_tex_image(EGLDisplay display, EGLSurface surface, EGLint buffer);
EGLBoolean swap_buffers(EGLDisplay display, EGLSurface surface);
EGLBoolean swap_buffers_with_damage(EGLDisplay display, EGLSurface surface, const EGLint* rectangles, EGLint count);
EGLBoolean swap_interval(EGLDisplay display, EGLint interval);
EGLBoolean copy_buffers(EGLDisplay display, EGLSurface surface, uintptr_t pixmap);

// images.cpp
EGLImage create_image(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                      const EGLAttrib* attributes);
EGLImage create_image_khr(EGLDisplay display, EGLContext context, EGLenum target, EGLClientBuffer buffer,
                          const EGLint* attributes);
EGLBoolean destroy_image(EGLDisplay display, EGLImage image);

// contexts.cpp
EGLContext create_context(EGLDisplay display, EGLConfig config, EGLContext share, const EGLint* attributes);
EGLBoolean destroy_context(EGLDisplay display, EGLContext context);
EGLBoolean make_current(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context);
EGLBoolean query_context(EGLDisplay display, EGLContext context, EGLint attribute, EGLint* value);
EGLBoolean wait_client();
EGLBoolean wait_native(EGLint engine);
EGLBoolean release_thread();

// syncs.cpp
EGLSync create_sync(EGLDisplay display, EGLenum type, const EGLAttrib* attributes);
EGLSync create_sync_khr(EGLDisplay display, EGLenum type, const EGLint* attributes);
EGLBoolean destroy_sync(EGLDisplay display, EGLSync sync);
EGLint client_wait_sync(EGLDisplay display, EGLSync sync, EGLint flags, EGLTime timeout);
EGLBoolean wait_sync(EGLDisplay display, EGLSync sync, EGLint flags);
EGLBoolean get_sync_attrib(EGLDisplay display, EGLSync sync, EGLint attribute, EGLAttrib* value);
EGLBoolean get_sync_attrib_khr(EGLDisplay display, EGLSync sync, EGLint attribute, EGLint* value);

}  // namespace tessera::platform::egl
