#pragma once

#include <optional>
#include <span>
#include <vector>

#include "shader/link_options.h"
#include "shader/shader_code.h"

// A program binary holds what was linked, and not the result. Compiling and linking again takes about a millisecond,
// machine code has a cache of its own, and so no binary can hold code that the compilers have not checked.
namespace tessera::shader {

struct ProgramRecipe {
  std::vector<Ref<const ShaderCode>> shaders;
  LinkOptions options;
};

// `build` identifies the driver. Another may give the same source other locations, which programs keep with their
// binaries.
std::vector<uint8_t> write_program_binary(const ProgramRecipe& recipe, std::string_view build);
// None if the binary is damaged, or another build wrote it.
std::optional<ProgramRecipe> read_program_binary(std::span<const uint8_t> binary, std::string_view build);
// The same for a binary less its checksum.
std::optional<ProgramRecipe> read_program_recipe(std::span<const uint8_t> body);

}  // namespace tessera::shader
