#pragma once

#include <array>
#include <cstdint>

#include "base/enum_array.h"
#include "base/ref.h"
#include "gl/chapter.h"
#include "ir/shader.h"
#include "shader/limits.h"

namespace tessera::gl {

class Sampler;
class Texture;

struct TextureUnit {
  EnumArray<ir::TextureTarget, Ref<Texture>> textures{};  // Null stands for the target's default texture.
  Ref<Sampler> sampler;
};

class TextureState : public ChapterState {
 public:
  static constexpr Chapter chapter = Chapter::textures;

  TextureState();
  ~TextureState() override;
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;

  Texture& bound(uint32_t unit, ir::TextureTarget target);
  Texture& bound(ir::TextureTarget target) { return bound(active_unit, target); }
  Texture& proxy(ir::TextureTarget target);

  std::array<TextureUnit, shader::limits::max_combined_texture_units> units;
  uint32_t active_unit = 0;
  bool seamless_cube_maps = false;

 private:
  // Both are made when first needed.
  EnumArray<ir::TextureTarget, Ref<Texture>> defaults_;
  EnumArray<ir::TextureTarget, Ref<Texture>> proxies_;
};

// Gives the recorder a texture and a sampler for each sampler of the current program, if they may have changed.
void flush_texture_state(Context& context);

}  // namespace tessera::gl
