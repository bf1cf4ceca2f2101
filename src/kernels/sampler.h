#pragma once

#include "ir/shader_ops.h"
#include "kernels/texture_descriptor.h"

namespace tessera::kernels {

// Emits a texture lookup. `descriptor` points to a TextureDescriptor, and may be read anywhere in the kernel. Every
// access is in bounds, whatever the request's values are, in inactive lanes too. With `may_branch`, it skips texels
// that no lane needs. That suits a kernel's first lookups only: branches keep a long chain of them from overlapping.
ir::Words sample(const SamplerKey& key, ir::Pointer descriptor, const ir::TextureRequest& request,
                 bool may_branch = true);

}  // namespace tessera::kernels
