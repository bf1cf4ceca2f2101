#pragma once

// Where EXT_direct_state_access takes other arguments for the bound vertex array than the older commands do.
#include "gl/values.h"

namespace tessera::gl {

void coordinate_pointer_of_unit(Context& context, GLenum unit, GLint size, GLenum type, GLsizei stride,
                                const void* pointer);
// A texture unit stands for its array of coordinates.
void set_array_or_unit_state(Context& context, GLenum array, bool enabled);

bool is_coordinate_array_state(GLenum name);
void get_array_state(Context& context, GLenum name, OutputValues out);
// `index` is a generic attribute or a set of texture coordinates, as `name` says.
void get_indexed_array_state(Context& context, GLuint index, GLenum name, OutputValues out);
void get_indexed_array_pointer(Context& context, GLuint index, GLenum name, void** pointer);

}  // namespace tessera::gl
