#pragma once

#include <string_view>
#include <vector>

#include "api/gl_test.h"

// Modules made by glslang's and SPIRV-Tools' own programs. A failure of one of those fails the test.
namespace tessera::test {

using SpirvWords = std::vector<uint32_t>;

// The GLSL has its own #version line. Optimising turns variables into phis, and reshapes control flow.
SpirvWords spirv_from_glsl(GLenum stage, std::string_view glsl, bool optimised = false);
SpirvWords spirv_from_assembly(std::string_view assembly);

// libOpenGL does not export it.
inline void specialize_shader(GLuint shader, const char* entry_point, GLuint count = 0, const GLuint* ids = nullptr,
                              const GLuint* values = nullptr) {
  proc<PFNGLSPECIALIZESHADERPROC>("glSpecializeShader")(shader, entry_point, count, ids, values);
}

// Not yet specialised.
GLuint load_spirv(GLenum stage, const SpirvWords& words);
// Specialises each stage's "main", links them, and makes the program current.
GLuint use_spirv_program(std::initializer_list<ShaderSource> sources, bool optimised = false);

}  // namespace tessera::test
