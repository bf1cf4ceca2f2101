#include "gl/debug/device_failures.h"

#include <utility>

#include "render/device.h"

namespace tessera::gl {

bool notice_loss(Context& context) {
  return context.device().is_lost() && !std::exchange(context.mode().is_lost, true);
}

void raise_failures_of_device(Context& context) {
  if (notice_loss(context)) context.raise(GL_CONTEXT_LOST, "a shader ran for too long, and the context has been lost");
  if (context.device().take_out_of_memory()) {
    context.raise(GL_OUT_OF_MEMORY, "an earlier command was abandoned for lack of memory");
  }
}

}  // namespace tessera::gl
