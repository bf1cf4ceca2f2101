#include "gl/texture/texture_state.h"

#include <span>

#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/attribute_stack/saved_textures.h"
#include "gl/legacy/fixed_function/texturing_state.h"
#include "gl/program/program_state.h"
#include "gl/state_rows.h"
#include "gl/texture/texture.h"
#include "render/recorder.h"
#include "shader/legacy/pixel_rectangle.h"

namespace tessera::gl {
namespace {

constexpr uint16_t target_bit(TextureTarget target) { return 1 << static_cast<unsigned>(target); }

template <TextureTarget target>
constexpr Capability enable_row(GLenum name) {
  const auto read = [](Context& context, GLuint) {
    const TextureState& state = context.state<TextureState>();
    return state.active_unit < state.enabled_targets.size() &&
           (state.enabled_targets[state.active_unit] & target_bit(target)) != 0;
  };
  const auto write = [](Context& context, GLuint, bool enabled) {
    TextureState& state = context.state<TextureState>();
    if (state.active_unit >= state.enabled_targets.size()) {
      return context.raise(GL_INVALID_OPERATION, "the active texture unit is {}, but fixed function has only {}",
                           state.active_unit, state.enabled_targets.size());
    }
    update_bit(context, state.enabled_targets[state.active_unit], static_cast<uint32_t>(target), enabled,
               Dirty::textures);
  };
  return only(fixed_function_apis, Capability{name, read, write});
}

constexpr Capability texture_capabilities[] = {
    enable_row<TextureTarget::texture_1d>(GL_TEXTURE_1D),
    enable_row<TextureTarget::texture_2d>(GL_TEXTURE_2D),
    enable_row<TextureTarget::texture_3d>(GL_TEXTURE_3D),
    enable_row<TextureTarget::cube>(GL_TEXTURE_CUBE_MAP),
    enable_row<TextureTarget::rectangle>(GL_TEXTURE_RECTANGLE),
    flag_row<&TextureState::seamless_cube_maps, Dirty::textures>(GL_TEXTURE_CUBE_MAP_SEAMLESS),
};

void set_texture(render::Recorder& recorder, uint32_t slot, const Texture& texture, const SamplerParameters& sampling) {
  render::TextureView view = texture.view(sampling);
  if (!view.image) return recorder.set_texture(slot, view, {});
  view.skips_srgb_decoding = !sampling.decodes_srgb && linear_twin(view.format) != view.format;
  recorder.set_texture(slot, view, sampling);
}

}  // namespace

TextureState::TextureState(Api api) : api_(api) {}
TextureState::~TextureState() = default;
std::span<const Capability> TextureState::capabilities() const { return texture_capabilities; }

void TextureState::describe_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_TEXTURE_BIT | GL_ENABLE_BIT)) saved.keep(Dirty::textures, enabled_targets);
  if (!saved.has(GL_TEXTURE_BIT)) return;
  saved.keep(Dirty::none, active_unit);
  saved.on_push([](Context& context) {
    return [textures = SavedTextures(context)](Context& context) { textures.restore(context); };
  });
}

Texture& TextureState::default_texture(TextureTarget target) {
  if (!defaults_[target]) defaults_[target] = make_ref<Texture>(0, api_, target);
  return *defaults_[target];
}

Texture& TextureState::proxy(TextureTarget target) {
  if (!proxies_[target]) proxies_[target] = make_ref<Texture>(0, api_, target, /*is_proxy=*/true);
  return *proxies_[target];
}

const Texture* enabled_texture(Context& context, uint32_t unit) {
  using enum TextureTarget;
  TextureState& state = context.state<TextureState>();
  if (state.enabled_targets[unit] == 0) return nullptr;
  for (const TextureTarget target : {cube, texture_3d, rectangle, texture_2d, texture_1d}) {
    if (!(state.enabled_targets[unit] & target_bit(target))) continue;
    const Texture& texture = state.bound(unit, target);
    return texture.view(effective_sampler(context, unit, texture)).image ? &texture : nullptr;
  }
  return nullptr;
}

const SamplerParameters& effective_sampler(Context& context, uint32_t unit, const Texture& texture) {
  const Sampler* sampler = context.state<TextureState>().unit(unit).sampler.get();
  return sampler ? sampler->parameters : texture.sampler;
}

void flush_texture_state(Context& context, const Executable& program) {
  TextureState& state = context.state<TextureState>();
  const auto& slots = program.samplers;
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    const auto& [target, unit, is_sampled] = slots[slot];
    if (!is_sampled || unit == shader::pixel_texture_unit) continue;
    const Texture& texture = state.bound(unit, target);
    SamplerParameters sampling = effective_sampler(context, unit, texture);
    sampling.seamless |= state.seamless_cube_maps || context.api() == Api::es;
    if (context.has_fixed_function()) sampling.lod_bias += context.state<TexturingState>().environment(unit).lod_bias;
    set_texture(context.recorder(), slot, texture, sampling);
  }
  for (uint32_t slot = 0; slot < program.images.size(); ++slot) {
    const auto& [target, unit, is_used] = program.images[slot];
    if (is_used) context.recorder().set_image(slot, state.image_units[unit].view(target));
  }
}

void flush_texture_state(Context& context) {
  if (context.is_dirty(Dirty::textures)) flush_texture_state(context, context.state<ProgramState>().drawn());
}

}  // namespace tessera::gl
