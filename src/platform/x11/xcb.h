#pragma once

#include <xcb/shm.h>
#include <xcb/xcb.h>

#include <cstdlib>
#include <memory>

#include "base/shared_library.h"

namespace tessera::platform::x11 {

struct Xcb : SharedLibrary {
  Xcb() : SharedLibrary("libxcb.so.1") {}

  TESSERA_IMPORT(xcb_connect);
  TESSERA_IMPORT(xcb_connection_has_error);
  TESSERA_IMPORT(xcb_create_gc_checked);
  TESSERA_IMPORT(xcb_depth_next);
  TESSERA_IMPORT(xcb_depth_visuals);
  TESSERA_IMPORT(xcb_discard_reply);
  TESSERA_IMPORT(xcb_disconnect);
  TESSERA_IMPORT(xcb_flush);
  TESSERA_IMPORT(xcb_free_gc_checked);
  TESSERA_IMPORT(xcb_generate_id);
  TESSERA_IMPORT(xcb_get_extension_data);
  TESSERA_IMPORT(xcb_get_file_descriptor);
  TESSERA_IMPORT(xcb_get_geometry);
  TESSERA_IMPORT(xcb_get_geometry_reply);
  TESSERA_IMPORT(xcb_get_image);
  TESSERA_IMPORT(xcb_get_image_data);
  TESSERA_IMPORT(xcb_get_image_data_length);
  TESSERA_IMPORT(xcb_get_image_reply);
  TESSERA_IMPORT(xcb_get_maximum_request_length);
  TESSERA_IMPORT(xcb_get_setup);
  TESSERA_IMPORT(xcb_get_window_attributes);
  TESSERA_IMPORT(xcb_get_window_attributes_reply);
  TESSERA_IMPORT(xcb_put_image_checked);
  TESSERA_IMPORT(xcb_request_check);
  TESSERA_IMPORT(xcb_screen_allowed_depths_iterator);
  TESSERA_IMPORT(xcb_screen_next);
  TESSERA_IMPORT(xcb_setup_pixmap_formats);
  TESSERA_IMPORT(xcb_setup_roots_iterator);
};

// Since libxcb 1.14.
struct XcbCounters : SharedLibrary {
  XcbCounters() : SharedLibrary("libxcb.so.1") {}

  TESSERA_IMPORT(xcb_total_read);
};

struct XcbShm : SharedLibrary {
  XcbShm() : SharedLibrary("libxcb-shm.so.0") {}

  TESSERA_IMPORT(xcb_shm_attach_fd_checked);
  TESSERA_IMPORT(xcb_shm_detach_checked);
  TESSERA_IMPORT(xcb_shm_id);
  TESSERA_IMPORT(xcb_shm_put_image_checked);
  TESSERA_IMPORT(xcb_shm_query_version);
  TESSERA_IMPORT(xcb_shm_query_version_reply);
};

inline const Xcb& xcb() { return library<Xcb>(); }
inline const XcbShm& xcb_shm() { return library<XcbShm>(); }

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};
template <class T>
using Reply = std::unique_ptr<T, Free>;

// The connection is the program's, and an error that reached Xlib's handler would end the process. So every request of
// ours is a checked one, and goes through one of these.
template <class T, class Cookie>
Reply<T> wait_for(T* (*get_reply)(xcb_connection_t*, Cookie, xcb_generic_error_t**), xcb_connection_t* connection,
                  Cookie cookie) {
  xcb_generic_error_t* error = nullptr;
  Reply<T> reply(get_reply(connection, cookie, &error));
  std::free(error);
  return reply;
}

inline bool succeeds(xcb_connection_t* connection, xcb_void_cookie_t cookie) {
  return !Reply<xcb_generic_error_t>(xcb().xcb_request_check(connection, cookie));
}

inline void ignore_error(xcb_connection_t* connection, xcb_void_cookie_t cookie) {
  xcb().xcb_discard_reply(connection, cookie.sequence);
}

}  // namespace tessera::platform::x11
