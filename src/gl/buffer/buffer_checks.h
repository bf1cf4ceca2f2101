#pragma once

// For the commands that take arguments from a buffer, or put results there. Each raises its error and returns false.
#include "gl/buffer/buffer.h"
#include "gl/types.h"

namespace tessera::gl {

bool check_word_aligned(Context& context, const char* argument, int64_t value);
bool check_unmapped(Context& context, const Buffer& buffer);
// GL_INVALID_OPERATION unless the buffer has these bytes, and is not mapped.
bool check_usable(Context& context, const Buffer& buffer, size_t offset, size_t size);
// The same, where `buffer` is what is bound to `target`, or null.
bool check_readable(Context& context, const Buffer* buffer, GLenum target, size_t offset, size_t size);

}  // namespace tessera::gl
