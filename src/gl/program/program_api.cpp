#include "gl/program/program_api.h"

#include <algorithm>
#include <functional>

#include "gl/checks.h"
#include "gl/feedback/feedback_state.h"
#include "gl/names.h"
#include "gl/program/program.h"
#include "gl/program/program_state.h"
#include "gl/program/shader_api.h"
#include "shader/limits.h"
#include "shader/linker.h"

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

Ref<Executable> link_attached(const Program& program, shader::LinkLog& log) {
  std::vector<Ref<const shader::Module>> modules;
  for (const AttachedShader& attached : program.attached) {
    modules.push_back(attached.shader->module);
    if (modules.back()) continue;
    log.error("{} shader {} was never compiled, or its last compilation failed",
              shader::stage_name(attached.shader->stage), attached.shader->name());
  }
  if (log.failed()) return nullptr;
  std::unique_ptr<const shader::LinkedProgram> linked = link(modules, program.options, log);
  return linked ? make_ref<Executable>(std::move(linked)) : nullptr;
}

template <class Item, class Name>
size_t longest_name(const std::vector<Item>& items, Name name) {
  size_t longest = 0;
  for (const Item& item : items) longest = std::max(longest, query_length(std::invoke(name, item)));
  return longest;
}

void get_geometry_parameter(Context& context, const Program& program, GLenum parameter, OutputValues out) {
  constexpr GLenum inputs[] = {GL_POINTS, GL_LINES, GL_LINES_ADJACENCY, GL_TRIANGLES, GL_TRIANGLES_ADJACENCY};
  constexpr GLenum outputs[] = {GL_POINTS, GL_LINE_STRIP, GL_TRIANGLE_STRIP};
  if (!program.reflection().has_stage(shader::Stage::geometry)) {
    return context.raise(GL_INVALID_OPERATION, "{} needs a linked geometry shader, and program {} has none",
                         EnumName{parameter}, program.name());
  }
  const shader::StageLayout& layout = program.reflection().geometry_layout;
  if (parameter == GL_GEOMETRY_VERTICES_OUT) return out.put(*layout.max_vertices);
  out.put(parameter == GL_GEOMETRY_INPUT_TYPE ? inputs[static_cast<size_t>(*layout.input_primitive)]
                                              : outputs[static_cast<size_t>(*layout.output_primitive)]);
}

}  // namespace

GLuint create_program(Context& context) {
  const Ref<Program> program = create_object<Program>(context);
  program->options.compatibility = context.is_compatibility_profile();
  return program->name();
}

void delete_program(Context& context, GLuint name) {
  if (name != 0 && checked_program(context, name)) context.names(NameSpace::program).remove(name);
}

GLboolean is_program(Context& context, GLuint name) {
  const Ref<ShaderOrProgram> object = find_object<ShaderOrProgram>(context, name);
  return object && object->identifier() == GL_PROGRAM;
}

void attach_shader(Context& context, GLuint program_name, GLuint shader_name) {
  const Ref<Program> program = checked_program(context, program_name);
  const Ref<Shader> shader = program ? checked_shader(context, shader_name) : nullptr;
  if (!shader) return;
  if (find_attachment(*program, shader) != program->attached.end()) {
    return context.raise(GL_INVALID_OPERATION, "shader {} is already attached to program {}", shader_name,
                         program_name);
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
  program->options.captured_varyings = {names, names + count};
  program->options.captures_interleaved = buffer_mode == GL_INTERLEAVED_ATTRIBS;
}

void link_program(Context& context, GLuint name) {
  const Ref<Program> program = checked_program(context, name);
  if (!program) return;
  if (context.state<FeedbackState>().uses(*program)) {
    return context.raise(GL_INVALID_OPERATION, "active transform feedback is using program {}", name);
  }
  shader::LinkLog log;
  program->executable = link_attached(*program, log);
  if (program->executable) program->executable->set_name(fmt::format("program {}", program->name()));
  program->info_log = log.text();
  program->validated = false;
  if (!program->executable) return report_failure(context, *program);
  ProgramState& state = context.state<ProgramState>();
  if (program.get() == state.program()) state.use(context, program.get(), program->executable.get());
}

void use_program(Context& context, GLuint name) {
  if (context.state<FeedbackState>().is_active()) {
    return context.raise(GL_INVALID_OPERATION, "the program cannot change while transform feedback is active");
  }
  ProgramState& state = context.state<ProgramState>();
  if (name == 0) return state.use(context, nullptr, nullptr);
  if (const Ref<Program> program = checked_linked_program(context, name)) {
    state.use(context, program.get(), program->executable.get());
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
  program->info_log = problem.empty() ? "" : "error: " + problem + "\n";
}

void get_program_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out) {
  const Ref<Program> program = checked_program(context, name);
  if (!program) return;
  const shader::LinkedProgram& linked = program->reflection();
  constexpr auto full_name = &shader::Resource::full_name;
  switch (parameter) {
    case GL_DELETE_STATUS: return out.put(context.names(NameSpace::program).is_removal_pending(name));
    case GL_LINK_STATUS: return out.put(program->executable != nullptr);
    case GL_VALIDATE_STATUS: return out.put(program->validated);
    case GL_INFO_LOG_LENGTH: return out.put(query_length(program->info_log));
    case GL_ATTACHED_SHADERS: return out.put(program->attached.size());
    case GL_ACTIVE_ATTRIBUTES: return out.put(linked.inputs.size());
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH: return out.put(longest_name(linked.inputs, &shader::Resource::name));
    case GL_ACTIVE_UNIFORMS: return out.put(linked.uniforms.size());
    case GL_ACTIVE_UNIFORM_MAX_LENGTH: return out.put(longest_name(linked.uniforms, full_name));
    case GL_ACTIVE_UNIFORM_BLOCKS: return out.put(linked.uniform_blocks.size());
    case GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH:
      return out.put(longest_name(linked.uniform_blocks, &shader::UniformBlock::name));
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
      return out.put(program->options.captures_interleaved ? GL_INTERLEAVED_ATTRIBS : GL_SEPARATE_ATTRIBS);
    case GL_TRANSFORM_FEEDBACK_VARYINGS: return out.put(linked.captured_varyings.size());
    case GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH: return out.put(longest_name(linked.captured_varyings, full_name));
    case GL_GEOMETRY_VERTICES_OUT:
    case GL_GEOMETRY_INPUT_TYPE:
    case GL_GEOMETRY_OUTPUT_TYPE: return get_geometry_parameter(context, *program, parameter, out);
    default: return context.raise(GL_INVALID_ENUM, "{} is not a parameter of programs", EnumName{parameter});
  }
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
