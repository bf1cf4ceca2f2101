#pragma once

#include <span>
#include <vector>

#include "gl/chapter.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"

namespace tessera::gl {

struct AttributeStacks : ChapterState {
  static constexpr Chapter chapter = Chapter::attribute_stacks;
  std::span<const StateVariable> variables() const override;
  void push_attributes(Context& context, SavedAttributes& saved) override;

  std::vector<SavedAttributes> server;
  std::vector<SavedAttributes> client;
};

// What glPushAttrib saves of one compatibility context, into another.
void copy_attributes(Context& from, Context& to, GLbitfield mask);

}  // namespace tessera::gl
