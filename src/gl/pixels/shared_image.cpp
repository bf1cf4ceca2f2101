#include "gl/pixels/shared_image.h"

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "base/process_mutex.h"
#include "gl/framebuffer/renderbuffer.h"
#include "gl/names.h"
#include "gl/texture/texture.h"

namespace tessera::gl {
namespace {

using Fault = ExportedImage::Fault;

struct PublishedImages {
  ProcessMutex mutex;
  std::unordered_map<const void*, std::shared_ptr<const StoredImage>> by_handle;
};

PublishedImages& published() {
  static auto* instance = new PublishedImages;
  return *instance;
}

ExportedImage refuse(Fault fault, const char* reason) { return {.fault = fault, .reason = reason}; }

ExportedImage export_layer(StoredImage image, uint32_t layer, std::atomic<Sharing>& sharing) {
  if (sharing == Sharing::imported) return refuse(Fault::already_imported, "the object's storage is an image already");
  if (!image.storage || image.samples != 0) return refuse(Fault::bad_object, "the object is empty or multisample");
  if (layer >= image.layers()) return refuse(Fault::bad_object, "the slice is past the depth of the level");
  sharing = Sharing::exported;
  image.keep_layer(layer);
  return {std::make_shared<const StoredImage>(std::move(image))};
}

// EGL 1.5, 3.9.
ExportedImage export_texture(Context& context, const ImageSource& source) {
  constexpr TextureTarget targets[] = {TextureTarget::texture_2d, TextureTarget::texture_3d, TextureTarget::cube};
  const Ref<Texture> texture = find_object<Texture>(context, source.name);
  if (!texture || texture->target() != targets[static_cast<size_t>(source.kind)]) {
    return refuse(Fault::bad_object, "the buffer is not the name of a texture of that kind");
  }
  const bool is_lone_first_level = source.level == 0 && texture->level(0) && !texture->image(0, 1);
  if (!is_lone_first_level && !texture->has_complete_levels(texture->sampler)) {
    return refuse(Fault::bad_object, "the texture is not complete");
  }
  const bool is_face = source.kind == ImageSource::Kind::cube_face;
  const StoredImage image = texture->image(is_face ? source.layer : 0, source.level);
  if (!image) return refuse(Fault::bad_level, "the texture has no such level");
  return export_layer(image, is_face ? 0 : source.layer, texture->sharing);
}

}  // namespace

ExportedImage export_image(Context& context, const ImageSource& source) {
  if (source.kind != ImageSource::Kind::renderbuffer) return export_texture(context, source);
  const Ref<Renderbuffer> renderbuffer = find_object<Renderbuffer>(context, source.name);
  if (!renderbuffer) return refuse(Fault::bad_object, "the buffer is not the name of a renderbuffer");
  return export_layer(renderbuffer->image(), 0, renderbuffer->sharing);
}

void publish_image(const void* handle, std::shared_ptr<const StoredImage> image) {
  const std::lock_guard lock(published().mutex);
  published().by_handle.emplace(handle, std::move(image));
}

void withdraw_image(const void* handle) {
  const std::lock_guard lock(published().mutex);
  published().by_handle.erase(handle);
}

std::shared_ptr<const StoredImage> find_published_image(Context& context, const void* handle) {
  {
    const std::lock_guard lock(published().mutex);
    const auto found = published().by_handle.find(handle);
    if (found != published().by_handle.end()) return found->second;
  }
  context.raise(GL_INVALID_VALUE, "image is {}, which is not an EGL image", handle);
  return nullptr;
}

}  // namespace tessera::gl
