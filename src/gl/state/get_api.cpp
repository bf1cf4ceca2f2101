#include "gl/state/get_api.h"

#include <algorithm>

#include "gl/checks.h"

namespace tessera::gl {
namespace {

template <class Row, class Matches>
const Row* find_row(const Context& context, std::span<const Row> (ChapterState::*table)() const,
                    const Matches& matches) {
  for (const std::unique_ptr<ChapterState>& chapter : context.chapters()) {
    if (!chapter) continue;
    for (const Row& row : (*chapter.*table)()) {
      if (matches(row) && (!row.is_legacy || context.is_compatibility_profile())) return &row;
    }
  }
  return nullptr;
}

const StateVariable* find_variable(const Context& context, GLenum name, bool indexed) {
  return find_row(context, &ChapterState::variables,
                  [&](const StateVariable& row) { return row.name == name && (row.index_count != 0) == indexed; });
}

const Capability* find_capability(const Context& context, GLenum name) {
  return find_row(context, &ChapterState::capabilities, [&](const Capability& row) { return row.name == name; });
}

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
