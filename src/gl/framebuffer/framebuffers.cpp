// Framebuffer names, bindings and parameters, and the choice of buffers to draw to and read from.
#include <algorithm>
#include <optional>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/framebuffer/implicit_samples.h"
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

struct DefaultParameter {
  GLenum pname;
  GLint FramebufferDefaults::* member;
  GLint largest;
};

constexpr DefaultParameter default_parameters[] = {
    {GL_FRAMEBUFFER_DEFAULT_WIDTH, &FramebufferDefaults::width, render::max_image_size},
    {GL_FRAMEBUFFER_DEFAULT_HEIGHT, &FramebufferDefaults::height, render::max_image_size},
    {GL_FRAMEBUFFER_DEFAULT_LAYERS, &FramebufferDefaults::layers, max_texture_layers},
    {GL_FRAMEBUFFER_DEFAULT_SAMPLES, &FramebufferDefaults::samples, render::max_samples},
    {GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, &FramebufferDefaults::fixed_sample_locations, GL_TRUE},
};

// Null after an error.
const DefaultParameter* find_default_parameter(Context& context, const Framebuffer& framebuffer, GLenum pname) {
  const DefaultParameter* parameter = std::ranges::find(default_parameters, pname, &DefaultParameter::pname);
  if (parameter == std::end(default_parameters)) {
    context.raise(GL_INVALID_ENUM, "pname is {}, which is not a parameter of a framebuffer", EnumName{pname});
  } else if (framebuffer.is_default()) {
    context.raise(GL_INVALID_OPERATION, "pname is {}, which the default framebuffer does not have", EnumName{pname});
  } else {
    return parameter;
  }
  return nullptr;
}

// What only glGetFramebufferParameterivEXT gives.
std::optional<GLenum> chosen_buffer(const Framebuffer& framebuffer, GLenum pname) {
  if (pname == GL_READ_BUFFER) return framebuffer.read_buffer;
  const uint32_t index = pname == GL_DRAW_BUFFER ? 0 : pname - GL_DRAW_BUFFER0;
  return index < max_draw_buffers ? std::optional(framebuffer.draw_buffers[index]) : std::nullopt;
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

void gen_framebuffers(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::framebuffer, count, names);
}

void create_framebuffers(Context& context, GLsizei count, GLuint* names) {
  create_objects<Framebuffer>(context, count, names, context.api());
}

void delete_framebuffers(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Framebuffer>(context, count, names, [&](Framebuffer& framebuffer) {
    FramebufferState& state = context.state<FramebufferState>();
    resolve_implicit_samples(context);
    if (state.draw == &framebuffer) update(context, state.draw, state.default_draw, Dirty::framebuffer);
    if (state.read == &framebuffer) state.read = state.default_read;
  });
}

GLboolean is_framebuffer(Context& context, GLuint name) { return find_object<Framebuffer>(context, name) != nullptr; }

void bind_framebuffer(Context& context, GLenum target, GLuint name) {
  if (!find_framebuffer(context, {.target = target})) return;
  Ref<Framebuffer> framebuffer;
  if (name != 0) {
    framebuffer = find_or_create_object<Framebuffer>(context, name, UnusedName::allowed_outside_core, context.api());
    if (!framebuffer) return;
  }
  FramebufferState& state = context.state<FramebufferState>();
  if (target != GL_DRAW_FRAMEBUFFER) state.read = framebuffer ? framebuffer : state.default_read;
  if (target != GL_READ_FRAMEBUFFER) {
    resolve_implicit_samples(context);
    state.draw = framebuffer ? framebuffer : state.default_draw;
    // Also when it was bound already: another context may have redefined an attached image.
    context.mark_dirty(Dirty::framebuffer);
  }
}

GLenum check_framebuffer_status(Context& context, const FramebufferChoice& choice) {
  const Framebuffer* framebuffer = find_framebuffer(context, choice);
  return framebuffer ? framebuffer->status().code : 0;
}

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

void framebuffer_parameter(Context& context, const FramebufferChoice& choice, GLenum pname, GLint value) {
  Framebuffer* framebuffer = find_framebuffer(context, choice);
  if (!framebuffer) return;
  if (GLint* flag = context.admits(pname) ? framebuffer->sample_locations.parameter(pname) : nullptr) {
    return update(context, *flag, value != 0, Dirty::framebuffer);
  }
  const DefaultParameter* parameter = find_default_parameter(context, *framebuffer, pname);
  if (!parameter) return;
  if (pname == GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS) value = value != 0;
  if (value < 0 || value > parameter->largest) {
    return context.raise(GL_INVALID_VALUE, "param is {}, but {} must be from 0 to {}", value, EnumName{pname},
                         parameter->largest);
  }
  update(context, framebuffer->defaults.*parameter->member, value, Dirty::framebuffer);
}

void get_framebuffer_parameter(Context& context, const FramebufferChoice& choice, GLenum pname, OutputValues out) {
  const bool is_about_reading =
      is_one_of(pname, {GL_READ_BUFFER, GL_IMPLEMENTATION_COLOR_READ_FORMAT, GL_IMPLEMENTATION_COLOR_READ_TYPE});
  Framebuffer* framebuffer =
      find_framebuffer(context, choice, is_about_reading ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER);
  if (!framebuffer || (!context.is_es() && query_framebuffer_property(context, *framebuffer, pname, out))) return;
  if (const std::optional<GLenum> buffer = choice.is_ext ? chosen_buffer(*framebuffer, pname) : std::nullopt)
    return out.put(*buffer);
  if (const GLint* flag = context.admits(pname) ? framebuffer->sample_locations.parameter(pname) : nullptr)
    return out.put(*flag);
  if (const DefaultParameter* parameter = find_default_parameter(context, *framebuffer, pname)) {
    out.put(framebuffer->defaults.*parameter->member);
  }
}

}  // namespace tessera::gl
