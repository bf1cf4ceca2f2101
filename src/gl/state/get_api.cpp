#include "gl/state/get_api.h"

#include <algorithm>
#include <optional>

#include "gl/checks.h"
#include "gl/debug/debug_state.h"
#include "gl/legacy/arrays/legacy_arrays.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/state/state_tables.h"

namespace tessera::gl {
namespace {

const Capability* checked_capability(Context& context, GLenum name) {
  const Capability* capability = find_capability(context, name);
  if (!capability) context.raise(GL_INVALID_ENUM, "cap {} is not a capability of this context", EnumName{name});
  return capability;
}

const Capability* checked_indexed_capability(Context& context, GLenum name, GLuint index) {
  const Capability* capability = find_capability(context, name);
  if (!capability || capability->index_count == 0) {
    context.raise(GL_INVALID_ENUM, "target {} is not indexed state of this context", EnumName{name});
    return nullptr;
  }
  return check_index(context, "index", index, capability->index_count) ? capability : nullptr;
}

std::optional<const void*> find_pointer(Context& context, GLenum name) {
  const DebugState& debug = context.state<DebugState>();
  if (name == GL_DEBUG_CALLBACK_FUNCTION) return reinterpret_cast<const void*>(debug.callback);
  if (name == GL_DEBUG_CALLBACK_USER_PARAM) return debug.callback_argument;
  if (!context.has_fixed_function()) return std::nullopt;
  if (name == GL_SELECTION_BUFFER_POINTER) return context.state<SelectionState>().hit_records.data;
  if (name == GL_FEEDBACK_BUFFER_POINTER) return context.state<SelectionState>().feedback.data;
  return find_array_pointer(context, name);
}

}  // namespace

void get_state(Context& context, GLenum name, OutputValues out) {
  if (const StateVariable* variable = find_variable(context, name, false)) return variable->read(context, 0, out);
  if (const Capability* capability = find_capability(context, name)) return out.put(capability->read(context, 0));
  context.raise(GL_INVALID_ENUM, "pname {} is not state of this context", EnumName{name});
}

void get_indexed_state(Context& context, GLenum name, GLuint index, OutputValues out) {
  if (const StateVariable* variable = find_variable(context, name, true)) {
    if (check_index(context, "index", index, variable->index_count)) variable->read(context, index, out);
  } else if (const Capability* capability = checked_indexed_capability(context, name, index)) {
    out.put(capability->read(context, index));
  }
}

void get_pointerv(Context& context, GLenum name, void** pointer) {
  const std::optional<const void*> found = find_pointer(context, name);
  if (!found) return context.raise(GL_INVALID_ENUM, "pname {} is not a pointer of this context", EnumName{name});
  if (pointer) *pointer = const_cast<void*>(*found);
}

void set_capability(Context& context, GLenum name, bool enabled) {
  const Capability* capability = checked_capability(context, name);
  if (!capability) return;
  for (GLuint index = 0; index < std::max(capability->index_count, 1u); ++index)
    capability->write(context, index, enabled);
}

void set_indexed_capability(Context& context, GLenum name, GLuint index, bool enabled) {
  if (const Capability* capability = checked_indexed_capability(context, name, index)) {
    capability->write(context, index, enabled);
  }
}

GLboolean is_enabled(Context& context, GLenum name) {
  const Capability* capability = checked_capability(context, name);
  return capability && capability->read(context, 0);
}

GLboolean is_enabledi(Context& context, GLenum name, GLuint index) {
  const Capability* capability = checked_indexed_capability(context, name, index);
  return capability && capability->read(context, index);
}

}  // namespace tessera::gl
