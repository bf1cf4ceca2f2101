// glGetProgramiv (GL 4.6 core, 7.14).

#include <algorithm>
#include <array>

#include "gl/context.h"
#include "gl/program/program_api.h"
#include "gl/program/program_interface.h"

namespace tessera::gl {
namespace {

using shader::LinkedProgram;
using shader::Stage;

// The parameters that count a program's resources, or measure their names.
struct ListParameters {
  GLenum interface;
  GLenum count;
  GLenum longest_name;
};
constexpr ListParameters list_parameters[] = {
    {GL_UNIFORM, GL_ACTIVE_UNIFORMS, GL_ACTIVE_UNIFORM_MAX_LENGTH},
    {GL_UNIFORM_BLOCK, GL_ACTIVE_UNIFORM_BLOCKS, GL_ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH},
    {GL_TRANSFORM_FEEDBACK_VARYING, GL_TRANSFORM_FEEDBACK_VARYINGS, GL_TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH},
};

size_t longest_attribute_name(const Program& program) {
  size_t longest = 0;
  for (const shader::Resource& attribute : program.attributes()) longest = std::max(longest, attribute.name.size() + 1);
  return longest;
}

// `choices` are in the order of the values.
template <class Enum, class... Choices>
GLenum enum_of(Enum value, Choices... choices) {
  return std::array<GLenum, sizeof...(choices)>{static_cast<GLenum>(choices)...}[static_cast<size_t>(value)];
}

// The parameters that give a stage's layout qualifiers.
struct LayoutParameter {
  GLenum name;
  Stage stage;
  GLenum (*read)(const LinkedProgram& program);
};
constexpr LayoutParameter layout_parameters[] = {
    {GL_TESS_CONTROL_OUTPUT_VERTICES, Stage::tess_control,
     [](const LinkedProgram& program) { return program.code->tessellation.output_vertices; }},
    {GL_TESS_GEN_MODE, Stage::tess_evaluation,
     [](const LinkedProgram& program) {
       return enum_of(program.code->tessellation.domain, GL_TRIANGLES, GL_QUADS, GL_ISOLINES);
     }},
    {GL_TESS_GEN_SPACING, Stage::tess_evaluation,
     [](const LinkedProgram& program) {
       return enum_of(program.code->tessellation.spacing, GL_EQUAL, GL_FRACTIONAL_EVEN, GL_FRACTIONAL_ODD);
     }},
    {GL_TESS_GEN_VERTEX_ORDER, Stage::tess_evaluation,
     [](const LinkedProgram& program) { return enum_of(program.code->tessellation.clockwise, GL_CCW, GL_CW); }},
    {GL_TESS_GEN_POINT_MODE, Stage::tess_evaluation,
     [](const LinkedProgram& program) -> GLenum { return program.code->tessellation.point_mode; }},
    {GL_GEOMETRY_VERTICES_OUT, Stage::geometry,
     [](const LinkedProgram& program) { return program.code->geometry.max_vertices; }},
    {GL_GEOMETRY_SHADER_INVOCATIONS, Stage::geometry,
     [](const LinkedProgram& program) { return program.code->geometry.invocations; }},
    {GL_GEOMETRY_INPUT_TYPE, Stage::geometry,
     [](const LinkedProgram& program) {
       return enum_of(program.geometry_input, GL_POINTS, GL_LINES, GL_LINES_ADJACENCY, GL_TRIANGLES,
                      GL_TRIANGLES_ADJACENCY);
     }},
    {GL_GEOMETRY_OUTPUT_TYPE, Stage::geometry,
     [](const LinkedProgram& program) {
       return enum_of(program.code->geometry.output, GL_POINTS, GL_LINE_STRIP, GL_TRIANGLE_STRIP);
     }},
};

bool check_has_stage(Context& context, const Program& program, Stage stage, GLenum parameter) {
  return program.reflection().has_stage(stage) ||
         context.reject(GL_INVALID_OPERATION, "{} needs a linked {} shader, and program {} has none",
                        EnumName{parameter}, shader::stage_name(stage), program.name());
}

// False if the parameter is in neither table.
[[gnu::noinline]] bool get_listed_parameter(Context& context, const Ref<Program>& program, GLenum parameter,
                                            OutputValues out) {
  for (const auto& [name, count, longest_name] : list_parameters) {
    if (parameter != count && parameter != longest_name) continue;
    const ProgramInterface interface(program, name);
    out.put(parameter == count ? std::ssize(interface.resources()) : interface.largest(GL_NAME_LENGTH));
    return true;
  }
  const auto* layout = std::ranges::find(layout_parameters, parameter, &LayoutParameter::name);
  if (layout == std::end(layout_parameters)) return false;
  if (check_has_stage(context, *program, layout->stage, parameter)) out.put(layout->read(program->reflection()));
  return true;
}

void get_work_group_size(Context& context, const Program& program, OutputValues out) {
  if (!check_has_stage(context, program, Stage::compute, GL_COMPUTE_WORK_GROUP_SIZE)) return;
  const auto [x, y, z] = program.reflection().code->compute.local_size;
  out.put(x, y, z);
}

}  // namespace

void get_program_parameter(Context& context, GLuint name, GLenum parameter, OutputValues out) {
  const Ref<Program> program = checked_program(context, name);
  if (!program) return;
  const bool is_known = context.admits(parameter);
  switch (is_known ? parameter : GL_NONE) {
    case GL_DELETE_STATUS: return out.put(context.names(NameSpace::program).is_removal_pending(name));
    case GL_LINK_STATUS: return out.put(program->executable != nullptr);
    case GL_COMPLETION_STATUS_KHR: return out.put(true);
    case GL_VALIDATE_STATUS: return out.put(program->validated);
    case GL_INFO_LOG_LENGTH: return out.put(query_length(program->info_log));
    case GL_ATTACHED_SHADERS: return out.put(program->attached.size());
    case GL_ACTIVE_ATTRIBUTES: return out.put(program->attributes().size());
    case GL_ACTIVE_ATTRIBUTE_MAX_LENGTH: return out.put(longest_attribute_name(*program));
    case GL_ACTIVE_ATOMIC_COUNTER_BUFFERS: return out.put(program->reflection().counter_buffers.size());
    case GL_TRANSFORM_FEEDBACK_BUFFER_MODE:
      return out.put(program->options.captures_interleaved ? GL_INTERLEAVED_ATTRIBS : GL_SEPARATE_ATTRIBS);
    // Whether it is flagged, and can be bound to stages, which takes a link (GL 4.6 core, 7.14).
    case GL_PROGRAM_SEPARABLE: return out.put(program->options.separable && program->recipe.options.separable);
    case GL_PROGRAM_BINARY_RETRIEVABLE_HINT: return out.put(program->was_linked_for_binary);
    case GL_PROGRAM_BINARY_LENGTH: return out.put(program->executable ? program->binary().size() : 0);
    case GL_COMPUTE_WORK_GROUP_SIZE: return get_work_group_size(context, *program, out);
    default:
      if (is_known && get_listed_parameter(context, program, parameter, out)) return;
      return context.raise(GL_INVALID_ENUM, "{} is not a parameter of programs", EnumName{parameter});
  }
}

}  // namespace tessera::gl
