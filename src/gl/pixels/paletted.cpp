#include "gl/pixels/paletted.h"

#include <algorithm>

#include "base/arithmetic.h"

namespace tessera::gl {
namespace {

constexpr PalettedFormat formats[] = {
    {GL_PALETTE4_RGB8_OES, 4, {GL_RGB, GL_UNSIGNED_BYTE}, 3},
    {GL_PALETTE4_RGBA8_OES, 4, {GL_RGBA, GL_UNSIGNED_BYTE}, 4},
    {GL_PALETTE4_R5_G6_B5_OES, 4, {GL_RGB, GL_UNSIGNED_SHORT_5_6_5}, 2},
    {GL_PALETTE4_RGBA4_OES, 4, {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4}, 2},
    {GL_PALETTE4_RGB5_A1_OES, 4, {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1}, 2},
    {GL_PALETTE8_RGB8_OES, 8, {GL_RGB, GL_UNSIGNED_BYTE}, 3},
    {GL_PALETTE8_RGBA8_OES, 8, {GL_RGBA, GL_UNSIGNED_BYTE}, 4},
    {GL_PALETTE8_R5_G6_B5_OES, 8, {GL_RGB, GL_UNSIGNED_SHORT_5_6_5}, 2},
    {GL_PALETTE8_RGBA4_OES, 8, {GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4}, 2},
    {GL_PALETTE8_RGB5_A1_OES, 8, {GL_RGBA, GL_UNSIGNED_SHORT_5_5_5_1}, 2},
};

size_t texel_count(const Extent& size) { return static_cast<size_t>(size.width) * size.height; }

}  // namespace

size_t PalettedFormat::index_bytes(const Extent& size) const {
  return divide_rounding_up(texel_count(size) * index_bits, 8);
}

std::vector<std::byte> PalettedFormat::expand(const std::byte* palette, const std::byte* indices,
                                              const Extent& size) const {
  std::vector<std::byte> pixels(texel_count(size) * entry_bytes);
  for (size_t texel = 0; texel < texel_count(size); ++texel) {
    auto index = static_cast<size_t>(indices[texel * index_bits / 8]);
    if (index_bits == 4) index = texel % 2 == 0 ? index >> 4 : index & 0xf;
    std::copy_n(palette + index * entry_bytes, entry_bytes, &pixels[texel * entry_bytes]);
  }
  return pixels;
}

std::span<const PalettedFormat> paletted_formats() { return formats; }

const PalettedFormat* find_paletted_format(GLenum name) {
  const auto* found = std::ranges::find(formats, name, &PalettedFormat::name);
  return found != std::end(formats) ? found : nullptr;
}

}  // namespace tessera::gl
