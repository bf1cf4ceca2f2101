#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gl/program/shader_code.h"
#include "shader/link_options.h"

// A program binary holds what was linked, and not the result. Compiling and linking again takes about a millisecond,
// machine code has a cache of its own, and so no binary can hold code that the compilers have not checked.
namespace tessera::gl {

// No extension names this value, and none needs to: programs ask for it.
inline constexpr uint32_t program_binary_format = 0x7E55;

struct ProgramRecipe {
  std::vector<Ref<const ShaderCode>> shaders;
  shader::LinkOptions options;
};

std::vector<uint8_t> write_program_binary(const ProgramRecipe& recipe);
// None if the binary is damaged, or another build wrote it.
std::optional<ProgramRecipe> read_program_binary(std::span<const uint8_t> binary);

}  // namespace tessera::gl
