#pragma once

// What the driver does with a program's Xlib display, apart from drawing. This header needs none of Xlib's.
#include <cstdint>

#include "base/ref.h"
#include "platform/x11/connection.h"

struct _XDisplay;

namespace tessera::platform::x11 {

// The same one at each call; it learns of XCloseDisplay. Null if a library is missing.
Ref<Connection> connection_of(_XDisplay* display);

// Has XCloseDisplay call `forget` while the display still works. One function for each display.
void call_at_close(_XDisplay* display, void (*forget)(_XDisplay*));

struct ProtocolError {
  const char* extension;
  uint16_t minor_opcode;
  uint8_t code;
  bool is_extensions_own;  // The code counts from the extension's first error.
};

// Gives the error to the program's handler, as if the server had sent it.
void raise_error(_XDisplay* display, const ProtocolError& error);

}  // namespace tessera::platform::x11
