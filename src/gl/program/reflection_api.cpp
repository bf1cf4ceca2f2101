#include "gl/program/reflection_api.h"

#include <algorithm>

#include "gl/checks.h"
#include "gl/program/program.h"
#include "gl/program/type_enum.h"

namespace tessera::gl {
namespace {

using shader::LinkedProgram;
using shader::Resource;
using shader::ResourceElement;
using shader::Stage;
using Interface = std::vector<Resource> LinkedProgram::*;

void describe_resource(Context& context, Interface interface, GLuint program_name, GLuint index, GLsizei buffer_size,
                       GLsizei* length, GLint* size, GLenum* type, GLchar* name) {
  const Ref<Program> program = checked_program(context, program_name);
  if (!program) return;
  const std::vector<Resource>& resources = program->reflection().*interface;
  if (!check_index(context, "index", index, resources.size())) return;
  const Resource& resource = resources[index];
  const std::string text = interface == &LinkedProgram::uniforms ? resource.full_name() : resource.name;
  if (!return_string(context, text, buffer_size, length, name)) return;
  if (size) *size = static_cast<GLint>(resource.array_size);
  if (type) *type = type_enum(resource.type);
}

// Asks `property` about the named element of a resource that has a location. Otherwise gives -1.
GLint query_located(Context& context, Interface interface, GLuint program_name, const GLchar* name,
                    GLint (*property)(const Resource&, GLint element)) {
  const Ref<Program> program = checked_linked_program(context, program_name);
  if (!program || !name) return -1;
  const std::vector<Resource>& resources = program->reflection().*interface;
  const std::optional<ResourceElement> found = find_resource(resources, name);
  if (!found || resources[found->resource].location < 0) return -1;
  return property(resources[found->resource], static_cast<GLint>(found->element));
}

GLint element_location(const Resource& resource, GLint element) { return resource.location + element; }

std::optional<int64_t> uniform_property(const Resource& uniform, GLenum parameter) {
  switch (parameter) {
    case GL_UNIFORM_TYPE: return type_enum(uniform.type);
    case GL_UNIFORM_SIZE: return uniform.array_size;
    case GL_UNIFORM_NAME_LENGTH: return query_length(uniform.full_name());
    case GL_UNIFORM_BLOCK_INDEX: return uniform.block;
    case GL_UNIFORM_OFFSET: return uniform.offset;
    case GL_UNIFORM_ARRAY_STRIDE: return uniform.array_stride;
    case GL_UNIFORM_MATRIX_STRIDE: return uniform.matrix_stride;
    case GL_UNIFORM_IS_ROW_MAJOR: return uniform.row_major;
    default: return std::nullopt;
  }
}

// The program, if it has a uniform block with this index.
Ref<Program> checked_block_owner(Context& context, GLuint program_name, GLuint index) {
  Ref<Program> program = checked_program(context, program_name);
  if (!program || !check_index(context, "uniformBlockIndex", index, program->reflection().uniform_blocks.size())) {
    return nullptr;
  }
  return program;
}

}  // namespace

void get_active_attrib(Context& context, GLuint program, GLuint index, GLsizei buffer_size, GLsizei* length,
                       GLint* size, GLenum* type, GLchar* name) {
  describe_resource(context, &LinkedProgram::inputs, program, index, buffer_size, length, size, type, name);
}

void get_active_uniform(Context& context, GLuint program, GLuint index, GLsizei buffer_size, GLsizei* length,
                        GLint* size, GLenum* type, GLchar* name) {
  describe_resource(context, &LinkedProgram::uniforms, program, index, buffer_size, length, size, type, name);
}

void get_transform_feedback_varying(Context& context, GLuint program, GLuint index, GLsizei buffer_size,
                                    GLsizei* length, GLsizei* size, GLenum* type, GLchar* name) {
  describe_resource(context, &LinkedProgram::captured_varyings, program, index, buffer_size, length, size, type, name);
}

GLint get_attrib_location(Context& context, GLuint program, const GLchar* name) {
  return query_located(context, &LinkedProgram::inputs, program, name, [](const Resource& attribute, GLint element) {
    return attribute.location + element * attribute.type.columns;
  });
}

GLint get_uniform_location(Context& context, GLuint program, const GLchar* name) {
  return query_located(context, &LinkedProgram::uniforms, program, name, element_location);
}

GLint get_frag_data_location(Context& context, GLuint program, const GLchar* name) {
  return query_located(context, &LinkedProgram::outputs, program, name, element_location);
}

GLint get_frag_data_index(Context& context, GLuint program, const GLchar* name) {
  return query_located(context, &LinkedProgram::outputs, program, name,
                       [](const Resource& output, GLint) { return output.index; });
}

void get_uniform_indices(Context& context, GLuint name, GLsizei count, const GLchar* const* names, GLuint* indices) {
  const Ref<Program> program = checked_program(context, name);
  if (!program || !check_not_negative(context, "uniformCount", count) || !names || !indices) return;
  for (GLsizei i = 0; i < count; ++i) {
    const std::optional<ResourceElement> found =
        find_resource(program->reflection().uniforms, names[i] ? names[i] : "");
    indices[i] = found && found->element == 0 ? found->resource : GL_INVALID_INDEX;
  }
}

void get_active_uniformsiv(Context& context, GLuint name, GLsizei count, const GLuint* indices, GLenum parameter,
                           OutputValues out) {
  const Ref<Program> program = checked_program(context, name);
  if (!program || !check_not_negative(context, "uniformCount", count) || !indices) return;
  const std::vector<Resource>& uniforms = program->reflection().uniforms;
  for (const GLuint index : std::span(indices, count)) {
    if (!check_index(context, "a uniform index", index, uniforms.size())) return;
  }
  for (const GLuint index : std::span(indices, count)) {
    const std::optional<int64_t> value = uniform_property(uniforms[index], parameter);
    if (!value) return context.raise(GL_INVALID_ENUM, "{} is not a property of uniforms", EnumName{parameter});
    out.put(*value);
  }
}

GLuint get_uniform_block_index(Context& context, GLuint program_name, const GLchar* name) {
  const Ref<Program> program = checked_program(context, program_name);
  if (!program || !name) return GL_INVALID_INDEX;
  const std::vector<shader::UniformBlock>& blocks = program->reflection().uniform_blocks;
  const std::string first_element = std::string(name) + "[0]";
  const auto found = std::ranges::find_if(
      blocks, [&](const shader::UniformBlock& block) { return block.name == name || block.name == first_element; });
  return found == blocks.end() ? GL_INVALID_INDEX : static_cast<GLuint>(found - blocks.begin());
}

void get_active_uniform_block_name(Context& context, GLuint program_name, GLuint index, GLsizei buffer_size,
                                   GLsizei* length, GLchar* name) {
  if (const Ref<Program> program = checked_block_owner(context, program_name, index)) {
    return_string(context, program->reflection().uniform_blocks[index].name, buffer_size, length, name);
  }
}

void get_active_uniform_blockiv(Context& context, GLuint name, GLuint index, GLenum parameter, OutputValues out) {
  const Ref<Program> program = checked_block_owner(context, name, index);
  if (!program) return;
  const shader::UniformBlock& block = program->reflection().uniform_blocks[index];
  const auto is_used_by = [&](Stage stage) { return (block.stages & shader::stage_bit(stage)) != 0; };
  switch (parameter) {
    case GL_UNIFORM_BLOCK_BINDING: return out.put(program->executable->block_bindings[index]);
    case GL_UNIFORM_BLOCK_DATA_SIZE: return out.put(block.size);
    case GL_UNIFORM_BLOCK_NAME_LENGTH: return out.put(query_length(block.name));
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS: return out.put(block.uniforms.size());
    case GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES:
      for (const uint32_t uniform : block.uniforms) out.put(uniform);
      return;
    case GL_UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER: return out.put(is_used_by(Stage::vertex));
    case GL_UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER: return out.put(is_used_by(Stage::geometry));
    case GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER: return out.put(is_used_by(Stage::fragment));
    default: return context.raise(GL_INVALID_ENUM, "{} is not a property of uniform blocks", EnumName{parameter});
  }
}

}  // namespace tessera::gl
