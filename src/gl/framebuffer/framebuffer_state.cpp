#include "gl/framebuffer/framebuffer_state.h"

#include <algorithm>
#include <bit>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/implicit_samples.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/names.h"
#include "gl/pixels/client_format.h"
#include "gl/pixels/pixel_state.h"
#include "gl/query/query_state.h"
#include "gl/state/fragment_state.h"
#include "gl/state_rows.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// Null if the first draw buffer has no image.
const InternalFormat* first_drawn_format(Context& context) {
  const Framebuffer& framebuffer = draw_framebuffer(context);
  return framebuffer.color_attachment(framebuffer.draw_buffers[0]).image().format;
}

TexelLayout first_drawn_layout(Context& context) {
  const InternalFormat* format = first_drawn_format(context);
  return format ? format->info().layout : TexelLayout{};
}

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

template <class Test>
bool has_color_buffer(Context& context, const Test& test) {
  return std::ranges::any_of(std::span(draw_framebuffer(context).attachments).first(max_color_attachments),
                             [&](const Attachment& attachment) {
                               const InternalFormat* format = attachment.object() ? attachment.image().format : nullptr;
                               return format && test(format->info().layout);
                             });
}

bool holds_floats(const TexelLayout& layout) { return layout.encoding == Encoding::floating; }
bool holds_integers(const TexelLayout& layout) { return layout.is_integer(); }

template <Component component>
constexpr StateVariable bits_row(GLenum name) {
  return legacy(StateVariable{name, [](Context& context, GLuint, OutputValues out) {
                                const Framebuffer& framebuffer = draw_framebuffer(context);
                                const Attachment* attachment = &framebuffer.color_attachment(
                                    framebuffer.is_default() ? GL_BACK : framebuffer.draw_buffers[0]);
                                if (component == Component::depth) attachment = &framebuffer.attachments[depth_point];
                                if (component == Component::stencil)
                                  attachment = &framebuffer.attachments[stencil_point];
                                const InternalFormat* format = attachment->image().format;
                                out.put(format ? format->bits(component) : 0);
                              }});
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
  const PixelKind pixels = natural_pixels(*image->format);
  out.put(pname == GL_IMPLEMENTATION_COLOR_READ_FORMAT ? pixels.format : pixels.type);
}

template <uint32_t value>
constexpr StateVariable row_if_complete(GLenum name) {
  return {name, [](Context& context, GLuint, OutputValues out) {
            out.put(draw_framebuffer(context).status().is_complete() ? value : 0);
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
       out.put(first_drawn_layout(context).encoding == Encoding::srgb);
     }},
    {GL_RGBA_INTEGER_MODE_EXT,
     [](Context& context, GLuint, OutputValues out) { out.put(has_color_buffer(context, holds_integers)); }},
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
    legacy(StateVariable{
        GL_RGBA_FLOAT_MODE_ARB,
        [](Context& context, GLuint, OutputValues out) { out.put(has_color_buffer(context, holds_floats)); }}),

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

FramebufferState::FramebufferState(Api api)
    : default_draw(make_ref<Framebuffer>(0, api)),
      default_read(make_ref<Framebuffer>(0, api)),
      draw(default_draw),
      read(default_read) {}

FramebufferState::~FramebufferState() = default;

std::span<const StateVariable> FramebufferState::variables() const { return framebuffer_variables; }

void FramebufferState::push_attributes(Context&, SavedAttributes& saved) {
  // The choice of buffers returns to the framebuffer that it was taken from, whichever is bound by then.
  if (saved.has(GL_COLOR_BUFFER_BIT)) {
    saved.keep(clear_color, clear_index, index_write_mask);
    saved.on_pop([framebuffer = draw, buffers = draw->draw_buffers](Context&) { framebuffer->draw_buffers = buffers; });
  }
  if (saved.has(GL_PIXEL_MODE_BIT)) {
    saved.on_pop([framebuffer = read, buffer = read->read_buffer](Context&) { framebuffer->read_buffer = buffer; });
  }
  if (saved.has(GL_DEPTH_BUFFER_BIT)) saved.keep(clear_depth);
  if (saved.has(GL_STENCIL_BUFFER_BIT)) saved.keep(clear_stencil);
}

void FramebufferState::set_drawables(Drawable* draw_drawable, Drawable* read_drawable) {
  default_draw->set_drawable(draw_drawable);
  default_read->set_drawable(read_drawable);
}

const Framebuffer& draw_framebuffer(Context& context) { return *context.state<FramebufferState>().draw; }

render::Rect writable_area(Context& context) {
  const FramebufferStatus status = draw_framebuffer(context).status();
  return context.state<FragmentState>().scissor_area().intersection(
      render::Rect::sized(0, 0, status.width, status.height));
}

bool changes_pixels(Context& context) {
  return is_rendering(context) && !context.state<RasterState>().rasterizer_discard && passes_render_condition(context);
}

bool flush_framebuffer_state(Context& context) {
  if (!context.is_dirty(Dirty::framebuffer)) return true;
  FramebufferState& state = context.state<FramebufferState>();
  const Framebuffer& framebuffer = *state.draw;
  FramebufferStatus status = framebuffer.status();
  if (!check_complete(context, status, "draw")) return false;
  draw_to_implicit_samples(context, status);

  const render::Framebuffer target = framebuffer.target(status, context.state<FragmentState>().framebuffer_srgb);
  context.recorder().set_framebuffer(target);
  state.flushed_samples = target.samples;
  return true;
}

uint32_t draw_framebuffer_samples(Context& context) { return context.state<FramebufferState>().flushed_samples; }

uint32_t draw_buffer_count(Context& context) {
  uint32_t count = max_draw_buffers;
  while (count > 0 && draw_framebuffer(context).draw_buffers[count - 1] == GL_NONE) --count;
  return count;
}

bool draws_fixed_point(Context& context) {
  return !has_color_buffer(context, [](const TexelLayout& layout) { return !layout.is_normalized(); });
}

bool draws_unsigned_normalized(Context& context) {
  return !has_color_buffer(context, [](const TexelLayout& layout) { return !layout.is_unsigned_normalized(); });
}

bool draws_integers(Context& context) { return first_drawn_layout(context).is_integer(); }

// Framebuffers are not shared, so the name keeps the object alive until this context deletes it.
Framebuffer* find_framebuffer(Context& context, const FramebufferChoice& choice, GLenum implied) {
  const GLenum target = choice.target.value_or(implied);
  if (choice.target &&
      !check_enum(context, "target", target, {GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER})) {
    return nullptr;
  }
  const FramebufferState& state = context.state<FramebufferState>();
  const bool reads = target == GL_READ_FRAMEBUFFER;
  if (!choice.framebuffer) return (reads ? state.read : state.draw).get();
  if (choice.framebuffer == 0u) return (reads ? state.default_read : state.default_draw).get();
  if (!choice.is_ext) return checked_object<Framebuffer>(context, *choice.framebuffer).get();
  return find_or_create_object<Framebuffer>(context, *choice.framebuffer, UnusedName::allowed_outside_core,
                                            context.api())
      .get();
}

bool query_framebuffer_property(Context& context, const Framebuffer& framebuffer, GLenum pname, OutputValues out) {
  switch (pname) {
    case GL_SAMPLES: out.put(framebuffer.status().samples); return true;
    case GL_SAMPLE_BUFFERS: out.put(framebuffer.status().samples != 0); return true;
    case GL_DOUBLEBUFFER:
      out.put(framebuffer.is_default() && framebuffer.attachments[back_point].object());
      return true;
    case GL_STEREO: out.put(false); return true;
    case GL_IMPLEMENTATION_COLOR_READ_FORMAT:
    case GL_IMPLEMENTATION_COLOR_READ_TYPE: put_read_pixels(context, framebuffer, pname, out); return true;
    default: return false;
  }
}

bool check_complete(Context& context, const FramebufferStatus& status, const char* role) {
  return status.is_complete() ||
         context.reject(GL_INVALID_FRAMEBUFFER_OPERATION, "the {} framebuffer is not complete ({}): {}", role,
                        EnumName{status.code}, status.reason);
}

bool check_buffer_mask(Context& context, GLbitfield mask) {
  return (mask & ~(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)) == 0 ||
         context.reject(GL_INVALID_VALUE, "mask is {:#x}, but may have only the colour, depth and stencil buffer bits",
                        mask);
}

void detach_from_bound_framebuffers(Context& context, const Object& object) {
  const FramebufferState& state = context.state<FramebufferState>();
  for (Framebuffer* framebuffer : {state.draw.get(), state.read.get()}) {
    for (Attachment& attachment : framebuffer->attachments) {
      if (attachment.object() == &object) update(context, attachment, {}, Dirty::framebuffer);
    }
  }
}

}  // namespace tessera::gl
