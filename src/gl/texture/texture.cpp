#include "gl/texture/texture.h"

#include <algorithm>
#include <utility>

#include "gl/framebuffer/image_revision.h"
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
  const Box texels = image.whole();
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

[[gnu::noinline]] ImageSpec spec_of(const TextureBuffer& source) {
  const size_t texels = source.binding.available_size() / format_info(buffer_texel_format(source.format->format)).bytes;
  return {source.format, {static_cast<GLsizei>(std::min<size_t>(texels, render::max_buffer_texels)), 1, 1}};
}

}  // namespace

Texture::Texture(GLuint name, Api api, TextureTarget target, bool is_proxy)
    : Object(GL_TEXTURE, name), target_(target), is_proxy_(is_proxy), is_es_(is_es_api(api)), view_{.target = target} {
  if (api == Api::compatibility) parameters_.depth_mode = GL_LUMINANCE;
  if (!info().has_mipmaps) {
    sampler.min_filter = sampler.mag_filter =
        info().is_multisample ? kernels::Filter::nearest : kernels::Filter::linear;
    sampler.mip_filter = kernels::MipFilter::none;
    sampler.wraps.fill(kernels::Wrap::clamp_to_edge);
  }
}

const StoredImage* Texture::find(uint32_t face, uint32_t level) const {
  const size_t index = size_t{level} * info().faces() + face;
  return index < images_.size() && images_[index] ? &images_[index] : nullptr;
}

StoredImage Texture::image(uint32_t face, uint32_t level) const {
  const Lock lock(mutex_);
  const StoredImage* found = find(face, level);
  return found ? *found : StoredImage{};
}

StoredImage Texture::level(uint32_t level) const {
  const Lock lock(mutex_);
  if (!is_cube_complete(level)) return {};
  StoredImage faces = *find(0, level);
  faces.size.depth *= static_cast<GLsizei>(info().faces());
  return faces;
}

StoredImage Texture::usable_level(uint32_t index) const {
  const Lock lock(mutex_);
  return view_.image && index - base_level() < view_.levels ? level(index) : StoredImage{};
}

ImageSpec Texture::spec(uint32_t face, uint32_t level) const {
  const Lock lock(mutex_);
  if (target() == TextureTarget::buffer) return spec_of(buffer_);
  const ImageSpec* found = find(face, level);
  return found ? *found : ImageSpec{};
}

ViewRange Texture::view_range() const {
  const Lock lock(mutex_);
  return range_;
}

ViewParameters Texture::view_parameters() const {
  const Lock lock(mutex_);
  return parameters_;
}

TextureBuffer Texture::buffer() const {
  const Lock lock(mutex_);
  return buffer_;
}

void Texture::set_buffer(TextureBuffer buffer) {
  const Lock lock(mutex_);
  buffer_ = std::move(buffer);
}

bool Texture::has_complete_levels(const SamplerParameters& sampling) const {
  const Lock lock(mutex_);
  return view_.image && (has_all_mipmaps_ || sampling.mip_filter == kernels::MipFilter::none);
}

render::TextureView Texture::view(const SamplerParameters& sampling) const {
  const Lock lock(mutex_);
  if (target() == TextureTarget::buffer) {
    return {.buffer = buffer_.binding.range(),
            .format = buffer_texel_format(buffer_.format->format),
            .target = target(),
            .swizzles = base_format_swizzles(buffer_.format->base)};
  }
  const bool needs_nearest = needs_nearest_ || (needs_nearest_or_comparison_ && !sampling.compares);
  const bool is_complete = view_.image && (has_all_mipmaps_ || sampling.mip_filter == kernels::MipFilter::none) &&
                           (!needs_nearest || sampling.is_nearest()) &&
                           (target() != TextureTarget::rectangle || sampling.suits_rectangle());
  return is_complete ? view_ : render::TextureView{.target = target()};
}

StoredImage& Texture::slot(uint32_t face, uint32_t level) {
  const size_t faces = info().faces();
  images_.resize(std::max(images_.size(), (level + 1) * faces));
  return images_[level * faces + face];
}

bool Texture::is_cube_complete(uint32_t level) const {
  const StoredImage* first = find(0, level);
  if (!first) return false;
  for (uint32_t face = 1; face < info().faces(); ++face) {
    if (!matches(find(face, level), *first, first->size)) return false;
  }
  return true;
}

uint32_t Texture::base_level() const {
  const Lock lock(mutex_);
  const uint32_t level = parameters_.base_level;
  return range_.levels != 0 ? std::min(level, range_.levels - 1) : level;
}

// The q of GL 4.6 core, 8.14.3, for a texture that has a base level. It may come before that level.
uint32_t Texture::last_level() const {
  const uint32_t base = base_level();
  const uint32_t smallest = base + info().level_count(find(0, base)->size) - 1;
  const uint32_t max_level = parameters_.max_level;
  return std::min(smallest, range_.levels != 0 ? std::clamp(max_level, base, range_.levels - 1) : max_level);
}

render::ImageShape Texture::chain_shape(const ImageSpec& spec) const {
  const StoredImage image = unstored_image(0, spec);
  return {.width = static_cast<uint32_t>(spec.size.width),
          .height = image.height(),
          .layers = image.layers() * info().faces(),
          .levels = info().level_count(spec.size),
          .samples = std::max(spec.samples, 1u),
          .is_volume = target() == TextureTarget::texture_3d,
          .border_axes = static_cast<uint8_t>(spec.border.width + spec.border.height + spec.border.depth)};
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
      const StoredImage* other = find(face, other_level);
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

StoredImage Texture::define_image(render::Recorder& recorder, uint32_t face, uint32_t level, const ImageSpec& spec) {
  const Lock lock(mutex_);
  // Another thread has made the texture immutable since the caller looked. The image is then part of nothing.
  if (range_.levels != 0) return {};
  stop_sharing(recorder);
  StoredImage image = unstored_image(face, spec);
  if (!is_proxy_ && !spec.size.is_empty() && !find_room(level, image)) {
    image.storage = ImageStorage(*spec.format, chain_shape(spec));
  }
  slot(face, level) = std::move(image);
  update_view(recorder);
  return slot(face, level);
}

// Defines every face of the levels from `first_level`, where face 0 becomes `first`, in that image's chain.
void Texture::define_levels(const StoredImage& first, uint32_t first_level, uint32_t last_level) {
  slot(0, last_level);  // Nothing can fail after this.
  for (uint32_t level = first_level; level <= last_level; ++level) {
    for (uint32_t face = 0; face < info().faces(); ++face) {
      StoredImage& image = slot(face, level) = first;
      image.size = info().level_size(first.size, level - first_level);
      image.level = first.level + level - first_level;
      image.first_layer = first.first_layer + face;
    }
  }
}

void Texture::set_immutable_levels(render::Recorder& recorder, const StoredImage& first, const ViewRange& range) {
  const Lock lock(mutex_);
  define_levels(first, 0, range.levels - 1);
  images_.resize(size_t{range.levels} * info().faces());
  if (!is_proxy_) {
    range_ = range;
    immutable_levels_ = range.levels;
  }
  update_view(recorder);
}

void Texture::define_immutable(render::Recorder& recorder, const ImageSpec& spec, uint32_t levels) {
  StoredImage first = unstored_image(0, spec);
  render::ImageShape shape = chain_shape(spec);
  shape.levels = levels;
  if (spec.format && !is_proxy_) first.storage = ImageStorage(*spec.format, shape);
  sharing = Sharing::none;
  set_immutable_levels(recorder, first, {.levels = levels, .layers = shape.is_volume ? 1 : shape.layers});
}

void Texture::define_view(render::Recorder& recorder, const Texture& original, const InternalFormat& format,
                          const ViewRange& range) {
  StoredImage first = original.image(0, range.first_level);
  if (format.is_compressed()) render::prepare_view(recorder, *first.storage[Aspect::color], format.format);
  first.format = &format;
  first.unsized_name = GL_NONE;
  first.first_layer += range.first_layer;
  first.rows_are_layers = target() == TextureTarget::array_1d;
  if (target() != TextureTarget::texture_3d) {
    GLsizei& layers = info().texel_dimensions == 1 ? first.size.height : first.size.depth;
    layers = static_cast<GLsizei>(range.layers / info().faces());
  }
  const ViewRange outer = original.view_range();
  set_immutable_levels(
      recorder, first,
      {outer.first_level + range.first_level, range.levels, outer.first_layer + range.first_layer, range.layers});
  immutable_levels_ = original.immutable_levels();
}

void Texture::import_image(render::Recorder& recorder, const StoredImage& image, bool is_immutable) {
  const Lock lock(mutex_);
  if (range_.levels != 0) return;
  sharing = Sharing::imported;
  if (is_immutable) return set_immutable_levels(recorder, image, {.levels = 1, .layers = 1});
  images_.assign(1, image);
  update_view(recorder);
}

void Texture::generate_mipmaps(render::Recorder& recorder) {
  const Lock lock(mutex_);
  const uint32_t base = base_level();
  if (!is_cube_complete(base) || !find(0, base)->storage) return;
  const uint32_t last = std::min(last_level(), info().max_levels() - 1);
  if (last <= base) return;
  if (range_.levels == 0) {
    if (sharing == Sharing::imported) stop_sharing(recorder);
    define_levels(image(0, base), base, last);
    update_view(recorder);
  }
  const StoredImage first = level(base);
  render::generate_mipmaps(recorder, first.locate(first.format->info().aspect, first.texels()),
                           first.level + last - base);
}

void Texture::note_dropped(render::Recorder& recorder) const {
  const Lock lock(mutex_);
  if (view_.image) recorder.note_dropped(*view_.image);
}

void Texture::set_view_parameters(render::Recorder& recorder, const ViewParameters& parameters) {
  const Lock lock(mutex_);
  parameters_ = parameters;
  update_view(recorder);
}

bool Texture::has_mipmaps_up_to(uint32_t last) const {
  const uint32_t base = base_level();
  const StoredImage& first = *find(0, base);
  for (uint32_t level = base + 1; level <= last; ++level) {
    if (!matches(find(0, level), first, info().level_size(first.size, level - base))) return false;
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
  ++image_revision;
  const Ref<render::Image> former = std::exchange(view_.image, nullptr);
  derive_view(recorder);
  if (former && former != view_.image) recorder.note_dropped(*former);
}

void Texture::derive_view(render::Recorder& recorder) {
  const uint32_t base = base_level();
  if (!is_cube_complete(base) || !find(0, base)->storage) return;

  const uint32_t last = last_level();
  const bool is_mipmap_complete = has_mipmaps_up_to(last);
  const StoredImage& first = *find(0, base);
  for (uint32_t level = base + 1; is_mipmap_complete && level <= last; ++level) {
    if (find(0, level)->storage != first.storage)
      move_level(recorder, level, first.storage, first.level + level - base);
  }

  const bool samples_stencil = parameters_.samples_stencil && first.format->has(Aspect::stencil);
  const Aspect aspect = samples_stencil ? Aspect::stencil : first.format->info().aspect;
  view_.image = first.storage[aspect];
  view_.format = first.format->aspect_format(aspect);
  const bool is_depth = aspect == Aspect::depth;
  // An unsized depth format of OpenGL ES is that of OES_depth_texture, which is seen as luminance and may be filtered.
  const bool is_unsized = first.unsized_name != GL_NONE;
  sampled_base_format_ = !is_depth ? first.format->base : is_unsized ? GL_LUMINANCE : parameters_.depth_mode;
  view_.swizzles = compose_swizzles(sampled_base_format_, is_depth, parameters_.swizzles);
  view_.first_level = first.level;
  view_.levels = is_mipmap_complete ? last - base + 1 : 1;
  view_.first_layer = first.first_layer;
  view_.layers = first.layers() * info().faces();
  // No sampler parameter applies to a multisample texture.
  has_all_mipmaps_ = is_mipmap_complete || info().is_multisample;
  needs_nearest_ = format_info(view_.format).is_integer() && !info().is_multisample;
  needs_nearest_or_comparison_ = is_es_ && is_depth && !is_unsized && !info().is_multisample;
}

}  // namespace tessera::gl
