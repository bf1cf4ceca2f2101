#include "platform/x11/xlib.h"

#include <map>
#include <mutex>

#include "base/process_mutex.h"
#include "base/shared_library.h"

// Last, as they define macros with common names.
#include <X11/Xlib-xcb.h>
#include <X11/Xlibint.h>

namespace tessera::platform::x11 {
namespace {

struct Xlib : SharedLibrary {
  Xlib() : SharedLibrary("libX11.so.6") {}

  TESSERA_IMPORT(XAddExtension);
  TESSERA_IMPORT(XESetCloseDisplay);
  TESSERA_IMPORT(XQueryExtension);
  TESSERA_IMPORT(_XError);
};

struct XlibXcb : SharedLibrary {
  XlibXcb() : SharedLibrary("libX11-xcb.so.1") {}

  TESSERA_IMPORT(XGetXCBConnection);
};

struct OpenDisplay {
  Ref<Connection> connection;
  void (*forget)(Display*) = nullptr;
};

struct OpenDisplays {
  ProcessMutex mutex;
  std::map<Display*, OpenDisplay> all;
};

OpenDisplays& open_displays() {
  static auto* instance = new OpenDisplays;
  return *instance;
}

int close_display(Display* display, XExtCodes*) {
  std::unique_lock lock(open_displays().mutex);
  const auto closed = open_displays().all.extract(display);
  lock.unlock();
  if (closed.mapped().forget) closed.mapped().forget(display);
  closed.mapped().connection->mark_closed();
  return 0;
}

}  // namespace

Ref<Connection> connection_of(Display* display) {
  if (!library<Xlib>().is_loaded() || !library<XlibXcb>().is_loaded()) return nullptr;
  const std::lock_guard lock(open_displays().mutex);
  if (const auto found = open_displays().all.find(display); found != open_displays().all.end()) {
    return found->second.connection;
  }
  Ref<Connection> connection =
      Connection::borrow(library<XlibXcb>().XGetXCBConnection(display), DefaultScreen(display));
  const XExtCodes* hook = connection ? library<Xlib>().XAddExtension(display) : nullptr;
  if (!hook) return nullptr;
  open_displays().all[display].connection = connection;
  library<Xlib>().XESetCloseDisplay(display, hook->extension, close_display);
  return connection;
}

void call_at_close(Display* display, void (*forget)(Display*)) {
  const std::lock_guard lock(open_displays().mutex);
  open_displays().all.at(display).forget = forget;
}

void raise_error(Display* display, const ProtocolError& error) {
  int major_opcode = 0, first_event = 0, first_error = 0;
  if (!library<Xlib>().is_loaded() ||
      !library<Xlib>().XQueryExtension(display, error.extension, &major_opcode, &first_event, &first_error)) {
    return;
  }
  LockDisplay(display);
  xError event{.type = X_Error,
               .errorCode = static_cast<BYTE>(error.code + (error.is_extensions_own ? first_error : 0)),
               .sequenceNumber = static_cast<CARD16>(display->request),
               .minorCode = error.minor_opcode,
               .majorCode = static_cast<CARD8>(major_opcode)};
  library<Xlib>()._XError(display, &event);
  UnlockDisplay(display);
}

}  // namespace tessera::platform::x11
