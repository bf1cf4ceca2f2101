#include "gl/program/shader_api.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "gl/checks.h"
#include "gl/names.h"
#include "gl/program/program.h"
#include "gl/program/program_state.h"
#include "gl/program/stage_enums.h"

namespace tessera::gl {

GLuint create_shader(Context& context, GLenum type) {
  const std::optional<shader::Stage> stage = checked_stage(context, type);
  return stage ? create_object<Shader>(context, *stage)->name() : 0;
}

void delete_shader(Context& context, GLuint name) {
  if (name != 0 && checked_shader(context, name)) context.names(NameSpace::program).remove(name);
}

GLboolean is_shader(Context& context, GLuint name) {
  return context.names(NameSpace::program).has_object(name, GL_SHADER);
}

void shader_source(Context& context, GLuint name, GLsizei count, const GLchar* const* strings, const GLint* lengths) {
  const Ref<Shader> shader = checked_shader(context, name);
  if (!shader || !check_not_negative(context, "count", count)) return;
  if (count > 0 && !strings) return context.raise(GL_INVALID_VALUE, "the array of strings is null");
  std::string source;
  for (GLsizei i = 0; i < count; ++i) {
    if (!strings[i]) return context.raise(GL_INVALID_OPERATION, "string {} is null", i);
    const std::string_view part = lengths && lengths[i] >= 0 ? std::string_view(strings[i], lengths[i]) : strings[i];
    // Programs often give the size of a char array, terminator and all.
    source += part.substr(0, part.find('\0'));
  }
  shader->source = std::move(source);
  shader->spirv.clear();
}

void compile_shader(Context& context, GLuint name) {
  if (const Ref<Shader> shader = checked_shader(context, name)) compile_source(context, *shader, {});
}

void get_shader_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out) {
  const Ref<Shader> shader = checked_shader(context, name);
  if (!shader) return;
  switch (context.admits(parameter) ? parameter : GL_NONE) {
    case GL_SHADER_TYPE: return out.put(stage_enums[shader->stage].type);
    case GL_DELETE_STATUS: return out.put(context.names(NameSpace::program).is_removal_pending(name));
    case GL_COMPILE_STATUS: return out.put(shader->module != nullptr);
    case GL_COMPLETION_STATUS_KHR: return out.put(true);
    case GL_SPIR_V_BINARY: return out.put(!shader->spirv.empty());
    case GL_INFO_LOG_LENGTH: return out.put(query_length(shader->info_log));
    case GL_SHADER_SOURCE_LENGTH: return out.put(shader->source ? shader->source->size() + 1 : 0);
    default: return context.raise(GL_INVALID_ENUM, "{} is not a parameter of shaders", EnumName{parameter});
  }
}

void get_shader_info_log(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* buffer) {
  if (const Ref<Shader> shader = checked_shader(context, name)) {
    return_string(context, shader->info_log, buffer_size, length, buffer);
  }
}

void get_shader_source(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* buffer) {
  if (const Ref<Shader> shader = checked_shader(context, name)) {
    return_string(context, shader->source.value_or(""), buffer_size, length, buffer);
  }
}

// Every precision is 32 bits.
void get_shader_precision_format(Context& context, GLenum type, GLenum precision, GLint* range, GLint* bits) {
  if (!check_enum(context, "shadertype", type, {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) ||
      !check_enum(context, "precisiontype", precision,
                  {GL_LOW_FLOAT, GL_MEDIUM_FLOAT, GL_HIGH_FLOAT, GL_LOW_INT, GL_MEDIUM_INT, GL_HIGH_INT})) {
    return;
  }
  const bool is_float = precision <= GL_HIGH_FLOAT;
  OutputValues(range).put(is_float ? 127 : 31, is_float ? 127 : 30);
  OutputValues(bits).put(is_float ? 23 : 0);
}

// The compiler keeps nothing between shaders that would be worth freeing.
void release_shader_compiler(Context& /*context*/) {}

void max_shader_compiler_threads(Context& context, GLuint count) {
  context.state<ProgramState>().compiler_threads = count;
}

}  // namespace tessera::gl
