#pragma once

#include <optional>

#include "gl/types.h"
#include "gl/vertex/attribute_value.h"
#include "kernels/vertex_format.h"

namespace tessera::gl {

// One element of an array, converted as a draw would. For the commands that make current values out of single elements.
AttributeValue decode_attribute(const kernels::VertexFormat& format, const void* element);

// The value that glVertexAttribP* and its like specify. Raises GL_INVALID_ENUM unless `type` is a packed one.
std::optional<AttributeValue> unpack_attribute(Context& context, int components, GLenum type, bool normalized,
                                               const GLuint* value);

}  // namespace tessera::gl
