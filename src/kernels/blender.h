#pragma once

#include "kernels/blend.h"
#include "kernels/texel.h"

namespace tessera::kernels {

// What the state does not read may be left unset.
struct BlendInputs {
  ir::Words source;         // The shader's output: the bits of floats, or integers for an integer format.
  ir::Words second_source;  // See reads_second_source().
  Color constant;           // See reads_blend_constant().
  ir::Words stored;         // The texel's words. See reads_destination().
};

// The words of the new texel, after clamping, blending or the logic op, the sRGB curve and the write mask.
// `state` is normalised.
ir::Words blend(const BlendState& state, Format format, const BlendInputs& inputs);

}  // namespace tessera::kernels
