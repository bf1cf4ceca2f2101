#pragma once

#include <wayland-client.h>

#include <memory>
#include <new>

#include "base/shared_library.h"

namespace tessera::platform::wayland {

struct ClientLibrary : SharedLibrary {
  ClientLibrary() : SharedLibrary("libwayland-client.so.0") {}

  TESSERA_IMPORT(wl_display_connect);
  TESSERA_IMPORT(wl_display_create_queue);
  TESSERA_IMPORT(wl_display_disconnect);
  TESSERA_IMPORT(wl_display_dispatch_queue);
  TESSERA_IMPORT(wl_display_flush);
  TESSERA_IMPORT(wl_display_get_error);
  TESSERA_IMPORT(wl_display_roundtrip_queue);
  TESSERA_IMPORT(wl_event_queue_destroy);
  TESSERA_IMPORT(wl_proxy_add_listener);
  TESSERA_IMPORT(wl_proxy_create_wrapper);
  TESSERA_IMPORT(wl_proxy_destroy);
  TESSERA_IMPORT(wl_proxy_get_version);
  TESSERA_IMPORT(wl_proxy_marshal_flags);
  TESSERA_IMPORT(wl_proxy_set_queue);
  TESSERA_IMPORT(wl_proxy_wrapper_destroy);

  TESSERA_IMPORT(wl_buffer_interface);
  TESSERA_IMPORT(wl_callback_interface);
  TESSERA_IMPORT(wl_registry_interface);
  TESSERA_IMPORT(wl_shm_interface);
  TESSERA_IMPORT(wl_shm_pool_interface);
};

inline const ClientLibrary& client() { return library<ClientLibrary>(); }

// The protocol header's inline functions would link us to the library, so these stand in for them.

template <auto destroy>
struct Destroy {
  void operator()(auto* object) const { (client().*destroy)(object); }
};
using Queue = std::unique_ptr<wl_event_queue, Destroy<&ClientLibrary::wl_event_queue_destroy>>;
using Proxy = std::unique_ptr<wl_proxy, Destroy<&ClientLibrary::wl_proxy_destroy>>;
using Wrapper = std::unique_ptr<wl_proxy, Destroy<&ClientLibrary::wl_proxy_wrapper_destroy>>;

template <class T>
T* allocated(T* object) {
  if (!object) throw std::bad_alloc();
  return object;
}

// The object, such that what is created through it has its events on `queue`, where the program never sees them.
inline Wrapper wrap(void* object, const Queue& queue) {
  Wrapper wrapper(static_cast<wl_proxy*>(allocated(client().wl_proxy_create_wrapper(object))));
  client().wl_proxy_set_queue(wrapper.get(), queue.get());
  return wrapper;
}

template <class... Arguments>
void send(wl_proxy* object, uint32_t request, Arguments... arguments) {
  client().wl_proxy_marshal_flags(object, request, nullptr, 0, 0, arguments...);
}

// For a request that makes an object, which has version 1. Its place among the arguments is `new_id`.
constexpr void* new_id = nullptr;
template <class... Arguments>
Proxy create(wl_proxy* factory, uint32_t request, const wl_interface* interface, Arguments... arguments) {
  return Proxy(allocated(client().wl_proxy_marshal_flags(factory, request, interface, 1, 0, arguments...)));
}

template <class Listener>
void listen(const Proxy& proxy, const Listener& listener, void* data) {
  client().wl_proxy_add_listener(proxy.get(), reinterpret_cast<void (**)()>(const_cast<Listener*>(&listener)), data);
}

}  // namespace tessera::platform::wayland
