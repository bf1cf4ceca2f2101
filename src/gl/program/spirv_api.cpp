#include "gl/program/spirv_api.h"

#include <cstring>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gl/checks.h"
#include "gl/program/program.h"
#include "shader/spirv/compiler.h"

namespace tessera::gl {

void shader_binary(Context& context, GLsizei count, const GLuint* names, GLenum format, const void* binary,
                   GLsizei length) {
  if (!check_not_negative(context, "count", count) || !check_not_negative(context, "length", length)) return;
  if (format != GL_SHADER_BINARY_FORMAT_SPIR_V || context.is_es()) {
    return context.raise(GL_INVALID_ENUM, "binaryFormat {:#x} is not among GL_SHADER_BINARY_FORMATS", format);
  }
  std::vector<Ref<Shader>> shaders;
  for (GLsizei i = 0; i < count; ++i) {
    if (!shaders.emplace_back(checked_shader(context, names[i]))) return;
  }
  const std::span bytes(static_cast<const std::byte*>(binary), binary ? length : 0);
  if (const std::string fault = shader::spirv::check_format(bytes); !fault.empty()) {
    return context.raise(GL_INVALID_VALUE, "the binary is no SPIR-V module: {}", fault);
  }
  for (const Ref<Shader>& shader : shaders) {
    shader->spirv.resize(bytes.size() / sizeof(uint32_t));
    std::memcpy(shader->spirv.data(), bytes.data(), bytes.size());
    shader->source.reset();
    shader->module = nullptr;
    shader->info_log.clear();
  }
}

void specialize_shader(Context& context, GLuint name, const GLchar* entry_point, GLuint count, const GLuint* ids,
                       const GLuint* values) {
  const Ref<Shader> shader = checked_shader(context, name);
  if (!shader) return;
  if (shader->spirv.empty()) return context.raise(GL_INVALID_OPERATION, "shader {} holds no SPIR-V", name);
  if (shader->module) return context.raise(GL_INVALID_OPERATION, "shader {} is already specialized", name);
  if (!entry_point || (count > 0 && (!ids || !values))) return context.raise(GL_INVALID_VALUE, "a pointer is null");

  const Ref<shader::ShaderCode> code = make_ref<shader::ShaderCode>();
  code->stage = shader->stage;
  code->text = entry_point;
  code->spirv = shader->spirv;
  for (GLuint i = 0; i < count; ++i) code->specialization.emplace_back(ids[i], values[i]);
  using shader::spirv::Misuse;
  shader::spirv::CompileResult result =
      shader::spirv::compile(code->stage, code->spirv, code->text, code->specialization);
  shader->module = std::move(result.module);
  shader->info_log = std::move(result.log);
  shader->compiled = code;
  if (result.misuse != Misuse::none) {
    const GLenum error = result.misuse == Misuse::wrong_stage ? GL_INVALID_OPERATION : GL_INVALID_VALUE;
    return context.raise(error, "shader {} cannot be specialized: {}", name, shader->info_log);
  }
  if (!shader->module) report_failure(context, *shader);
}

}  // namespace tessera::gl
