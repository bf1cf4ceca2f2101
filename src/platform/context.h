#pragma once

#include <atomic>
#include <optional>

#include "base/ref.h"
#include "gl/context_config.h"
#include "platform/config.h"
#include "platform/surface.h"
#include "platform/thread_claim.h"

namespace tessera::gl {
class Context;
}

namespace tessera::platform {

// A GL context as window systems see it. A thread keeps its current one alive after the program has destroyed it.
class Context : public RefCounted {
 public:
  // With no `config`, the context draws into any surface. `share` may be null.
  Context(const gl::ContextConfig& attributes, const Config* config, Context* share);
  ~Context() override;

  gl::Context& gl() const { return *gl_; }
  const gl::ContextConfig& attributes() const { return attributes_; }
  const Config* config() const { return config_; }
  bool can_draw_into(const Surface& surface) const { return !config_ || config_->is_compatible_with(surface.config()); }
  ThreadClaim& claim() { return claim_; }

  // Of its draw surface, while it is current with one on any thread.
  std::atomic<std::optional<Buffering>> buffering;

 private:
  gl::ContextConfig attributes_;
  const Config* config_;
  gl::Context* gl_;
  ThreadClaim claim_;
};

// What is current on a thread.
struct Binding {
  Ref<Context> context;
  Ref<Surface> draw;
  Ref<Surface> read;
  bool claims_surfaces = true;  // Unlike EGL, GLX lets several threads have a surface current.
};

const Binding& current_binding();
gl::Context* current_gl_context();  // Null if there is none.

// Replaces the calling thread's binding, which also ends when the thread does. If any part of `binding` is current on
// another thread, returns false and changes nothing.
[[nodiscard]] bool make_current(const Binding& binding);
void release_current();

// The two directions in which a program orders its drawing against the window system's.
void finish_current_context();
void load_current_surface();

}  // namespace tessera::platform
