#pragma once

#include <array>
#include <span>
#include <vector>

#include "format/format.h"
#include "gl/chapter.h"
#include "kernels/scaling.h"

namespace tessera::gl {

inline constexpr GLsizei max_pixel_map_size = 256;

// The modes of glPixelTransfer, glPixelMap and glPixelZoom (GL 3.3 compatibility, 3.7.3).
struct PixelTransferState : ChapterState {
  static constexpr Chapter chapter = Chapter::pixel_transfer;
  std::span<const StateVariable> variables() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  // The state of a compatibility context, or else null.
  static const PixelTransferState* of(Context& context);

  // Whether the modes would change pixels of this aspect. They never change integer colours.
  bool affects(Aspect aspect) const;

  // `name` is from GL_PIXEL_MAP_I_TO_I to GL_PIXEL_MAP_A_TO_A.
  std::span<const float> map(GLenum name) const;

  using Scaling = kernels::Scaling;
  kernels::ColorScaling color;
  Scaling depth;
  GLint index_shift = 0;
  GLint index_offset = 0;
  bool maps_color = false;
  bool maps_stencil = false;
  float zoom_x = 1;
  float zoom_y = 1;

  std::array<std::vector<float>, GL_PIXEL_MAP_A_TO_A - GL_PIXEL_MAP_I_TO_I + 1> maps;  // Empty until they are set.
};

}  // namespace tessera::gl
