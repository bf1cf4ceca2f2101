#include "gl/legacy/pixels/accumulation.h"

#include <algorithm>
#include <span>

#include "base/arithmetic.h"
#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/pixels/accumulation_api.h"
#include "gl/state/fragment_state.h"

// GL 3.3 compatibility, 4.2.4.
namespace tessera::gl {
namespace {

constexpr Format accumulation_format = Format::rgba16_snorm;

bool has_accumulation_buffer(Context& context) {
  const Framebuffer& framebuffer = draw_framebuffer(context);
  return framebuffer.is_default() && context.draw_drawable() && framebuffer.status().samples == 0;
}

void put_channel_bits(Context& context, GLuint, OutputValues out) {
  out.put(has_accumulation_buffer(context) ? format_info(accumulation_format).layout.channels[0].bits : 0);
}

constexpr StateVariable accumulation_variables[] = {
    {GL_ACCUM_RED_BITS, put_channel_bits},
    {GL_ACCUM_GREEN_BITS, put_channel_bits},
    {GL_ACCUM_BLUE_BITS, put_channel_bits},
    {GL_ACCUM_ALPHA_BITS, put_channel_bits},
    {GL_ACCUM_CLEAR_VALUE,
     [](Context& context, GLuint, OutputValues out) {
       for (const float channel : context.state<AccumulationState>().clear_value) out.put_normalized(channel);
     }},
};

// The part of the buffer that passes the scissor test. A drawable that has changed its size gets a new one.
render::ImageBox accumulated_box(Context& context) {
  const FramebufferStatus status = draw_framebuffer(context).status();
  const render::ImageShape shape{.format = accumulation_format, .width = status.width, .height = status.height};
  const render::Rect area = writable_area(context);
  if (area.is_empty()) return {};
  render::Image& image = context.draw_drawable()->accumulation_buffer(shape);
  return {.image = &image,
          .x = static_cast<uint32_t>(area.left),
          .y = static_cast<uint32_t>(area.bottom),
          .width = static_cast<uint32_t>(area.width()),
          .height = static_cast<uint32_t>(area.height())};
}

render::ImageBox same_box_in(const StoredImage& color, render::ImageBox box) {
  box.image = color.storage[Aspect::color];
  return box;
}

void add_read_buffer(Context& context, const render::ImageBox& sums, float sum_weight, float color_weight) {
  const StoredImage color = context.state<FramebufferState>().read->attachment_to_read(Aspect::color).image();
  if (!color) return;
  render::mix_images(
      context.recorder(),
      {.to = sums, .from = same_box_in(color, sums), .to_weight = sum_weight, .from_weight = color_weight});
}

void return_sums(Context& context, const render::ImageBox& sums, float weight) {
  const Framebuffer& framebuffer = draw_framebuffer(context);
  for (uint32_t buffer = 0; buffer < max_draw_buffers; ++buffer) {
    for_each_bit(framebuffer.color_points(framebuffer.draw_buffers[buffer]), [&](unsigned point) {
      render::mix_images(context.recorder(), {.to = same_box_in(framebuffer.attachments[point].image(), sums),
                                              .from = sums,
                                              .from_weight = weight,
                                              .write_mask = context.state<FragmentState>().color_masks[buffer]});
    });
  }
}

bool check_can_accumulate(Context& context) {
  if (!check_complete(context, draw_framebuffer(context).status(), "draw")) return false;
  if (!has_accumulation_buffer(context)) {
    return context.reject(GL_INVALID_OPERATION, "the draw framebuffer has no accumulation buffer");
  }
  return (context.state<FramebufferState>().read->is_default() && context.read_drawable() == context.draw_drawable()) ||
         context.reject(GL_INVALID_OPERATION, "the read and the draw framebuffer must be the same");
}

}  // namespace

std::span<const StateVariable> AccumulationState::variables() const { return accumulation_variables; }

void AccumulationState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_ACCUM_BUFFER_BIT)) saved.keep(Dirty::none, clear_value);
}

void clear_accumulation_buffer(Context& context) {
  if (!has_accumulation_buffer(context)) return;
  const render::ImageBox sums = accumulated_box(context);
  render::mix_images(context.recorder(),
                     {.to = sums, .from = sums, .bias = context.state<AccumulationState>().clear_value});
}

void clear_accum(Context& context, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  std::array<float, 4>& value = context.state<AccumulationState>().clear_value;
  value = {red, green, blue, alpha};
  for (float& channel : value) channel = std::clamp(channel, -1.0f, 1.0f);
}

void accum(Context& context, GLenum operation, GLfloat value) {
  if (!check_enum(context, "op", operation, {GL_ACCUM, GL_LOAD, GL_RETURN, GL_MULT, GL_ADD})) return;
  if (!check_can_accumulate(context) || !changes_pixels(context)) return;
  const render::ImageBox sums = accumulated_box(context);
  switch (operation) {
    case GL_ACCUM: return add_read_buffer(context, sums, 1, value);
    case GL_LOAD: return add_read_buffer(context, sums, 0, value);
    case GL_RETURN: return return_sums(context, sums, value);
    case GL_MULT: return render::mix_images(context.recorder(), {.to = sums, .from = sums, .to_weight = value});
    default:
      return render::mix_images(context.recorder(),
                                {.to = sums, .from = sums, .to_weight = 1, .bias = {value, value, value, value}});
  }
}

}  // namespace tessera::gl
