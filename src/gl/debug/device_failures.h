#pragma once

// Recorded work fails long after its command has returned, so a context learns of that when it asks for errors.
#include "gl/context.h"

namespace tessera::gl {

// True the first time that the context finds its share group lost.
bool notice_loss(Context& context);

[[gnu::cold]] void raise_failures_of_device(Context& context);

}  // namespace tessera::gl
