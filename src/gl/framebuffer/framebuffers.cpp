// Framebuffer names and bindings, and the choice of buffers to draw to and read from.
#include <algorithm>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/framebuffer/surface_events.h"
#include "gl/names.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

bool names_one_surface_buffer(GLenum buffer) {
  return is_one_of(buffer, {GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT});
}

bool names_several_surface_buffers(GLenum buffer) {
  return is_one_of(buffer, {GL_FRONT, GL_BACK, GL_LEFT, GL_RIGHT, GL_FRONT_AND_BACK});
}

// GL 4.6 core, 17.4.1 and 18.2.1.
bool check_color_buffer(Context& context, const Framebuffer& framebuffer, GLenum buffer) {
  if (buffer == GL_NONE) return true;
  const bool is_auxiliary = context.is_compatibility_profile() && buffer >= GL_AUX0 && buffer <= GL_AUX3;
  if (!is_auxiliary && !is_color_attachment_name(buffer) && !names_one_surface_buffer(buffer) &&
      !names_several_surface_buffers(buffer)) {
    return context.reject(GL_INVALID_ENUM, "{} is not the name of a colour buffer", EnumName{buffer});
  }
  if (framebuffer.is_default()) {
    return framebuffer.color_points(buffer) != 0 ||
           context.reject(GL_INVALID_OPERATION, "the default framebuffer has no buffer {}", EnumName{buffer});
  }
  return buffer - GL_COLOR_ATTACHMENT0 < max_color_attachments ||
         context.reject(GL_INVALID_OPERATION, "{} is not one of the {} colour attachments of a framebuffer object",
                        EnumName{buffer}, max_color_attachments);
}

void set_draw_buffers(Context& context, Framebuffer& framebuffer, GLsizei count, const GLenum* buffers) {
  if (count < 0 || static_cast<uint32_t>(count) > max_draw_buffers) {
    return context.raise(GL_INVALID_VALUE, "n is {}, but must be from 0 to {}", count, max_draw_buffers);
  }
  std::array<GLenum, max_draw_buffers> chosen{};
  for (GLsizei index = 0; index < count; ++index) {
    const GLenum buffer = buffers[index];
    if (names_several_surface_buffers(buffer)) {
      return context.raise(GL_INVALID_ENUM, "bufs[{}] is {}, but must name a single buffer", index, EnumName{buffer});
    }
    if (!check_color_buffer(context, framebuffer, buffer)) return;
    const auto is_same = [&](GLenum earlier) {
      return earlier == buffer || (framebuffer.color_points(earlier) & framebuffer.color_points(buffer)) != 0;
    };
    if (buffer != GL_NONE && std::ranges::any_of(chosen, is_same)) {
      return context.raise(GL_INVALID_OPERATION, "bufs names {} twice", EnumName{buffer});
    }
    chosen[index] = buffer;
  }
  update(context, framebuffer.draw_buffers, chosen, Dirty::framebuffer);
  tell_surfaces_of_buffer_choice(context);
}

}  // namespace

void gen_framebuffers(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::framebuffer, count, names);
}

void delete_framebuffers(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Framebuffer>(context, count, names, [&](Framebuffer& framebuffer) {
    FramebufferState& state = context.state<FramebufferState>();
    if (state.draw == &framebuffer) update(context, state.draw, state.default_draw, Dirty::framebuffer);
    if (state.read == &framebuffer) state.read = state.default_read;
  });
}

GLboolean is_framebuffer(Context& context, GLuint name) { return find_object<Framebuffer>(context, name) != nullptr; }

void bind_framebuffer(Context& context, GLenum target, GLuint name) {
  if (!find_bound_framebuffer(context, target)) return;
  Ref<Framebuffer> framebuffer;
  if (name != 0) {
    framebuffer = find_or_create_object<Framebuffer>(context, name, UnusedName::allowed_outside_core);
    if (!framebuffer) return;
  }
  FramebufferState& state = context.state<FramebufferState>();
  if (target != GL_DRAW_FRAMEBUFFER) state.read = framebuffer ? framebuffer : state.default_read;
  if (target != GL_READ_FRAMEBUFFER) {
    state.draw = framebuffer ? framebuffer : state.default_draw;
    // Also when it was bound already: another context may have redefined an attached image.
    context.mark_dirty(Dirty::framebuffer);
  }
}

GLenum check_framebuffer_status(Context& context, GLenum target) {
  const Framebuffer* framebuffer = find_bound_framebuffer(context, target);
  return framebuffer ? framebuffer->status().code : 0;
}

void draw_buffer(Context& context, GLenum buffer) {
  Framebuffer& framebuffer = *context.state<FramebufferState>().draw;
  if (check_color_buffer(context, framebuffer, buffer)) {
    update(context, framebuffer.draw_buffers, {buffer}, Dirty::framebuffer);
    tell_surfaces_of_buffer_choice(context);
  }
}

void draw_buffers(Context& context, GLsizei count, const GLenum* buffers) {
  set_draw_buffers(context, *context.state<FramebufferState>().draw, count, buffers);
}

void read_buffer(Context& context, GLenum buffer) {
  Framebuffer& framebuffer = *context.state<FramebufferState>().read;
  if (check_color_buffer(context, framebuffer, buffer)) framebuffer.read_buffer = buffer;
  tell_surfaces_of_buffer_choice(context);
}

void get_multisample(Context& context, GLenum pname, GLuint index, OutputValues out) {
  const uint32_t samples = context.state<FramebufferState>().draw->status().samples;
  if (!check_enum(context, "pname", pname, {GL_SAMPLE_POSITION}) || !check_index(context, "index", index, samples)) {
    return;
  }
  const render::SamplePosition sixteenths = render::sample_position(samples, index);
  out.put(sixteenths.x / 16.0, sixteenths.y / 16.0);
}

}  // namespace tessera::gl
