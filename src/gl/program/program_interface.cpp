#include "gl/program/program_interface.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "gl/checks.h"
#include "gl/program/stage_enums.h"
#include "gl/program/type_enum.h"

namespace tessera::gl {
namespace {

using shader::LinkedProgram;
using shader::Resource;
using shader::Stage;

enum Kind : uint32_t {
  uniform = 1 << 0,
  uniform_block = 1 << 1,
  counter_buffer = 1 << 2,
  input = 1 << 3,
  output = 1 << 4,
  captured_varying = 1 << 5,
  feedback_buffer = 1 << 6,
  buffer_variable = 1 << 7,
  storage_block = 1 << 8,
  subroutine = 1 << 9,
  subroutine_uniform = 1 << 10,
};

struct InterfaceRow {
  GLenum name;
  Kind kind;
  shader::Resources LinkedProgram::* list;
};
constexpr InterfaceRow interface_rows[] = {
    {GL_UNIFORM, uniform, &LinkedProgram::uniforms},
    {GL_UNIFORM_BLOCK, uniform_block, &LinkedProgram::uniform_blocks},
    {GL_ATOMIC_COUNTER_BUFFER, counter_buffer, &LinkedProgram::counter_buffers},
    {GL_PROGRAM_INPUT, input, &LinkedProgram::inputs},
    {GL_PROGRAM_OUTPUT, output, &LinkedProgram::outputs},
    {GL_TRANSFORM_FEEDBACK_VARYING, captured_varying, &LinkedProgram::captured_varyings},
    {GL_TRANSFORM_FEEDBACK_BUFFER, feedback_buffer, &LinkedProgram::feedback_buffers},
    {GL_BUFFER_VARIABLE, buffer_variable, &LinkedProgram::buffer_variables},
    {GL_SHADER_STORAGE_BLOCK, storage_block, &LinkedProgram::storage_blocks},
};

constexpr uint32_t in_memory = uniform | buffer_variable;
constexpr uint32_t typed = in_memory | input | output | captured_varying;
constexpr uint32_t read_buffers = uniform_block | storage_block | counter_buffer;
constexpr uint32_t buffers = read_buffers | feedback_buffer;
constexpr uint32_t referenced = in_memory | read_buffers | input | output;

struct PropertyRow {
  GLenum name;
  uint32_t kinds;
  int64_t (*read)(const Resource&);  // Null for those that need more than the resource, or have several values.
};
template <auto member>
int64_t field(const Resource& resource) {
  return resource.*member;
}
int64_t member_count(const Resource& resource) { return std::ssize(resource.members); }

// GL 4.6 core, table 7.2. A resource without a name has a length of 1 (GL_ARB_gl_spirv).
constexpr PropertyRow property_rows[] = {
    {GL_NAME_LENGTH, ~(counter_buffer | feedback_buffer),
     [](const Resource& r) { return std::ssize(r.full_name()) + int64_t{1}; }},
    {GL_TYPE, typed, [](const Resource& resource) -> int64_t { return type_enum(resource.type); }},
    {GL_ARRAY_SIZE, typed | subroutine_uniform, field<&Resource::array_size>},
    {GL_OFFSET, in_memory | captured_varying, field<&Resource::offset>},
    {GL_BLOCK_INDEX, in_memory, field<&Resource::block>},
    {GL_ARRAY_STRIDE, in_memory, field<&Resource::array_stride>},
    {GL_MATRIX_STRIDE, in_memory, field<&Resource::matrix_stride>},
    {GL_IS_ROW_MAJOR, in_memory, field<&Resource::row_major>},
    {GL_ATOMIC_COUNTER_BUFFER_INDEX, uniform, field<&Resource::buffer>},
    {GL_BUFFER_BINDING, buffers, field<&Resource::binding>},
    {GL_BUFFER_DATA_SIZE, read_buffers, field<&Resource::size>},
    {GL_NUM_ACTIVE_VARIABLES, buffers, member_count},
    {GL_ACTIVE_VARIABLES, buffers, nullptr},
    {GL_NUM_COMPATIBLE_SUBROUTINES, subroutine_uniform, member_count},
    {GL_COMPATIBLE_SUBROUTINES, subroutine_uniform, nullptr},
    {GL_TOP_LEVEL_ARRAY_SIZE, buffer_variable, field<&Resource::top_level_array_size>},
    {GL_TOP_LEVEL_ARRAY_STRIDE, buffer_variable, field<&Resource::top_level_array_stride>},
    {GL_LOCATION, uniform | input | output | subroutine_uniform, field<&Resource::location>},
    {GL_LOCATION_INDEX, output, field<&Resource::index>},
    {GL_LOCATION_COMPONENT, input | output, field<&Resource::component>},
    {GL_IS_PER_PATCH, input | output, field<&Resource::is_per_patch>},
    {GL_TRANSFORM_FEEDBACK_BUFFER_INDEX, captured_varying, field<&Resource::block>},
    {GL_TRANSFORM_FEEDBACK_BUFFER_STRIDE, feedback_buffer, field<&Resource::size>},
};

std::optional<PropertyRow> find_property(GLenum name) {
  const auto* row = std::ranges::find(property_rows, name, &PropertyRow::name);
  if (row != std::end(property_rows)) return *row;
  return find_stage(&StageEnums::referenced_by, name) ? std::optional(PropertyRow{name, referenced, nullptr})
                                                      : std::nullopt;
}

}  // namespace

ProgramInterface::ProgramInterface(Ref<Program> program, GLenum interface)
    : program_(std::move(program)), interface_(interface) {
  const LinkedProgram& linked = program_->reflection();
  if (const auto* row = std::ranges::find(interface_rows, interface, &InterfaceRow::name);
      row != std::end(interface_rows)) {
    kind_ = row->kind;
    resources_ = &(linked.*row->list);
  } else if (const std::optional<Stage> stage = find_stage(&StageEnums::subroutine, interface)) {
    kind_ = subroutine;
    resources_ = &linked.subroutines[*stage].functions;
  } else if (const std::optional<Stage> owner = find_stage(&StageEnums::subroutine_uniform, interface)) {
    kind_ = subroutine_uniform;
    resources_ = &linked.subroutines[*owner].uniforms;
  }
}

std::optional<ProgramInterface> ProgramInterface::checked(Context& context, GLuint program_name, GLenum interface) {
  Ref<Program> program = checked_program(context, program_name);
  if (!program) return std::nullopt;
  ProgramInterface found(std::move(program), interface);
  if (found.resources_ && context.admits(interface) && !(context.is_es() && found.kind_ == feedback_buffer))
    return found;
  context.raise(GL_INVALID_ENUM, "{} is not an interface of programs", EnumName{interface});
  return std::nullopt;
}

bool ProgramInterface::has(GLenum property) const {
  const std::optional<PropertyRow> row = find_property(property);
  return row && (row->kinds & kind_);
}

bool ProgramInterface::check_index(Context& context, GLuint index) const {
  return gl::check_index(context, "index", index, resources_->size());
}

bool ProgramInterface::check_property(Context& context, GLenum property) const {
  if (!find_property(property) || !context.admits(property)) {
    return context.reject(GL_INVALID_ENUM, "{} is not a property of resources", EnumName{property});
  }
  const bool is_desktop_only = property == GL_OFFSET && kind_ == captured_varying;
  return (has(property) && !(is_desktop_only && context.is_es())) ||
         context.reject(GL_INVALID_OPERATION, "{} does not apply to {}", EnumName{property}, EnumName{interface_});
}

bool ProgramInterface::check_linked(Context& context) const { return gl::check_linked(context, *program_); }

GLuint ProgramInterface::index_of(const GLchar* name) const {
  const std::optional<shader::ResourceElement> found = find_resource(*resources_, name ? name : "");
  if (!found || found->element != 0) return GL_INVALID_INDEX;
  // gl_NextBuffer and gl_SkipComponents are listed, but cannot be looked up.
  return kind_ == captured_varying && (*resources_)[found->resource].type.is_void() ? GL_INVALID_INDEX
                                                                                    : found->resource;
}

GLint ProgramInterface::locate(const GLchar* name, GLenum property) const {
  const std::optional<shader::ResourceElement> found = find_resource(*resources_, name ? name : "");
  if (!found) return -1;
  const Resource& resource = (*resources_)[found->resource];
  if (resource.location < 0) return -1;
  if (property == GL_LOCATION_INDEX) return resource.index;
  return resource.location + static_cast<GLint>(found->element * resource.element_locations);
}

GLint ProgramInterface::scalar_property(GLuint index, GLenum property) const {
  const Resource& resource = (*resources_)[index];
  if (const std::optional<Stage> stage = find_stage(&StageEnums::referenced_by, property)) {
    return (resource.stages & shader::stage_bit(*stage)) != 0;
  }
  if (property == GL_BUFFER_BINDING && (kind_ & (uniform_block | storage_block))) {
    const Executable& executable = *program_->executable;
    return static_cast<GLint>(
        (kind_ == uniform_block ? executable.block_bindings : executable.storage_bindings)[index]);
  }
  return static_cast<GLint>(find_property(property)->read(resource));
}

std::vector<GLint> ProgramInterface::property(GLuint index, GLenum property) const {
  if (property != GL_ACTIVE_VARIABLES && property != GL_COMPATIBLE_SUBROUTINES)
    return {scalar_property(index, property)};
  const std::vector<uint32_t>& members = (*resources_)[index].members;
  return {members.begin(), members.end()};
}

GLint ProgramInterface::largest(GLenum property) const {
  GLint largest = 0;
  for (GLuint i = 0; i < resources_->size(); ++i) largest = std::max(largest, scalar_property(i, property));
  return largest;
}

}  // namespace tessera::gl
