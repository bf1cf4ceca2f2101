#pragma once

#include "gl/api.h"

namespace tessera::gl {

struct ContextConfig {
  Api api = Api::core;
  bool debug = false;
  bool forward_compatible = false;
  bool robust_access = false;
  bool lose_context_on_reset = false;
  bool no_error = false;
  bool flush_on_release = true;
};

}  // namespace tessera::gl
