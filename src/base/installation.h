#pragma once

#include <string>
#include <string_view>

namespace tessera {

// The full path of a file in the tree that the driver was loaded from, whether that is built or installed.
std::string installed_path(std::string_view relative_path);

// Bytes that differ from one build of the driver to the next.
std::string_view build_identity();

}  // namespace tessera
