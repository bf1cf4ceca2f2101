#include "gl/program/shader_code.h"

namespace tessera::gl {

shader::glsl::CompileResult compile(const ShaderCode& code) {
  return shader::glsl::compile(code.stage, code.text, code.profile);
}

}  // namespace tessera::gl
