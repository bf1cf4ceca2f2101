#include "gl/checks.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/names.h"
#include "gl/texture/texture.h"
#include "gl/texture/texture_api.h"
#include "gl/texture/texture_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

constexpr uint32_t unit_count = shader::limits::max_combined_texture_units;

template <class T>
void rebind(Context& context, Ref<T>& binding, Ref<T> object) {
  binding = std::move(object);
  // Also when the object was bound already: this is how a context comes to see what another has changed.
  context.mark_dirty(Dirty::textures);
}

}  // namespace

void gen_textures(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::texture, count, names);
}

void delete_textures(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Texture>(context, count, names, [&](Texture& texture) {
    for (TextureUnit& unit : context.state<TextureState>().units) {
      Ref<Texture>& binding = unit.textures[texture.target()];
      if (binding == &texture) rebind(context, binding, {});
    }
    detach_from_bound_framebuffers(context, texture);
    if (texture.view().image) context.recorder().note_dropped(*texture.view().image);
  });
}

GLboolean is_texture(Context& context, GLuint name) { return find_object<Texture>(context, name) != nullptr; }

void active_texture(Context& context, GLenum unit) {
  if (unit - GL_TEXTURE0 >= unit_count) {
    return context.raise(GL_INVALID_ENUM, "texture is {}, but must be from GL_TEXTURE0 to GL_TEXTURE0 + {}",
                         EnumName{unit}, unit_count - 1);
  }
  context.state<TextureState>().active_unit = unit - GL_TEXTURE0;
}

void bind_texture(Context& context, GLenum target_name, GLuint name) {
  const std::optional<ImageTarget> target = parse_target(context, target_name);
  if (!target || target->kind != ImageTarget::Kind::texture) {
    return context.raise(GL_INVALID_ENUM, "target is {}, which is not a kind of texture", EnumName{target_name});
  }
  Ref<Texture> texture;
  if (name != 0) {
    texture =
        find_or_create_object<Texture>(context, name, UnusedName::allowed_outside_core, context.api(), target->target);
    if (!texture) return;
    if (texture->target() != target->target) {
      return context.raise(GL_INVALID_OPERATION, "target is {}, but texture {} was first bound to {}",
                           EnumName{target_name}, name, EnumName{texture->info().name});
    }
  }
  TextureState& state = context.state<TextureState>();
  rebind(context, state.units[state.active_unit].textures[target->target], std::move(texture));
}

// Every use of a generated sampler name creates the object, even glIsSampler (GL 4.6 core, 8.2).
void gen_samplers(Context& context, GLsizei count, GLuint* names) {
  if (!check_name_count(context, count) || !names) return;
  for (GLuint& name : std::span(names, count)) name = create_object<Sampler>(context)->name();
}

void delete_samplers(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Sampler>(context, count, names, [&](Sampler& sampler) {
    for (TextureUnit& unit : context.state<TextureState>().units) {
      if (unit.sampler == &sampler) rebind(context, unit.sampler, {});
    }
  });
}

GLboolean is_sampler(Context& context, GLuint name) { return find_object<Sampler>(context, name) != nullptr; }

void bind_sampler(Context& context, GLuint unit, GLuint name) {
  if (!check_index(context, "unit", unit, unit_count)) return;
  Ref<Sampler> sampler = find_object<Sampler>(context, name);
  if (name != 0 && !sampler) return raise_unknown_name(context, NameSpace::sampler, name);
  rebind(context, context.state<TextureState>().units[unit].sampler, std::move(sampler));
}

}  // namespace tessera::gl
