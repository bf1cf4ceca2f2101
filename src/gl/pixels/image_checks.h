#pragma once

// Checks that textures, renderbuffers and reads share. Each raises its error if the argument is bad.
#include "gl/pixels/box.h"
#include "gl/pixels/internal_format.h"

namespace tessera::gl {

bool check_extent(Context& context, const Extent& size);
bool check_sample_limit(Context& context, GLsizei samples);

const InternalFormat* parse_renderable_format(Context& context, GLenum name);
const InternalFormat* parse_compressed_format(Context& context, const char* argument, GLenum name);

}  // namespace tessera::gl
