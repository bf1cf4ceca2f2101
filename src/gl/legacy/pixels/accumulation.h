#pragma once

#include <array>
#include <span>

#include "gl/chapter.h"

namespace tessera::gl {

// Every single-sampled drawable has an accumulation buffer, which takes no memory until it is used.
struct AccumulationState : ChapterState {
  static constexpr Chapter chapter = Chapter::accumulation;
  std::span<const StateVariable> variables() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  std::array<float, 4> clear_value{};
};

// For glClear, which has found the draw framebuffer complete.
void clear_accumulation_buffer(Context& context);

}  // namespace tessera::gl
