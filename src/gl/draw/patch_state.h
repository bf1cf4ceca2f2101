#pragma once

#include <array>
#include <span>

#include "gl/chapter.h"
#include "render/draw_state.h"

namespace tessera::gl {

struct PatchState : ChapterState, render::PatchState {
  static constexpr Chapter chapter = Chapter::patches;
  std::span<const StateVariable> variables() const override;

  // Only for queries: it is a hint to renderers that bin before they tessellate.
  std::array<float, 8> bounding_box{-1, -1, -1, 1, 1, 1, 1, 1};
};

}  // namespace tessera::gl
