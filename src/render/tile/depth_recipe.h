#pragma once

#include <optional>
#include <span>

#include "render/bins.h"

// Most of a shadow map is ground and walls, which are drawn again each frame just as they were. A tile that is cleared
// and then gets only depth is a function of its few triangles, so if those have not changed, its texels are right
// already.
namespace tessera::render {

// Nothing if the segments do more than write depth, or have so many triangles that they are better drawn than hashed.
std::optional<TileRecipe> depth_recipe(const PackedTexel& clear_value, std::span<const Segment* const> segments);

}  // namespace tessera::render
