#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "gl/buffer/buffer.h"
#include "gl/chapter.h"
#include "gl/vertex/attribute_value.h"
#include "gl/vertex/vertex_stream.h"
#include "kernels/vertex_format.h"
#include "shader/legacy/attributes.h"
#include "shader/limits.h"

namespace tessera::render {
struct VertexAttribute;
}

namespace tessera::gl {

using shader::limits::max_vertex_attributes;
namespace legacy_attribute = shader::legacy_attribute;
inline constexpr uint32_t attribute_location_count = legacy_attribute::end;
inline constexpr uint32_t max_vertex_bindings = max_vertex_attributes;
inline constexpr uint32_t max_vertex_relative_offset = 2047;
inline constexpr uint32_t max_vertex_stride = 1 << 16;

struct VertexAttribute {
  kernels::VertexFormat format;
  uint32_t relative_offset = 0;
  uint32_t binding = 0;

  // As the application gave them, for queries only.
  GLenum type = GL_FLOAT;
  bool normalized = false;
  GLsizei stride = 0;
  const void* pointer = nullptr;
};

struct VertexBinding {
  static constexpr uint32_t default_stride = 16;

  Ref<Buffer> buffer;
  size_t offset = 0;
  uint32_t stride = default_stride;
  uint32_t divisor = 0;
  bool is_client_memory = false;  // `offset` is then an address.
};

// What a vertex array object holds. The legacy arrays follow the generic ones, each with a binding of its own.
struct ArraySet {
  ArraySet();

  // A bit for each location that an array feeds.
  uint32_t fed_locations() const { return enabled | (enabled >> legacy_attribute::position_array & 1); }
  // The array for one of those locations.
  const VertexAttribute& attribute_at(uint32_t location) const {
    return attributes[location == 0 && !(enabled & 1) ? legacy_attribute::position_array : location];
  }

  uint32_t enabled = 0;  // A bit for each attribute.
  std::array<VertexAttribute, attribute_location_count> attributes;
  std::array<VertexBinding, attribute_location_count> bindings;
  Ref<Buffer> index_buffer;
};

class VertexArray : public Object, public ArraySet {
 public:
  static constexpr NameSpace name_space = NameSpace::vertex_array;

  explicit VertexArray(GLuint name) : Object(GL_VERTEX_ARRAY, name) {}
};

// The value of an attribute whose array is disabled.
struct CurrentAttribute {
  alignas(sizeof(AttributeValue)) AttributeValue bits = float_attribute(0);
  ValueType type = ValueType::f32;  // Or i32, u32 or f64.
};

struct VertexState : ChapterState {
  static constexpr Chapter chapter = Chapter::vertices;
  VertexState();
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;

  std::array<float, 4> current_floats(uint32_t location) const { return as_floats(current[location].bits); }

  // What name zero binds. In the core profile it holds an index buffer, but cannot be given arrays or drawn from.
  const Ref<VertexArray> default_array = make_ref<VertexArray>(0);
  Ref<VertexArray> array = default_array;
  std::array<CurrentAttribute, attribute_location_count> current;
  std::array<AttributeValue, max_vertex_attributes> upper_halves{};  // Of current values of type f64.
  VertexStream stream;
  bool primitive_restart = false;
  bool restarts_at_fixed_index = false;  // Takes precedence, with the largest index of the type.
  GLuint restart_index = 0;

  // The locations for which the recorder is known to have the arrays and current values that are set here.
  uint32_t flushed_locations = 0;
};

// The bound vertex array. Raises GL_INVALID_OPERATION and gives null if the core profile has none bound.
VertexArray* checked_vertex_array(Context& context);

// Gives the recorder the attributes whose bits are set in `used`. Arrays in client memory are left to each draw.
void flush_vertex_state(Context& context, uint32_t used);

// The current value of an attribute, as the recorder takes it.
render::VertexAttribute current_source(const VertexState& state, uint32_t location);

}  // namespace tessera::gl
