#pragma once

#include <optional>
#include <string>
#include <variant>

#include "gl/context_config.h"

namespace tessera::platform {

// What a program asks for when it creates a context. EGL and GLX have the same rules for turning this into an API.
struct ContextRequest {
  bool is_es = false;
  std::optional<int> major;
  std::optional<int> minor;
  bool compatibility_profile = false;  // Counts from OpenGL 3.2 on.
  gl::ContextConfig flags;             // Its API and version are ignored.
};

// The context that answers the request, or a sentence that says why there is none.
std::variant<gl::ContextConfig, std::string> resolve_request(const ContextRequest& request);

}  // namespace tessera::platform
