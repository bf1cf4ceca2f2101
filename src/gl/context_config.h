#pragma once

#include <cstdint>

namespace tessera::gl {

enum class Api : uint8_t { core, compatibility, es, count };

struct ContextConfig {
  Api api = Api::core;
  int version = 33;  // 10 * major + minor. The least that the application accepts.
  bool debug = false;
  bool forward_compatible = false;
  bool robust_access = false;
  bool lose_context_on_reset = false;
  bool no_error = false;
  bool flush_on_release = true;
};

}  // namespace tessera::gl
