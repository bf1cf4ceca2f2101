#include "platform/context_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace tessera::platform {
namespace {

using gl::Api;

constexpr int desktop_versions[] = {10, 11, 12, 13, 14, 15, 20, 21, 30, 31, 32, 33, 40, 41, 42, 43, 44, 45, 46};
constexpr int es_versions[] = {10, 11, 20, 30, 31, 32};

bool version_exists(bool is_es, int major, int minor) {
  const std::span<const int> versions = is_es ? std::span<const int>(es_versions) : desktop_versions;
  return std::ranges::any_of(versions, [&](int version) { return version / 10 == major && version % 10 == minor; });
}

// EGL 1.5, 3.7.1.1 and 3.7.1.2. Whether 3.1 has GL_ARB_compatibility is the driver's choice, and programs count on it.
Api choose_api(const ContextRequest& request, int version) {
  if (request.is_es) return version < 20 ? Api::es1 : Api::es;
  const bool is_core = version >= 32 ? request.profile == Profile::core : request.flags.forward_compatible;
  return is_core ? Api::core : Api::compatibility;
}

}  // namespace

std::variant<gl::ContextConfig, Refusal> resolve_request(const ContextRequest& request,
                                                         const gl::ContextConfig* share) {
  const int major = request.major;
  const int minor = request.minor;
  if (!version_exists(request.is_es, major, minor)) {
    return Refusal{.reason = fmt::format("OpenGL{} has no version {}.{}", request.is_es ? " ES" : "", major, minor),
                   .is_unknown_version = true};
  }
  gl::ContextConfig config = request.flags;
  const int version = 10 * major + minor;
  config.api = choose_api(request, version);
  if (config.forward_compatible && (version < 30 || request.is_es))
    return Refusal{"forward-compatible contexts start at OpenGL 3.0"};
  if (config.no_error && (config.debug || config.robust_access))
    return Refusal{"a context with no errors can be neither a debug nor a robust one"};
  if (share && share->lose_context_on_reset != config.lose_context_on_reset)
    return Refusal{"contexts that share objects must have the same reset notification strategy"};
  if (share && share->no_error != config.no_error)
    return Refusal{"of contexts that share objects, all or none must be without errors"};
  return config;
}

}  // namespace tessera::platform
