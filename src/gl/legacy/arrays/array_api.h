#pragma once

// The legacy vertex arrays (GL 4.6 compatibility, 10.3, 10.4 and 10.5).
#include "gl/types.h"

namespace tessera::gl {

// `array` is as glEnableClientState names it.
// GL: VertexPointer -> GL_VERTEX_ARRAY, $0, $1, $2, $3
// GL: NormalPointer -> GL_NORMAL_ARRAY, 3, $0, $1, $2
// GL: ColorPointer -> GL_COLOR_ARRAY, $0, $1, $2, $3
// GL: SecondaryColorPointer -> GL_SECONDARY_COLOR_ARRAY, $0, $1, $2, $3
// GL: FogCoordPointer -> GL_FOG_COORD_ARRAY, 1, $0, $1, $2
// GL: IndexPointer -> GL_INDEX_ARRAY, 1, $0, $1, $2
// GL: EdgeFlagPointer -> GL_EDGE_FLAG_ARRAY, 1, GL_UNSIGNED_BYTE, $0, $1
// GL: TexCoordPointer -> GL_TEXTURE_COORD_ARRAY, $0, $1, $2, $3
// GL: VertexPointerEXT -> GL_VERTEX_ARRAY, $0, $1, $2, $4
// GL: NormalPointerEXT -> GL_NORMAL_ARRAY, 3, $0, $1, $3
// GL: ColorPointerEXT -> GL_COLOR_ARRAY, $0, $1, $2, $4
// GL: IndexPointerEXT -> GL_INDEX_ARRAY, 1, $0, $1, $3
// GL: EdgeFlagPointerEXT -> GL_EDGE_FLAG_ARRAY, 1, GL_UNSIGNED_BYTE, $0, $2
// GL: TexCoordPointerEXT -> GL_TEXTURE_COORD_ARRAY, $0, $1, $2, $4
// GL: PointSizePointerOES -> GL_POINT_SIZE_ARRAY_OES, 1, $0, $1, $2
void legacy_pointer(Context&, GLenum array, GLint size, GLenum type, GLsizei stride, const void* pointer);
// GL: EnableClientState -> $0, true
// GL: DisableClientState -> $0, false
void set_client_state(Context&, GLenum array, bool enabled);
void client_active_texture(Context&, GLenum unit);
void interleaved_arrays(Context&, GLenum format, GLsizei stride, const void* pointer);

// GL: LockArraysEXT
void lock_arrays(Context&, GLint first, GLsizei count);
// GL: UnlockArraysEXT
void unlock_arrays(Context&);

void array_element(Context&, GLint element);

}  // namespace tessera::gl
