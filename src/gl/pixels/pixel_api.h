#pragma once

#include "gl/pixels/box.h"
#include "gl/values.h"

namespace tessera::gl {

// GL: PixelStore[if] -> $0, $1...
void pixel_store(Context& context, GLenum pname, InputValues value);
void clamp_color(Context& context, GLenum target, GLenum clamp);
// GL: ReadPixels -> {$0, $1, 0, {$2, $3, 1}}, {$4, $5, $6}
// GL: ReadnPixels -> {$0, $1, 0, {$2, $3, 1}}, {$4, $5, {$7, $6}}
void read_pixels(Context& context, const Box& area, const PixelArguments& pixels);

}  // namespace tessera::gl
