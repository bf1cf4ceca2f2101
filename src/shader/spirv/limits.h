#pragma once

#include <cstdint>

#include "shader/glsl/diagnostics.h"

// What the front end refuses. Where GLSL has the same notion, it has the same limit.
namespace tessera::shader::spirv {

constexpr uint32_t max_module_bytes = glsl::max_source_bytes;
constexpr uint32_t max_id_bound = 0x3fffff;  // SPIR-V 1.0, 2.17.
constexpr uint32_t max_blocks = 32768;       // The time to validate grows with their square.
using glsl::max_components;
using glsl::max_inlined_nesting;
using glsl::max_inlined_size;
using glsl::max_nesting;
using glsl::max_structure_members;

}  // namespace tessera::shader::spirv
