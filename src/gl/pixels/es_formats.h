#pragma once

// OpenGL ES converts less than OpenGL does. These are its narrower rules; each raises its error if one is broken.
#include "gl/pixels/internal_format.h"

namespace tessera::gl {

struct ClientFormat;
struct ImageSpec;

// Sets the format of an image that glTexImage defines. An unsized one takes its size from the pixels.
bool choose_es_upload_format(Context& context, GLenum internal_format, const ClientFormat& client, ImageSpec& spec);
// The same for glCopyTexImage, where the size comes from the read buffer, whose format is `source`.
bool choose_es_copy_format(Context& context, GLenum internal_format, const InternalFormat& source, ImageSpec& spec);

bool check_es_upload(Context& context, const ClientFormat& client, const ImageSpec& image);
bool check_es_copy(Context& context, const InternalFormat& to, const InternalFormat& source);
bool check_es_read(Context& context, const ClientFormat& client, const InternalFormat& source);

}  // namespace tessera::gl
