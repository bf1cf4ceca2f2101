#include "gl/vertex/current_api.h"

#include <array>
#include <bit>
#include <optional>

#include "gl/state_rows.h"
#include "gl/vertex/decode_attribute.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

AttributeValue unpack_small_floats(int components, GLuint packed) {
  return decode_attribute({kernels::VertexType::ufloat10_11_11, static_cast<uint8_t>(components)}, &packed);
}

}  // namespace

void vertex_attrib_integer(Context& context, GLuint index, int components, InputValues values) {
  if (!check_attribute_index(context, index)) return;
  AttributeValue value = {0, 0, 0, 1};
  for (int i = 0; i < components; ++i) value[i] = values.as_int(i);
  set_generic_attribute(context, index, std::bit_cast<AttributeVector>(value),
                        values.type() == ValueType::u32 ? ValueType::u32 : ValueType::i32);
}

void vertex_attrib_packed(Context& context, GLuint index, int components, GLenum type, bool normalized,
                          const GLuint* value) {
  const std::optional<AttributeValue> unpacked = type == GL_UNSIGNED_INT_10F_11F_11F_REV && components < 4
                                                     ? unpack_small_floats(components, value ? *value : 0)
                                                     : unpack_attribute(context, components, type, normalized, value);
  if (unpacked) vertex_attrib(context, index, std::bit_cast<AttributeVector>(*unpacked));
}

void vertex_attrib_wide(Context& context, GLuint index, int components, InputValues values) {
  if (!check_attribute_index(context, index)) return;
  std::array<double, 4> numbers = {0, 0, 0, 1};
  for (int i = 0; i < components; ++i) numbers[i] = values.as_double(i);
  const auto [lower, upper] = std::bit_cast<std::array<AttributeValue, 2>>(numbers);
  update(context, context.state<VertexState>().upper_halves[index], upper, Dirty::vertex_array);
  set_generic_attribute(context, index, std::bit_cast<AttributeVector>(lower), ValueType::f64);
}

}  // namespace tessera::gl
