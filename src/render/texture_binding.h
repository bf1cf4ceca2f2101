#pragma once

#include "kernels/texture_descriptor.h"
#include "render/texture_view.h"

namespace tessera::render {

// A view and a sampler, in the form that kernels take.
struct TextureBinding {
  kernels::SamplerKey key;
  kernels::TextureDescriptor descriptor;

  // What holds the texels; at most one is set. A draw must use it, and prepare the image to be read.
  Image* image = nullptr;
  BufferStorage* storage = nullptr;
};

// For a buffer texture, this holds only until the buffer gets new storage.
TextureBinding bind_texture(const TextureView& view, const kernels::SamplerState& sampler);

// For an image unit. The view has one level and the unit's format, and no swizzles. One layer or slice of a layered
// texture has the target of a texture that is only that layer. An empty view loads zeros and ignores stores.
TextureBinding bind_storage_image(TextureView view);

// Takes the place of prepare_to_read where a shader may store into the image. It makes every sample plane valid.
void prepare_for_stores(Image& image);

}  // namespace tessera::render
