#pragma once

// Which internal formats may stand for one another's bits.
#include "gl/pixels/internal_format.h"

namespace tessera::gl {

// GL 4.6 core, table 8.22. GL_NONE for a format that is compatible only with itself.
GLenum view_class(const InternalFormat& format);
bool are_view_compatible(const InternalFormat& a, const InternalFormat& b);

// The same, or one is compressed into blocks as large as the other's texels (GL 4.6 core, 18.3.3).
bool are_copy_compatible(const InternalFormat& a, const InternalFormat& b);

// GL 4.6 core, table 8.27. GL_NONE for a format that an image unit cannot have.
GLenum image_class(const InternalFormat& format);

}  // namespace tessera::gl
