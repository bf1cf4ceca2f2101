#pragma once

// Checks that textures, renderbuffers and reads share. Each raises its error if the argument is bad.
#include "gl/pixels/box.h"
#include "gl/pixels/internal_format.h"

namespace tessera::gl {

struct ClientFormat;
struct ImageSpec;

bool check_extent(Context& context, const Extent& size);
bool check_box(Context& context, const Box& box, const Box& whole, GLenum error = GL_INVALID_VALUE);
// GL 4.6 core, 8.7. Any box passes for a format that is not compressed.
bool check_whole_blocks(Context& context, const ImageSpec& image, const Box& box, GLenum error = GL_INVALID_OPERATION);
// Whether such pixels may be stored in the image.
bool check_upload(Context& context, const ClientFormat& client, const ImageSpec& image);
bool check_encodable(Context& context, const InternalFormat& format);
bool check_sample_limit(Context& context, GLsizei samples);

const InternalFormat* parse_renderable_format(Context& context, GLenum name);
const InternalFormat* parse_compressed_format(Context& context, const char* argument, GLenum name);

}  // namespace tessera::gl
