#include "bench/scene.h"

namespace tessera::bench {

std::span<const SceneInfo> all_scenes() {
  constexpr Size hd{1280, 720};
  static constexpr SceneInfo scenes[] = {
      {"layers", {1920, 1080}, make_layers, "six rotated, blended, bilinear layers"},
      {"objects", hd, make_objects, "150 objects, two trilinear maps, four GGX lights"},
      {"mesh", hd, make_big_mesh, "one lit mesh of two million triangles"},
      {"draws", hd, make_small_draws, "10,000 draws, each changing a uniform and a texture"},
      {"shadows", hd, make_shadows, "a filtered 2048x2048 shadow map, with 4x multisampling"},
      {"raymarch", {640, 360}, make_raymarch, "a ray-marched distance field"},
      {"tiny", {84, 84}, make_tiny, "30 textured objects"},
      {"volume", {512, 512}, make_volume, "a ray-cast 3D texture"},
      {"compute",
       {512, 512},
       make_shared_memory,
       "a tiled matrix product and a reduction, with shared memory and barriers"},
      {"images", hd, make_images, "three compute passes that load and store images"},
      {"atomics", {256, 256}, make_atomics, "a histogram, a compacted list and a density map of a million points"},
      {"deferred", hd, make_deferred, "deferred shading, half-float and sRGB targets, a blur"},
      {"particles", hd, make_particles, "50,000 instanced, blended, discarding particles"},
      {"lines", hd, make_lines, "200,000 short lines"},
      {"points", hd, make_points, "a million points"},
      {"upload", hd, make_upload, "upload 2048x2048 texels, make mipmaps, draw"},
      {"interface", hd, make_interface, "a 2D desktop: small quads, text, scissors, no depth buffer", Profile::core,
       Target::Depth::none},
      {"terrain", hd, make_terrain, "a landscape tessellated by distance, with facets from a geometry shader"},
      {"feedback", hd, make_feedback, "300,000 particles moved by transform feedback, and drawn"},
      {"indirect", hd, make_indirect, "20,000 lit objects in one multi-draw-indirect"},
      {"lists", hd, make_display_lists, "600 lit objects from display lists", Profile::compatibility},
      {"immediate", hd, make_immediate_mode, "140,000 lit vertices between glBegin and glEnd", Profile::compatibility},
  };
  return scenes;
}

}  // namespace tessera::bench
