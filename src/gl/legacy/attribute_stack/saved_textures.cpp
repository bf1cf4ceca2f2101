#include "gl/legacy/attribute_stack/saved_textures.h"

#include <algorithm>

#include "gl/names.h"
#include "gl/state_rows.h"
#include "gl/texture/texture_state.h"

namespace tessera::gl {

SavedTextures::Parameters::Parameters(const Texture& texture)
    : sampler(texture.sampler), legacy(texture.legacy), view(texture.view_parameters()) {}

void SavedTextures::Parameters::restore(Context& context, Texture& texture) const {
  update(context, texture.sampler, sampler, Dirty::textures);
  texture.legacy = legacy;
  if (view == texture.view_parameters()) return;
  begin_change(context, Dirty::textures | Dirty::framebuffer);  // An attached level may move, as at glTexParameter.
  texture.set_view_parameters(context.recorder(), view);
}

SavedTextures::SavedTextures(Context& context) {
  TextureState& state = context.state<TextureState>();
  for (uint32_t unit = 0; unit < state.used_units().size(); ++unit) {
    for (const Ref<Texture>& texture : state.unit(unit).textures) {
      if (texture) bindings_.push_back({unit, texture, Parameters(*texture)});
    }
  }
  for (const Ref<Texture>& texture : state.default_textures()) {
    if (texture) defaults_.push_back({texture->target(), Parameters(*texture)});
  }
}

void SavedTextures::restore(Context& context) const {
  restore_bindings(context);
  restore_defaults(context);
}

void SavedTextures::restore_bindings(Context& context) const {
  TextureState& state = context.state<TextureState>();
  const uint32_t unit_count =
      std::max<uint32_t>(state.used_units().size(), bindings_.empty() ? 0 : bindings_.back().unit + 1);
  auto next = bindings_.begin();
  for (uint32_t unit = 0; unit < unit_count; ++unit) {
    auto& bound = state.unit_to_bind(unit).textures;
    EnumArray<TextureTarget, Texture*> wanted{};
    for (; next != bindings_.end() && next->unit == unit; ++next) {
      const Ref<Texture>& texture = next->texture;
      if (bound[texture->target()] != texture && !unless_deleted(context, texture)) continue;
      wanted[texture->target()] = texture.get();
      next->parameters.restore(context, *texture);
    }
    if (std::ranges::equal(bound, wanted, {}, &Ref<Texture>::get)) continue;
    begin_change(context, Dirty::textures);
    std::ranges::copy(wanted, bound.begin());
  }
}

void SavedTextures::restore_defaults(Context& context) const {
  TextureState& state = context.state<TextureState>();
  for (const auto& [target, parameters] : defaults_) parameters.restore(context, state.default_texture(target));
  // Those that were first needed after the push return to how they began.
  for (const Ref<Texture>& texture : state.default_textures()) {
    if (texture && std::ranges::count(defaults_, texture->target(), &Default::target) == 0)
      Parameters(Texture(0, context.api(), texture->target())).restore(context, *texture);
  }
}

}  // namespace tessera::gl
