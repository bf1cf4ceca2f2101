#include "gl/texture/texture.h"

#include <algorithm>

#include "render/recorder.h"

namespace tessera::gl {
namespace {

bool matches(const StoredImage* image, const ImageSpec& first, const Extent& size) {
  return image && image->format->is_stored_like(*first.format) && image->border == first.border && image->size == size;
}

StoredImage copy_of(render::Recorder& recorder, const StoredImage& image, uint32_t face, const ImageStorage& storage,
                    uint32_t storage_level) {
  StoredImage copy = image;
  copy.storage = storage;
  copy.level = storage_level;
  copy.first_layer = face;
  const Box texels{.size = image.size};
  for (const Aspect aspect : all_aspects) {
    if (storage[aspect]) render::copy_image(recorder, copy.locate(aspect, texels), image.locate(aspect, texels));
  }
  return copy;
}

// The application's swizzles choose among the channels that the base format gives.
kernels::Swizzles compose_swizzles(GLenum base_format, bool is_depth, kernels::Swizzles chosen) {
  using enum kernels::Swizzle;
  const kernels::Swizzles given = is_depth && base_format == GL_ALPHA ? kernels::Swizzles{zero, zero, zero, red}
                                                                      : base_format_swizzles(base_format);
  for (kernels::Swizzle& swizzle : chosen) {
    if (swizzle <= alpha) swizzle = given[static_cast<size_t>(swizzle)];
  }
  return chosen;
}

// A buffer's texels are not padded as those of an image are.
Format buffer_texel_format(Format format) {
  switch (format) {
    case Format::rgb32f: return Format::rgb32f_tight;
    case Format::rgb32ui: return Format::rgb32ui_tight;
    case Format::rgb32i: return Format::rgb32i_tight;
    default: return format;
  }
}

}  // namespace

Texture::Texture(GLuint name, Api api, TextureTarget target, bool is_proxy)
    : Object(GL_TEXTURE, name), view_{.target = target}, is_proxy_(is_proxy) {
  if (api == Api::compatibility) parameters_.depth_mode = GL_LUMINANCE;
  if (!info().has_mipmaps) {
    sampler.min_filter = sampler.mag_filter =
        info().is_multisample ? kernels::Filter::nearest : kernels::Filter::linear;
    sampler.mip_filter = kernels::MipFilter::none;
    sampler.wraps.fill(kernels::Wrap::clamp_to_edge);
  }
}

const StoredImage* Texture::image(uint32_t face, uint32_t level) const {
  const size_t index = size_t{level} * info().faces() + face;
  return index < images_.size() && images_[index].format ? &images_[index] : nullptr;
}

ImageSpec Texture::spec(uint32_t face, uint32_t level) const {
  if (target() == TextureTarget::buffer) {
    const size_t texels = buffer.available_size() / format_info(buffer_texel_format(buffer_format->format)).bytes;
    return {buffer_format, {static_cast<GLsizei>(std::min<size_t>(texels, render::max_buffer_texels)), 1, 1}};
  }
  const ImageSpec* defined = image(face, level);
  return defined ? *defined : ImageSpec{};
}

render::TextureView Texture::buffer_view() const {
  return {.buffer = buffer.range(),
          .format = buffer_texel_format(buffer_format->format),
          .target = target(),
          .swizzles = base_format_swizzles(buffer_format->base)};
}

StoredImage& Texture::slot(uint32_t face, uint32_t level) {
  const size_t faces = info().faces();
  images_.resize(std::max(images_.size(), (level + 1) * faces));
  return images_[level * faces + face];
}

bool Texture::is_cube_complete(uint32_t level) const {
  const StoredImage* first = image(0, level);
  if (!first) return false;
  for (uint32_t face = 1; face < info().faces(); ++face) {
    if (!matches(image(face, level), *first, first->size)) return false;
  }
  return true;
}

uint32_t Texture::base_level() const {
  const uint32_t level = parameters_.base_level;
  return immutable_levels_ != 0 ? std::min(level, immutable_levels_ - 1) : level;
}

// The q of GL 4.6 core, 8.14.3, for a texture that has a base level. It may come before that level.
uint32_t Texture::last_level() const {
  const uint32_t base = base_level();
  const uint32_t smallest = base + info().level_count(image(0, base)->size) - 1;
  const uint32_t max_level = parameters_.max_level;
  return std::min(smallest, immutable_levels_ != 0 ? std::clamp(max_level, base, immutable_levels_ - 1) : max_level);
}

render::ImageShape Texture::chain_shape(const ImageSpec& spec) const {
  const StoredImage image = unstored_image(0, spec);
  return {.width = static_cast<uint32_t>(spec.size.width),
          .height = image.height(),
          .layers = image.layers() * info().faces(),
          .levels = info().level_count(spec.size),
          .samples = std::max(spec.samples, 1u),
          .is_volume = target() == TextureTarget::texture_3d};
}

StoredImage Texture::unstored_image(uint32_t face, const ImageSpec& spec) const {
  StoredImage image{spec};
  image.first_layer = face;
  image.rows_are_layers = target() == TextureTarget::array_1d;
  return image;
}

// Looks first at the level's own storage, which keeps a level's faces together and reuses what a redefinition frees.
bool Texture::find_room(uint32_t level, StoredImage& image) const {
  const render::ImageShape shape = chain_shape(image);
  const auto fits_beside = [&](uint32_t other_level) {
    for (uint32_t face = 0; face < info().faces(); ++face) {
      const StoredImage* other = this->image(face, other_level);
      if (!other || other->level + level < other_level) continue;
      const uint32_t storage_level = other->level + level - other_level;
      if (!other->storage.can_hold(storage_level, *image.format, shape)) continue;
      image.storage = other->storage;
      image.level = storage_level;
      return true;
    }
    return false;
  };
  if (fits_beside(level)) return true;
  for (uint32_t other_level = 0; other_level * info().faces() < images_.size(); ++other_level) {
    if (fits_beside(other_level)) return true;
  }
  return false;
}

const StoredImage& Texture::define_image(render::Recorder& recorder, uint32_t face, uint32_t level,
                                         const ImageSpec& spec) {
  stop_sharing(recorder);
  StoredImage image = unstored_image(face, spec);
  if (!is_proxy_ && !spec.size.is_empty() && !find_room(level, image)) {
    image.storage = ImageStorage(*spec.format, chain_shape(spec));
  }
  StoredImage& defined = slot(face, level);
  defined = std::move(image);
  update_view(recorder);
  return defined;
}

// Defines every face of the levels from `first_level`, where face 0 becomes `first`, in that image's chain.
void Texture::define_levels(const StoredImage& first, uint32_t first_level, uint32_t last_level) {
  slot(0, last_level);  // Nothing can fail after this.
  for (uint32_t level = first_level; level <= last_level; ++level) {
    for (uint32_t face = 0; face < info().faces(); ++face) {
      StoredImage& image = slot(face, level) = first;
      image.size = info().level_size(first.size, level - first_level);
      image.level = first.level + level - first_level;
      image.first_layer = face;
    }
  }
}

void Texture::define_immutable(render::Recorder& recorder, const ImageSpec& spec, uint32_t levels) {
  StoredImage first = unstored_image(0, spec);
  if (spec.format && !is_proxy_) {
    render::ImageShape shape = chain_shape(spec);
    shape.levels = levels;
    first.storage = ImageStorage(*spec.format, shape);
  }
  define_levels(first, 0, levels - 1);
  images_.resize(size_t{levels} * info().faces());
  if (!is_proxy_) immutable_levels_ = levels;
  sharing = Sharing::none;
  update_view(recorder);
}

void Texture::import_image(render::Recorder& recorder, const StoredImage& image) {
  images_.assign(1, image);
  sharing = Sharing::imported;
  update_view(recorder);
}

void Texture::generate_mipmaps(render::Recorder& recorder) {
  const uint32_t base = base_level();
  const uint32_t last = last_level();
  if (last <= base) return;
  if (sharing == Sharing::imported) stop_sharing(recorder);
  const StoredImage first = *image(0, base);
  define_levels(first, base, last);
  update_view(recorder);
  render::ImageBox texels = first.locate(first.format->info().aspect, {.size = first.size});
  texels.layers *= info().faces();
  render::generate_mipmaps(recorder, texels, first.level + last - base);
}

void Texture::set_view_parameters(render::Recorder& recorder, const ViewParameters& parameters) {
  parameters_ = parameters;
  update_view(recorder);
}

bool Texture::has_mipmaps_up_to(uint32_t last) const {
  const uint32_t base = base_level();
  const StoredImage& first = *image(0, base);
  for (uint32_t level = base + 1; level <= last; ++level) {
    if (!matches(image(0, level), first, info().level_size(first.size, level - base))) return false;
    if (!is_cube_complete(level)) return false;
  }
  return last >= base;
}

// For a level that is cube complete. If a copy fails, the level stays where it was.
void Texture::move_level(render::Recorder& recorder, uint32_t level, const ImageStorage& storage,
                         uint32_t storage_level) {
  std::vector<StoredImage> faces;
  for (uint32_t face = 0; face < info().faces(); ++face)
    faces.push_back(copy_of(recorder, slot(face, level), face, storage, storage_level));
  std::ranges::move(faces, &slot(0, level));
}

// An EGL image keeps the old storage, and the texture gets a copy.
void Texture::stop_sharing(render::Recorder& recorder) {
  if (sharing == Sharing::none) return;
  for (uint32_t level = 0; level * info().faces() < images_.size(); ++level) {
    const StoredImage& first = slot(0, level);
    if (first.storage && is_cube_complete(level))
      move_level(recorder, level, ImageStorage(*first.format, chain_shape(first)), 0);
  }
  sharing = Sharing::none;
}

void Texture::update_view(render::Recorder& recorder) {
  const Ref<render::Image> former = std::exchange(view_.image, nullptr);
  derive_view(recorder);
  if (former && former != view_.image) recorder.note_dropped(*former);
}

void Texture::derive_view(render::Recorder& recorder) {
  const uint32_t base = base_level();
  if (!is_cube_complete(base) || !image(0, base)->storage) return;

  const uint32_t last = last_level();
  const bool is_mipmap_complete = has_mipmaps_up_to(last);
  const StoredImage& first = *image(0, base);
  for (uint32_t level = base + 1; is_mipmap_complete && level <= last; ++level) {
    if (image(0, level)->storage != first.storage)
      move_level(recorder, level, first.storage, first.level + level - base);
  }

  const bool samples_stencil = parameters_.samples_stencil && first.format->has(Aspect::stencil);
  view_.image = first.storage[samples_stencil ? Aspect::stencil : first.format->info().aspect];
  view_.format = view_.image->format();
  const bool is_depth = format_info(view_.format).aspect == Aspect::depth;
  sampled_base_format_ = is_depth ? parameters_.depth_mode : first.format->base;
  view_.swizzles = compose_swizzles(sampled_base_format_, is_depth, parameters_.swizzles);
  view_.first_level = first.level;
  view_.levels = is_mipmap_complete ? last - base + 1 : 1;
  view_.first_layer = first.first_layer;
  view_.layers = first.layers() * info().faces();
  // No sampler parameter applies to a multisample texture.
  has_all_mipmaps_ = is_mipmap_complete || info().is_multisample;
  is_integer_ = format_info(view_.format).is_integer() && !info().is_multisample;
}

}  // namespace tessera::gl
