#include "gl/window_system.h"

#include "base/problems.h"
#include "gl/context.h"
#include "gl/dispatch/current_context.h"
#include "gl/framebuffer/surface_events.h"
#include "gl/legacy/attribute_stack/attribute_stacks.h"
#include "gl/legacy/immediate/immediate.h"

namespace tessera::gl {

Context* create_context(const ContextConfig& config, Context* share) { return new Context(config, share); }

void destroy_context(Context* context) { delete context; }

void make_current(Context* context, Drawable* draw, Drawable* read) {
  Context* previous = current_context();
  if (previous) {
    flush_vertices(*previous);
    if (previous->config().flush_on_release) flush(*previous);
  }
  set_current_context(context);
  follow_gl_calls(context ? &context->command() : nullptr);
  if (context) context->set_drawables(draw, read);
  // A surface that the program destroys must let go of its window at once, whichever context drew into it last.
  if (previous && previous != context) previous->set_drawables(nullptr, nullptr);
}

render::Recorder& recorder_of(Context& context) {
  flush_vertices(context);
  return context.recorder();
}

void reattach_drawables(Context& context) {
  if (!has_stale_surface_images(context)) return;
  flush_vertices(context);
  context.set_drawables(context.draw_drawable(), context.read_drawable());
}

void copy_context_state(Context& from, Context& to, uint32_t mask) {
  flush_vertices(from);
  copy_attributes(from, to, mask);
}

}  // namespace tessera::gl
