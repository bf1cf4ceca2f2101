#pragma once

#include "shader/link/uniform_table.h"

namespace tessera::shader {

enum class Reflection : uint8_t {
  full,
  bindings,  // For a program that the API never sees, and that takes its values from others: no default block.
};

// Lists the active uniforms, blocks, buffers and subroutines, and gives them their locations and first values. The
// program's stages are all lowered, and UniformTable::describe has run.
void reflect_uniforms(const UniformTable& table, const Modules& stages, Reflection extent, LinkedProgram& program,
                      LinkLog& log);

}  // namespace tessera::shader
