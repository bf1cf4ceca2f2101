#include "gl/state/get_api.h"

#include <optional>

#include "gl/checks.h"
#include "gl/debug/debug_state.h"
#include "gl/legacy/arrays/legacy_arrays.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/legacy/selectors/selector_api.h"
#include "gl/state/state_tables.h"
#include "shader/limits.h"

namespace tessera::gl {
namespace {

const Capability* checked_indexed_capability(Context& context, GLenum name, GLuint index) {
  const Capability* capability = find_capability(context, name);
  if (!capability || capability->index_count == 0) {
    context.raise(GL_INVALID_ENUM, "target {} is not indexed state of this context", EnumName{name});
    return nullptr;
  }
  return check_index(context, "index", index, capability->index_count) ? capability : nullptr;
}

// EXT_direct_state_access lets the indexed commands reach the state of each texture unit.
bool is_indexed_by_unit(const Context& context, GLenum name) {
  return context.is_compatibility_profile() &&
         is_one_of(name, {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE,
                          GL_TEXTURE_GEN_S, GL_TEXTURE_GEN_T, GL_TEXTURE_GEN_R, GL_TEXTURE_GEN_Q, GL_TEXTURE_MATRIX,
                          GL_TRANSPOSE_TEXTURE_MATRIX, GL_TEXTURE_STACK_DEPTH, GL_CURRENT_TEXTURE_COORDS,
                          GL_CURRENT_RASTER_TEXTURE_COORDS});
}

void at_unit(Context& context, GLuint index, SelectedCommand command) {
  if (check_index(context, "index", index, shader::limits::max_combined_texture_units))
    with_texture_unit(context, GL_TEXTURE0 + index, command);
}

std::optional<const void*> find_pointer(Context& context, GLenum name) {
  const DebugState& debug = context.state<DebugState>();
  if (name == GL_DEBUG_CALLBACK_FUNCTION) return reinterpret_cast<const void*>(debug.callback);
  if (name == GL_DEBUG_CALLBACK_USER_PARAM) return debug.callback_argument;
  if (!context.has_fixed_function() || !context.admits(name)) return std::nullopt;
  if (name == GL_SELECTION_BUFFER_POINTER) return context.state<SelectionState>().hit_records.data;
  if (name == GL_FEEDBACK_BUFFER_POINTER) return context.state<SelectionState>().feedback.data;
  return find_array_pointer(context, name);
}

}  // namespace

void get_indexed_state(Context& context, GLenum name, GLuint index, OutputValues out) {
  if (const StateVariable* variable = context.state_tables().indexed_variables.find(name)) {
    if (check_index(context, "index", index, variable->index_count)) variable->read(context, index, out);
  } else if (is_indexed_by_unit(context, name)) {
    at_unit(context, index, call<get_state>(name, out));
  } else if (context.is_compatibility_profile() && is_coordinate_array_state(name)) {
    get_indexed_array_state(context, index, name, out);
  } else if (const Capability* capability = checked_indexed_capability(context, name, index)) {
    out.put(capability->read(context, index));
  }
}

void get_pointerv(Context& context, GLenum name, void** pointer) {
  const std::optional<const void*> found = find_pointer(context, name);
  if (!found) return context.raise(GL_INVALID_ENUM, "pname {} is not a pointer of this context", EnumName{name});
  if (pointer) *pointer = const_cast<void*>(*found);
}

void set_indexed_capability(Context& context, GLenum name, GLuint index, bool enabled) {
  if (is_indexed_by_unit(context, name)) return at_unit(context, index, call<set_capability>(name, enabled));
  if (const Capability* capability = checked_indexed_capability(context, name, index)) {
    save_before_switch(context, *capability);
    capability->write(context, 1u << index, enabled);
  }
}

GLboolean is_enabledi(Context& context, GLenum name, GLuint index) {
  if (is_indexed_by_unit(context, name) || (name == GL_TEXTURE_COORD_ARRAY && context.is_compatibility_profile())) {
    GLboolean enabled = GL_FALSE;
    if (checked_capability(context, name)) get_indexed_state(context, name, index, &enabled);
    return enabled;
  }
  const Capability* capability = checked_indexed_capability(context, name, index);
  return capability && capability->read(context, index);
}

}  // namespace tessera::gl
