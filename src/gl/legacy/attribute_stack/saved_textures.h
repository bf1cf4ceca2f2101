#pragma once

#include <cstdint>
#include <vector>

#include "gl/texture/texture.h"

namespace tessera::gl {

// What GL_TEXTURE_BIT saves of textures: which are bound to each unit, and the parameters of those and of the defaults.
class SavedTextures {
 public:
  explicit SavedTextures(Context& context);
  void restore(Context& context) const;

 private:
  struct Parameters {
    explicit Parameters(const Texture& texture);
    void restore(Context& context, Texture& texture) const;

    SamplerParameters sampler;
    LegacyTextureParameters legacy;
    ViewParameters view;
  };

  struct Binding {
    uint32_t unit;
    Ref<Texture> texture;
    Parameters parameters;
  };

  struct Default {
    TextureTarget target;
    Parameters parameters;
  };

  void restore_bindings(Context& context) const;
  void restore_defaults(Context& context) const;

  std::vector<Binding> bindings_;  // By unit, then target.
  std::vector<Default> defaults_;
};

}  // namespace tessera::gl
