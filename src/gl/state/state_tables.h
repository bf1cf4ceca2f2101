#pragma once

// Looks a name up in the tables of all of a context's chapters. Null if it is in none.
#include "gl/chapter.h"

namespace tessera::gl {

const StateVariable* find_variable(const Context& context, GLenum name, bool indexed);
const Capability* find_capability(const Context& context, GLenum name);

}  // namespace tessera::gl
