#include "cli/kit/program.h"

#include <stdexcept>
#include <string>

namespace tessera::kit {
namespace {

void check_status(GLuint object, GLenum status, PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log) {
  GLint worked = GL_FALSE;
  get(object, status, &worked);
  if (worked) return;
  char log[4096] = "";
  get_log(object, sizeof log, nullptr, log);
  throw std::runtime_error(std::string("a shader was rejected: ") + log);
}

std::string source_of(int version, Program::Pieces pieces) {
  std::string source = "#version " + std::to_string(version) + " core\n";
  for (const char* piece : pieces) source.append(piece).append("\n");
  return source;
}

}  // namespace

void attach_shader(GLuint program, GLenum stage, const std::string& source) {
  const char* text = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  check_status(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

void link_program(GLuint program) {
  glLinkProgram(program);
  check_status(program, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
}

Program::Program(Pieces vertex, Pieces fragment) : name_(glCreateProgram()) {
  attach_shader(name_, GL_VERTEX_SHADER, source_of(330, vertex));
  attach_shader(name_, GL_FRAGMENT_SHADER, source_of(330, fragment));
  link_program(name_);
}

Program::Program(std::initializer_list<Shader> shaders, Pieces captured) : name_(glCreateProgram()) {
  for (const Shader& shader : shaders) attach_shader(name_, shader.stage, source_of(430, shader.pieces));
  glTransformFeedbackVaryings(name_, static_cast<GLsizei>(captured.size()), captured.begin(), GL_INTERLEAVED_ATTRIBS);
  link_program(name_);
}

void Program::bind_texture(const char* uniform, int unit, GLuint texture, GLenum target) const {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target, texture);
  set(uniform, unit);
}

}  // namespace tessera::kit
