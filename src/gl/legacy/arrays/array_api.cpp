#include "gl/legacy/arrays/array_api.h"

#include <algorithm>
#include <optional>

#include "gl/buffer/buffer_state.h"
#include "gl/checks.h"
#include "gl/legacy/arrays/array_state.h"
#include "gl/legacy/arrays/legacy_arrays.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/state/get_api.h"
#include "gl/state_rows.h"
#include "gl/vertex/array_format.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

using namespace legacy_attribute;

enum TypeSet : uint8_t {
  bytes = 1,
  unsigned_bytes = 2,
  signed_words = 4,  // GL_SHORT and GL_INT.
  unsigned_words = 8,
  halves = 16,
  reals = 32,
  packed = 64,
  all_types = 127,
  fixed_point = 128,
};

uint8_t set_of(GLenum type) {
  switch (type) {
    case GL_BYTE: return bytes;
    case GL_UNSIGNED_BYTE: return unsigned_bytes;
    case GL_SHORT:
    case GL_INT: return signed_words;
    case GL_UNSIGNED_SHORT:
    case GL_UNSIGNED_INT: return unsigned_words;
    case GL_FIXED: return fixed_point;
    case GL_HALF_FLOAT: return halves;
    case GL_FLOAT:
    case GL_DOUBLE: return reals;
    case GL_INT_2_10_10_10_REV:
    case GL_UNSIGNED_INT_2_10_10_10_REV: return packed;
    default: return 0;
  }
}

struct LegacyArray {
  GLenum name;
  GLenum pointer_name;
  uint32_t location;
  GLint least_size;
  bool normalizes;
  uint8_t types;
  uint8_t es_types = 0;  // Of those that OpenGL ES 1.1 admits.
};

// GL 4.6 compatibility, table 10.3.
constexpr LegacyArray legacy_arrays[] = {
    // name, pointer, location, least size, normalizes, types, types in OpenGL ES
    {GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_POINTER, position_array, 2, false, signed_words | halves | reals | packed,
     bytes | signed_words | reals},
    {GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_POINTER, texture_coordinate, 1, false,
     signed_words | halves | reals | packed, bytes | signed_words | reals},
    {GL_COLOR_ARRAY, GL_COLOR_ARRAY_POINTER, color, 3, true, all_types, unsigned_bytes | reals},
    {GL_NORMAL_ARRAY, GL_NORMAL_ARRAY_POINTER, normal, 3, true, bytes | signed_words | halves | reals | packed,
     bytes | signed_words | reals},
    {GL_SECONDARY_COLOR_ARRAY, GL_SECONDARY_COLOR_ARRAY_POINTER, secondary_color, 3, true, all_types},
    {GL_FOG_COORD_ARRAY, GL_FOG_COORD_ARRAY_POINTER, fog_coordinate, 1, false, halves | reals},
    {GL_INDEX_ARRAY, GL_INDEX_ARRAY_POINTER, color_index, 1, false, unsigned_bytes | signed_words | reals},
    {GL_EDGE_FLAG_ARRAY, GL_EDGE_FLAG_ARRAY_POINTER, edge_flag, 1, false, unsigned_bytes},
    {GL_POINT_SIZE_ARRAY_OES, GL_POINT_SIZE_ARRAY_POINTER_OES, point_size, 1, false, 0, reals},
};

const LegacyArray* find_array(const Context& context, GLenum name, GLenum LegacyArray::* key = &LegacyArray::name) {
  const LegacyArray* array = std::ranges::find(legacy_arrays, name, key);
  return array != std::end(legacy_arrays) && (context.is_es() ? array->es_types : array->types) != 0 ? array : nullptr;
}

// The sizes of the arrays, which lie in this order. Zero leaves one out.
struct InterleavedFormat {
  GLenum name;
  uint8_t coordinates;
  uint8_t colors;
  GLenum color_type;
  uint8_t normals;
  uint8_t positions;
};

// GL 4.6 compatibility, table 10.5.
constexpr InterleavedFormat interleaved_formats[] = {
    // name, coordinates, colours and their type, normals, positions
    {GL_V2F, 0, 0, GL_FLOAT, 0, 2},
    {GL_V3F, 0, 0, GL_FLOAT, 0, 3},
    {GL_C4UB_V2F, 0, 4, GL_UNSIGNED_BYTE, 0, 2},
    {GL_C4UB_V3F, 0, 4, GL_UNSIGNED_BYTE, 0, 3},
    {GL_C3F_V3F, 0, 3, GL_FLOAT, 0, 3},
    {GL_N3F_V3F, 0, 0, GL_FLOAT, 3, 3},
    {GL_C4F_N3F_V3F, 0, 4, GL_FLOAT, 3, 3},
    {GL_T2F_V3F, 2, 0, GL_FLOAT, 0, 3},
    {GL_T4F_V4F, 4, 0, GL_FLOAT, 0, 4},
    {GL_T2F_C4UB_V3F, 2, 4, GL_UNSIGNED_BYTE, 0, 3},
    {GL_T2F_C3F_V3F, 2, 3, GL_FLOAT, 0, 3},
    {GL_T2F_N3F_V3F, 2, 0, GL_FLOAT, 3, 3},
    {GL_T2F_C4F_N3F_V3F, 2, 4, GL_FLOAT, 3, 3},
    {GL_T4F_C4F_N3F_V4F, 4, 4, GL_FLOAT, 3, 4},
};

struct InterleavedPart {
  GLenum array;
  GLint size;
  GLenum type = GL_FLOAT;

  GLsizei byte_count() const { return type == GL_FLOAT ? 4 * size : size; }
};

}  // namespace

uint32_t legacy_array_index(Context& context, uint32_t array) {
  return array == texture_coordinate ? array + context.state<LegacyArrayState>().client_texture_unit : array;
}

void enable_array(Context& context, uint32_t index, bool enabled) {
  update_bit(context, context.state<VertexState>().array->enabled, index, enabled,
             index == point_size ? Dirty::vertex_array | Dirty::fixed_function : Dirty::vertex_array);
}

std::optional<const void*> find_array_pointer(Context& context, GLenum name) {
  const LegacyArray* array = find_array(context, name, &LegacyArray::pointer_name);
  if (!array) return std::nullopt;
  return context.state<VertexState>().array->attributes[legacy_array_index(context, array->location)].pointer;
}

void legacy_pointer(Context& context, GLenum name, GLint size, GLenum type, GLsizei stride, const void* pointer) {
  const LegacyArray& array = *find_array(context, name);
  const uint8_t types = context.is_es() ? array.es_types | fixed_point : array.types;
  if (!(types & set_of(type)) || !context.admits(type)) {
    return context.raise(GL_INVALID_ENUM, "type {} is not a type of {}", EnumName{type}, EnumName{name});
  }
  if (size < array.least_size + (context.is_es() && is_one_of(name, {GL_COLOR_ARRAY, GL_TEXTURE_COORD_ARRAY})) ||
      (size == GL_BGRA && !array.normalizes)) {
    return context.raise(GL_INVALID_VALUE, "size {} is not a size of {}", size, EnumName{name});
  }
  // A packed element always has four components, though a normal uses three.
  if (name == GL_NORMAL_ARRAY && set_of(type) == packed) size = 4;
  specify_array(context, legacy_array_index(context, array.location), size, type, normalized_if(array.normalizes),
                stride, pointer);
}

void set_client_state(Context& context, GLenum name, bool enabled) {
  if (name == GL_PRIMITIVE_RESTART_NV) return set_capability(context, name, enabled);
  const LegacyArray* array = find_array(context, name);
  if (!array) return context.raise(GL_INVALID_ENUM, "{} is not an array", EnumName{name});
  enable_array(context, legacy_array_index(context, array->location), enabled);
}

void client_active_texture(Context& context, GLenum unit) {
  if (!is_coordinate_set(unit)) return raise_bad_coordinate_set(context, unit);
  context.state<LegacyArrayState>().client_texture_unit = unit - GL_TEXTURE0;
}

void interleaved_arrays(Context& context, GLenum name, GLsizei stride, const void* pointer) {
  if (!check_not_negative(context, "stride", stride)) return;
  const InterleavedFormat* format = std::ranges::find(interleaved_formats, name, &InterleavedFormat::name);
  if (format == std::end(interleaved_formats)) {
    return context.raise(GL_INVALID_ENUM, "format {} is not a format of interleaved arrays", EnumName{name});
  }
  const InterleavedPart parts[] = {
      {GL_TEXTURE_COORD_ARRAY, format->coordinates},
      {GL_COLOR_ARRAY, format->colors, format->color_type},
      {GL_NORMAL_ARRAY, format->normals},
      {GL_VERTEX_ARRAY, format->positions},
      {GL_SECONDARY_COLOR_ARRAY, 0},
      {GL_FOG_COORD_ARRAY, 0},
      {GL_INDEX_ARRAY, 0},
      {GL_EDGE_FLAG_ARRAY, 0},
  };
  if (stride == 0) {
    for (const InterleavedPart& part : parts) stride += part.byte_count();
  }
  auto address = reinterpret_cast<uintptr_t>(pointer);
  // A null array is never read, and nor must those be that would lie just past it.
  const bool is_null = !pointer && !context.state<BufferState>().bound[BufferTarget::array];
  for (const InterleavedPart& part : parts) {
    set_client_state(context, part.array, part.size != 0);
    if (part.size != 0)
      legacy_pointer(context, part.array, part.size, part.type, stride, reinterpret_cast<void*>(address));
    if (!is_null) address += part.byte_count();
  }
}

// Each draw copies only the elements that it uses, so the promise not to change them is only remembered.
void lock_arrays(Context& context, GLint first, GLsizei count) {
  LegacyArrayState& state = context.state<LegacyArrayState>();
  if (!check_not_negative(context, "first", first)) return;
  if (count <= 0) return context.raise(GL_INVALID_VALUE, "count is {}, but must be positive", count);
  if (state.locked_count != 0) return context.raise(GL_INVALID_OPERATION, "the arrays are already locked");
  state.locked_first = first;
  state.locked_count = count;
}

void unlock_arrays(Context& context) {
  LegacyArrayState& state = context.state<LegacyArrayState>();
  if (state.locked_count == 0) return context.raise(GL_INVALID_OPERATION, "the arrays are not locked");
  state.locked_first = state.locked_count = 0;
}

}  // namespace tessera::gl
