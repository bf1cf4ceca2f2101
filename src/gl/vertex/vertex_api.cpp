#include "gl/vertex/vertex_api.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "gl/buffer/buffer_state.h"
#include "gl/checks.h"
#include "gl/names.h"
#include "gl/state_rows.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

using kernels::VertexType;

enum class TypeKind : uint8_t { integer, real, packed };

struct ArrayType {
  GLenum name;
  VertexType type;
  TypeKind kind;
  ApiSet apis = every_api;
};

constexpr ArrayType array_types[] = {
    {GL_FLOAT, VertexType::float32, TypeKind::real},
    {GL_HALF_FLOAT, VertexType::float16, TypeKind::real},
    {GL_DOUBLE, VertexType::float64, TypeKind::real, desktop_apis},
    {GL_FIXED, VertexType::fixed16_16, TypeKind::real},
    {GL_HALF_FLOAT_OES, VertexType::float16, TypeKind::real, es_only},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, VertexType::ufloat10_11_11, TypeKind::real, desktop_apis},
    {GL_BYTE, VertexType::int8, TypeKind::integer},
    {GL_UNSIGNED_BYTE, VertexType::uint8, TypeKind::integer},
    {GL_SHORT, VertexType::int16, TypeKind::integer},
    {GL_UNSIGNED_SHORT, VertexType::uint16, TypeKind::integer},
    {GL_INT, VertexType::int32, TypeKind::integer},
    {GL_UNSIGNED_INT, VertexType::uint32, TypeKind::integer},
    {GL_INT_2_10_10_10_REV, VertexType::int2_10_10_10, TypeKind::packed},
    {GL_UNSIGNED_INT_2_10_10_10_REV, VertexType::uint2_10_10_10, TypeKind::packed},
};

bool check_size(Context& context, GLint size, const ArrayType& type, Conversion conversion) {
  if (size == GL_BGRA && conversion != Conversion::integer && conversion != Conversion::wide && !context.is_es()) {
    if (type.name != GL_UNSIGNED_BYTE && type.kind != TypeKind::packed) {
      return context.reject(GL_INVALID_OPERATION, "size GL_BGRA needs GL_UNSIGNED_BYTE or a packed type, not {}",
                            EnumName{type.name});
    }
    return conversion == Conversion::normalized ||
           context.reject(GL_INVALID_OPERATION, "size GL_BGRA must be normalized");
  }
  if (size < 1 || size > 4) return context.reject(GL_INVALID_VALUE, "size is {}, but must be from 1 to 4", size);
  if (type.type == VertexType::ufloat10_11_11 && size != 3) {
    return context.reject(GL_INVALID_OPERATION, "size is {}, but {} needs 3", size, EnumName{type.name});
  }
  return type.kind != TypeKind::packed || size == 4 ||
         context.reject(GL_INVALID_OPERATION, "size is {}, but {} needs 4 or GL_BGRA", size, EnumName{type.name});
}

// Only integers can be normalized.
Conversion conversion_of(const ArrayType& type, Conversion asked) {
  return asked == Conversion::normalized && type.kind == TypeKind::real ? Conversion::to_float : asked;
}

// Changes nothing after an error.
bool set_format(Context& context, VertexAttribute& attribute, GLint size, GLenum type_name, Conversion conversion,
                GLuint offset) {
  const ArrayType* type = std::ranges::find(array_types, type_name, &ArrayType::name);
  if (type == std::end(array_types) || !context.is_in(type->apis) ||
      (conversion == Conversion::integer && type->kind != TypeKind::integer) ||
      (conversion == Conversion::wide && type_name != GL_DOUBLE)) {
    return context.reject(GL_INVALID_ENUM, "type {} is not a type of {} arrays", EnumName{type_name},
                          conversion == Conversion::integer ? "integer"
                          : conversion == Conversion::wide  ? "64-bit"
                                                            : "vertex");
  }
  if (!check_size(context, size, *type, conversion)) return false;
  attribute.format = {type->type, static_cast<uint8_t>(std::min(size, 4)), conversion_of(*type, conversion),
                      size == GL_BGRA};
  attribute.relative_offset = offset;
  attribute.type = type_name;
  attribute.normalized = conversion == Conversion::normalized;
  context.mark_dirty(Dirty::vertex_array);
  return true;
}

bool check_attribute(Context& context, GLuint index) {
  return check_index(context, "index", index, max_vertex_attributes);
}

bool check_binding(Context& context, GLuint index) {
  return check_index(context, "bindingindex", index, max_vertex_bindings);
}

bool check_stride(Context& context, GLsizei stride) {
  return check_not_negative(context, "stride", stride) && check_index(context, "stride", stride, max_vertex_stride + 1);
}

// Programs, and the conformance tests, switch attributes and divisors in the core profile with no vertex array bound.
// That changes the default one, which the profile cannot draw from.
VertexArray* bound_array(Context& context) { return context.state<VertexState>().array.get(); }

// Vertex arrays are not shared, so the name table keeps the result alive.
VertexArray* checked_array(Context& context, ArrayName name) {
  if (!name) return checked_vertex_array(context);
  if (*name == 0 && context.is_compatibility_profile()) return context.state<VertexState>().default_array.get();
  return checked_object<VertexArray>(context, *name).get();
}

// For the commands that set formats and bindings apart, which OpenGL ES keeps from its default array (ES 3.2, 10.3.1).
VertexArray* checked_separable_array(Context& context, ArrayName name) {
  VertexArray* array = checked_array(context, name);
  if (!array || array->name() != 0 || !context.is_es()) return array;
  context.raise(GL_INVALID_OPERATION, "this command cannot change the default vertex array");
  return nullptr;
}

bool check_placement(Context& context, GLintptr offset, GLsizei stride) {
  return check_not_negative(context, "offset", offset) && check_stride(context, stride);
}

void set_binding(Context& context, VertexBinding& binding, Ref<Buffer> buffer, GLintptr offset, GLsizei stride) {
  binding = {std::move(buffer), static_cast<size_t>(offset), static_cast<uint32_t>(stride), binding.divisor};
  context.mark_dirty(Dirty::vertex_array);
}

void put_attribute_parameter(Context& context, const VertexArray& array, GLuint index, GLenum name, OutputValues out) {
  const VertexAttribute& attribute = array.attributes[index];
  const VertexBinding& binding = array.bindings[attribute.binding];
  switch (context.admits(name) ? name : GL_NONE) {
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED: return out.put(array.enabled >> index & 1);
    case GL_VERTEX_ATTRIB_ARRAY_SIZE: return out.put(attribute.format.is_bgra ? GL_BGRA : attribute.format.components);
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE: return out.put(attribute.stride);
    case GL_VERTEX_ATTRIB_ARRAY_TYPE: return out.put(attribute.type);
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED: return out.put(attribute.normalized);
    case GL_VERTEX_ATTRIB_ARRAY_INTEGER: return out.put(attribute.format.conversion == Conversion::integer);
    case GL_VERTEX_ATTRIB_ARRAY_LONG: return out.put(attribute.format.conversion == Conversion::wide);
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR: return out.put(binding.divisor);
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING: return out.put(name_of(binding.buffer));
    case GL_VERTEX_ATTRIB_BINDING: return out.put(attribute.binding);
    case GL_VERTEX_ATTRIB_RELATIVE_OFFSET: return out.put(attribute.relative_offset);
    default: context.raise(GL_INVALID_ENUM, "pname {} is not a parameter of vertex attributes", EnumName{name});
  }
}

void put_current(const VertexState& state, GLuint index, Conversion conversion, OutputValues out) {
  const CurrentAttribute& current = state.current[index];
  if (conversion == Conversion::wide || current.type == ValueType::f64) {
    for (const double value : std::bit_cast<std::array<double, 4>>(std::array{current.bits, state.upper_halves[index]}))
      out.put(value);
    return;
  }
  for (const uint32_t bits : current.bits) {
    if (conversion == Conversion::integer || current.type == ValueType::u32) {
      out.put_bits(bits);
    } else if (current.type == ValueType::i32) {
      out.put(static_cast<int32_t>(bits));
    } else {
      out.put(std::bit_cast<float>(bits));
    }
  }
}

}  // namespace

void gen_vertex_arrays(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::vertex_array, count, names);
}

void create_vertex_arrays(Context& context, GLsizei count, GLuint* names) {
  create_objects<VertexArray>(context, count, names);
}

void delete_vertex_arrays(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<VertexArray>(context, count, names, [&](const VertexArray& array) {
    if (context.state<VertexState>().array == &array) bind_vertex_array(context, 0);
  });
}

GLboolean is_vertex_array(Context& context, GLuint name) { return has_object(context, VertexArray::name_space, name); }

void bind_vertex_array(Context& context, GLuint name) {
  VertexState& state = context.state<VertexState>();
  // Vertex arrays are not shared, so the bound one still has its name.
  if (state.array->name() == name) return;
  Ref<VertexArray> array =
      name == 0 ? state.default_array : find_or_create_object<VertexArray>(context, name, UnusedName::rejected);
  if (!array) return;
  state.array = std::move(array);
  context.mark_dirty(Dirty::vertex_array);
}

void set_named_array_enabled(Context& context, GLuint name, GLuint index, bool enabled) {
  if (VertexArray* array = checked_array(context, name); array && check_attribute(context, index))
    update_bit(context, array->enabled, index, enabled, Dirty::vertex_array);
}

void specify_array(Context& context, uint32_t index, GLint size, GLenum type, Conversion conversion, GLsizei stride,
                   const void* pointer) {
  VertexArray* array = checked_vertex_array(context);
  if (!array || !check_stride(context, stride)) return;
  const Ref<Buffer>& buffer = context.state<BufferState>().bound[BufferTarget::array];
  if (pointer && !buffer && array->name() != 0) {
    return context.raise(GL_INVALID_OPERATION,
                         "a vertex array object takes no pointer while no buffer is bound to GL_ARRAY_BUFFER");
  }
  VertexAttribute& attribute = array->attributes[index];
  if (!set_format(context, attribute, size, type, conversion, 0)) return;
  attribute.binding = index;
  attribute.stride = stride;
  attribute.pointer = pointer;
  VertexBinding& binding = array->bindings[index];
  binding.buffer = buffer;
  binding.offset = reinterpret_cast<uintptr_t>(pointer);
  binding.stride = stride != 0 ? stride : attribute.format.bytes();
  binding.is_client_memory = pointer && !buffer;
}

void vertex_attrib_pointer(Context& context, GLuint index, GLint size, GLenum type, Conversion conversion,
                           GLsizei stride, const void* pointer) {
  if (check_attribute(context, index)) specify_array(context, index, size, type, conversion, stride, pointer);
}

void vertex_attrib_divisor(Context& context, GLuint index, GLuint divisor) {
  VertexArray* array = bound_array(context);
  if (!check_attribute(context, index)) return;
  update(context, array->attributes[index].binding, index, Dirty::vertex_array);
  update(context, array->bindings[index].divisor, divisor, Dirty::vertex_array);
}

void vertex_attrib_format(Context& context, ArrayName name, GLuint index, GLint size, GLenum type,
                          Conversion conversion, GLuint relative_offset) {
  VertexArray* array = checked_separable_array(context, name);
  if (!array || !check_attribute(context, index) ||
      !check_index(context, "relativeoffset", relative_offset, max_vertex_relative_offset + 1))
    return;
  set_format(context, array->attributes[index], size, type, conversion, relative_offset);
}

void vertex_attrib_binding(Context& context, ArrayName name, GLuint index, GLuint binding) {
  VertexArray* array = checked_separable_array(context, name);
  if (array && check_attribute(context, index) && check_binding(context, binding))
    update(context, array->attributes[index].binding, binding, Dirty::vertex_array);
}

void bind_vertex_buffer(Context& context, ArrayName array_name, GLuint index, GLuint name, GLintptr offset,
                        GLsizei stride) {
  VertexArray* array = checked_separable_array(context, array_name);
  if (!array || !check_binding(context, index) || !check_placement(context, offset, stride)) return;
  Ref<Buffer> buffer = name == 0 ? nullptr : find_or_create_object<Buffer>(context, name, UnusedName::rejected);
  if (name == 0 || buffer) set_binding(context, array->bindings[index], std::move(buffer), offset, stride);
}

// An error spoils only its own binding (GL 4.6 core, 10.3.1).
void bind_vertex_buffers(Context& context, ArrayName array_name, GLuint first, GLsizei count, const GLuint* names,
                         const GLintptr* offsets, const GLsizei* strides) {
  VertexArray* array = checked_array(context, array_name);
  if (!array || !check_binding_span(context, first, count, max_vertex_bindings)) return;
  for (GLsizei at = 0; at < count; ++at) {
    VertexBinding& binding = array->bindings[first + at];
    if (!names || !offsets || !strides) {
      set_binding(context, binding, nullptr, 0, VertexBinding::default_stride);
    } else if (check_placement(context, offsets[at], strides[at])) {
      Ref<Buffer> buffer = names[at] == 0 ? nullptr : checked_object<Buffer>(context, names[at]);
      if (names[at] == 0 || buffer) set_binding(context, binding, std::move(buffer), offsets[at], strides[at]);
    }
  }
}

void vertex_binding_divisor(Context& context, ArrayName name, GLuint index, GLuint divisor) {
  if (VertexArray* array = checked_separable_array(context, name); array && check_binding(context, index))
    update(context, array->bindings[index].divisor, divisor, Dirty::vertex_array);
}

void vertex_array_element_buffer(Context& context, GLuint array_name, GLuint name) {
  VertexArray* array = checked_array(context, array_name);
  if (!array) return;
  Ref<Buffer> buffer = name == 0 ? nullptr : checked_object<Buffer>(context, name);
  if (name == 0 || buffer) array->index_buffer = std::move(buffer);
}

void primitive_restart_index(Context& context, GLuint index) { context.state<VertexState>().restart_index = index; }

void get_vertex_attrib(Context& context, GLuint index, GLenum name, Conversion conversion, OutputValues out) {
  if (!check_attribute(context, index)) return;
  const VertexState& state = context.state<VertexState>();
  if (name != GL_CURRENT_VERTEX_ATTRIB) return put_attribute_parameter(context, *state.array, index, name, out);
  if (index != 0 || !context.is_compatibility_profile()) return put_current(state, index, conversion, out);
  context.raise(GL_INVALID_OPERATION, "attribute 0 is the position, which has no current value");
}

void get_vertex_attrib_pointerv(Context& context, GLuint index, GLenum name, void** pointer) {
  if (!check_attribute(context, index) || !check_enum(context, "pname", name, {GL_VERTEX_ATTRIB_ARRAY_POINTER})) return;
  if (pointer) *pointer = const_cast<void*>(context.state<VertexState>().array->attributes[index].pointer);
}

void get_vertex_arrayiv(Context& context, GLuint array_name, GLenum name, OutputValues out) {
  const VertexArray* array = checked_array(context, array_name);
  if (array && check_enum(context, "pname", name, {GL_ELEMENT_ARRAY_BUFFER_BINDING}))
    out.put(name_of(array->index_buffer));
}

// The table of state (GL 4.6 core, 23.4) gives this command the bindings too, which its own description leaves out.
void get_vertex_array_indexediv(Context& context, GLuint array_name, GLuint index, GLenum name, OutputValues out) {
  const VertexArray* array = checked_array(context, array_name);
  if (!array || !check_attribute(context, index)) return;
  const VertexBinding& binding = array->bindings[index];
  switch (name) {
    case GL_VERTEX_BINDING_BUFFER: return out.put(name_of(binding.buffer));
    case GL_VERTEX_BINDING_OFFSET: return out.put(binding.offset);
    case GL_VERTEX_BINDING_STRIDE: return out.put(binding.stride);
    case GL_VERTEX_BINDING_DIVISOR: return out.put(binding.divisor);
    default: put_attribute_parameter(context, *array, index, name, out);
  }
}

void get_vertex_array_indexed64iv(Context& context, GLuint array, GLuint index, GLenum name, OutputValues out) {
  if (check_enum(context, "pname", name, {GL_VERTEX_BINDING_OFFSET}))
    get_vertex_array_indexediv(context, array, index, name, out);
}

}  // namespace tessera::gl
