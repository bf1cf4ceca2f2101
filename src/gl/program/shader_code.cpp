#include "gl/program/shader_code.h"

#include "shader/spirv/compiler.h"

namespace tessera::gl {

shader::glsl::CompileResult compile(const ShaderCode& code) {
  if (!code.spirv.empty()) {
    shader::spirv::CompileResult result =
        shader::spirv::compile(code.stage, code.spirv, code.text, code.specialization);
    return {std::move(result.module), std::move(result.log)};
  }
  return shader::glsl::compile(code.stage, code.text, code.profile, {&code.included, code.search_paths});
}

}  // namespace tessera::gl
