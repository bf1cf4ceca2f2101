#pragma once

#include <cstdint>
#include <span>

#include "gl/chapter.h"

namespace tessera::gl {

// The legacy side of vertex arrays. The arrays themselves are in VertexState.
struct LegacyArrayState : ChapterState {
  static constexpr Chapter chapter = Chapter::legacy_arrays;

  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void describe_client_attributes(Context& context, SavedAttributes& saved) override;

  uint32_t client_texture_unit = 0;
  GLint locked_first = 0;
  GLsizei locked_count = 0;
};

}  // namespace tessera::gl
