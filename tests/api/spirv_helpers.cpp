#include "api/spirv_helpers.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

namespace tessera::test {
namespace {

// The command runs in a new folder, where it reads the file "in" and writes "out".
SpirvWords convert(std::string_view input, const std::string& command) {
  std::string name = std::filesystem::temp_directory_path() / "tessera-spirv-XXXXXX";
  const std::filesystem::path folder = mkdtemp(name.data());
  std::ofstream(folder / "in") << input;
  const std::string line = "cd '" + name + "' && { " + command + "; } >log 2>&1 || { cat log; exit 1; }";
  EXPECT_EQ(std::system(line.c_str()), 0) << command << "\n" << input;
  SpirvWords words;
  std::ifstream output(folder / "out", std::ios::binary);
  for (uint32_t word = 0; output.read(reinterpret_cast<char*>(&word), sizeof word);) words.push_back(word);
  std::filesystem::remove_all(folder);
  return words;
}

}  // namespace

SpirvWords spirv_from_glsl(GLenum stage, std::string_view glsl, bool optimised) {
  const std::map<GLenum, std::string> stage_names = {
      {GL_VERTEX_SHADER, "vert"},   {GL_TESS_CONTROL_SHADER, "tesc"}, {GL_TESS_EVALUATION_SHADER, "tese"},
      {GL_GEOMETRY_SHADER, "geom"}, {GL_FRAGMENT_SHADER, "frag"},     {GL_COMPUTE_SHADER, "comp"}};
  return convert(glsl, "glslangValidator -G -S " + stage_names.at(stage) + " -o out in" +
                           (optimised ? " && spirv-opt -O --target-env=opengl4.5 -o out out" : ""));
}

SpirvWords spirv_from_assembly(std::string_view assembly) {
  return convert(assembly, "spirv-as --target-env opengl4.5 -o out in");
}

GLuint load_spirv(GLenum stage, const SpirvWords& words) {
  const GLuint shader = glCreateShader(stage);
  glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, words.data(), static_cast<GLsizei>(4 * words.size()));
  return shader;
}

GLuint use_spirv_program(std::initializer_list<ShaderSource> sources, bool optimised) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, text] : sources) {
    const std::string glsl = (text.starts_with("#version") ? "" : "#version 460 core\n") + std::string(text);
    const GLuint shader = load_spirv(stage, spirv_from_glsl(stage, glsl, optimised));
    specialize_shader(shader, "main");
    EXPECT_TRUE(is_compiled(shader)) << shader_log(shader);
    glAttachShader(program, shader);
  }
  link_program(program);
  glUseProgram(program);
  return program;
}

}  // namespace tessera::test
