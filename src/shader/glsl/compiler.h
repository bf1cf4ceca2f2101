#pragma once

#include <string>
#include <string_view>

#include "shader/glsl/language.h"
#include "shader/module.h"

namespace tessera::shader::glsl {

struct CompileResult {
  Ref<const Module> module;  // Null if the shader has an error. It lists its variables only once it is combined.
  std::string log;
};

CompileResult compile(Stage stage, std::string_view source, Profile profile = Profile::core);

}  // namespace tessera::shader::glsl
