#pragma once

#include <string>
#include <string_view>

#include "shader/glsl/includes.h"
#include "shader/glsl/language.h"
#include "shader/module.h"

namespace tessera::shader::glsl {

struct CompileResult {
  Ref<const Module> module;  // Null if the shader has an error. It lists its variables only once it is combined.
  std::string log;
  NamedStrings included;  // Those that the shader read.
};

CompileResult compile(Stage stage, std::string_view source, Profile profile = Profile::core,
                      const Includes& includes = {});

}  // namespace tessera::shader::glsl
