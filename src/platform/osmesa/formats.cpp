#include "platform/osmesa/formats.h"

#include <algorithm>

#include "platform/osmesa/GL/osmesa.h"

namespace tessera::platform::osmesa {
namespace {

struct ComponentOrder {
  GLenum format;
  const char* letters;
};

constexpr ComponentOrder orders[] = {
    {OSMESA_RGBA, "rgba"}, {OSMESA_BGRA, "bgra"}, {OSMESA_ARGB, "argb"}, {OSMESA_RGB, "rgb"}, {OSMESA_BGR, "bgr"},
};

struct ComponentType {
  GLenum type;
  Encoding encoding;
  uint8_t bits;
  Format with_alpha;
  Format without_alpha;
};

constexpr ComponentType types[] = {
    {GL_UNSIGNED_BYTE, Encoding::unorm, 8, Format::rgba8, Format::rgb8},
    {GL_UNSIGNED_SHORT, Encoding::unorm, 16, Format::rgba16, Format::rgb16},
    {GL_HALF_FLOAT, Encoding::floating, 16, Format::rgba16f, Format::rgb16f},
    {GL_FLOAT, Encoding::floating, 32, Format::rgba32f, Format::rgb32f},
};

constexpr BufferFormat packed_565 = {{Format::rgb565, Format::none, 5, 6, 5, 0},
                                     TexelLayout::packed(Encoding::unorm, "bgr", {5, 6, 5})};

}  // namespace

bool is_format(unsigned format) {
  return format == OSMESA_RGB_565 || std::ranges::count(orders, format, &ComponentOrder::format) > 0;
}

std::optional<BufferFormat> find_buffer_format(unsigned format, unsigned type) {
  if (format == OSMESA_RGB_565 && type == GL_UNSIGNED_SHORT_5_6_5) return packed_565;
  const auto* order = std::ranges::find(orders, format, &ComponentOrder::format);
  const auto* component = std::ranges::find(types, type, &ComponentType::type);
  if (order == std::end(orders) || component == std::end(types)) return std::nullopt;
  const uint8_t bits = component->bits;
  const TexelLayout layout = TexelLayout::array(component->encoding, order->letters, bits);
  const uint8_t alpha_bits = layout.channels[3].bits;
  const Format image_format = alpha_bits > 0 ? component->with_alpha : component->without_alpha;
  return BufferFormat{{image_format, Format::none, bits, bits, bits, alpha_bits}, layout};
}

DepthStencilLayout choose_depth_stencil(int depth_bits, int stencil_bits) {
  if (stencil_bits > 0) return {Format::depth24, 24, 8};
  if (depth_bits > 16) return {Format::depth24, 24, 0};
  if (depth_bits > 0) return {Format::depth16, 16, 0};
  return {Format::none, 0, 0};
}

}  // namespace tessera::platform::osmesa
