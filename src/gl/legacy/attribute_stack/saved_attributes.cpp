#include "gl/legacy/attribute_stack/saved_attributes.h"

#include "gl/state_rows.h"

namespace tessera::gl {

void SavedAttributes::reset(GLbitfield mask) {
  mask_ = mask;
  variables_.clear();
  used_bytes_ = 0;
  actions_.clear();
}

void SavedAttributes::restore(Context& context, const SavedAttributes& twin) const {
  const std::byte* copy = copies_.data();
  for (const Variable& variable : twin.variables_) {
    if (std::memcmp(variable.address, copy, variable.size) != 0) {
      flush_vertices(context);
      context.mark_dirty(variable.dirty);
      std::memcpy(variable.address, copy, variable.size);
    }
    copy += variable.size;
  }
  for (const auto& action : actions_) action(context);
}

}  // namespace tessera::gl
