#pragma once

#include <array>
#include <cstdint>

#include "gl/buffer/buffer.h"
#include "gl/chapter.h"
#include "gl/vertex/attribute_value.h"
#include "kernels/vertex_format.h"
#include "shader/legacy/attributes.h"
#include "shader/limits.h"

namespace tessera::gl {

using shader::limits::max_vertex_attributes;
namespace legacy_attribute = shader::legacy_attribute;
inline constexpr uint32_t attribute_location_count = legacy_attribute::end;
inline constexpr uint32_t max_vertex_bindings = max_vertex_attributes;
inline constexpr uint32_t max_vertex_relative_offset = 2047;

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
  Ref<Buffer> buffer;
  size_t offset = 0;
  uint32_t stride = 16;
  uint32_t divisor = 0;
};

class VertexArray : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::vertex_array;

  explicit VertexArray(GLuint name) : Object(GL_VERTEX_ARRAY, name) {
    for (uint32_t index = 0; index < attributes.size(); ++index) attributes[index].binding = index;
  }

  uint32_t enabled = 0;  // A bit for each attribute.
  std::array<VertexAttribute, max_vertex_attributes> attributes;
  std::array<VertexBinding, max_vertex_bindings> bindings;
  Ref<Buffer> index_buffer;
};

// The value of an attribute whose array is disabled.
struct CurrentAttribute {
  AttributeValue bits = float_attribute(0);
  ValueType type = ValueType::f32;  // Or i32 or u32.
};

struct VertexState : ChapterState {
  static constexpr Chapter chapter = Chapter::vertices;
  VertexState();
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;

  // What name zero binds. In the core profile it holds an index buffer, but cannot be given arrays or drawn from.
  const Ref<VertexArray> default_array = make_ref<VertexArray>(0);
  Ref<VertexArray> array = default_array;
  std::array<CurrentAttribute, attribute_location_count> current;
  bool primitive_restart = false;
  GLuint restart_index = 0;
};

// The bound vertex array. Raises GL_INVALID_OPERATION and gives null if the core profile has none bound.
VertexArray* checked_vertex_array(Context& context);

// Gives the recorder the attributes whose bits are set in `used`.
void flush_vertex_state(Context& context, uint32_t used);

}  // namespace tessera::gl
