#pragma once

// The commands that read the state tables (GL 4.6 core, 22.1) and switch capabilities.
#include "gl/values.h"

namespace tessera::gl {

// GL: Get(Boolean|Integer|Integer64|Float|Double)v
// GL: GetFixedv -> $0, Fixed{$1}
void get_state(Context&, GLenum name, OutputValues out);
// GL: Get(Boolean|Integer|Integer64|Float|Double)i_v
void get_indexed_state(Context&, GLenum name, GLuint index, OutputValues out);
void get_pointerv(Context&, GLenum name, void** pointer);

// GL: Enable -> $0, true
// GL: Disable -> $0, false
void set_capability(Context&, GLenum name, bool enabled);
// GL: Enablei -> $0, $1, true
// GL: Disablei -> $0, $1, false
void set_indexed_capability(Context&, GLenum name, GLuint index, bool enabled);
GLboolean is_enabled(Context&, GLenum name);
GLboolean is_enabledi(Context&, GLenum name, GLuint index);

}  // namespace tessera::gl
