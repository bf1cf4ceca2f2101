#pragma once

#include <array>
#include <cstdint>
#include <span>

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

struct BlendFactors {
  GLenum source_rgb = GL_ONE;
  GLenum destination_rgb = GL_ZERO;
  GLenum source_alpha = GL_ONE;
  GLenum destination_alpha = GL_ZERO;

  bool operator==(const BlendFactors&) const = default;
};

struct BlendEquations {
  GLenum rgb = GL_FUNC_ADD;
  GLenum alpha = GL_FUNC_ADD;

  bool operator==(const BlendEquations&) const = default;
};

template <class T>
using PerDrawBuffer = std::array<T, shader::limits::max_draw_buffers>;

// The per-fragment operations and the write masks (GL 4.6 core, 17.3 and 17.4.2).
struct FragmentState : ChapterState {
  static constexpr Chapter chapter = Chapter::fragment;
  explicit FragmentState(Api api) : framebuffer_srgb(is_es_api(api)) { color_masks.fill(0xf); }
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void describe_attributes(Context&, SavedAttributes& saved) override;

  // The pixels that pass the scissor test.
  render::Rect scissor_area(uint32_t viewport = 0) const {
    const WindowRect& box = scissors[viewport];
    return scissor_tests >> viewport & 1 ? render::Rect::sized(box.x, box.y, box.width, box.height)
                                         : render::Rect::everything();
  }
  // What the commands and queries that name no face act on, with EXT_stencil_two_side.
  StencilFace& active_stencil() { return active_stencil_face == GL_FRONT ? front_stencil : two_sided_back_stencil; }

  uint16_t scissor_tests = 0;  // A bit for each viewport.
  std::array<WindowRect, max_viewports> scissors;

  bool stencil_test = false;
  StencilFace front_stencil;
  StencilFace back_stencil;
  bool two_sided_stencil = false;  // Puts the next in the place of `back_stencil`.
  StencilFace two_sided_back_stencil;
  GLenum active_stencil_face = GL_FRONT;

  bool depth_test = false;
  GLenum depth_function = GL_LESS;
  bool depth_write = true;
  bool depth_bounds_test = false;
  DepthRange depth_bounds;

  uint8_t blends = 0;  // A bit for each draw buffer.
  PerDrawBuffer<BlendFactors> blend_factors{};
  PerDrawBuffer<BlendEquations> blend_equations{};
  PerDrawBuffer<uint8_t> color_masks;  // Bit 0 is red.
  std::array<float, 4> blend_color{};
  bool framebuffer_srgb;          // A change marks Dirty::framebuffer.
  bool coherent_blending = true;  // Only remembered: blending is always in order.
  bool dither = true;
  bool logic_op = false;
  bool index_logic_op = false;  // Only remembered: no framebuffer holds colour indices.
  GLenum logic_op_mode = GL_COPY;
};

// Raises GL_INVALID_OPERATION unless the blend state suits the draw buffers and a program that supports these
// `advanced_blends`.
bool check_blending(Context& context, uint32_t draw_buffer_count, uint16_t advanced_blends);

// Gives the recorder what is dirty of this state.
void flush_fragment_state(Context& context);

}  // namespace tessera::gl
