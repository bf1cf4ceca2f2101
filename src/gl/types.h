#pragma once

// The types and constants of OpenGL, with no function prototypes.
#include "gl/generated/registry.h"

namespace tessera::gl {
class Context;
}
