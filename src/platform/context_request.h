#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "gl/context_config.h"

namespace tessera::platform {

enum class Profile : uint8_t { core, compatibility };

// What a program asks for when it creates a context. EGL and GLX have the same rules for turning this into an API.
struct ContextRequest {
  bool is_es = false;
  int major = 1;
  int minor = 0;
  Profile profile = Profile::core;  // Counts from OpenGL 3.2 on.
  gl::ContextConfig flags;          // Its API is ignored.
};

struct Refusal {
  std::string reason;
  bool is_unknown_version = false;
};

// The context that answers the request, or why there is none. `share` may be null.
std::variant<gl::ContextConfig, Refusal> resolve_request(const ContextRequest& request, const gl::ContextConfig* share);

}  // namespace tessera::platform
