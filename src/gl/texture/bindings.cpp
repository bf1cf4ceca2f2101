#include <optional>
#include <utility>

#include "gl/checks.h"
#include "gl/framebuffer/framebuffer_state.h"
#include "gl/names.h"
#include "gl/state_rows.h"
#include "gl/texture/lookup.h"
#include "gl/texture/texture_api.h"
#include "gl/texture/texture_state.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

template <class T>
void rebind(Context& context, Ref<T>& binding, Ref<T> object) {
  if (binding != object) begin_change(context, Dirty::textures);
  binding = std::move(object);
  // Also when the object was bound already: this is how a context comes to see what another has changed.
  context.mark_dirty(Dirty::textures);
}

void bind_to_target(Context& context, uint32_t unit, GLenum target_name, GLuint name) {
  const std::optional<TextureTarget> target = parse_texture_target(context, target_name);
  if (!target) return;
  Ref<Texture> texture = name != 0 ? find_texture_to_bind(context, name, *target) : nullptr;
  if (texture || name == 0)
    rebind(context, context.state<TextureState>().unit_to_bind(unit).textures[*target], std::move(texture));
}

void bind_to_own_target(Context& context, uint32_t unit, GLuint name) {
  auto& bindings = context.state<TextureState>().unit_to_bind(unit).textures;
  if (name == 0) {
    for (Ref<Texture>& binding : bindings) rebind(context, binding, {});
  } else if (const Ref<Texture> texture = checked_object<Texture>(context, name)) {
    rebind(context, bindings[texture->target()], texture);
  }
}

}  // namespace

void gen_textures(Context& context, GLsizei count, GLuint* names) {
  generate_names(context, NameSpace::texture, count, names);
}

void create_textures(Context& context, GLenum target_name, GLsizei count, GLuint* names) {
  if (const std::optional<TextureTarget> target = parse_texture_target(context, target_name)) {
    create_objects<Texture>(context, count, names, context.api(), *target);
  }
}

void delete_textures(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Texture>(context, count, names, [&](Texture& texture) {
    TextureState& state = context.state<TextureState>();
    for (TextureUnit& unit : state.used_units()) {
      Ref<Texture>& binding = unit.textures[texture.target()];
      if (binding == &texture) rebind(context, binding, {});
    }
    for (ImageUnit& unit : state.image_units) {
      if (unit.texture != &texture) continue;
      unit = {};
      context.mark_dirty(Dirty::textures);
    }
    detach_from_bound_framebuffers(context, texture);
    texture.note_dropped(context.recorder());
  });
}

GLboolean is_texture(Context& context, GLuint name) { return has_object(context, Texture::name_space, name); }

void active_texture(Context& context, GLenum name) {
  if (const auto unit = parse_texture_unit(context, name)) context.state<TextureState>().active_unit = *unit;
}

void bind_texture(Context& context, GLenum target, GLuint name) {
  bind_to_target(context, context.state<TextureState>().active_unit, target, name);
}

void bind_multi_texture(Context& context, GLenum unit_name, GLenum target, GLuint name) {
  if (const auto unit = parse_texture_unit(context, unit_name)) bind_to_target(context, *unit, target, name);
}

void bind_texture_unit(Context& context, GLuint unit, GLuint name) {
  if (check_index(context, "unit", unit, texture_unit_count)) bind_to_own_target(context, unit, name);
}

void bind_textures(Context& context, GLuint first, GLsizei count, const GLuint* names) {
  bind_each(context, first, count, names, texture_unit_count, bind_to_own_target);
}

// Every use of a generated sampler name creates the object, even glIsSampler (GL 4.6 core, 8.2).
void gen_samplers(Context& context, GLsizei count, GLuint* names) { create_objects<Sampler>(context, count, names); }

void delete_samplers(Context& context, GLsizei count, const GLuint* names) {
  delete_objects<Sampler>(context, count, names, [&](Sampler& sampler) {
    for (TextureUnit& unit : context.state<TextureState>().used_units()) {
      if (unit.sampler == &sampler) rebind(context, unit.sampler, {});
    }
  });
}

GLboolean is_sampler(Context& context, GLuint name) { return has_object(context, Sampler::name_space, name); }

void bind_sampler(Context& context, GLuint unit, GLuint name) {
  if (!check_index(context, "unit", unit, texture_unit_count)) return;
  Ref<Sampler> sampler = find_object<Sampler>(context, name);
  if (name != 0 && !sampler) return raise_unknown_name(context, NameSpace::sampler, name);
  rebind(context, context.state<TextureState>().unit_to_bind(unit).sampler, std::move(sampler));
}

void bind_samplers(Context& context, GLuint first, GLsizei count, const GLuint* names) {
  bind_each(context, first, count, names, texture_unit_count, bind_sampler);
}

void texture_barrier(Context& context) { context.recorder().texture_barrier(); }

}  // namespace tessera::gl
