#pragma once

#include <utility>

#include "gl/object.h"
#include "gl/window_system.h"

namespace tessera::gl {

// A GLsync is the object's name dressed as a pointer, so a stale one is refused rather than followed.
class Sync : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::sync;

  Sync(GLuint name, Ref<Fence> fence) : Object(GL_SYNC_FENCE, name), fence(std::move(fence)) {}

  const Ref<Fence> fence;
};

// Raises GL_INVALID_VALUE and gives null if `handle` is not a sync object.
Ref<Sync> checked_sync(Context& context, const void* handle);

}  // namespace tessera::gl
