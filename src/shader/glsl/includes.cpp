#include "shader/glsl/includes.h"

#include <algorithm>

namespace tessera::shader::glsl {
namespace {

bool is_path_character(char c) {
  return c >= ' ' && c <= '~' && std::string_view("\"'<>$@`\\").find(c) == std::string_view::npos;
}

}  // namespace

std::optional<std::string> tree_location(std::string_view path) {
  if (!path.starts_with('/') || !std::ranges::all_of(path, is_path_character)) return std::nullopt;
  std::string location;
  if (path == "/") return location;
  while (!path.empty()) {
    const std::string_view step = path.substr(0, path.find('/', 1));
    if (step == "/") return std::nullopt;
    if (step == "/..") {
      location.erase(std::min(location.rfind('/'), location.size()));
    } else if (step != "/.") {
      location += step;
    }
    path.remove_prefix(step.size());
  }
  return location;
}

const NamedStrings::value_type* Includes::find(std::string_view path, std::string_view beside) const {
  if (!strings) return nullptr;
  std::vector<std::string> candidates;
  if (path.starts_with('/')) {
    candidates.emplace_back(path);
  } else {
    if (!beside.empty()) candidates.push_back(std::string(beside).append("/../").append(path));
    for (const std::string& start : search_paths) candidates.push_back((start + "/").append(path));
  }
  for (const std::string& candidate : candidates) {
    const std::optional<std::string> location = tree_location(candidate);
    const auto found = location ? strings->find(*location) : strings->end();
    if (found != strings->end()) return &*found;
  }
  return nullptr;
}

}  // namespace tessera::shader::glsl
