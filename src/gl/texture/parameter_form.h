#pragma once

#include <cstdint>

namespace tessera::gl {

// Which variant of glTexParameter, glSamplerParameter or their queries is running.
enum class ParameterForm : uint8_t {
  scalar,        // `i` and `f`
  vector,        // `iv` and `fv`
  pure_integer,  // `Iiv` and `Iuiv`: a border colour keeps its bits.
};

}  // namespace tessera::gl
