#include "gl/vertex/vertex_api.h"

#include <algorithm>
#include <bit>

#include "gl/buffer/buffer_state.h"
#include "gl/checks.h"
#include "gl/legacy/immediate/immediate.h"
#include "gl/names.h"
#include "gl/state_rows.h"
#include "gl/vertex/decode_attribute.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

using kernels::VertexConversion;
using kernels::VertexType;

enum class TypeKind : uint8_t { integer, real, packed };

struct ArrayType {
  GLenum name;
  VertexType type;
  TypeKind kind;
};

constexpr ArrayType array_types[] = {
    {GL_FLOAT, VertexType::float32, TypeKind::real},
    {GL_HALF_FLOAT, VertexType::float16, TypeKind::real},
    {GL_DOUBLE, VertexType::float64, TypeKind::real},
    {GL_BYTE, VertexType::int8, TypeKind::integer},
    {GL_UNSIGNED_BYTE, VertexType::uint8, TypeKind::integer},
    {GL_SHORT, VertexType::int16, TypeKind::integer},
    {GL_UNSIGNED_SHORT, VertexType::uint16, TypeKind::integer},
    {GL_INT, VertexType::int32, TypeKind::integer},
    {GL_UNSIGNED_INT, VertexType::uint32, TypeKind::integer},
    {GL_INT_2_10_10_10_REV, VertexType::int2_10_10_10, TypeKind::packed},
    {GL_UNSIGNED_INT_2_10_10_10_REV, VertexType::uint2_10_10_10, TypeKind::packed},
};

bool check_size(Context& context, GLint size, const ArrayType& type, Ints ints) {
  if (size == GL_BGRA && ints != Ints::kept) {
    if (type.name != GL_UNSIGNED_BYTE && type.kind != TypeKind::packed) {
      return context.reject(GL_INVALID_OPERATION, "size GL_BGRA needs GL_UNSIGNED_BYTE or a packed type, not {}",
                            EnumName{type.name});
    }
    return ints == Ints::normalized || context.reject(GL_INVALID_OPERATION, "size GL_BGRA must be normalized");
  }
  if (size < 1 || size > 4) return context.reject(GL_INVALID_VALUE, "size is {}, but must be from 1 to 4", size);
  return type.kind != TypeKind::packed || size == 4 ||
         context.reject(GL_INVALID_OPERATION, "size is {}, but {} needs 4 or GL_BGRA", size, EnumName{type.name});
}

VertexConversion conversion_of(const ArrayType& type, Ints ints) {
  if (ints == Ints::kept) return VertexConversion::integer;
  return ints == Ints::normalized && type.kind != TypeKind::real ? VertexConversion::normalized
                                                                 : VertexConversion::to_float;
}

// Changes nothing after an error.
bool set_format(Context& context, VertexAttribute& attribute, GLint size, GLenum type_name, Ints ints, GLuint offset) {
  const ArrayType* type = std::ranges::find(array_types, type_name, &ArrayType::name);
  if (type == std::end(array_types) || (ints == Ints::kept && type->kind != TypeKind::integer)) {
    return context.reject(GL_INVALID_ENUM, "type {} is not a type of {} arrays", EnumName{type_name},
                          ints == Ints::kept ? "integer" : "vertex");
  }
  if (!check_size(context, size, *type, ints)) return false;
  attribute.format = {type->type, static_cast<uint8_t>(std::min(size, 4)), conversion_of(*type, ints), size == GL_BGRA};
  attribute.relative_offset = offset;
  attribute.type = type_name;
  attribute.normalized = ints == Ints::normalized;
  context.mark_dirty(Dirty::vertex_array);
  return true;
}

bool check_attribute(Context& context, GLuint index) {
  return check_index(context, "index", index, max_vertex_attributes);
}

VertexArray* array_with_attribute(Context& context, GLuint index) {
  return check_attribute(context, index) ? checked_vertex_array(context) : nullptr;
}

VertexBinding* checked_binding(Context& context, GLuint binding) {
  VertexArray* array = checked_vertex_array(context);
  return array && check_index(context, "bindingindex", binding, max_vertex_bindings) ? &array->bindings[binding]
                                                                                     : nullptr;
}

void set_current(Context& context, GLuint index, const CurrentAttribute& value) {
  CurrentAttribute& current = context.state<VertexState>().current[index];
  current.type = value.type;
  if (context.has_fixed_function()) return set_attribute(context, index, value.bits);
  current.bits = value.bits;
  context.mark_dirty(Dirty::vertex_array);
}

void put_current(const CurrentAttribute& current, Ints ints, OutputValues out) {
  for (const uint32_t bits : current.bits) {
    if (ints == Ints::kept || current.type == ValueType::u32) {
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

void delete_vertex_arrays(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<VertexArray>(context, count, names, [&](const VertexArray& array) {
    if (context.state<VertexState>().array == &array) bind_vertex_array(context, 0);
  });
}

GLboolean is_vertex_array(Context& context, GLuint name) { return find_object<VertexArray>(context, name) != nullptr; }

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

void set_array_enabled(Context& context, GLuint index, bool enabled) {
  if (VertexArray* array = array_with_attribute(context, index)) {
    update(context, array->enabled, (array->enabled & ~(1u << index)) | uint32_t{enabled} << index,
           Dirty::vertex_array);
  }
}

void specify_array(Context& context, uint32_t index, GLint size, GLenum type, Ints ints, GLsizei stride,
                   const void* pointer) {
  VertexArray* array = checked_vertex_array(context);
  if (!array || !check_not_negative(context, "stride", stride)) return;
  const Ref<Buffer>& buffer = context.state<BufferState>().bound[BufferTarget::array];
  if (pointer && !buffer && array->name() != 0) {
    return context.raise(GL_INVALID_OPERATION,
                         "a vertex array object takes no pointer while no buffer is bound to GL_ARRAY_BUFFER");
  }
  VertexAttribute& attribute = array->attributes[index];
  if (!set_format(context, attribute, size, type, ints, 0)) return;
  attribute.binding = index;
  attribute.stride = stride;
  attribute.pointer = pointer;
  VertexBinding& binding = array->bindings[index];
  binding.buffer = buffer;
  binding.offset = reinterpret_cast<uintptr_t>(pointer);
  binding.stride = stride != 0 ? stride : attribute.format.bytes();
  binding.is_client_memory = pointer && !buffer;
}

void vertex_attrib_pointer(Context& context, GLuint index, GLint size, GLenum type, Ints ints, GLsizei stride,
                           const void* pointer) {
  if (check_attribute(context, index)) specify_array(context, index, size, type, ints, stride, pointer);
}

void vertex_attrib_divisor(Context& context, GLuint index, GLuint divisor) {
  VertexArray* array = array_with_attribute(context, index);
  if (!array) return;
  update(context, array->attributes[index].binding, index, Dirty::vertex_array);
  update(context, array->bindings[index].divisor, divisor, Dirty::vertex_array);
}

void vertex_attrib_format(Context& context, GLuint index, GLint size, GLenum type, Ints ints, GLuint relative_offset) {
  VertexArray* array = array_with_attribute(context, index);
  if (!array || !check_index(context, "relativeoffset", relative_offset, max_vertex_relative_offset + 1)) return;
  set_format(context, array->attributes[index], size, type, ints, relative_offset);
}

void vertex_attrib_binding(Context& context, GLuint index, GLuint binding) {
  VertexArray* array = array_with_attribute(context, index);
  if (array && checked_binding(context, binding))
    update(context, array->attributes[index].binding, binding, Dirty::vertex_array);
}

void bind_vertex_buffer(Context& context, GLuint index, GLuint name, GLintptr offset, GLsizei stride) {
  VertexBinding* binding = checked_binding(context, index);
  if (!binding || !check_not_negative(context, "offset", offset) || !check_not_negative(context, "stride", stride))
    return;
  Ref<Buffer> buffer = name == 0 ? nullptr : find_or_create_object<Buffer>(context, name, UnusedName::rejected);
  if (name != 0 && !buffer) return;
  *binding = {std::move(buffer), static_cast<size_t>(offset), static_cast<uint32_t>(stride), binding->divisor};
  context.mark_dirty(Dirty::vertex_array);
}

void vertex_binding_divisor(Context& context, GLuint index, GLuint divisor) {
  if (VertexBinding* binding = checked_binding(context, index))
    update(context, binding->divisor, divisor, Dirty::vertex_array);
}

void primitive_restart_index(Context& context, GLuint index) { context.state<VertexState>().restart_index = index; }

void vertex_attrib(Context& context, GLuint index, int components, Ints ints, InputValues values) {
  if (!check_attribute(context, index)) return;
  CurrentAttribute value;
  if (ints == Ints::kept) value = {{0, 0, 0, 1}, values.type() == ValueType::u32 ? ValueType::u32 : ValueType::i32};
  for (int i = 0; i < components; ++i) {
    value.bits[i] = ints == Ints::kept ? values.as_int(i)
                                       : std::bit_cast<uint32_t>(ints == Ints::normalized ? values.as_normalized(i)
                                                                                          : values.as_float(i));
  }
  set_current(context, index, value);
}

void vertex_attrib_packed(Context& context, GLuint index, int components, GLenum type, bool normalized,
                          const GLuint* value) {
  const std::optional<AttributeValue> unpacked = unpack_attribute(context, components, type, normalized, value);
  if (unpacked && check_attribute(context, index)) set_current(context, index, {*unpacked});
}

void get_vertex_attrib(Context& context, GLuint index, GLenum name, Ints ints, OutputValues out) {
  if (!check_attribute(context, index)) return;
  const VertexState& state = context.state<VertexState>();
  const VertexAttribute& attribute = state.array->attributes[index];
  const VertexBinding& binding = state.array->bindings[attribute.binding];
  switch (name) {
    case GL_CURRENT_VERTEX_ATTRIB:
      if (index != 0 || !context.is_compatibility_profile()) return put_current(state.current[index], ints, out);
      return context.raise(GL_INVALID_OPERATION, "attribute 0 is the position, which has no current value");
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED: return out.put(state.array->enabled >> index & 1);
    case GL_VERTEX_ATTRIB_ARRAY_SIZE: return out.put(attribute.format.is_bgra ? GL_BGRA : attribute.format.components);
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE: return out.put(attribute.stride);
    case GL_VERTEX_ATTRIB_ARRAY_TYPE: return out.put(attribute.type);
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED: return out.put(attribute.normalized);
    case GL_VERTEX_ATTRIB_ARRAY_INTEGER: return out.put(attribute.format.conversion == VertexConversion::integer);
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR: return out.put(binding.divisor);
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING: return out.put(name_of(binding.buffer));
    case GL_VERTEX_ATTRIB_BINDING: return out.put(attribute.binding);
    case GL_VERTEX_ATTRIB_RELATIVE_OFFSET: return out.put(attribute.relative_offset);
    default: context.raise(GL_INVALID_ENUM, "pname {} is not a parameter of vertex attributes", EnumName{name});
  }
}

void get_vertex_attrib_pointerv(Context& context, GLuint index, GLenum name, void** pointer) {
  if (!check_attribute(context, index) || !check_enum(context, "pname", name, {GL_VERTEX_ATTRIB_ARRAY_POINTER})) return;
  if (pointer) *pointer = const_cast<void*>(context.state<VertexState>().array->attributes[index].pointer);
}

}  // namespace tessera::gl
