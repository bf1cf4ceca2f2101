#include "gl/legacy/selectors/array_variants.h"

#include <algorithm>

#include "gl/checks.h"
#include "gl/legacy/arrays/array_state.h"
#include "gl/legacy/arrays/legacy_arrays.h"
#include "gl/legacy/selectors/selector_api.h"

namespace tessera::gl {

void coordinate_pointer_of_unit(Context& context, GLenum unit, GLint size, GLenum type, GLsizei stride,
                                const void* pointer) {
  with_client_texture_unit(context, unit, call<legacy_pointer>(GL_TEXTURE_COORD_ARRAY, size, type, stride, pointer));
}

void set_array_or_unit_state(Context& context, GLenum array, bool enabled) {
  if (array < GL_TEXTURE0 || array > GL_TEXTURE31) return set_client_state(context, array, enabled);
  with_client_texture_unit(context, array, call<set_client_state>(GL_TEXTURE_COORD_ARRAY, enabled));
}

bool is_coordinate_array_state(GLenum name) {
  return is_one_of(name, {GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_SIZE, GL_TEXTURE_COORD_ARRAY_TYPE,
                          GL_TEXTURE_COORD_ARRAY_STRIDE, GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING});
}

void get_array_state(Context& context, GLenum name, OutputValues out) {
  const LegacyArrayState& arrays = context.state<LegacyArrayState>();
  const auto has_name = [&](auto rows) {
    return std::ranges::count(rows, name, [](const auto& row) { return row.name; }) != 0;
  };
  if (has_name(arrays.variables()) || has_name(arrays.capabilities()) || name == GL_ELEMENT_ARRAY_BUFFER_BINDING)
    return get_state(context, name, out);
  if (const auto pointer = find_array_pointer(context, name))
    return out.put_bits(static_cast<uint32_t>(reinterpret_cast<uintptr_t>(*pointer)));
  context.raise(GL_INVALID_ENUM, "pname {} is not state of a vertex array", EnumName{name});
}

void get_indexed_array_state(Context& context, GLuint index, GLenum name, OutputValues out) {
  if (!is_coordinate_array_state(name)) return get_vertex_attrib(context, index, name, Conversion::to_float, out);
  with_client_texture_unit(context, GL_TEXTURE0 + index, call<get_state>(name, out));
}

void get_indexed_array_pointer(Context& context, GLuint index, GLenum name, void** pointer) {
  if (name != GL_TEXTURE_COORD_ARRAY_POINTER) return get_vertex_attrib_pointerv(context, index, name, pointer);
  with_client_texture_unit(context, GL_TEXTURE0 + index, call<get_pointerv>(name, pointer));
}

}  // namespace tessera::gl
