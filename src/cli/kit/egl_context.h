#pragma once

#include <EGL/egl.h>

#include "cli/kit/profile.h"

namespace tessera::kit {

// Throws std::runtime_error, with the name of the call and EGL's error.
void require_egl(bool worked, const char* call);

EGLDisplay open_default_display();
// Of that version or a later one. It is not made current.
EGLContext create_context(EGLDisplay display, EGLConfig config, Profile profile, Version version);

}  // namespace tessera::kit
