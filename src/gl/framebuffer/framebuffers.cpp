// The names, bindings and parameters of framebuffers.
#include <algorithm>
#include <optional>
#include <utility>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/framebuffer/framebuffer_api.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/framebuffer/implicit_samples.h"
#include "gl/names.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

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

GLboolean is_framebuffer(Context& context, GLuint name) { return has_object(context, Framebuffer::name_space, name); }

void bind_framebuffer(Context& context, GLenum target, GLuint name) {
  if (!check_framebuffer_target(context, target)) return;
  FramebufferState& state = context.state<FramebufferState>();
  const bool reads_only = target == GL_READ_FRAMEBUFFER;
  Ref<Framebuffer> framebuffer =
      name != 0 ? find_or_create_object<Framebuffer>(context, name, UnusedName::allowed_outside_core, context.api())
                : (reads_only ? state.default_read : state.default_draw);
  if (!framebuffer) return;
  if (target == GL_FRAMEBUFFER) state.read = name != 0 ? framebuffer : state.default_read;
  (reads_only ? state.read : state.draw) = std::move(framebuffer);
  if (reads_only) return;
  resolve_implicit_samples(context);
  // Also when it was bound already: another context may have redefined an attached image.
  context.mark_dirty(Dirty::framebuffer);
}

GLenum check_framebuffer_status(Context& context, const FramebufferChoice& choice) {
  const Framebuffer* framebuffer = find_framebuffer(context, choice);
  return framebuffer ? framebuffer->summary().code : 0;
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
  framebuffer->forget_summary();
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
