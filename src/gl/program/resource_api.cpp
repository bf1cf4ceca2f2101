#include "gl/program/resource_api.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "gl/checks.h"
#include "gl/program/program_interface.h"
#include "gl/program/stage_enums.h"

namespace tessera::gl {
namespace {

using shader::Stage;

// What the older queries call each property.
struct OldParameter {
  GLenum interface;
  GLenum name;
  GLenum property;
};
constexpr OldParameter old_parameters[] = {
    {GL_UNIFORM, GL_UNIFORM_TYPE, GL_TYPE},
    {GL_UNIFORM, GL_UNIFORM_SIZE, GL_ARRAY_SIZE},
    {GL_UNIFORM, GL_UNIFORM_NAME_LENGTH, GL_NAME_LENGTH},
    {GL_UNIFORM, GL_UNIFORM_BLOCK_INDEX, GL_BLOCK_INDEX},
    {GL_UNIFORM, GL_UNIFORM_OFFSET, GL_OFFSET},
    {GL_UNIFORM, GL_UNIFORM_ARRAY_STRIDE, GL_ARRAY_STRIDE},
    {GL_UNIFORM, GL_UNIFORM_MATRIX_STRIDE, GL_MATRIX_STRIDE},
    {GL_UNIFORM, GL_UNIFORM_IS_ROW_MAJOR, GL_IS_ROW_MAJOR},
    {GL_UNIFORM, GL_UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX, GL_ATOMIC_COUNTER_BUFFER_INDEX},
    {GL_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_BINDING, GL_BUFFER_BINDING},
    {GL_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_DATA_SIZE, GL_BUFFER_DATA_SIZE},
    {GL_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_NAME_LENGTH, GL_NAME_LENGTH},
    {GL_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS, GL_NUM_ACTIVE_VARIABLES},
    {GL_UNIFORM_BLOCK, GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, GL_ACTIVE_VARIABLES},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_BINDING, GL_BUFFER_BINDING},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_DATA_SIZE, GL_BUFFER_DATA_SIZE},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTERS, GL_NUM_ACTIVE_VARIABLES},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES, GL_ACTIVE_VARIABLES},
};

std::optional<GLenum> find_old_property(GLenum interface, GLenum parameter) {
  for (const OldParameter& old : old_parameters) {
    if (old.interface == interface && old.name == parameter) return old.property;
  }
  if (interface == GL_UNIFORM) return std::nullopt;
  const std::optional<Stage> stage =
      find_stage(interface == GL_UNIFORM_BLOCK ? &StageEnums::uniform_block_referenced_by
                                               : &StageEnums::counter_buffer_referenced_by,
                 parameter);
  return stage ? std::optional(stage_enums[*stage].referenced_by) : std::nullopt;
}

std::optional<GLenum> checked_old_property(Context& context, GLenum interface, GLenum parameter) {
  const std::optional<GLenum> property = find_old_property(interface, parameter);
  if (property && context.admits(parameter)) return property;
  context.raise(GL_INVALID_ENUM, "{} is not a property of a {}", EnumName{parameter}, EnumName{interface});
  return std::nullopt;
}

std::optional<ProgramInterface> checked_interface_with(Context& context, GLuint program, GLenum name, GLenum property) {
  std::optional<ProgramInterface> interface = ProgramInterface::checked(context, program, name);
  if (!interface || interface->has(property)) return interface;
  context.raise(GL_INVALID_ENUM, "the resources of {} have no {}", EnumName{name}, EnumName{property});
  return std::nullopt;
}

}  // namespace

void get_interface_parameter(Context& context, GLuint program, GLenum name, GLenum parameter, OutputValues out) {
  const std::optional<ProgramInterface> interface = ProgramInterface::checked(context, program, name);
  if (!interface || !check_enum(context, "pname", parameter,
                                {GL_ACTIVE_RESOURCES, GL_MAX_NAME_LENGTH, GL_MAX_NUM_ACTIVE_VARIABLES,
                                 GL_MAX_NUM_COMPATIBLE_SUBROUTINES})) {
    return;
  }
  if (parameter == GL_ACTIVE_RESOURCES) return out.put(interface->resources().size());
  const GLenum property = parameter == GL_MAX_NAME_LENGTH            ? GL_NAME_LENGTH
                          : parameter == GL_MAX_NUM_ACTIVE_VARIABLES ? GL_NUM_ACTIVE_VARIABLES
                                                                     : GL_NUM_COMPATIBLE_SUBROUTINES;
  if (interface->check_property(context, property)) out.put(interface->largest(property));
}

GLuint get_resource_index(Context& context, GLuint program, GLenum interface_name, const GLchar* name) {
  const auto interface = checked_interface_with(context, program, interface_name, GL_NAME_LENGTH);
  return interface ? interface->index_of(name) : GL_INVALID_INDEX;
}

void get_resource_name(Context& context, GLuint program, GLenum interface_name, GLuint index, GLsizei buffer_size,
                       GLsizei* length, GLchar* name) {
  const auto interface = checked_interface_with(context, program, interface_name, GL_NAME_LENGTH);
  if (interface && interface->check_index(context, index)) {
    return_string(context, interface->resources()[index].full_name(), buffer_size, length, name);
  }
}

void get_resource_properties(Context& context, GLuint program, GLenum name, GLuint index, GLsizei property_count,
                             const GLenum* properties, GLsizei capacity, GLsizei* length, GLint* values) {
  const std::optional<ProgramInterface> interface = ProgramInterface::checked(context, program, name);
  if (!interface || !check_not_negative(context, "bufSize", capacity)) return;
  if (property_count <= 0 || !properties) return context.raise(GL_INVALID_VALUE, "no property is asked for");
  if (!interface->check_index(context, index)) return;
  std::vector<GLint> answers;
  for (const GLenum property : std::span(properties, property_count)) {
    if (!interface->check_property(context, property)) return;
    std::ranges::copy(interface->property(index, property), std::back_inserter(answers));
  }
  const size_t written = values ? std::min<size_t>(answers.size(), capacity) : 0;
  std::copy_n(answers.begin(), written, values);
  if (length) *length = static_cast<GLsizei>(written);
}

GLint get_resource_location(Context& context, GLuint program, GLenum interface_name, const GLchar* name,
                            GLenum property) {
  const auto interface = checked_interface_with(context, program, interface_name, property);
  return interface && interface->check_linked(context) ? interface->locate(name, property) : -1;
}

GLint get_uniform_location(Context& context, GLuint program_name, const GLchar* name) {
  Ref<Program> program = checked_linked_program(context, program_name);
  return program ? ProgramInterface(std::move(program), GL_UNIFORM).locate(name, GL_LOCATION) : -1;
}

GLint get_bound_location(Context& context, GLuint program_name, GLenum interface, const GLchar* name, GLenum property) {
  Ref<Program> program = checked_linked_program(context, program_name);
  const Stage stage = interface == GL_PROGRAM_INPUT ? Stage::vertex : Stage::fragment;
  return program && program->reflection().has_stage(stage)
             ? ProgramInterface(std::move(program), interface).locate(name, property)
             : -1;
}

void describe_variable(Context& context, GLuint program_name, GLenum interface_name, GLuint index, GLsizei buffer_size,
                       GLsizei* length, GLint* size, GLenum* type, GLchar* name) {
  const Ref<Program> program = checked_program(context, program_name);
  if (!program) return;
  const ProgramInterface interface(program, interface_name);
  const bool is_attribute = interface_name == GL_PROGRAM_INPUT;
  if (!check_index(context, "index", index, is_attribute ? program->attributes().size() : interface.resources().size()))
    return;
  const shader::Resource& resource = interface.resources()[index];
  if (!return_string(context, is_attribute ? resource.name : resource.full_name(), buffer_size, length, name)) return;
  if (size) *size = interface.property(index, GL_ARRAY_SIZE)[0];
  if (type) *type = interface.property(index, GL_TYPE)[0];
}

void get_uniform_indices(Context& context, GLuint program, GLsizei count, const GLchar* const* names, GLuint* indices) {
  const std::optional<ProgramInterface> uniforms = ProgramInterface::checked(context, program, GL_UNIFORM);
  if (!uniforms || !check_not_negative(context, "uniformCount", count) || !names || !indices) return;
  for (GLsizei i = 0; i < count; ++i) indices[i] = uniforms->index_of(names[i]);
}

void get_active_uniformsiv(Context& context, GLuint program, GLsizei count, const GLuint* indices, GLenum parameter,
                           OutputValues out) {
  const std::optional<ProgramInterface> uniforms = ProgramInterface::checked(context, program, GL_UNIFORM);
  if (!uniforms || !check_not_negative(context, "uniformCount", count) || !indices) return;
  const std::span asked(indices, count);
  if (!std::ranges::all_of(asked, [&](GLuint index) { return uniforms->check_index(context, index); })) return;
  if (const std::optional<GLenum> property = checked_old_property(context, GL_UNIFORM, parameter)) {
    for (const GLuint index : asked) out.put(uniforms->property(index, *property)[0]);
  }
}

void get_buffer_resource_parameter(Context& context, GLuint program, GLenum name, GLuint index, GLenum parameter,
                                   OutputValues out) {
  const std::optional<ProgramInterface> interface = ProgramInterface::checked(context, program, name);
  if (!interface || !interface->check_index(context, index)) return;
  if (const std::optional<GLenum> property = checked_old_property(context, name, parameter)) {
    for (const GLint value : interface->property(index, *property)) out.put(value);
  }
}

}  // namespace tessera::gl
