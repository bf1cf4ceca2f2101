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
  bool reports_version_3_1 = false;  // For the compatibility profile. It changes only what the context says it is.
};

}  // namespace tessera::gl
