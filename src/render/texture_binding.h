#pragma once

#include "kernels/texture_descriptor.h"
#include "render/texture_view.h"

namespace tessera::render {

// A view and a sampler, in the form that kernels take.
struct TextureBinding {
  kernels::SamplerKey key;
  kernels::TextureDescriptor descriptor;

  // What the descriptor points into; at most one is set. A draw must use it, and prepare the image to be read.
  Image* image = nullptr;
  BufferStorage* storage = nullptr;
};

// For a buffer texture, this holds only until the buffer gets new storage.
TextureBinding bind_texture(const TextureView& view, const kernels::SamplerState& sampler);

}  // namespace tessera::render
