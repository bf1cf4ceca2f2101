#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gl/context.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/attribute_stack/saved_capabilities.h"

namespace tessera::gl {

struct AttributeStack {
  struct Level {
    std::vector<SavedAttributes> rooms;  // For the last few masks that were pushed here.
    size_t used_room = 0;
    SavedCapabilities capabilities;  // The client's stack has none.
  };

  Level* top() { return depth == 0 ? nullptr : &levels[depth - 1]; }

  std::vector<Level> levels;  // Those from `depth` on are kept for their memory.
  size_t depth = 0;
};

struct AttributeStacks : ChapterState {
  static constexpr Chapter chapter = Chapter::attribute_stacks;
  std::span<const StateVariable> variables() const override;

  AttributeStack server;
  AttributeStack client;
};

// Commands call this before they write a capability.
inline void save_before_switch(Context& context, const Capability& capability) {
  if (!context.is_compatibility_profile()) return;
  if (AttributeStack::Level* top = context.state<AttributeStacks>().server.top())
    top->capabilities.note(context, capability);
}

// What glPushAttrib saves of one compatibility context, into another.
void copy_attributes(Context& from, Context& to, GLbitfield mask);

}  // namespace tessera::gl
