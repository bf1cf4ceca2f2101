#pragma once

// EXT_multisampled_render_to_texture: draws go to hidden multisample images, which are resolved into the attached
// textures before anything can look at those.
#include <array>

#include "gl/framebuffer/framebuffer.h"

namespace tessera::gl {

struct ImplicitSamples {
  struct Point {
    StoredImage samples;  // Kept for the next frame.
    StoredImage texels;   // Defined while `samples` holds drawing that it lacks.
  };
  std::array<Point, point_count> points;
};

// Puts the hidden images, holding the textures' texels, in place of those in the status of the draw framebuffer.
void draw_to_implicit_samples(Context& context, FramebufferStatus& status);

void resolve_implicit_samples(Context& context);
// The same, if the texture is attached to the draw framebuffer.
void resolve_implicit_samples(Context& context, const Texture& texture);

}  // namespace tessera::gl
