#pragma once

#include <array>

#include "kernels/texture.h"

// Access to single texels by their indices, for samplers and image units alike.
namespace tessera::kernels {

// An index that the target has and that is left unset counts as zero.
struct TexelName {
  std::array<ir::Int, 3> indices;  // The layer follows the last of a layer's own.
  ir::Int level;
  ir::Int sample;
};

struct TexelAddress {
  ir::Int offset;  // From Texture::texels(). Valid in every lane.
  ir::Mask exists;
};
TexelAddress find_texel(const Texture& texture, const TexelName& name);

// The four channels. Outside the texture, the texel is one whose bits are all zero.
ir::Words fetch_texel(const Texture& texture, const TexelName& name);

// Width first and layers last. `level` may be unset.
ir::Words query_size(const Texture& texture, ir::Int level);
ir::Words query_samples(const Texture& texture);

}  // namespace tessera::kernels
