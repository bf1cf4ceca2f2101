#include "platform/context_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/enum_array.h"
#include "gl/window_system.h"

namespace tessera::platform {
namespace {

using gl::Api;

constexpr int desktop_versions[] = {10, 11, 12, 13, 14, 15, 20, 21, 30, 31, 32, 33, 40, 41, 42, 43, 44, 45, 46};
constexpr int es_versions[] = {10, 11, 20, 30, 31, 32};
constexpr EnumArray<Api, const char*> api_names = {
    {"the core profile of OpenGL", "the compatibility profile of OpenGL", "OpenGL ES"}};

bool version_exists(bool is_es, int major, int minor) {
  const std::span<const int> versions = is_es ? std::span<const int>(es_versions) : desktop_versions;
  return std::ranges::any_of(versions, [&](int version) { return version / 10 == major && version % 10 == minor; });
}

// EGL 1.5, 3.7.1.1 and 3.7.1.2. Whether 3.1 has GL_ARB_compatibility is the driver's choice, and programs count on it.
Api choose_api(const ContextRequest& request, int version) {
  if (request.is_es) return Api::es;
  const bool is_core = version >= 32 ? request.profile == Profile::core : request.flags.forward_compatible;
  return is_core ? Api::core : Api::compatibility;
}

}  // namespace

std::variant<gl::ContextConfig, Refusal> resolve_request(const ContextRequest& request) {
  const int major = request.major;
  const int minor = request.minor;
  if (!version_exists(request.is_es, major, minor)) {
    return Refusal{.is_meaningless = true,
                   .reason = fmt::format("OpenGL{} has no version {}.{}", request.is_es ? " ES" : "", major, minor)};
  }
  gl::ContextConfig config = request.flags;
  config.version = 10 * major + minor;
  config.api = choose_api(request, config.version);
  if (config.forward_compatible && config.version < 30)
    return Refusal{.is_meaningless = true, .reason = "forward-compatible contexts start at OpenGL 3.0"};
  if (config.robust_access || config.lose_context_on_reset)
    return Refusal{.reason = "Tessera does not implement GL_ARB_robustness"};

  const int highest = gl::highest_version(config.api);
  if (highest == 0) {
    return Refusal{.reason = fmt::format("version {}.{} as requested needs {}, which Tessera does not implement", major,
                                         minor, api_names[config.api])};
  }
  if (config.version > highest) {
    return Refusal{.reason = fmt::format("version {}.{} was requested, but Tessera implements {} up to {}.{}", major,
                                         minor, api_names[config.api], highest / 10, highest % 10)};
  }
  return config;
}

}  // namespace tessera::platform
