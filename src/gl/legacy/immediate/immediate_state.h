#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gl/chapter.h"
#include "gl/legacy/immediate/vertex_batch.h"

namespace tessera::gl {

// The current values themselves are in VertexState.
struct ImmediateState : ChapterState {
  static constexpr Chapter chapter = Chapter::immediate;
  std::span<const StateVariable> variables() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  VertexBatch batch;
  GLenum open_mode = GL_POINTS;   // Of the last glBegin.
  std::vector<uint32_t> indices;  // Kept only for its capacity.

  // The material_bit of each colour that has changed within the open primitive, and the current values that those have
  // displaced until it ends.
  uint8_t varying_material = 0;
  std::array<AttributeValue, 8> displaced;
};

}  // namespace tessera::gl
