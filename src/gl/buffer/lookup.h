#pragma once

// From the arguments that choose a buffer to the object. Each of these raises an error and gives null if there is none.
#include "gl/buffer/buffer_name.h"
#include "gl/buffer/buffer_state.h"
#include "gl/context.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {

[[gnu::cold]] void raise_bad_buffer_target(Context& context, GLenum target);
[[gnu::cold]] void raise_unbound(Context& context, GLenum error, GLenum target);

[[gnu::always_inline]] inline Ref<Buffer>* checked_binding_point(Context& context, GLenum target) {
  auto& bound = context.state<BufferState>().bound;
  switch (context.admits(target) ? target : GL_NONE) {
    case GL_ARRAY_BUFFER: return &bound[BufferTarget::array];
    case GL_ELEMENT_ARRAY_BUFFER: return &context.state<VertexState>().array->index_buffer;
    case GL_COPY_READ_BUFFER: return &bound[BufferTarget::copy_read];
    case GL_COPY_WRITE_BUFFER: return &bound[BufferTarget::copy_write];
    case GL_PIXEL_PACK_BUFFER: return &bound[BufferTarget::pixel_pack];
    case GL_PIXEL_UNPACK_BUFFER: return &bound[BufferTarget::pixel_unpack];
    case GL_TEXTURE_BUFFER: return &bound[BufferTarget::texture];
    case GL_TRANSFORM_FEEDBACK_BUFFER: return &bound[BufferTarget::feedback];
    case GL_UNIFORM_BUFFER: return &bound[BufferTarget::uniform];
    case GL_ATOMIC_COUNTER_BUFFER: return &bound[BufferTarget::atomic_counter];
    case GL_DISPATCH_INDIRECT_BUFFER: return &bound[BufferTarget::dispatch_indirect];
    case GL_DRAW_INDIRECT_BUFFER: return &bound[BufferTarget::draw_indirect];
    case GL_PARAMETER_BUFFER: return &bound[BufferTarget::parameter];
    case GL_QUERY_BUFFER: return &bound[BufferTarget::query];
    case GL_SHADER_STORAGE_BUFFER: return &bound[BufferTarget::shader_storage];
    default: raise_bad_buffer_target(context, target); return nullptr;
  }
}

Ref<Buffer> checked_named_buffer(Context& context, BufferName name);

[[gnu::always_inline]] inline Found<Buffer> checked_buffer(Context& context, BufferName name,
                                                           GLenum error_if_unbound = GL_INVALID_OPERATION) {
  if (name.kind != BufferName::Kind::bound_to) return checked_named_buffer(context, name);
  const Ref<Buffer>* bound = checked_binding_point(context, name.value);
  if (bound && *bound) return **bound;
  if (bound) raise_unbound(context, error_if_unbound, name.value);
  return nullptr;
}

}  // namespace tessera::gl
