#include <algorithm>
#include <array>
#include <cstring>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/legacy/pixels/accumulation.h"
#include "gl/state/fragment_state.h"
#include "gl/state_rows.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// Collects what one command clears, through the write masks and the scissor (GL 4.6 core, 17.4.3).
class MaskedClear {
 public:
  explicit MaskedClear(Context& context) : context_(context), masks_(context.state<FragmentState>()) {
    clear_.area = masks_.scissor_area();
  }

  // `channels` points at four floats or integers.
  void add_color(uint32_t draw_buffer, const void* channels) {
    render::ColorClear& color = clear_.colors[draw_buffer];
    std::memcpy(color.value.data(), channels, sizeof(color.value));
    color.channels = masks_.color_masks[draw_buffer];
  }
  void add_depth(double depth) {
    if (masks_.depth_write) clear_.depth = static_cast<float>(clamp_to_unit(depth));
  }
  void add_stencil(GLint stencil) {
    clear_.stencil = static_cast<uint8_t>(stencil);
    clear_.stencil_write_mask = static_cast<uint8_t>(masks_.front_stencil.write_mask);
  }

  // Returns whether the clear took place.
  bool record() {
    if (!flush_framebuffer_state(context_) || !changes_pixels(context_)) return false;
    if (draw_framebuffer(context_).draws_front_and_back()) clear_.colors[1] = clear_.colors[0];
    context_.recorder().clear(clear_);
    record_extra_layers();
    return true;
  }

 private:
  // Draws reach only the layers that all attachments have, but a clear reaches all of each (GL 4.6 core, 9.8).
  void record_extra_layers() const {
    const Framebuffer& framebuffer = draw_framebuffer(context_);
    if (std::ranges::none_of(framebuffer.attachments, &Attachment::is_layered)) return;
    const FramebufferStatus status = framebuffer.status();
    for (uint32_t point = 0; point < point_count; ++point) {
      const uint32_t layers = status.images[point].layers();
      if (layers <= status.layers) continue;
      render::Framebuffer alone = framebuffer.target(status, masks_.framebuffer_srgb, 1 << point);
      alone.layers = layers;
      context_.mark_dirty(Dirty::framebuffer);
      context_.recorder().set_framebuffer(alone);
      context_.recorder().clear(clear_);
    }
  }

  Context& context_;
  const FragmentState& masks_;
  render::Clear clear_;
};

// Makes a framebuffer the draw framebuffer for the length of one command.
class ScopedDrawBinding {
 public:
  ScopedDrawBinding(Context& context, Framebuffer& framebuffer)
      : context_(context), former_(context.state<FramebufferState>().draw) {
    bind(&framebuffer);
  }
  ScopedDrawBinding(const ScopedDrawBinding&) = delete;
  ~ScopedDrawBinding() { bind(former_); }

 private:
  void bind(const Ref<Framebuffer>& framebuffer) {
    update(context_, context_.state<FramebufferState>().draw, framebuffer, Dirty::framebuffer);
  }

  Context& context_;
  Ref<Framebuffer> former_;
};

bool check_draw_buffer(Context& context, GLenum buffer, GLint draw_buffer) {
  const GLint last = buffer == GL_COLOR ? max_draw_buffers - 1 : 0;
  return (draw_buffer >= 0 && draw_buffer <= last) ||
         context.reject(GL_INVALID_VALUE, "drawbuffer is {}, but must be from 0 to {} for {}", draw_buffer, last,
                        EnumName{buffer});
}

// Depth is cleared only by the float variant, and stencil only by the signed one.
bool check_buffer_takes(Context& context, GLenum buffer, ValueType type) {
  if (type == ValueType::f32) return check_enum(context, "buffer", buffer, {GL_COLOR, GL_DEPTH});
  if (type == ValueType::i32) return check_enum(context, "buffer", buffer, {GL_COLOR, GL_STENCIL});
  return check_enum(context, "buffer", buffer, {GL_COLOR});
}

}  // namespace

void clear_color(Context& context, InputValues channels) {
  std::array<uint32_t, 4>& color = context.state<FramebufferState>().clear_color;
  std::memcpy(color.data(), channels.data(), sizeof(color));
}

void clear_depth(Context& context, GLdouble depth) {
  context.state<FramebufferState>().clear_depth = clamp_to_unit(depth);
}

void clear_index(Context& context, GLfloat index) { context.state<FramebufferState>().clear_index = index; }

void index_mask(Context& context, GLuint mask) { context.state<FramebufferState>().index_write_mask = mask; }

void clear_stencil(Context& context, GLint stencil) { context.state<FramebufferState>().clear_stencil = stencil; }

void clear(Context& context, GLbitfield mask) {
  const GLbitfield accumulation = context.is_compatibility_profile() ? mask & GL_ACCUM_BUFFER_BIT : 0;
  if (!check_buffer_mask(context, mask & ~accumulation)) return;
  const FramebufferState& state = context.state<FramebufferState>();
  MaskedClear clear(context);
  if (mask & GL_COLOR_BUFFER_BIT) {
    for (uint32_t index = 0; index < max_draw_buffers; ++index) clear.add_color(index, state.clear_color.data());
  }
  if (mask & GL_DEPTH_BUFFER_BIT) clear.add_depth(state.clear_depth);
  if (mask & GL_STENCIL_BUFFER_BIT) clear.add_stencil(state.clear_stencil);
  if (clear.record() && accumulation != 0) clear_accumulation_buffer(context);
}

void clear_buffer(Context& context, const FramebufferChoice& choice, GLenum buffer, GLint draw_buffer,
                  InputValues values) {
  Framebuffer* framebuffer = find_framebuffer(context, choice);
  if (!framebuffer) return;
  if (!check_buffer_takes(context, buffer, values.type()) || !check_draw_buffer(context, buffer, draw_buffer)) return;
  const ScopedDrawBinding binding(context, *framebuffer);
  MaskedClear clear(context);
  if (buffer == GL_COLOR) clear.add_color(draw_buffer, values.data());
  if (buffer == GL_DEPTH) clear.add_depth(values.as_float());
  if (buffer == GL_STENCIL) clear.add_stencil(values.as_int());
  clear.record();
}

void clear_depth_stencil(Context& context, const FramebufferChoice& choice, GLenum buffer, GLint draw_buffer,
                         GLfloat depth, GLint stencil) {
  Framebuffer* framebuffer = find_framebuffer(context, choice);
  if (!framebuffer || !check_enum(context, "buffer", buffer, {GL_DEPTH_STENCIL}) ||
      !check_draw_buffer(context, buffer, draw_buffer)) {
    return;
  }
  const ScopedDrawBinding binding(context, *framebuffer);
  MaskedClear clear(context);
  clear.add_depth(depth);
  clear.add_stencil(stencil);
  clear.record();
}

}  // namespace tessera::gl
