#pragma once

// Immediate mode, for the commands that are defined in terms of it. While a display list is being compiled, these add
// to it as glBegin, glColor, glVertex and glEnd would.
#include <cstdint>

#include "gl/types.h"
#include "gl/vertex/attribute_value.h"

namespace tessera::gl {

void begin_primitive(Context& context, GLenum mode);
// `location` is a generic or a legacy attribute. Setting the position makes a vertex.
void set_attribute(Context& context, uint32_t location, AttributeValue value);
void end_primitive(Context& context);

// Draws the vertices that are waiting in the batch. Every entry point does so before it runs, but for those that add
// to the batch.
void flush_vertices(Context& context);

}  // namespace tessera::gl
