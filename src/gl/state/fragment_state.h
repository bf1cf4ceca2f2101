#pragma once

#include <array>
#include <cstdint>

#include "gl/chapter.h"
#include "gl/state/raster_state.h"
#include "render/rect.h"
#include "shader/limits.h"

namespace tessera::gl {

struct StencilFace {
  GLenum function = GL_ALWAYS;
  GLint reference = 0;
  GLuint value_mask = ~0u;
  GLuint write_mask = ~0u;
  GLenum on_fail = GL_KEEP;
  GLenum on_depth_fail = GL_KEEP;
  GLenum on_pass = GL_KEEP;
};

// What happens to the colour that goes to one draw buffer.
struct ColorOutput {
  bool blend = false;
  GLenum source_rgb = GL_ONE;
  GLenum destination_rgb = GL_ZERO;
  GLenum source_alpha = GL_ONE;
  GLenum destination_alpha = GL_ZERO;
  GLenum equation_rgb = GL_FUNC_ADD;
  GLenum equation_alpha = GL_FUNC_ADD;
  uint8_t write_mask = 0xf;  // Bit 0 is red.

  bool operator==(const ColorOutput&) const = default;
};

// The per-fragment operations and the write masks (GL 4.6 core, 17.3 and 17.4.2).
struct FragmentState : ChapterState {
  static constexpr Chapter chapter = Chapter::fragment;
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void push_attributes(Context&, SavedAttributes& saved) override;

  // The pixels that pass the scissor test.
  render::Rect scissor_area() const {
    return scissor_test ? render::Rect::sized(scissor.x, scissor.y, scissor.width, scissor.height)
                        : render::Rect::everything();
  }
  bool blends_two_sources() const;

  bool scissor_test = false;
  WindowRect scissor;

  bool stencil_test = false;
  StencilFace front_stencil;
  StencilFace back_stencil;

  bool depth_test = false;
  GLenum depth_function = GL_LESS;
  bool depth_write = true;

  std::array<ColorOutput, shader::limits::max_draw_buffers> outputs{};
  std::array<float, 4> blend_color{};
  bool framebuffer_srgb = false;  // A change marks Dirty::framebuffer.
  bool dither = true;
  bool logic_op = false;
  bool index_logic_op = false;  // Only remembered: no framebuffer holds colour indices.
  GLenum logic_op_mode = GL_COPY;
};

// Gives the recorder what is dirty of this state.
void flush_fragment_state(Context& context);

}  // namespace tessera::gl
