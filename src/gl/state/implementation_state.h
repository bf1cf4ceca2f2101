#pragma once

#include <array>
#include <span>

#include "gl/chapter.h"

namespace tessera::gl {

// What the driver says about itself, and the hints, which it remembers but has no use for.
struct ImplementationState : ChapterState {
  static constexpr Chapter chapter = Chapter::implementation;
  ImplementationState() { hints.fill(GL_DONT_CARE); }
  std::span<const StateVariable> variables() const override;
  void describe_attributes(Context&, SavedAttributes& saved) override;

  std::array<GLenum, 8> hints;  // In the order of their table.
};

}  // namespace tessera::gl
