#include "gl/program/link_api.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/installation.h"
#include "base/profile.h"
#include "base/trace.h"
#include "gl/checks.h"
#include "gl/debug/report.h"
#include "gl/feedback/feedback_state.h"
#include "gl/program/program.h"
#include "gl/program/program_api.h"
#include "gl/program/program_state.h"
#include "gl/program/shader_api.h"
#include "shader/linker.h"

namespace tessera::gl {
namespace {

Ref<Program> checked_linkable_program(Context& context, GLuint name) {
  Ref<Program> program = checked_program(context, name);
  if (!program || !context.state<FeedbackState>().uses(*program)) return program;
  context.raise(GL_INVALID_OPERATION, "active transform feedback is using program {}", name);
  return nullptr;
}

// Links the modules unless the log already has an error, and makes the outcome the program's.
void install(Context& context, Program& program, shader::ProgramRecipe recipe, const shader::Modules& modules,
             shader::LinkLog& log) {
  const std::string name = describe("program", program, "");
  const trace::Span span("link", name);
  recipe.options.compatibility = context.is_compatibility_profile();
  recipe.options.is_es = context.is_es();
  std::unique_ptr<const shader::LinkedProgram> linked = log.failed() ? nullptr : link(modules, recipe.options, log);
  program.executable = linked ? make_ref<Executable>(std::move(linked)) : nullptr;
  program.info_log = log.text();
  program.validated = false;
  if (!program.executable) return report_failure(context, program);
  program.was_linked_for_binary = program.asks_for_binary;
  program.installed = program.executable;
  program.recipe = std::move(recipe);
  program.executable->set_name(name);
  if (profile::is_on()) profile::label_program(name, context.names(NameSpace::program).label(program));
  context.state<ProgramState>().note_link(context, program);
}

}  // namespace

void link_program(Context& context, GLuint name) {
  const Ref<Program> program = checked_linkable_program(context, name);
  if (!program) return;
  shader::ProgramRecipe recipe = {.options = program->options};
  shader::Modules modules;
  shader::LinkLog log;
  for (const auto& [shader, hold] : program->attached) {
    modules.push_back(shader->module);
    recipe.shaders.push_back(shader->compiled);
    if (shader->module) continue;
    log.error("{} shader {} was never compiled, or its last compilation failed", shader::stage_name(shader->stage),
              shader->name());
  }
  install(context, *program, std::move(recipe), modules, log);
}

GLuint create_shader_program(Context& context, GLenum type, GLsizei count, const GLchar* const* strings) {
  if (!check_not_negative(context, "count", count)) return 0;
  const GLuint shader_name = create_shader(context, type);
  if (shader_name == 0) return 0;
  const Ref<Shader> shader = checked_shader(context, shader_name);
  // The shader's name goes with this hold, however the command ends.
  const NameHold hold(context.names(NameSpace::program), shader_name);
  delete_shader(context, shader_name);
  shader_source(context, shader_name, count, strings, nullptr);
  compile_shader(context, shader_name);

  const Ref<Program> program = checked_program(context, create_program(context));
  program->options.separable = true;
  if (shader->module) {
    shader::LinkLog log;
    install(context, *program, {{shader->compiled}, program->options}, {shader->module}, log);
  }
  program->info_log += shader->info_log;
  return program->name();
}

void get_program_binary(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLenum* format,
                        void* binary) {
  if (length) *length = 0;
  const Ref<Program> program = checked_linked_program(context, name);
  if (!program || !check_not_negative(context, "bufSize", buffer_size)) return;
  const std::vector<uint8_t> bytes = program->binary();
  if (bytes.size() > static_cast<size_t>(buffer_size)) {
    return context.raise(GL_INVALID_OPERATION, "bufSize is {}, but the binary has {} bytes", buffer_size, bytes.size());
  }
  if (binary) std::ranges::copy(bytes, static_cast<uint8_t*>(binary));
  if (length) *length = static_cast<GLsizei>(bytes.size());
  if (format) *format = program_binary_format;
}

void program_binary(Context& context, GLuint name, GLenum format, const void* binary, GLsizei length) {
  const Ref<Program> program = checked_linkable_program(context, name);
  if (!program || !check_not_negative(context, "length", length)) return;
  std::optional<shader::ProgramRecipe> recipe;
  if (format != program_binary_format) {
    context.raise(GL_INVALID_ENUM, "binaryFormat {:#x} is not among GL_PROGRAM_BINARY_FORMATS", format);
  } else if (binary) {
    recipe = shader::read_program_binary({static_cast<const uint8_t*>(binary), static_cast<size_t>(length)},
                                         build_identity());
  }
  shader::Modules modules;
  shader::LinkLog log;
  if (!recipe) {
    recipe.emplace();
    log.error("the binary is damaged, or comes from another driver or build");
  }
  for (const Ref<const shader::ShaderCode>& code : recipe->shaders) {
    const shader::glsl::CompileResult result = compile(*code);
    modules.push_back(result.module);
    if (!result.module)
      log.error("the binary's {} shader does not compile:\n{}", shader::stage_name(code->stage), result.log);
  }
  install(context, *program, std::move(*recipe), modules, log);
  if (!program->executable) return;
  program->options.separable = program->recipe.options.separable;
  program->options.captures_interleaved = program->recipe.options.captures_interleaved;
}

}  // namespace tessera::gl
