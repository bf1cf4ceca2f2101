#pragma once

#include "ir/shader_ops.h"
#include "kernels/texture_descriptor.h"

namespace tessera::kernels {

// Emits a load, a store, an atomic or a query on an image unit (GL 4.6 core, 8.26). `descriptor` is as for sample().
// An access outside the image, or to a unit that is not valid, reads zero and writes nothing.
ir::Words access_image(const SamplerKey& key, ir::Pointer descriptor, const ir::ImageRequest& request);

}  // namespace tessera::kernels
