#pragma once

#include <cstdint>

#include "gl/types.h"
#include "ir/shader.h"

namespace tessera::render {
enum class Topology : uint8_t;
}

namespace tessera::gl {

struct PrimitiveMode {
  GLenum name;
  const char* spelling;  // The values are too small for EnumName to tell.
  render::Topology topology;
  ir::PrimitiveKind kind;
  uint8_t geometry_input_vertices;  // Zero if no geometry shader takes these primitives.
  // A run of vertices may be cut after any multiple of `step`, if the second part repeats the last `overlap` vertices
  // of the first. A step of zero means that it cannot be cut.
  uint8_t step;
  uint8_t overlap;

  // Whether runs of whole primitives can simply be joined.
  bool is_independent() const { return step != 0 && overlap == 0; }
};

// Null if the context has no such mode.
const PrimitiveMode* find_primitive_mode(const Context& context, GLenum name);
const PrimitiveMode& primitive_mode_of(render::Topology topology);
// Like find_primitive_mode, raising GL_INVALID_ENUM.
const PrimitiveMode* checked_primitive_mode(Context& context, GLenum name);

}  // namespace tessera::gl
