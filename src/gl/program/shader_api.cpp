#include "gl/program/shader_api.h"

#include "gl/checks.h"
#include "gl/names.h"
#include "gl/program/program.h"
#include "shader/glsl/compiler.h"

namespace tessera::gl {
namespace {

constexpr EnumArray<shader::Stage, GLenum> shader_types = {{GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER,
                                                            GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER,
                                                            GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER}};

}  // namespace

GLuint create_shader(Context& context, GLenum type) {
  for (const shader::Stage stage : shader::all_stages) {
    if (shader_types[stage] == type) return create_object<Shader>(context, stage)->name();
  }
  context.raise(GL_INVALID_ENUM, "{} is not a type of shader", EnumName{type});
  return 0;
}

void delete_shader(Context& context, GLuint name) {
  if (name != 0 && checked_shader(context, name)) context.names(NameSpace::program).remove(name);
}

GLboolean is_shader(Context& context, GLuint name) {
  const Ref<ShaderOrProgram> object = find_object<ShaderOrProgram>(context, name);
  return object && object->identifier() == GL_SHADER;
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
}

void compile_shader(Context& context, GLuint name) {
  const Ref<Shader> shader = checked_shader(context, name);
  if (!shader) return;
  if (shader->source) {
    using shader::glsl::Profile;
    const Profile profile = context.is_compatibility_profile() ? Profile::compatibility : Profile::core;
    shader::glsl::CompileResult result = shader::glsl::compile(shader->stage, *shader->source, profile);
    shader->module = std::move(result.module);
    shader->info_log = std::move(result.log);
  } else {
    shader->info_log = "error: the shader has no source\n";
  }
  if (!shader->module) report_failure(context, *shader);
}

void get_shader_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out) {
  const Ref<Shader> shader = checked_shader(context, name);
  if (!shader) return;
  switch (parameter) {
    case GL_SHADER_TYPE: return out.put(shader_types[shader->stage]);
    case GL_DELETE_STATUS: return out.put(context.names(NameSpace::program).is_removal_pending(name));
    case GL_COMPILE_STATUS: return out.put(shader->module != nullptr);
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

}  // namespace tessera::gl
