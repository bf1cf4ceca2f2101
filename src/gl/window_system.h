#pragma once

// All that EGL, GLX and OSMesa need from the GL layer. Functions that allocate may throw std::bad_alloc.
#include <cstdint>

#include "base/ref.h"
#include "gl/context_config.h"
#include "gl/drawable.h"

namespace tessera::render {
class Recorder;
}

namespace tessera::gl {

class Context;

// `share` may be null.
Context* create_context(const ContextConfig& config, Context* share);
// The context must not be current on any thread.
void destroy_context(Context* context);

// Releases the calling thread's context, if any, and binds `context`, if not null. Null drawables leave the context
// with no default framebuffer. The caller makes sure that a context is current on one thread at most.
void make_current(Context* context, Drawable* draw, Drawable* read);

// These take a context that is current on the calling thread.
void flush(Context& context);
void finish(Context& context);
// For commands of the platform's own, which then come after all that the program has issued.
render::Recorder& recorder_of(Context& context);
// Picks up any images that the context's drawables have replaced. Costs little if there are none.
void reattach_drawables(Context& context);

// The groups of glPushAttrib's `mask`, between compatibility contexts that no other thread uses. `to` is not current.
void copy_context_state(Context& from, Context& to, uint32_t mask);

// A point in a context's commands. Any thread may wait for it, also after the context is gone.
class Fence : public RefCounted {
 public:
  // Whether the commands before the fence have finished, within the timeout. Zero only polls.
  virtual bool wait(uint64_t timeout_nanoseconds) = 0;
};
Ref<Fence> insert_fence(Context& context);

const char* renderer_name();  // GL_RENDERER.
// What textures and buffers may take: the machine's own memory.
uint64_t total_memory_bytes();

// The address of any command in gl.xml, the same for every context; null for other names.
void* get_proc_address(const char* name);

}  // namespace tessera::gl
