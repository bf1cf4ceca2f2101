#pragma once

// The commands that read the state tables (GL 4.6 core, 22.1) and switch capabilities. The commonest do less than a
// call costs, so they are defined here, to become part of their entry points.
#include "gl/legacy/attribute_stack/attribute_stacks.h"
#include "gl/state/state_tables.h"
#include "gl/values.h"

namespace tessera::gl {

// GL: Get(Boolean|Integer|Integer64|Float|Double)v
// GL: GetFixedv -> $0, Fixed{$1}
inline void get_state(Context& context, GLenum name, OutputValues out) {
  const StateVariable* variable = context.state_tables().variables.find(name);
  return variable ? variable->read(context, 0, out) : put_capability(context, name, out);
}
// GL: Get(Boolean|Integer|Integer64|Float|Double)i_v
void get_indexed_state(Context&, GLenum name, GLuint index, OutputValues out);
void get_pointerv(Context&, GLenum name, void** pointer);

// GL: Enable -> $0, true
// GL: Disable -> $0, false
inline void set_capability(Context& context, GLenum name, bool enabled) {
  if (const Capability* capability = checked_capability(context, name)) {
    save_before_switch(context, *capability);
    capability->write(context, ~0u, enabled);
  }
}
// GL: Enablei -> $0, $1, true
// GL: Disablei -> $0, $1, false
void set_indexed_capability(Context&, GLenum name, GLuint index, bool enabled);
inline GLboolean is_enabled(Context& context, GLenum name) {
  const Capability* capability = checked_capability(context, name);
  return capability && capability->read(context, 0);
}
GLboolean is_enabledi(Context&, GLenum name, GLuint index);

}  // namespace tessera::gl
