#pragma once

#include "gl/chapter.h"

namespace tessera::gl {

// The modes of glPixelStore, for one direction.
struct PixelStore {
  GLint swap_bytes = GL_FALSE;
  GLint lsb_first = GL_FALSE;
  GLint row_length = 0;
  GLint image_height = 0;
  GLint skip_pixels = 0;
  GLint skip_rows = 0;
  GLint skip_images = 0;
  GLint alignment = 4;
};

struct PixelState : ChapterState {
  static constexpr Chapter chapter = Chapter::pixels;
  std::span<const StateVariable> variables() const override;

  PixelStore pack;
  PixelStore unpack;
  GLenum clamp_read_color = GL_FIXED_ONLY;
};

}  // namespace tessera::gl
