#pragma once

#include <string_view>

#include "ir/compiler_protocol.h"

namespace tessera::jit {

// Links an object file into one block that runs at any page-aligned address. Fails if the object imports anything.
ir::CompileResult link_flat_image(std::string_view object_file, std::string_view entry_name);

}  // namespace tessera::jit
