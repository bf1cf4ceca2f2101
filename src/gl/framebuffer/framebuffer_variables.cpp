// The state variables of framebuffers.

#include <array>
#include <bit>
#include <span>

#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/pixels/client_format.h"
#include "gl/pixels/pixel_state.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

// Floats of fewer than 16 bits have no sign.
void put_signed_channels(Context& context, GLuint, OutputValues out) {
  const InternalFormat* format = first_drawn_format(context);
  if (!format) return out.put(false, false, false, false);
  const TexelLayout& layout = format->info().layout;
  const bool is_signed = layout.encoding == Encoding::snorm || layout.encoding == Encoding::sint;
  for (const kernels::Swizzle source : base_format_swizzles(format->base)) {
    const uint32_t bits = layout.channels[static_cast<size_t>(source)].bits;
    out.put(layout.encoding == Encoding::floating ? bits >= 16 : is_signed && bits != 0);
  }
}

const Attachment& attachment_with(const Framebuffer& framebuffer, Component component) {
  if (component == Component::depth) return framebuffer.attachments[depth_point];
  if (component == Component::stencil) return framebuffer.attachments[stencil_point];
  return framebuffer.color_attachment(framebuffer.is_default() ? GL_BACK : framebuffer.draw_buffers[0]);
}

template <Component component>
constexpr StateVariable bits_row(GLenum name) {
  const auto read = [](Context& context, GLuint, OutputValues out) {
    const InternalFormat* format = attachment_with(draw_framebuffer(context), component).image().format;
    out.put(format ? format->bits(component) : 0);
  };
  return legacy(StateVariable{name, read});
}

template <GLenum name, Ref<Framebuffer> FramebufferState::* binding = &FramebufferState::draw>
constexpr StateVariable property_row() {
  return {name, [](Context& context, GLuint, OutputValues out) {
            query_framebuffer_property(context, *member_of(context, binding), name, out);
          }};
}

// GL 4.6 core, 18.2.2.
void put_read_pixels(Context& context, const Framebuffer& framebuffer, GLenum pname, OutputValues out) {
  const FramebufferStatus status = framebuffer.status();
  const StoredImage* image = status.image_at(framebuffer.point_to_read(Aspect::color));
  if (!image) {
    return context.raise(GL_INVALID_OPERATION, "pname is {}, but the framebuffer is incomplete or has no read buffer",
                         EnumName{pname});
  }
  const PixelKind pixels = preferred_pixels(context.api(), *image->format);
  out.put(pname == GL_IMPLEMENTATION_COLOR_READ_FORMAT ? pixels.format : pixels.type);
}

template <uint32_t value>
constexpr StateVariable row_if_complete(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) {
            out.put(draw_framebuffer(context).summary().is_complete() ? value : 0);
          }};
}

template <uint32_t index>
constexpr StateVariable draw_buffer_row(GLenum name = GL_DRAW_BUFFER0 + index) {
  return {name,
          [](Context& context, GLuint, OutputValues out) { out.put(draw_framebuffer(context).draw_buffers[index]); }};
}

constexpr StateVariable framebuffer_variables[] = {
    member_row<&FramebufferState::draw>(GL_DRAW_FRAMEBUFFER_BINDING),
    member_row<&FramebufferState::read>(GL_READ_FRAMEBUFFER_BINDING),
    member_row<&FramebufferState::renderbuffer>(GL_RENDERBUFFER_BINDING),
    draw_buffer_row<0>(GL_DRAW_BUFFER),
    draw_buffer_row<0>(),
    draw_buffer_row<1>(),
    draw_buffer_row<2>(),
    draw_buffer_row<3>(),
    draw_buffer_row<4>(),
    draw_buffer_row<5>(),
    draw_buffer_row<6>(),
    draw_buffer_row<7>(),
    {GL_READ_BUFFER,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<FramebufferState>().read->read_buffer); }},

    {GL_COLOR_CLEAR_VALUE,
     [](Context& context, GLuint, OutputValues out) {
       put_state_color(context, std::bit_cast<std::array<float, 4>>(context.state<FramebufferState>().clear_color),
                       out);
     }},
    {GL_DEPTH_CLEAR_VALUE, [](Context& context, GLuint,
                              OutputValues out) { out.put_normalized(context.state<FramebufferState>().clear_depth); }},
    member_row<&FramebufferState::clear_stencil>(GL_STENCIL_CLEAR_VALUE),

    property_row<GL_SAMPLES>(),
    property_row<GL_SAMPLE_BUFFERS>(),
    property_row<GL_DOUBLEBUFFER>(),
    property_row<GL_STEREO>(),
    row_if_complete<sample_location_bits>(GL_SAMPLE_LOCATION_SUBPIXEL_BITS_ARB),
    row_if_complete<1>(GL_SAMPLE_LOCATION_PIXEL_GRID_WIDTH_ARB),
    row_if_complete<1>(GL_SAMPLE_LOCATION_PIXEL_GRID_HEIGHT_ARB),
    constant_row<render::max_samples>(GL_PROGRAMMABLE_SAMPLE_LOCATION_TABLE_SIZE_ARB),
    property_row<GL_IMPLEMENTATION_COLOR_READ_FORMAT, &FramebufferState::read>(),
    property_row<GL_IMPLEMENTATION_COLOR_READ_TYPE, &FramebufferState::read>(),
    {GL_FRAMEBUFFER_SRGB_CAPABLE_EXT,
     [](Context& context, GLuint, OutputValues out) {
       const InternalFormat* format = first_drawn_format(context);
       out.put(format && format->info().is_srgb());
     }},
    {GL_RGBA_INTEGER_MODE_EXT,
     [](Context& context, GLuint, OutputValues out) { out.put(draw_framebuffer(context).color_kinds().has_integers); }},
    {GL_RGBA_SIGNED_COMPONENTS_EXT, put_signed_channels},

    bits_row<Component::red>(GL_RED_BITS),
    bits_row<Component::green>(GL_GREEN_BITS),
    bits_row<Component::blue>(GL_BLUE_BITS),
    bits_row<Component::alpha>(GL_ALPHA_BITS),
    bits_row<Component::depth>(GL_DEPTH_BITS),
    bits_row<Component::stencil>(GL_STENCIL_BITS),
    legacy(constant_row<0>(GL_INDEX_BITS)),
    legacy(constant_row<0>(GL_AUX_BUFFERS)),
    legacy(constant_row<true>(GL_RGBA_MODE)),
    legacy(constant_row<false>(GL_INDEX_MODE)),
    legacy(member_row<&FramebufferState::clear_index>(GL_INDEX_CLEAR_VALUE)),
    legacy(StateVariable{GL_INDEX_WRITEMASK,
                         [](Context& context, GLuint, OutputValues out) {
                           out.put_bits(context.state<FramebufferState>().index_write_mask);
                         }}),
    legacy(StateVariable{GL_RGBA_FLOAT_MODE_ARB,
                         [](Context& context, GLuint, OutputValues out) {
                           out.put(draw_framebuffer(context).color_kinds().has_floats);
                         }}),

    constant_row<max_color_attachments>(GL_MAX_COLOR_ATTACHMENTS),
    constant_row<max_draw_buffers>(GL_MAX_DRAW_BUFFERS),
    constant_row<render::max_image_size>(GL_MAX_RENDERBUFFER_SIZE),
    constant_row<render::max_samples>(GL_MAX_SAMPLES),
    constant_row<render::max_image_size>(GL_MAX_FRAMEBUFFER_WIDTH),
    constant_row<render::max_image_size>(GL_MAX_FRAMEBUFFER_HEIGHT),
    constant_row<max_texture_layers>(GL_MAX_FRAMEBUFFER_LAYERS),
    constant_row<render::max_samples>(GL_MAX_FRAMEBUFFER_SAMPLES),
};
static_assert(max_draw_buffers == 8, "each draw buffer has a row above");

}  // namespace

std::span<const StateVariable> FramebufferState::variables() const { return framebuffer_variables; }

bool query_framebuffer_property(Context& context, const Framebuffer& framebuffer, GLenum pname, OutputValues out) {
  switch (pname) {
    case GL_SAMPLES: out.put(framebuffer.summary().samples); return true;
    case GL_SAMPLE_BUFFERS: out.put(framebuffer.summary().samples != 0); return true;
    case GL_DOUBLEBUFFER:
      out.put(framebuffer.is_default() && framebuffer.attachments[back_point].object());
      return true;
    case GL_STEREO: out.put(false); return true;
    case GL_IMPLEMENTATION_COLOR_READ_FORMAT:
    case GL_IMPLEMENTATION_COLOR_READ_TYPE: put_read_pixels(context, framebuffer, pname, out); return true;
    default: return false;
  }
}

}  // namespace tessera::gl
