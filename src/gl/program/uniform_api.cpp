#include "gl/program/uniform_api.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "base/float_environment.h"
#include "gl/checks.h"
#include "gl/program/program.h"
#include "gl/program/program_state.h"
#include "shader/limits.h"
#include "shader/type_parts.h"

namespace tessera::gl {
namespace {

namespace limits = shader::limits;
using shader::BasicType;
using shader::Scalar;
using shader::UniformLocation;

const UniformLocation* find_location(const Executable& executable, GLint location) {
  const std::vector<UniformLocation>& locations = executable.linked().uniform_locations;
  return static_cast<GLuint>(location) < locations.size() && locations[location].is_reserved ? &locations[location]
                                                                                             : nullptr;
}

void raise_bad_location(Context& context, GLint location) {
  context.raise(GL_INVALID_OPERATION, "{} is not the location of a uniform of the program", location);
}

uint32_t words_of(BasicType type) { return type.component_count() * shader::words_per_component(type); }

// OpenGL ES fixes an image's unit in the shader (ES 3.2, 7.10).
[[gnu::always_inline]] inline bool accepts(const Context& context, BasicType uniform, BasicType given) {
  if (!uniform.is_numeric()) {
    return given == shader::int_type && (uniform.is_sampler() || (uniform.is_image() && !context.is_es()));
  }
  return uniform.rows == given.rows && uniform.columns == given.columns &&
         (uniform.scalar == given.scalar || (uniform.scalar == Scalar::boolean && given.scalar != Scalar::float64));
}

// The elements of a uniform that one command sets. There are none after an error.
struct Destination {
  Executable* executable = nullptr;
  const UniformLocation* uniform = nullptr;
  uint32_t element_count = 0;

  uint32_t word_count() const { return element_count * words_of(uniform->type); }
  uint32_t* words() const { return executable->uniform_words.data() + uniform->first; }
};

[[gnu::always_inline]] inline Destination checked_destination(Context& context, Executable& executable, GLint location,
                                                              GLsizei count, BasicType given) {
  if (!check_not_negative(context, "count", count) || location == -1) return {};
  const UniformLocation* uniform = find_location(executable, location);
  if (!uniform) {
    raise_bad_location(context, location);
    return {};
  }
  if (!accepts(context, uniform->type, given)) [[unlikely]] {
    // The location that an inactive uniform asked for is like -1.
    if (uniform->type.is_void()) return {};
    context.raise(GL_INVALID_OPERATION, "the uniform at location {} has type {}, but this command sets {}", location,
                  type_name(uniform->type), type_name(given));
    return {};
  }
  if (count > 1 && !uniform->is_array) {
    context.raise(GL_INVALID_OPERATION, "count is {}, but the uniform at location {} is no array", count, location);
    return {};
  }
  return {&executable, uniform, std::min<uint32_t>(count, uniform->elements_left)};
}

void note_change(Context& context, Executable& executable, Dirty dirty) {
  context.state<ProgramState>().note_change(executable);
  context.mark_dirty(dirty);
}

// Each change costs the next draw a copy of the whole block, and programs often set what is already set.
template <class NewWord>
void set_words(Context& context, const Destination& destination, const NewWord& new_word) {
  uint32_t changed_bits = 0;
  size_t index = 0;
  for (uint32_t& word : std::span(destination.words(), destination.word_count())) {
    const uint32_t value = new_word(index++);
    changed_bits |= std::exchange(word, value) ^ value;
  }
  if (changed_bits != 0) note_change(context, *destination.executable, Dirty::uniforms);
}

uint32_t word_at(const void* values, size_t index) {
  uint32_t word = 0;
  std::memcpy(&word, static_cast<const std::byte*>(values) + index * sizeof(word), sizeof(word));
  return word;
}

void copy_words(Context& context, const Destination& destination, const void* values) {
  set_words(context, destination, [values](size_t index) { return word_at(values, index); });
}

void set_units(Context& context, const Destination& destination, const GLint* values) {
  const bool of_images = destination.uniform->type.is_image();
  const char* argument = of_images ? "an image's unit" : "a sampler's texture unit";
  const std::span units(values, destination.element_count);
  for (const GLint unit : units) {
    if (!check_not_negative(context, argument, unit) ||
        !check_index(context, argument, unit,
                     of_images ? limits::max_image_units : limits::max_combined_texture_units)) {
      return;
    }
  }
  Executable& executable = *destination.executable;
  SamplerBinding* binding = &(of_images ? executable.images : executable.samplers)[destination.uniform->first];
  for (const uint32_t unit : units) {
    if (std::exchange(binding++->unit, unit) != unit) note_change(context, executable, Dirty::textures);
  }
}

Scalar scalar_of(ValueType type) {
  switch (type) {
    case ValueType::i32: return Scalar::int32;
    case ValueType::u32: return Scalar::uint32;
    case ValueType::i64: return Scalar::int64;
    case ValueType::u64: return Scalar::uint64;
    case ValueType::f64: return Scalar::float64;
    default: return Scalar::float32;
  }
}

[[gnu::always_inline]] inline void set_vectors(Context& context, Executable& executable, GLint location, GLsizei count,
                                               uint32_t components, InputValues values) {
  const Destination destination =
      checked_destination(context, executable, location, count, vector_type(scalar_of(values.type()), components));
  if (destination.element_count == 0 || !values.data()) return;
  if (destination.uniform->type.is_opaque()) {
    set_units(context, destination, static_cast<const GLint*>(values.data()));
  } else if (destination.uniform->type.is_boolean()) {
    const DefaultFloatEnvironment environment;  // The entry points of glUniform set none.
    set_words(context, destination, [&](size_t index) -> uint32_t { return values.as_float(index) != 0; });
  } else {
    copy_words(context, destination, values.data());
  }
}

[[gnu::always_inline]] inline void set_matrices(Context& context, Executable& executable, GLint location, GLsizei count,
                                                BasicType type, GLboolean transpose, const void* values) {
  const Destination destination = checked_destination(context, executable, location, count, type);
  if (destination.element_count == 0 || !values) return;
  if (!transpose) return copy_words(context, destination, values);
  const uint32_t width = type.is_wide() ? 2 : 1;
  set_words(context, destination, [=](size_t word) {
    const uint32_t index = static_cast<uint32_t>(word) / width;
    const uint32_t within = index % type.component_count();
    return word_at(values,
                   (index - within + within % type.rows * type.columns + within / type.rows) * width + word % width);
  });
}

Executable* checked_target(Context& context) {
  Executable* executable = context.state<ProgramState>().uniform_target();
  if (!executable) context.raise(GL_INVALID_OPERATION, "no program is in use");
  return executable;
}

void put_component(Scalar scalar, const uint32_t* words, OutputValues& out) {
  const auto wide = [&] { return uint64_t{words[1]} << 32 | words[0]; };
  switch (scalar) {
    case Scalar::float64: return out.put(std::bit_cast<double>(wide()));
    case Scalar::int32: return out.put(static_cast<int32_t>(words[0]));
    case Scalar::int64: return out.put(static_cast<int64_t>(wide()));
    case Scalar::uint64: return out.put(wide());
    default: return out.put(words[0]);
  }
}

void bind_block(Context& context, GLuint name, std::vector<uint32_t> Executable::* bindings, GLuint block,
                GLuint binding, uint32_t binding_count, Dirty dirty) {
  const Ref<Program> program = checked_program(context, name);
  if (!program) return;
  Executable* executable = program->executable.get();
  if (check_index(context, "the block's index", block, executable ? (executable->*bindings).size() : 0) &&
      check_index(context, "the binding", binding, binding_count) &&
      std::exchange((executable->*bindings)[block], binding) != binding) {
    note_change(context, *executable, dirty);
  }
}

}  // namespace

void uniform(Context& context, GLint location, GLsizei count, uint32_t components, InputValues values) {
  if (Executable* executable = checked_target(context))
    set_vectors(context, *executable, location, count, components, values);
}

void uniform_matrix(Context& context, GLint location, GLsizei count, uint32_t columns, uint32_t rows,
                    GLboolean transpose, InputValues values) {
  if (Executable* executable = checked_target(context)) {
    set_matrices(context, *executable, location, count, matrix_type(scalar_of(values.type()), columns, rows), transpose,
                 values.data());
  }
}

void program_uniform(Context& context, GLuint name, GLint location, GLsizei count, uint32_t components,
                     InputValues values) {
  if (const Ref<Program> program = checked_linked_program(context, name)) {
    set_vectors(context, *program->executable, location, count, components, values);
  }
}

void program_uniform_matrix(Context& context, GLuint name, GLint location, GLsizei count, uint32_t columns,
                            uint32_t rows, GLboolean transpose, InputValues values) {
  if (const Ref<Program> program = checked_linked_program(context, name)) {
    set_matrices(context, *program->executable, location, count, matrix_type(scalar_of(values.type()), columns, rows),
                 transpose, values.data());
  }
}

void get_uniform(Context& context, GLuint name, GLint location, GLsizei buffer_size, size_t value_size,
                 OutputValues out) {
  const Ref<Program> program = checked_linked_program(context, name);
  if (!program) return;
  const Executable& executable = *program->executable;
  const UniformLocation* uniform = find_location(executable, location);
  if (!uniform || uniform->type.is_void()) return raise_bad_location(context, location);
  const BasicType type = uniform->type;
  if (std::cmp_less(buffer_size, type.component_count() * value_size)) {
    return context.raise(GL_INVALID_OPERATION, "bufSize is {}, but the value takes {} bytes", buffer_size,
                         type.component_count() * value_size);
  }
  if (type.is_opaque())
    return out.put((type.is_image() ? executable.images : executable.samplers)[uniform->first].unit);
  const uint32_t* words = &executable.uniform_words[uniform->first];
  if (type.scalar == Scalar::float32) return out.put_floats({reinterpret_cast<const float*>(words), words_of(type)});
  for (uint32_t word = 0; word < words_of(type); word += type.is_wide() ? 2 : 1) {
    put_component(type.scalar, words + word, out);
  }
}

void uniform_block_binding(Context& context, GLuint name, GLuint block, GLuint binding) {
  bind_block(context, name, &Executable::block_bindings, block, binding, limits::max_uniform_buffer_bindings,
             Dirty::uniform_buffers);
}

void shader_storage_block_binding(Context& context, GLuint name, GLuint block, GLuint binding) {
  bind_block(context, name, &Executable::storage_bindings, block, binding, limits::max_storage_buffer_bindings,
             Dirty::shader_buffers);
}

}  // namespace tessera::gl
