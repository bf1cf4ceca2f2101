#pragma once

#include "kernels/blend.h"
#include "kernels/texel.h"

namespace tessera::kernels {

// The equations of KHR_blend_equation_advanced. Both colours, and the result, are premultiplied by their alphas.
Color blend_advanced(AdvancedBlend equation, const Color& source, const Color& destination);

}  // namespace tessera::kernels
