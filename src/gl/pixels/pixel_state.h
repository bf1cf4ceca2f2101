#pragma once

#include <optional>
#include <span>

#include "gl/chapter.h"
#include "gl/pixels/client_format.h"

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
  GLint block_width = 0;  // These four make the others apply to compressed images.
  GLint block_height = 0;
  GLint block_depth = 0;
  GLint block_size = 0;
  GLint reverses_rows = GL_FALSE;  // For glReadPixels.
};

struct PixelState : ChapterState {
  static constexpr Chapter chapter = Chapter::pixels;
  std::span<const StateVariable> variables() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;
  void describe_client_attributes(Context& context, SavedAttributes& saved) override;

  PixelStore pack;
  PixelStore unpack;
  GLenum clamp_read_color = GL_FIXED_ONLY;
  GLenum clamp_vertex_color = GL_TRUE;
  GLenum clamp_fragment_color = GL_FIXED_ONLY;

  // Working it out takes as long as a small transfer does, and programs keep to one for many calls.
  std::optional<ClientFormat> last_format;
};

// For a compatibility context. A change marks Dirty::fixed_function or Dirty::framebuffer.
bool clamps_vertex_colors(Context& context);
bool clamps_fragment_colors(Context& context);

// A colour of the context's state, as a query returns it: clamped if fragment colours are.
void put_state_color(Context& context, std::span<const float, 4> color, OutputValues out);

}  // namespace tessera::gl
