#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/installation.h"
#include "gl/name_table.h"
#include "gl/program/executable.h"
#include "shader/program_binary.h"

namespace tessera::gl {

// No extension names this value, and none needs to: programs ask for it.
inline constexpr GLenum program_binary_format = 0x7E55;

// Shaders and programs share one space of names.
struct ShaderOrProgram : Object {
  static constexpr NameSpace name_space = NameSpace::program;
  using Object::Object;

  std::string info_log;
};

struct Shader final : ShaderOrProgram {
  Shader(GLuint name, shader::Stage stage) : ShaderOrProgram(GL_SHADER, name), stage(stage) {}

  const shader::Stage stage;
  std::optional<std::string> source;
  std::vector<uint32_t> spirv;             // From glShaderBinary, until glShaderSource.
  Ref<const shader::Module> module;        // From the last compilation, if it succeeded.
  Ref<const shader::ShaderCode> compiled;  // What that was made from.
};

struct AttachedShader {
  Ref<Shader> shader;
  NameHold hold;
};

struct Program final : ShaderOrProgram {
  explicit Program(GLuint name) : ShaderOrProgram(GL_PROGRAM, name) {}

  // With no resources at all unless the last link succeeded.
  const shader::LinkedProgram& reflection() const;
  std::vector<uint8_t> binary() const { return write_program_binary(recipe, build_identity()); }
  // The inputs, if they are those of a vertex shader.
  std::span<const shader::Resource> attributes() const;

  std::vector<AttachedShader> attached;
  shader::LinkOptions options;
  Ref<Executable> executable;    // From the last link, if it succeeded.
  Ref<Executable> installed;     // From the last link that succeeded. It goes on drawing wherever it was in use.
  shader::ProgramRecipe recipe;  // Of that link.
  bool validated = false;
  // Only a hint, since every binary is retrievable. It takes effect with the next link.
  bool asks_for_binary = false;
  bool was_linked_for_binary = false;
};

// These raise the error and give null if the name is not that of such an object.
Ref<ShaderOrProgram> checked_shader_or_program(Context& context, GLuint name);
Ref<Shader> checked_shader(Context& context, GLuint name);
Ref<Program> checked_program(Context& context, GLuint name);
Ref<Program> checked_linked_program(Context& context, GLuint name);
bool check_linked(Context& context, const Program& program);

// The info log after a validation that found this, which may be nothing.
inline std::string validation_log(const std::string& problem) {
  return problem.empty() ? "" : "error: " + problem + "\n";
}

// Compiles the shader's GLSL. #include looks along the search paths.
void compile_source(Context& context, Shader& shader, std::vector<std::string> search_paths);

// Sends the info log of a failed compilation or link to the debug output.
void report_failure(Context& context, const ShaderOrProgram& object);

// The size of a string with its terminator, as queries give it: zero if it is empty.
inline size_t query_length(const std::string& text) { return text.empty() ? 0 : text.size() + 1; }
// Raises GL_INVALID_VALUE for a negative size, and returns false.
bool return_string(Context& context, const std::string& text, GLsizei buffer_size, GLsizei* length, GLchar* buffer);

}  // namespace tessera::gl
