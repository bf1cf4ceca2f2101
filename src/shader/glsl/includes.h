#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What #include looks in (ARB_shading_language_include).
namespace tessera::shader::glsl {

using NamedStrings = std::map<std::string, std::string>;  // By tree location.

struct Includes {
  const NamedStrings* strings = nullptr;
  std::vector<std::string> search_paths;  // Tree locations.

  // `beside` is the location of the included string that asks with quotes, or is empty. Null if there is no such
  // string.
  const NamedStrings::value_type* find(std::string_view path, std::string_view beside) const;
};

// A path from the root, with "." and ".." resolved. The root itself is empty. None if the path is not valid.
std::optional<std::string> tree_location(std::string_view path);

}  // namespace tessera::shader::glsl
