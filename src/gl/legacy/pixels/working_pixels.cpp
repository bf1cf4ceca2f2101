#include "gl/legacy/pixels/working_pixels.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/float_environment.h"
#include "base/problems.h"
#include "gl/legacy/pixels/bitmap.h"
#include "gl/legacy/pixels/pixel_transfer_state.h"
#include "render/image.h"

namespace tessera::gl {
namespace {

bool is_luminance(const ClientFormat& format) {
  return format.name == GL_LUMINANCE || format.name == GL_LUMINANCE_ALPHA;
}

Extent to_gl(const render::Extent& size) {
  return {static_cast<GLsizei>(size.width), static_cast<GLsizei>(size.height), static_cast<GLsizei>(size.layers)};
}

uint32_t shift_and_offset(const PixelTransferState& modes, uint32_t index) {
  const int shift = std::clamp(modes.index_shift, -32, 32);
  const uint64_t shifted = shift >= 0 ? uint64_t{index} << shift : uint64_t{index} >> -shift;
  return static_cast<uint32_t>(shifted) + modes.index_offset;
}

// The size of a map of indices is a power of two.
float look_up_index(std::span<const float> map, uint32_t index) { return map[index & (map.size() - 1)]; }

float look_up_component(std::span<const float> map, float value) {
  return map[std::lround(clamp_to_unit(value) * static_cast<float>(map.size() - 1))];
}

}  // namespace

bool WorkingPixels::are_needed(const PixelTransferState* modes, const ClientFormat& format, Aspect aspect,
                               Direction direction) {
  if (!modes || format.is_integer_color) return false;
  return modes->affects(aspect) || format.is_bitmap || format.name == GL_COLOR_INDEX ||
         (direction == Direction::pack && is_luminance(format));
}

WorkingPixels::WorkingPixels(render::Recorder& recorder, Aspect aspect, const render::Extent& size)
    : recorder_(recorder),
      aspect_(aspect),
      size_(size),
      colors_(aspect == Aspect::color ? size.size() : 0),
      depths_(aspect == Aspect::depth ? size.size() : 0),
      indices_(aspect == Aspect::stencil ? size.size() : 0) {
  if (reports_problems()) {
    report_slow_call("converts pixels one by one, because of glPixelTransfer, colour indices or luminance");
  }
}

WorkingPixels::WorkingPixels(render::Recorder& recorder, const PixelTransferState& modes, Aspect aspect,
                             const ClientPixels& from, const render::Extent& size)
    : WorkingPixels(recorder, aspect, size) {
  if (from.format.name != GL_COLOR_INDEX) {
    unpack(from, aspect);
    apply(modes);
    return;
  }
  // Colours that come from indices are neither scaled nor mapped again.
  indices_.resize(size.size());
  unpack(from, Aspect::stencil);
  for (size_t pixel = 0; pixel < colors_.size(); ++pixel) {
    const uint32_t index = shift_and_offset(modes, indices_[pixel]);
    for (uint32_t channel = 0; channel < 4; ++channel) {
      colors_[pixel][channel] = look_up_index(modes.map(GL_PIXEL_MAP_I_TO_R + channel), index);
    }
  }
}

WorkingPixels::WorkingPixels(render::Recorder& recorder, const PixelTransferState& modes, const render::ImageBox& from)
    : WorkingPixels(recorder, format_info(from.image->format()).aspect, from.extent()) {
  render::read_back(recorder, as_pixels(aspect_), from);
  apply(modes);
}

render::Pixels WorkingPixels::as_pixels(Aspect aspect) const {
  const auto describe = [&](const void* start, Format format) {
    const TexelLayout& layout = format_info(format).layout;
    const size_t row_pitch = size_t{size_.width} * layout.bytes;
    return render::Pixels{nullptr, reinterpret_cast<uintptr_t>(start), row_pitch, row_pitch * size_.height, layout};
  };
  if (aspect == Aspect::color) return describe(colors_.data(), Format::rgba32f);
  return aspect == Aspect::depth ? describe(depths_.data(), Format::r32f) : describe(indices_.data(), Format::r32ui);
}

void WorkingPixels::unpack(const ClientPixels& from, Aspect into) {
  if (from.format.is_bitmap) {
    std::ranges::copy(unpack_bits(recorder_, from, to_gl(size_)), indices_.begin());
  } else {
    render::convert_pixels(recorder_, as_pixels(into), from.pixels_of(aspect_), size_, into);
  }
}

void WorkingPixels::apply(const PixelTransferState& modes) {
  const FloatEnvironment environment;
  const auto scaling = modes.color;
  for (Color& color : colors_) {
    for (uint32_t channel = 0; channel < 4; ++channel)
      color[channel] = color[channel] * scaling[channel].scale + scaling[channel].bias;
  }
  for (uint32_t channel = 0; modes.maps_color && channel < 4; ++channel) {
    const std::span<const float> map = modes.map(GL_PIXEL_MAP_R_TO_R + channel);
    for (Color& color : colors_) color[channel] = look_up_component(map, color[channel]);
  }
  for (float& depth : depths_) depth = depth * modes.depth.scale + modes.depth.bias;
  for (uint32_t& index : indices_) {
    index = shift_and_offset(modes, index);
    if (modes.maps_stencil) index = std::llround(look_up_index(modes.map(GL_PIXEL_MAP_S_TO_S), index));
  }
}

void WorkingPixels::store(const render::ImageBox& to) const { render::upload(recorder_, to, as_pixels(aspect_)); }

void WorkingPixels::pack(const ClientPixels& to, bool clamps) {
  if (to.format.is_bitmap) {
    return pack_bits(recorder_, to, to_gl(size_), std::vector<uint8_t>(indices_.begin(), indices_.end()));
  }
  if (is_luminance(to.format)) {
    for (Color& color : colors_) color[0] += color[1] + color[2];
  }
  render::convert_pixels(recorder_, to.pixels_of(aspect_), as_pixels(aspect_), size_, aspect_, clamps);
}

}  // namespace tessera::gl
