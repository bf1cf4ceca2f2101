#pragma once

namespace tessera::gl {

// Whether a command takes one number, as glLightf does, or an array, as glLightfv does.
enum class Arity : bool { single, array };

}  // namespace tessera::gl
