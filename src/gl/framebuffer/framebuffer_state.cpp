#include "gl/framebuffer/framebuffer_state.h"

#include "gl/checks.h"
#include "gl/debug/report.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/implicit_samples.h"
#include "gl/framebuffer/surface_events.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/selection/selection_state.h"
#include "gl/names.h"
#include "gl/query/query_state.h"
#include "gl/state/fragment_state.h"
#include "gl/state_rows.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// Saved attributes may go into another context, which has a default framebuffer of its own.
Framebuffer& counterpart(const Ref<Framebuffer>& saved, const Ref<Framebuffer>& own_default) {
  return saved->is_default() ? *own_default : *saved;
}

// The choice of buffers returns to the framebuffer that it was taken from, whichever is bound by then.
auto save_draw_buffers(Context& context) {
  const Ref<Framebuffer>& draw = context.state<FramebufferState>().draw;
  return [framebuffer = draw, buffers = draw->draw_buffers](Context& context) {
    auto& chosen = counterpart(framebuffer, context.state<FramebufferState>().default_draw).draw_buffers;
    if (chosen == buffers) return;
    update(context, chosen, buffers, Dirty::framebuffer);
    tell_surfaces_of_buffer_choice(context);
  };
}

auto save_read_buffer(Context& context) {
  const Ref<Framebuffer>& read = context.state<FramebufferState>().read;
  return [framebuffer = read, buffer = read->read_buffer](Context& context) {
    counterpart(framebuffer, context.state<FramebufferState>().default_read).read_buffer = buffer;
  };
}

}  // namespace

FramebufferState::FramebufferState(Api api)
    : default_draw(make_ref<Framebuffer>(0, api)),
      default_read(make_ref<Framebuffer>(0, api)),
      draw(default_draw),
      read(default_read) {}

FramebufferState::~FramebufferState() = default;

void FramebufferState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_COLOR_BUFFER_BIT)) {
    saved.keep(Dirty::none, clear_color, clear_index, index_write_mask);
    saved.on_push(save_draw_buffers);
  }
  if (saved.has(GL_PIXEL_MODE_BIT)) saved.on_push(save_read_buffer);
  if (saved.has(GL_DEPTH_BUFFER_BIT)) saved.keep(Dirty::none, clear_depth);
  if (saved.has(GL_STENCIL_BUFFER_BIT)) saved.keep(Dirty::none, clear_stencil);
}

void FramebufferState::set_drawables(Drawable* draw_drawable, Drawable* read_drawable) {
  default_draw->set_drawable(draw_drawable);
  if (read_drawable == draw_drawable) return default_read->share_drawable_of(*default_draw);
  default_read->set_drawable(read_drawable);
}

const Framebuffer& draw_framebuffer(Context& context) { return *context.state<FramebufferState>().draw; }

render::Rect writable_area(Context& context) {
  const FramebufferSummary& whole = draw_framebuffer(context).summary();
  return context.state<FragmentState>().scissor_area().intersection(
      render::Rect::sized(0, 0, whole.width, whole.height));
}

bool changes_pixels(Context& context) {
  return is_rendering(context) && !context.state<RasterState>().rasterizer_discard && passes_render_condition(context);
}

bool flush_framebuffer_state(Context& context) {
  if (!context.is_dirty(Dirty::framebuffer_images)) return true;
  FramebufferState& state = context.state<FramebufferState>();
  const Framebuffer& framebuffer = *state.draw;
  FramebufferStatus status = framebuffer.status();
  if (!check_complete(context, status, "draw")) return false;
  draw_to_implicit_samples(context, status);

  const render::Framebuffer target = framebuffer.target(status, context.state<FragmentState>().framebuffer_srgb);
  context.recorder().set_framebuffer(target);
  trace_framebuffer(context, framebuffer);
  state.flushed_samples = target.samples;
  context.clear_dirty(Dirty::framebuffer_images);
  return true;
}

uint32_t draw_framebuffer_samples(Context& context) { return context.state<FramebufferState>().flushed_samples; }

uint32_t draw_buffer_count(Context& context) {
  uint32_t count = max_draw_buffers;
  while (count > 0 && draw_framebuffer(context).draw_buffers[count - 1] == GL_NONE) --count;
  return count;
}

const InternalFormat* first_drawn_format(Context& context) {
  const Framebuffer& framebuffer = draw_framebuffer(context);
  return framebuffer.color_attachment(framebuffer.draw_buffers[0]).image().format;
}

bool draws_fixed_point(Context& context) { return draw_framebuffer(context).color_kinds().are_all_normalized; }

bool draws_unsigned_normalized(Context& context) {
  return draw_framebuffer(context).color_kinds().are_all_unsigned_normalized;
}

bool draws_integers(Context& context) {
  const InternalFormat* format = first_drawn_format(context);
  return format && format->info().is_integer();
}

// Framebuffers are not shared, so the name keeps the object alive until this context deletes it.
Framebuffer* find_framebuffer(Context& context, const FramebufferChoice& choice, GLenum implied) {
  const GLenum target = choice.target.value_or(implied);
  if (choice.target && !check_framebuffer_target(context, target)) return nullptr;
  const FramebufferState& state = context.state<FramebufferState>();
  const bool reads = target == GL_READ_FRAMEBUFFER;
  if (!choice.framebuffer) return (reads ? state.read : state.draw).get();
  if (choice.framebuffer == 0u) return (reads ? state.default_read : state.default_draw).get();
  if (!choice.is_ext) return checked_object<Framebuffer>(context, *choice.framebuffer).get();
  return find_or_create_object<Framebuffer>(context, *choice.framebuffer, UnusedName::allowed_outside_core,
                                            context.api())
      .get();
}

bool check_complete(Context& context, const FramebufferSummary& status, const char* role) {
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
      if (attachment.object() != &object) continue;
      update(context, attachment, {}, Dirty::framebuffer);
      framebuffer->forget_summary();
    }
  }
}

}  // namespace tessera::gl
