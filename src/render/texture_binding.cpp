#include "render/texture_binding.h"

#include <algorithm>

#include "kernels/cube_map.h"
#include "kernels/texture.h"
#include "render/transfer/image_box.h"

namespace tessera::render {
namespace {

using ir::TextureTarget;
using kernels::Filter;
using kernels::MipFilter;
using kernels::SamplerKey;
using kernels::SamplerState;
using kernels::Wrap;

// A NaN gives `low`.
float clamp_parameter(float value, float low, float high) { return value > low ? std::min(value, high) : low; }

int32_t to_fixed_lod(float lod) {
  const float scaled = clamp_parameter(lod, -kernels::lod_limit, kernels::lod_limit) * kernels::lod_one;
  return static_cast<int32_t>(scaled < 0 ? scaled - 0.5f : scaled + 0.5f);
}

// Leaves at its default whatever cannot change a result, so that more draws share a kernel.
void add_filtering(SamplerKey& key, const TextureView& view, const SamplerState& sampler) {
  const FormatInfo& format = format_info(key.format);
  const kernels::TargetInfo& shape = kernels::target_info(view.target);
  if (view.levels > 1) key.mip_filter = sampler.mip_filter;
  if (format.is_integer()) {
    key.mip_filter = std::min(key.mip_filter, MipFilter::nearest);
  } else {
    key.min_filter = sampler.min_filter;
    key.mag_filter = sampler.mag_filter;
    key.reduction = sampler.reduction;
  }

  key.seamless = shape.is_cube && sampler.seamless;
  for (uint32_t axis = 0; axis < shape.dimensions; ++axis) {
    // A sampler object may ask a rectangle texture to repeat, which it cannot.
    const bool cannot_wrap = view.target == TextureTarget::rectangle && sampler.wraps[axis] < Wrap::clamp_to_edge;
    key.wraps[axis] = key.seamless || cannot_wrap ? Wrap::clamp_to_edge : sampler.wraps[axis];
  }

  key.has_one_row = shape.dimensions == 2 && !shape.is_cube && view.image->level(view.first_level).height == 1 &&
                    !kernels::reaches_border(key.wraps[1]);
  key.has_border_texels = view.image->shape().border_axes != 0;
  key.anisotropic = sampler.anisotropy > 1 && key.min_filter == Filter::linear && key.mip_filter != MipFilter::none &&
                    shape.dimensions == 2 && !shape.is_cube && key.reduction == kernels::Reduction::weighted_average;
  key.compares = sampler.compares && format.aspect == Aspect::depth;
  if (key.compares) key.comparison = sampler.comparison;
}

TextureBinding bind_buffer(const TextureView& view) {
  BufferStorage& storage = view.buffer.buffer->storage();
  const size_t offset = std::min(view.buffer.offset, storage.size());
  const size_t texels = std::min(view.buffer.size, storage.size() - offset) / format_info(view.format).bytes;
  if (texels == 0) return {};
  return {.key = {.format = view.format, .swizzles = view.swizzles},
          .descriptor = {.texels = storage.data() + offset,
                         .length = static_cast<int32_t>(std::min<size_t>(texels, max_buffer_texels))},
          .storage = &storage};
}

TextureBinding bind_image(const TextureView& view, const SamplerState& sampler) {
  const Image& image = view.image->decoded_as(view.format);
  const kernels::TargetInfo& shape = kernels::target_info(view.target);
  const uint32_t first_layer = view.target == TextureTarget::texture_3d ? 0 : view.first_layer;
  TextureBinding binding{
      .key = {.format = format_info(view.format).decoded,
              .skips_srgb_decoding = view.skips_srgb_decoding,
              .skips_layers = first_layer != 0,
              .swizzles = view.swizzles},
      .descriptor = {.texels = image.data(),
                     .levels = &image.level(view.first_level),
                     .last_level = static_cast<int32_t>(view.levels - 1),
                     .first_layer = static_cast<int32_t>(first_layer),
                     .length = static_cast<int32_t>(shape.is_cube ? view.layers / kernels::cube_faces : view.layers),
                     .last_sample = static_cast<int32_t>(image.shape().samples - 1),
                     .lod_bias = to_fixed_lod(sampler.lod_bias),
                     .min_lod = to_fixed_lod(sampler.min_lod),
                     .max_lod = to_fixed_lod(sampler.max_lod),
                     .anisotropy = clamp_parameter(sampler.anisotropy, 1, kernels::max_anisotropy),
                     .border = sampler.border,
                     .split_map = image.split_map(),
                     .level_count = static_cast<int32_t>(std::max(view.levels, view.level_count))},
      .image = view.image.get()};
  if (!shape.is_multisample) add_filtering(binding.key, view, sampler);
  return binding;
}

}  // namespace

TextureBinding bind_texture(const TextureView& view, const SamplerState& sampler) {
  if (view.target == TextureTarget::buffer) return view.buffer.buffer ? bind_buffer(view) : TextureBinding{};
  return view.image ? bind_image(view, sampler) : TextureBinding{};
}

TextureBinding bind_storage_image(TextureView view) {
  // Shaders name the faces of cube maps as they do layers.
  if (kernels::target_info(view.target).is_cube) view.target = TextureTarget::array_2d;
  TextureBinding binding = bind_texture(view, SamplerState{});
  if (binding.key.format == Format::none) return binding;
  binding.key = {.format = binding.key.format, .skips_layers = binding.key.skips_layers, .target = view.target};
  return binding;
}

void prepare_for_stores(Image& image) {
  for (uint32_t level = 0; level < image.shape().levels; ++level) {
    prepare_to_write(whole_level(image, level), /*overwrites=*/false);
    split_samples(whole_level(image, level));
  }
}

}  // namespace tessera::render
