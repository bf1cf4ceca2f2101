#include "gl/program/uniform_api.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gl/checks.h"
#include "gl/program/program.h"
#include "gl/program/program_state.h"
#include "shader/limits.h"

namespace tessera::gl {
namespace {

using shader::BasicType;
using shader::Scalar;
using shader::UniformLocation;

const UniformLocation* checked_location(Context& context, const Executable& executable, GLint location) {
  const std::vector<UniformLocation>& locations = executable.linked().uniform_locations;
  if (static_cast<GLuint>(location) < locations.size()) return &locations[location];
  context.raise(GL_INVALID_OPERATION, "{} is not the location of a uniform of the program", location);
  return nullptr;
}

bool accepts(BasicType uniform, BasicType given) {
  if (uniform.is_sampler()) return given == shader::int_type;
  return uniform.rows == given.rows && uniform.columns == given.columns &&
         (uniform.scalar == given.scalar || uniform.scalar == Scalar::boolean);
}

// The elements of a uniform that one command sets. There are none after an error.
struct Destination {
  Executable* executable = nullptr;
  const UniformLocation* uniform = nullptr;
  uint32_t element_count = 0;

  uint32_t word_count() const { return element_count * uniform->type.component_count(); }
  uint32_t* words() const { return executable->uniform_words.data() + uniform->first; }
};

[[gnu::always_inline]] inline Destination checked_destination(Context& context, GLint location, GLsizei count,
                                                              BasicType given) {
  Executable* executable = context.state<ProgramState>().executable();
  if (!executable) {
    context.raise(GL_INVALID_OPERATION, "no program is in use");
    return {};
  }
  if (!check_not_negative(context, "count", count) || location == -1) return {};
  const UniformLocation* uniform = checked_location(context, *executable, location);
  if (!uniform) return {};
  if (!accepts(uniform->type, given)) [[unlikely]] {
    context.raise(GL_INVALID_OPERATION, "the uniform at location {} has type {}, but this command sets {}", location,
                  type_name(uniform->type), type_name(given));
    return {};
  }
  if (count > 1 && !uniform->is_array) {
    context.raise(GL_INVALID_OPERATION, "count is {}, but the uniform at location {} is no array", count, location);
    return {};
  }
  return {executable, uniform, std::min<uint32_t>(count, uniform->elements_left)};
}

void note_change(Context& context, Executable& executable, Dirty dirty) {
  ++executable.revision;
  context.mark_dirty(dirty);
}

// Each change costs the next draw a copy of the whole block, and programs often set what is already set.
template <class WordAt>
void set_words(Context& context, const Destination& destination, const WordAt& word_at) {
  uint32_t changed_bits = 0;
  uint32_t index = 0;
  for (uint32_t& word : std::span(destination.words(), destination.word_count())) {
    const uint32_t value = word_at(index++);
    changed_bits |= std::exchange(word, value) ^ value;
  }
  if (changed_bits != 0) note_change(context, *destination.executable, Dirty::uniforms);
}

void copy_words(Context& context, const Destination& destination, const void* values) {
  set_words(context, destination, [values](size_t index) {
    uint32_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(values) + index * sizeof(word), sizeof(word));
    return word;
  });
}

void set_samplers(Context& context, const Destination& destination, const GLint* values) {
  const std::span units(values, destination.element_count);
  for (const GLint unit : units) {
    if (!check_not_negative(context, "a sampler's texture unit", unit) ||
        !check_index(context, "a sampler's texture unit", unit, shader::limits::max_combined_texture_units)) {
      return;
    }
  }
  SamplerBinding* sampler = &destination.executable->samplers[destination.uniform->first];
  for (const uint32_t unit : units) {
    if (std::exchange(sampler++->unit, unit) != unit) note_change(context, *destination.executable, Dirty::textures);
  }
}

Scalar scalar_of(ValueType type) {
  return type == ValueType::f32 ? Scalar::float32 : type == ValueType::i32 ? Scalar::int32 : Scalar::uint32;
}

}  // namespace

void uniform(Context& context, GLint location, GLsizei count, uint32_t components, InputValues values) {
  const Destination destination =
      checked_destination(context, location, count, vector_type(scalar_of(values.type()), components));
  if (destination.element_count == 0 || !values.data()) return;
  if (destination.uniform->type.is_sampler()) {
    set_samplers(context, destination, static_cast<const GLint*>(values.data()));
  } else if (destination.uniform->type.is_boolean()) {
    set_words(context, destination, [&](uint32_t index) -> uint32_t { return values.as_float(index) != 0; });
  } else {
    copy_words(context, destination, values.data());
  }
}

void uniform_matrix(Context& context, GLint location, GLsizei count, uint32_t columns, uint32_t rows,
                    GLboolean transpose, const GLfloat* values) {
  const Destination destination =
      checked_destination(context, location, count, matrix_type(Scalar::float32, columns, rows));
  if (destination.element_count == 0 || !values) return;
  if (!transpose) return copy_words(context, destination, values);
  set_words(context, destination, [=](uint32_t index) {
    const uint32_t within = index % (columns * rows);
    return std::bit_cast<uint32_t>(values[index - within + within % rows * columns + within / rows]);
  });
}

void get_uniform(Context& context, GLuint name, GLint location, OutputValues out) {
  const Ref<Program> program = checked_linked_program(context, name);
  const UniformLocation* uniform = program ? checked_location(context, *program->executable, location) : nullptr;
  if (!uniform) return;
  const Executable& executable = *program->executable;
  if (uniform->type.is_sampler()) return out.put(executable.samplers[uniform->first].unit);
  for (const uint32_t word :
       std::span(executable.uniform_words).subspan(uniform->first, uniform->type.component_count())) {
    switch (uniform->type.scalar) {
      case Scalar::float32: out.put(std::bit_cast<float>(word)); break;
      case Scalar::int32: out.put(static_cast<int32_t>(word)); break;
      default: out.put(word);
    }
  }
}

void uniform_block_binding(Context& context, GLuint name, GLuint block, GLuint binding) {
  const Ref<Program> program = checked_program(context, name);
  if (program && check_index(context, "uniformBlockIndex", block, program->reflection().uniform_blocks.size()) &&
      check_index(context, "uniformBlockBinding", binding, shader::limits::max_uniform_buffer_bindings) &&
      std::exchange(program->executable->block_bindings[block], binding) != binding) {
    note_change(context, *program->executable, Dirty::uniform_buffers);
  }
}

}  // namespace tessera::gl
