#include "shader/shader_code.h"

#include "shader/spirv/compiler.h"

namespace tessera::shader {

glsl::CompileResult compile(const ShaderCode& code) {
  if (!code.spirv.empty()) {
    spirv::CompileResult result = spirv::compile(code.stage, code.spirv, code.text, code.specialization);
    return {std::move(result.module), std::move(result.log)};
  }
  return glsl::compile(code.stage, code.text, code.profile, {&code.included, code.search_paths});
}

}  // namespace tessera::shader
