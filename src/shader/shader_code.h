#pragma once

#include <string>
#include <utility>
#include <vector>

#include "shader/glsl/compiler.h"

namespace tessera::shader {

// All that one compilation depends on. Immutable once it is shared.
struct ShaderCode : RefCounted {
  Stage stage = Stage::vertex;
  glsl::Profile profile = glsl::Profile::core;
  std::string text;                                           // GLSL or, with SPIR-V, the name of the entry point.
  std::vector<uint32_t> spirv;                                // Empty for GLSL.
  std::vector<std::pair<uint32_t, uint32_t>> specialization;  // The id of a constant, and its bits.
  std::vector<std::string> search_paths;
  glsl::NamedStrings included;
};

glsl::CompileResult compile(const ShaderCode& code);

}  // namespace tessera::shader
