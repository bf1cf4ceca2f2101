#include "gl/program/program.h"

#include <algorithm>

#include "base/problems.h"
#include "base/trace.h"
#include "gl/checks.h"
#include "gl/debug/debug_state.h"
#include "gl/debug/report.h"
#include "gl/debug/source_excerpt.h"
#include "gl/names.h"
#include "gl/program/program_state.h"
#include "gl/program/shared_strings.h"
#include "gl/program/stage_enums.h"

namespace tessera::gl {
namespace {

const char* noun(GLenum identifier) { return identifier == GL_SHADER ? "shader" : "program"; }

[[gnu::cold]] void raise_not_of_kind(Context& context, GLuint name, GLenum identifier) {
  if (const Ref<ShaderOrProgram> object = checked_shader_or_program(context, name)) {
    context.raise(GL_INVALID_OPERATION, "{} is the name of a {}, not of a {}", name, noun(object->identifier()),
                  noun(identifier));
  }
}

template <class T>
Ref<T> checked_kind(Context& context, GLuint name, GLenum identifier) {
  Ref<T> object = context.names(NameSpace::program).find<T>(name, identifier);
  if (!object) raise_not_of_kind(context, name, identifier);
  return object;
}

shader::glsl::Profile profile_of(const Context& context) {
  using shader::glsl::Profile;
  return context.is_es() ? Profile::es : context.is_compatibility_profile() ? Profile::compatibility : Profile::core;
}

// Only GLSL has lines. A link log does not tell the shaders of one stage apart.
std::string offending_lines(const ShaderOrProgram& object) {
  const auto is_glsl = [](const Shader& shader) { return shader.compiled && shader.spirv.empty(); };
  if (object.identifier() == GL_SHADER) {
    const auto& shader = static_cast<const Shader&>(object);
    return is_glsl(shader) ? excerpt_for_compile_log(*shader.compiled, object.info_log) : "";
  }
  std::string lines;
  const std::vector<AttachedShader>& attached = static_cast<const Program&>(object).attached;
  const auto stage_of = [](const AttachedShader& each) { return each.shader->stage; };
  for (const AttachedShader& each : attached) {
    if (!is_glsl(*each.shader) || std::ranges::count(attached, stage_of(each), stage_of) != 1) continue;
    lines += excerpt_for_link_log(*each.shader->compiled, object.info_log);
  }
  return lines;
}

}  // namespace

const shader::LinkedProgram& Program::reflection() const {
  static const auto* const nothing = new shader::LinkedProgram;
  return executable ? executable->linked() : *nothing;
}

std::span<const shader::Resource> Program::attributes() const {
  return std::span(reflection().inputs)
      .first(reflection().has_stage(shader::Stage::vertex) ? reflection().inputs.size() : 0);
}

Ref<ShaderOrProgram> checked_shader_or_program(Context& context, GLuint name) {
  Ref<ShaderOrProgram> object = find_object<ShaderOrProgram>(context, name);
  if (!object) context.raise(GL_INVALID_VALUE, "{} is not the name of a shader or a program", name);
  return object;
}

Ref<Shader> checked_shader(Context& context, GLuint name) { return checked_kind<Shader>(context, name, GL_SHADER); }

Ref<Program> checked_program(Context& context, GLuint name) { return checked_kind<Program>(context, name, GL_PROGRAM); }

Ref<Program> checked_linked_program(Context& context, GLuint name) {
  Ref<Program> program = checked_program(context, name);
  if (program && !check_linked(context, *program)) return nullptr;
  return program;
}

bool check_linked(Context& context, const Program& program) {
  return program.executable ||
         context.reject(GL_INVALID_OPERATION, "program {} was never linked, or its last link failed", program.name());
}

std::optional<shader::Stage> checked_stage(Context& context, GLenum type) {
  const std::optional<shader::Stage> stage = find_stage(&StageEnums::type, type);
  if (!stage) context.raise(GL_INVALID_ENUM, "{} is not a type of shader", EnumName{type});
  return stage;
}

void compile_source(Context& context, Shader& shader, std::vector<std::string> search_paths) {
  if (!shader.spirv.empty()) {
    return context.raise(GL_INVALID_OPERATION, "shader {} holds SPIR-V, which glSpecializeShader compiles",
                         shader.name());
  }
  if (!shader.source) {
    shader.info_log = "error: the shader has no source\n";
    return report_failure(context, shader);
  }
  const trace::Span span("compile", shader::stage_name(shader.stage));
  span.note("shader", shader.name());
  const Ref<shader::ShaderCode> code = make_ref<shader::ShaderCode>();
  code->stage = shader.stage;
  code->profile = profile_of(context);
  code->text = *shader.source;
  code->search_paths = std::move(search_paths);
  const auto strings = context.state<ProgramState>().named_strings->snapshot();
  shader::glsl::CompileResult result =
      shader::glsl::compile(code->stage, code->text, code->profile, {strings.get(), code->search_paths});
  code->included = std::move(result.included);
  shader.module = std::move(result.module);
  shader.info_log = std::move(result.log);
  shader.compiled = code;
  if (!shader.module) report_failure(context, shader);
}

void report_failure(Context& context, const ShaderOrProgram& object) {
  const bool is_shader = object.identifier() == GL_SHADER;
  const std::string name = describe(noun(object.identifier()), object, context.names(NameSpace::program).label(object));
  std::string message = fmt::format("{} failed to {}:\n{}", name, is_shader ? "compile" : "link", object.info_log);
  if (message.ends_with('\n')) message.pop_back();
  if (reports_problems()) report_problem(object.info_log, message + offending_lines(object));
  context.state<DebugState>().send(
      {GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR, object.identifier(), GL_DEBUG_SEVERITY_HIGH}, message);
}

bool return_string(Context& context, const std::string& text, GLsizei buffer_size, GLsizei* length, GLchar* buffer) {
  if (!check_not_negative(context, "bufSize", buffer_size)) return false;
  copy_string_out(text.data(), text.size(), buffer_size, length, buffer);
  return true;
}

}  // namespace tessera::gl
