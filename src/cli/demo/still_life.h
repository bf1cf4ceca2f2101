#pragma once

#include "cli/kit/mesh.h"
#include "cli/kit/program.h"
#include "cli/kit/target.h"

namespace tessera::cli {

// A gold knot and polished balls on a mosaic floor, with soft shadows, reflections and 4x multisampling.
class StillLife {
 public:
  explicit StillLife(kit::Size size);

  // The camera and the knot move with time. The picture is composed for time zero.
  void draw(float seconds, kit::Picture& picture);

 private:
  void draw_shadow_map() const;
  void draw_floor_map() const;
  void draw_mirror_image() const;
  void draw_scene() const;
  void draw_through_lens() const;

  void use_lit_program(const kit::Program& program, const kit::mat4& view_projection, const kit::vec3& eye) const;
  void draw_floor(const kit::mat4& view_projection, const kit::vec3& eye, const kit::vec2& pixel_size) const;
  void draw_lit_objects(bool mirrored) const;
  void draw_objects(const kit::Program& program) const;

  kit::Size size_;
  kit::Target shadow_map_, floor_map_, mirror_image_, multisampled_, resolved_, canvas_;
  kit::Program shadow_program_, object_program_, tile_program_, lens_program_;
  kit::Mesh mosaic_, knot_, ball_;
  kit::ScreenTriangle screen_;

  // Of the frame being drawn.
  kit::vec3 eye_{};
  kit::mat4 view_projection_{};
  kit::mat4 knot_model_{};
};

}  // namespace tessera::cli
