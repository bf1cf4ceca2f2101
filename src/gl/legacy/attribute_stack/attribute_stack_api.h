#pragma once

// Saving and restoring state (GL 4.6 compatibility, 21.6).
#include "gl/types.h"

namespace tessera::gl {

void push_attrib(Context&, GLbitfield mask);
void pop_attrib(Context&);
void push_client_attrib(Context&, GLbitfield mask);
void pop_client_attrib(Context&);

}  // namespace tessera::gl
