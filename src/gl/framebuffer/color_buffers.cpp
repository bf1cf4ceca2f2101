// The choice of the colour buffers to draw to and to read from (GL 4.6 core, 17.4.1 and 18.2.1).

#include <algorithm>
#include <array>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/framebuffer/surface_events.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

bool names_one_surface_buffer(GLenum buffer) {
  return is_one_of(buffer, {GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT});
}

bool names_several_surface_buffers(GLenum buffer) {
  return is_one_of(buffer, {GL_FRONT, GL_BACK, GL_LEFT, GL_RIGHT, GL_FRONT_AND_BACK});
}

bool check_color_buffer(Context& context, const Framebuffer& framebuffer, GLenum buffer) {
  if (buffer == GL_NONE) return true;
  const bool is_auxiliary = context.is_compatibility_profile() && buffer >= GL_AUX0 && buffer <= GL_AUX3;
  const bool is_of_surface =
      context.is_es() ? buffer == GL_BACK
                      : is_auxiliary || names_one_surface_buffer(buffer) || names_several_surface_buffers(buffer);
  if (!is_of_surface && !is_color_attachment_name(buffer)) {
    return context.reject(GL_INVALID_ENUM, "{} is not the name of a colour buffer", EnumName{buffer});
  }
  if (framebuffer.is_default()) {
    return framebuffer.color_points(buffer) != 0 || (context.is_es() && is_of_surface) ||
           context.reject(GL_INVALID_OPERATION, "the default framebuffer has no buffer {}", EnumName{buffer});
  }
  return buffer - GL_COLOR_ATTACHMENT0 < max_color_attachments ||
         context.reject(GL_INVALID_OPERATION, "{} is not one of the {} colour attachments of a framebuffer object",
                        EnumName{buffer}, max_color_attachments);
}

// Each draw buffer of OpenGL ES has only its own attachment to choose (ES 3.2, 15.2.1).
bool check_es_draw_buffer(Context& context, const Framebuffer& framebuffer, GLsizei count, GLsizei index,
                          GLenum buffer) {
  if (framebuffer.is_default()) {
    return count == 1 ||
           context.reject(GL_INVALID_OPERATION, "n is {}, but must be 1 for the default framebuffer", count);
  }
  return buffer == GL_NONE || buffer == GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(index) ||
         context.reject(GL_INVALID_OPERATION, "bufs[{0}] is {1}, but must be GL_NONE or GL_COLOR_ATTACHMENT{0}", index,
                        EnumName{buffer});
}

void set_draw_buffers(Context& context, Framebuffer& framebuffer, GLsizei count, const GLenum* buffers) {
  if (count < 0 || static_cast<uint32_t>(count) > max_draw_buffers) {
    return context.raise(GL_INVALID_VALUE, "n is {}, but must be from 0 to {}", count, max_draw_buffers);
  }
  if (context.is_es() && count == 0 && !check_es_draw_buffer(context, framebuffer, count, 0, GL_NONE)) return;
  std::array<GLenum, max_draw_buffers> chosen{};
  for (GLsizei index = 0; index < count; ++index) {
    const GLenum buffer = buffers[index];
    if (names_several_surface_buffers(buffer) && buffer != GL_BACK) {
      return context.raise(GL_INVALID_ENUM, "bufs[{}] is {}, but must name a single buffer", index, EnumName{buffer});
    }
    if (!check_color_buffer(context, framebuffer, buffer)) return;
    if (buffer == GL_BACK && count != 1)
      return context.raise(GL_INVALID_OPERATION, "bufs has GL_BACK, which must stand alone");
    if (context.is_es() && !check_es_draw_buffer(context, framebuffer, count, index, buffer)) return;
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

void draw_buffer(Context& context, const FramebufferChoice& choice, GLenum buffer) {
  Framebuffer* framebuffer = find_framebuffer(context, choice);
  if (!framebuffer || !check_color_buffer(context, *framebuffer, buffer)) return;
  update(context, framebuffer->draw_buffers, {buffer}, Dirty::framebuffer);
  tell_surfaces_of_buffer_choice(context);
}

void draw_buffers(Context& context, const FramebufferChoice& choice, GLsizei count, const GLenum* buffers) {
  if (Framebuffer* framebuffer = find_framebuffer(context, choice))
    set_draw_buffers(context, *framebuffer, count, buffers);
}

void read_buffer(Context& context, const FramebufferChoice& choice, GLenum buffer) {
  Framebuffer* framebuffer = find_framebuffer(context, choice, GL_READ_FRAMEBUFFER);
  if (!framebuffer || !check_color_buffer(context, *framebuffer, buffer)) return;
  framebuffer->read_buffer = buffer;
  tell_surfaces_of_buffer_choice(context);
}

}  // namespace tessera::gl
