#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "base/enum_array.h"
#include "base/ref.h"
#include "gl/chapter.h"
#include "gl/context_config.h"
#include "gl/texture/image_units.h"
#include "ir/shader.h"
#include "shader/limits.h"

namespace tessera::gl {

class Executable;
class Sampler;
class Texture;
struct SamplerParameters;

inline constexpr uint32_t texture_unit_count = shader::limits::max_combined_texture_units;

struct TextureUnit {
  EnumArray<ir::TextureTarget, Ref<Texture>> textures{};  // Null stands for the target's default texture.
  Ref<Sampler> sampler;
};

class TextureState : public ChapterState {
 public:
  static constexpr Chapter chapter = Chapter::textures;

  explicit TextureState(Api api);
  ~TextureState() override;
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  Texture& bound(uint32_t unit, ir::TextureTarget target) {
    Texture* texture = units_[unit].textures[target].get();
    return texture ? *texture : default_texture(target);
  }
  Texture& bound(ir::TextureTarget target) { return bound(active_unit, target); }
  Texture& default_texture(ir::TextureTarget target);
  // Null for each that has not been needed yet.
  const EnumArray<ir::TextureTarget, Ref<Texture>>& default_textures() const { return defaults_; }
  Texture& proxy(ir::TextureTarget target);

  const TextureUnit& unit(uint32_t index) const { return units_[index]; }
  TextureUnit& unit_to_bind(uint32_t index) {
    used_unit_count_ = std::max(used_unit_count_, index + 1);
    return units_[index];
  }
  // Nothing is bound to the others, which are most.
  std::span<TextureUnit> used_units() { return std::span(units_).first(used_unit_count_); }

  std::array<ImageUnit, shader::limits::max_image_units> image_units;
  uint32_t active_unit = 0;
  bool seamless_cube_maps = false;
  // What fixed function may sample: for each unit, a bit for each ir::TextureTarget.
  std::array<uint16_t, shader::limits::max_fixed_function_texture_units> enabled_targets{};

 private:
  Api api_;
  std::array<TextureUnit, texture_unit_count> units_;
  uint32_t used_unit_count_ = 0;
  // Both are made when first needed.
  EnumArray<ir::TextureTarget, Ref<Texture>> defaults_;
  EnumArray<ir::TextureTarget, Ref<Texture>> proxies_;
};

// What fixed function samples on a unit: the texture of its enabled target that ranks highest. Null if no target is
// enabled or that texture is incomplete. Any change marks Dirty::textures.
const Texture* enabled_texture(Context& context, uint32_t unit);

// Those of the unit's sampler object, or else the texture's own.
const SamplerParameters& effective_sampler(Context& context, uint32_t unit, const Texture& texture);

// Gives the recorder what each sampler and image variable of the program reaches.
void flush_texture_state(Context& context, const Executable& program);
// The same for the program that draws, if anything may have changed.
void flush_texture_state(Context& context);

}  // namespace tessera::gl
