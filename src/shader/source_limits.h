#pragma once

#include <cstdint>

// What the GLSL and SPIR-V front ends both refuse. The depths keep their recursion within a 256 KB stack; the sizes
// bound time and memory.
namespace tessera::shader {

constexpr uint32_t max_source_bytes = 64 << 20;
constexpr uint32_t max_nesting = 128;             // Of brackets, statements, structures and macro arguments.
constexpr uint32_t max_inlined_nesting = 256;     // The same, once calls are inlined.
constexpr uint32_t max_components = 1 << 18;      // The scalars in one variable.
constexpr uint32_t max_structure_members = 4096;  // Counting those of the structures inside it.
constexpr uint32_t max_inlined_size = 1 << 21;  // The scalars that a stage reads and computes, once calls are inlined.

}  // namespace tessera::shader
