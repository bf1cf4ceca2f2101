#pragma once

// Tells a context's drawables what a window system has to know about.
namespace tessera::gl {

class Context;

void tell_surface_of_flush(Context& context);
// After any change of the draw buffers or the read buffer.
void tell_surfaces_of_buffer_choice(Context& context);
void tell_surface_of_viewport(Context& context, int x, int y, int width, int height);

// Whether a default framebuffer still has images that its drawable has replaced.
bool has_stale_surface_images(Context& context);

}  // namespace tessera::gl
