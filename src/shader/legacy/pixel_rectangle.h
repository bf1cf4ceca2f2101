#pragma once

#include <array>
#include <cstdint>

#include "base/ref.h"
#include "shader/limits.h"

namespace tessera::ir {
template <class T>
class Typed;
}

// The code behind glDrawPixels, glCopyPixels and glBitmap, which draw a rectangle whose fragments look their pixels up
// in a texture.
namespace tessera::shader {

class Module;
class StageStorage;

// The unit of that texture, which is past those that applications have.
inline constexpr uint32_t pixel_texture_unit = limits::max_combined_texture_units;

// The indices of StateKind::pixel_rectangle.
namespace rectangle_value {
constexpr uint16_t source_corners = 0;  // Left, bottom, right and top in the texture, in texels.
constexpr uint16_t depth_and_fog = 1;
constexpr uint16_t color = 2;
constexpr uint16_t secondary_color = 3;
constexpr uint16_t texture_coordinates = 4;  // One for each set.
constexpr uint16_t count = texture_coordinates + limits::max_texture_coordinates;
}  // namespace rectangle_value

// A vertex stage with no attributes, for a triangle strip of four vertices that fills the viewport.
Ref<const Module> make_pixel_rectangle_stage();

// In the fragment stage that follows it.
std::array<ir::Typed<float>, 4> look_up_pixel(StageStorage& storage);

}  // namespace tessera::shader
