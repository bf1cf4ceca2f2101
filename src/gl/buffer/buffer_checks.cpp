#include "gl/buffer/buffer_checks.h"

#include "gl/context.h"

namespace tessera::gl {

bool check_word_aligned(Context& context, const char* argument, int64_t value) {
  return value % 4 == 0 || context.reject(GL_INVALID_VALUE, "{} is {}, but must be a multiple of 4", argument, value);
}

bool check_unmapped(Context& context, const Buffer& buffer) {
  return !buffer.is_mapped_exclusively() || context.reject(GL_INVALID_OPERATION, "buffer {} is mapped", buffer.name());
}

bool check_usable(Context& context, const Buffer& buffer, size_t offset, size_t size) {
  if (!check_unmapped(context, buffer)) return false;
  return buffer.contains(offset, size) ||
         context.reject(GL_INVALID_OPERATION, "{} bytes at offset {} do not lie within buffer {}", size, offset,
                        buffer.name());
}

bool check_readable(Context& context, const Buffer* buffer, GLenum target, size_t offset, size_t size) {
  if (!buffer) return context.reject(GL_INVALID_OPERATION, "no buffer is bound to {}", EnumName{target});
  return check_usable(context, *buffer, offset, size);
}

}  // namespace tessera::gl
