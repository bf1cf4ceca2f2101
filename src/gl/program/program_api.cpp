#include "gl/program/program_api.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "gl/checks.h"
#include "gl/feedback/feedback_state.h"
#include "gl/names.h"
#include "gl/program/program.h"
#include "gl/program/program_state.h"
#include "gl/program/shader_api.h"
#include "shader/limits.h"

namespace tessera::gl {
namespace {

namespace limits = shader::limits;

auto find_attachment(Program& program, const Ref<Shader>& shader) {
  return std::ranges::find(program.attached, shader, &AttachedShader::shader);
}

// A null name binds nothing.
bool check_bindable_name(Context& context, const GLchar* name) {
  return name && (!std::string_view(name).starts_with("gl_") ||
                  context.reject(GL_INVALID_OPERATION, "'{}' starts with the reserved prefix gl_", name));
}

// GL 4.6 core, 11.1.2.1.
bool check_feedback_markers(Context& context, std::span<const GLchar* const> names, GLenum buffer_mode) {
  size_t buffers = 1;
  for (const std::string_view name : names) {
    const bool is_next_buffer = name == "gl_NextBuffer";
    if (buffer_mode == GL_SEPARATE_ATTRIBS && (is_next_buffer || name.starts_with("gl_SkipComponents"))) {
      return context.reject(GL_INVALID_OPERATION, "{} needs GL_INTERLEAVED_ATTRIBS", name);
    }
    buffers += is_next_buffer;
  }
  return buffers <= limits::max_feedback_buffers ||
         context.reject(GL_INVALID_OPERATION, "varyings fills {} buffers; the limit is {}", buffers,
                        limits::max_feedback_buffers);
}

}  // namespace

GLuint create_program(Context& context) { return create_object<Program>(context)->name(); }

void delete_program(Context& context, GLuint name) {
  if (name != 0 && checked_program(context, name)) context.names(NameSpace::program).remove(name);
}

GLboolean is_program(Context& context, GLuint name) {
  return context.names(NameSpace::program).has_object(name, GL_PROGRAM);
}

void attach_shader(Context& context, GLuint program_name, GLuint shader_name) {
  const Ref<Program> program = checked_program(context, program_name);
  const Ref<Shader> shader = program ? checked_shader(context, shader_name) : nullptr;
  if (!shader) return;
  if (find_attachment(*program, shader) != program->attached.end()) {
    return context.raise(GL_INVALID_OPERATION, "shader {} is already attached to program {}", shader_name,
                         program_name);
  }
  const auto has_same_stage = [&](const AttachedShader& other) { return other.shader->stage == shader->stage; };
  if (context.is_es() && std::ranges::any_of(program->attached, has_same_stage)) {
    return context.raise(GL_INVALID_OPERATION, "program {} already has a {} shader", program_name,
                         shader::stage_name(shader->stage));
  }
  program->attached.push_back({shader, NameHold(context.names(NameSpace::program), shader_name)});
}

void detach_shader(Context& context, GLuint program_name, GLuint shader_name) {
  const Ref<Program> program = checked_program(context, program_name);
  const Ref<Shader> shader = program ? checked_shader(context, shader_name) : nullptr;
  if (!shader) return;
  const auto attachment = find_attachment(*program, shader);
  if (attachment == program->attached.end()) {
    return context.raise(GL_INVALID_OPERATION, "shader {} is not attached to program {}", shader_name, program_name);
  }
  program->attached.erase(attachment);
}

void get_attached_shaders(Context& context, GLuint name, GLsizei max_count, GLsizei* count, GLuint* shaders) {
  const Ref<Program> program = checked_program(context, name);
  if (!program || !check_not_negative(context, "maxCount", max_count)) return;
  const size_t written = shaders ? std::min<size_t>(max_count, program->attached.size()) : 0;
  for (size_t i = 0; i < written; ++i) shaders[i] = program->attached[i].shader->name();
  if (count) *count = static_cast<GLsizei>(written);
}

void bind_attrib_location(Context& context, GLuint program_name, GLuint location, const GLchar* name) {
  const Ref<Program> program = checked_program(context, program_name);
  if (program && check_bindable_name(context, name) &&
      check_index(context, "index", location, limits::max_vertex_attributes)) {
    program->options.attribute_bindings[name] = {location};
  }
}

void bind_fragment_output(Context& context, GLuint program_name, GLuint color, GLuint index, const GLchar* name) {
  const Ref<Program> program = checked_program(context, program_name);
  const uint32_t color_count = index == 0 ? limits::max_draw_buffers : limits::max_dual_source_draw_buffers;
  if (program && check_bindable_name(context, name) && check_index(context, "index", index, 2) &&
      check_index(context, "colorNumber", color, color_count)) {
    program->options.output_bindings[name] = {color, index};
  }
}

void transform_feedback_varyings(Context& context, GLuint name, GLsizei count, const GLchar* const* names,
                                 GLenum buffer_mode) {
  const Ref<Program> program = checked_program(context, name);
  if (!program || !check_not_negative(context, "count", count) ||
      !check_enum(context, "bufferMode", buffer_mode, {GL_INTERLEAVED_ATTRIBS, GL_SEPARATE_ATTRIBS})) {
    return;
  }
  if (buffer_mode == GL_SEPARATE_ATTRIBS && !check_index(context, "count", count, limits::max_feedback_buffers + 1)) {
    return;
  }
  if (count > 0 && (!names || std::count(names, names + count, nullptr) != 0)) {
    return context.raise(GL_INVALID_VALUE, "varyings is null, or holds a null name");
  }
  if (!context.is_es() && !check_feedback_markers(context, {names, names + count}, buffer_mode)) return;
  program->options.captured_varyings = {names, names + count};
  program->options.captures_interleaved = buffer_mode == GL_INTERLEAVED_ATTRIBS;
}

void program_parameteri(Context& context, GLuint name, GLenum parameter, GLint value) {
  const Ref<Program> program = checked_program(context, name);
  if (program && check_enum(context, "pname", parameter, {GL_PROGRAM_SEPARABLE, GL_PROGRAM_BINARY_RETRIEVABLE_HINT}) &&
      check_index(context, "value", value, 2)) {
    (parameter == GL_PROGRAM_SEPARABLE ? program->options.separable : program->asks_for_binary) = value != 0;
  }
}

void use_program(Context& context, GLuint name) {
  if (context.state<FeedbackState>().is_active()) {
    return context.raise(GL_INVALID_OPERATION, "the program cannot change while transform feedback is active");
  }
  ProgramState& state = context.state<ProgramState>();
  if (name == 0) return state.use(context, nullptr);
  if (const Ref<Program> program = checked_linked_program(context, name)) {
    state.use(context, program.get());
  }
}

void validate_program(Context& context, GLuint name) {
  const Ref<Program> program = checked_program(context, name);
  if (!program) return;
  // The log of a failed link already says what is wrong.
  if (!program->executable && !program->info_log.empty()) return;
  const std::string problem =
      program->executable ? program->executable->find_sampler_conflict() : "the program has not been linked";
  program->validated = problem.empty();
  program->info_log = validation_log(problem);
}

void get_program_info_log(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* buffer) {
  if (const Ref<Program> program = checked_program(context, name)) {
    return_string(context, program->info_log, buffer_size, length, buffer);
  }
}

void delete_object_arb(Context& context, GLuint name) {
  if (name != 0 && checked_shader_or_program(context, name)) context.names(NameSpace::program).remove(name);
}

GLuint get_handle_arb(Context& context, GLenum parameter) {
  if (!check_enum(context, "pname", parameter, {GL_PROGRAM_OBJECT_ARB})) return 0;
  return name_of(Ref(context.state<ProgramState>().program()));
}

void get_info_log_arb(Context& context, GLuint name, GLsizei buffer_size, GLsizei* length, GLchar* buffer) {
  if (const Ref<ShaderOrProgram> object = checked_shader_or_program(context, name)) {
    return_string(context, object->info_log, buffer_size, length, buffer);
  }
}

void get_object_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out) {
  const Ref<ShaderOrProgram> object = checked_shader_or_program(context, name);
  if (!object) return;
  const bool of_shader = object->identifier() == GL_SHADER;
  if (parameter == GL_OBJECT_TYPE_ARB) return out.put(of_shader ? GL_SHADER_OBJECT_ARB : GL_PROGRAM_OBJECT_ARB);
  (of_shader ? get_shader_parameter : get_program_parameter)(context, name, parameter, out);
}

}  // namespace tessera::gl
