#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "gl/chapter.h"

namespace tessera::gl {

// What one level of the attribute stack knows of the capabilities. A program switches few of the many between a push
// and its pop, so each is saved only when it is first switched, and only in the top level.
class SavedCapabilities {
 public:
  // Call before switching a capability.
  void note(Context& context, const Capability& capability) {
    if (!has(capability)) add(context, capability);
  }

  // Puts back those of these groups, hands the others to the level below if there is one, and is left empty.
  void pop(Context& context, GLbitfield groups, SavedCapabilities* below);

 private:
  struct Saved {
    const Capability* capability;
    GLbitfield groups;
    uint32_t enabled_indices;
  };

  bool has(const Capability& capability) const {
    return std::ranges::any_of(saved_, [&](const Saved& saved) { return saved.capability == &capability; });
  }
  void add(Context& context, const Capability& capability);

  std::vector<Saved> saved_;
};

// Gives `to` the capabilities of these groups that `from` has.
void copy_capabilities(Context& from, Context& to, GLbitfield groups);

}  // namespace tessera::gl
