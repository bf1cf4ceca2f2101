#pragma once

#include <string>
#include <string_view>

namespace tessera {

// The full path of a file in the tree that the driver was loaded from, whether that is built or installed.
std::string installed_path(std::string_view relative_path);

}  // namespace tessera
