#pragma once

#include "shader/spirv/binary.h"

namespace tessera::shader::spirv {

// Fails unless the module's types are within the limits, and SPIRV-Tools finds it valid for OpenGL.
void validate(const Binary& binary);

}  // namespace tessera::shader::spirv
