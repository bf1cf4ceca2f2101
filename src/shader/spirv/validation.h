#pragma once

#include <cstdint>
#include <span>

namespace tessera::shader::spirv {

// Fails unless SPIRV-Tools finds the module valid for OpenGL.
void validate(std::span<const uint32_t> words);

}  // namespace tessera::shader::spirv
