#include "gl/texture/surface_texture.h"

#include "gl/names.h"
#include "gl/texture/texture.h"
#include "gl/texture/texture_state.h"
#include "gl/window_system.h"

namespace tessera::gl {
namespace {

// The formats with no alpha have a byte of padding in its place.
Format without_alpha(Format format) {
  return format == Format::rgba8 ? Format::rgb8 : format == Format::srgb8_alpha8 ? Format::srgb8 : format;
}

void replace_image(Context& context, Texture& texture, const StoredImage& image) {
  texture.import_image(recorder_of(context), image, /*is_immutable=*/false);
  context.mark_dirty(Dirty::textures | Dirty::framebuffer);
}

}  // namespace

SurfaceTexture::SurfaceTexture() = default;
SurfaceTexture::~SurfaceTexture() = default;

bool SurfaceTexture::bind(Context& context, render::Image& image, bool has_alpha) {
  const std::lock_guard lock(mutex_);
  Texture& texture = context.state<TextureState>().bound(TextureTarget::texture_2d);
  if (is_bound(context) || texture.immutable_levels() != 0) return false;
  flush(context);
  const render::ImageShape& shape = image.shape();
  const ImageSpec spec{.format = &internal_format_of(has_alpha ? shape.format : without_alpha(shape.format)),
                       .size = {static_cast<GLsizei>(shape.width), static_cast<GLsizei>(shape.height), 1}};
  replace_image(context, texture, {spec, ImageStorage(image)});
  texture_ = &texture;
  image_ = &image;
  return true;
}

void SurfaceTexture::release(Context* context) {
  const std::lock_guard lock(mutex_);
  if (context && is_bound(*context)) {
    replace_image(*context, *texture_, {});
    texture_->sharing = Sharing::none;
  }
  texture_ = nullptr;
}

bool SurfaceTexture::is_bound(Context& context) const {
  const bool exists = texture_ && (texture_->name() == 0 || unless_deleted(context, texture_));
  return exists && texture_->image(0, 0).storage[Aspect::color] == image_;
}

}  // namespace tessera::gl
