#include "gl/program/subroutine_api.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "gl/checks.h"
#include "gl/program/program_interface.h"
#include "gl/program/program_state.h"
#include "gl/program/resource_api.h"
#include "gl/program/stage_enums.h"

namespace tessera::gl {
namespace {

using shader::Stage;

// Null after an error.
const shader::StageSubroutines* checked_current_subroutines(Context& context, std::optional<Stage> stage) {
  if (!stage) return nullptr;
  if (const Executable* executable = context.state<ProgramState>().executable_of(*stage)) {
    return &executable->linked().subroutines[*stage];
  }
  context.raise(GL_INVALID_OPERATION, "no program is in use for the {} stage", shader::stage_name(*stage));
  return nullptr;
}

bool check_choice(Context& context, const shader::StageSubroutines& subroutines, size_t location, GLuint index) {
  const std::optional<uint32_t> uniform_index = subroutines.locations[location].uniform;
  if (!uniform_index) return true;
  if (!check_index(context, "the index of a subroutine", index, subroutines.functions.size())) return false;
  const shader::Resource& uniform = subroutines.uniforms[*uniform_index];
  return std::ranges::count(uniform.members, index) != 0 ||
         context.reject(GL_INVALID_OPERATION, "subroutine {} does not have the type of '{}'", index, uniform.name);
}

}  // namespace

GLint get_subroutine_uniform_location(Context& context, GLuint program, GLenum type, const GLchar* name) {
  const std::optional<Stage> stage = checked_stage(context, type);
  return stage ? get_resource_location(context, program, stage_enums[*stage].subroutine_uniform, name, GL_LOCATION)
               : -1;
}

GLuint get_subroutine_index(Context& context, GLuint program, GLenum type, const GLchar* name) {
  const std::optional<Stage> stage = checked_stage(context, type);
  return stage ? get_resource_index(context, program, stage_enums[*stage].subroutine, name) : GL_INVALID_INDEX;
}

void get_active_subroutine_uniformiv(Context& context, GLuint program, GLenum type, GLuint index, GLenum parameter,
                                     OutputValues out) {
  const std::optional<Stage> stage = checked_stage(context, type);
  if (!stage) return;
  const auto uniforms = ProgramInterface::checked(context, program, stage_enums[*stage].subroutine_uniform);
  if (!uniforms ||
      !check_enum(
          context, "pname", parameter,
          {GL_NUM_COMPATIBLE_SUBROUTINES, GL_COMPATIBLE_SUBROUTINES, GL_UNIFORM_SIZE, GL_UNIFORM_NAME_LENGTH}) ||
      !uniforms->check_index(context, index)) {
    return;
  }
  if (parameter == GL_UNIFORM_SIZE) parameter = GL_ARRAY_SIZE;
  if (parameter == GL_UNIFORM_NAME_LENGTH) parameter = GL_NAME_LENGTH;
  for (const GLint value : uniforms->property(index, parameter)) out.put(value);
}

void get_active_subroutine_uniform_name(Context& context, GLuint program, GLenum type, GLuint index,
                                        GLsizei buffer_size, GLsizei* length, GLchar* name) {
  if (const std::optional<Stage> stage = checked_stage(context, type)) {
    get_resource_name(context, program, stage_enums[*stage].subroutine_uniform, index, buffer_size, length, name);
  }
}

void get_active_subroutine_name(Context& context, GLuint program, GLenum type, GLuint index, GLsizei buffer_size,
                                GLsizei* length, GLchar* name) {
  if (const std::optional<Stage> stage = checked_stage(context, type)) {
    get_resource_name(context, program, stage_enums[*stage].subroutine, index, buffer_size, length, name);
  }
}

void get_stage_parameter(Context& context, GLuint name, GLenum type, GLenum parameter, OutputValues out) {
  const std::optional<Stage> stage = checked_stage(context, type);
  const Ref<Program> program = stage ? checked_program(context, name) : nullptr;
  if (!program) return;
  const ProgramInterface functions(program, stage_enums[*stage].subroutine);
  const ProgramInterface uniforms(program, stage_enums[*stage].subroutine_uniform);
  switch (parameter) {
    case GL_ACTIVE_SUBROUTINES: return out.put(functions.resources().size());
    case GL_ACTIVE_SUBROUTINE_MAX_LENGTH: return out.put(functions.largest(GL_NAME_LENGTH));
    case GL_ACTIVE_SUBROUTINE_UNIFORMS: return out.put(uniforms.resources().size());
    case GL_ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH: return out.put(uniforms.largest(GL_NAME_LENGTH));
    case GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS:
      return out.put(program->reflection().subroutines[*stage].locations.size());
    default: return context.raise(GL_INVALID_ENUM, "{} is not a parameter of a program's stages", EnumName{parameter});
  }
}

void choose_subroutines(Context& context, GLenum type, GLsizei count, const GLuint* indices) {
  const std::optional<Stage> stage = checked_stage(context, type);
  const shader::StageSubroutines* subroutines = checked_current_subroutines(context, stage);
  if (!subroutines) return;
  if (count != std::ssize(subroutines->locations) || (count > 0 && !indices)) {
    return context.raise(GL_INVALID_VALUE,
                         "the {} shader needs an index for each of its {} subroutine uniform locations",
                         shader::stage_name(*stage), subroutines->locations.size());
  }
  for (GLsizei location = 0; location < count; ++location) {
    if (!check_choice(context, *subroutines, location, indices[location])) return;
  }
  context.state<ProgramState>().subroutines[*stage].assign(indices, indices + count);
  context.mark_dirty(Dirty::uniforms);
}

void get_chosen_subroutine(Context& context, GLenum type, GLint location, OutputValues out) {
  const std::optional<Stage> stage = checked_stage(context, type);
  const shader::StageSubroutines* subroutines = checked_current_subroutines(context, stage);
  if (!subroutines || !check_index(context, "location", location, subroutines->locations.size())) return;
  const std::vector<uint32_t>& chosen = context.state<ProgramState>().subroutines[*stage];
  if (location < std::ssize(chosen)) return out.put(chosen[location]);
  const std::optional<uint32_t> uniform = subroutines->locations[location].uniform;
  out.put(uniform ? subroutines->uniforms[*uniform].members.front() : GL_INVALID_INDEX);
}

}  // namespace tessera::gl
