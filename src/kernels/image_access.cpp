#include "kernels/image_access.h"

#include "base/check.h"
#include "kernels/cube_map.h"
#include "kernels/stage_environment.h"
#include "kernels/texel.h"
#include "kernels/texel_fetch.h"

namespace tessera::kernels {

using namespace ir;

namespace {

void write_texel(const Texture& image, const TexelName& name, const Words& channels) {
  const auto [offset, exists] = find_texel(image, name);
  store_texel(image.layout, image.texels(), offset, pack_texel(image.layout, channels), exists);
}

UInt update_texel(const Texture& image, const TexelName& name, const Atomic& operation) {
  // The result is undefined if the unit's format is not the shader's, but memory must stay safe.
  if (image.layout.bytes != 4) return 0;
  const auto [offset, exists] = find_texel(image, name);
  return select(exists, atomic(image.texels(), offset, operation, exists, sharing_in_pool()), 0);
}

Words query_image_size(const Texture& image, TextureTarget declared) {
  Words size = query_size(image, {});
  if (declared == TextureTarget::cube_array) size[2] /= cube_faces;
  return size;
}

}  // namespace

// Addresses follow the target that is bound, so a shader that declares another one stays in bounds.
Words access_image(const SamplerKey& key, Pointer descriptor, const ImageRequest& request) {
  if (key.format == Format::none) return {0, 0, 0, 0};
  const Texture image(key, descriptor, key.target, Access::clustered);
  const TexelName name{.indices = request.coordinates, .sample = request.sample};
  switch (request.op) {
    case ImageOp::load: return fetch_texel(image, name);
    case ImageOp::store: write_texel(image, name, request.texel); return {0, 0, 0, 0};
    case ImageOp::atomic: return {update_texel(image, name, request.atomic), 0, 0, 0};
    case ImageOp::size: return query_image_size(image, request.target);
    case ImageOp::samples: return query_samples(image);
  }
  unreachable();
}

}  // namespace tessera::kernels
