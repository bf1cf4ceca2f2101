#pragma once

// For the commands that read their arguments from a buffer. Each raises its error and returns false.
#include "gl/buffer/buffer.h"
#include "gl/types.h"

namespace tessera::gl {

bool check_word_aligned(Context& context, const char* argument, int64_t value);
// `buffer` is what is bound to `target`, or null.
bool check_readable(Context& context, const Buffer* buffer, GLenum target, size_t offset, size_t size);

}  // namespace tessera::gl
