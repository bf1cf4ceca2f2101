#include "gl/buffer/lookup.h"

#include "gl/names.h"

namespace tessera::gl {

void raise_bad_buffer_target(Context& context, GLenum target) {
  context.raise(GL_INVALID_ENUM, "target {} is not a buffer target", EnumName{target});
}

void raise_unbound(Context& context, GLenum error, GLenum target) {
  context.raise(error, "no buffer is bound to {}", EnumName{target});
}

Ref<Buffer> checked_named_buffer(Context& context, BufferName name) {
  if (name.kind == BufferName::Kind::existing || name.value == 0) return checked_object<Buffer>(context, name.value);
  return find_or_create_object<Buffer>(context, name.value, UnusedName::allowed_outside_core);
}

}  // namespace tessera::gl
