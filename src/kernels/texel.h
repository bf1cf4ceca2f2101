#pragma once

#include <array>
#include <cstdint>

#include "format/texel_layout.h"
#include "ir/builder.h"

// Converts between the words that hold a texel and its four channels. The sRGB curve is applied if the layout says so.
namespace tessera::kernels {

using Color = std::array<ir::Float, 4>;
constexpr uint32_t alpha = 3;  // The channel.

// The channels are the bits of floats, or integers if the layout is. Bits outside the fields are ignored when
// unpacking, and zero after packing. Packing clamps to the range of each field.
ir::Words unpack_texel(const TexelLayout& layout, const ir::Words& stored);
ir::Words pack_texel(const TexelLayout& layout, const ir::Words& channels);

// The same, for layouts that are not integer.
Color unpack_color(const TexelLayout& layout, const ir::Words& stored);
ir::Words pack_color(const TexelLayout& layout, const Color& color);

// Whether every channel is a linear unorm byte, and so suits arithmetic on whole words.
bool is_unorm8(const TexelLayout& layout);

// Whether packing stores the channel. Red, green and blue share the field of a luminance, which is packed from red.
bool is_written(const TexelLayout& layout, uint32_t channel);

// The bits of one field, zero-extended.
ir::UInt extract_field(Field field, const ir::Words& stored);

// Puts together a texel from the fields of the channels that it has, each already at its place in its word.
ir::Words join_fields(const TexelLayout& layout, FunctionRef<ir::UInt(uint32_t channel)> placed_field);

// The integer nearest to value * scale, at the field's place in its word. It must fit, in at most 16 bits.
ir::UInt round_into_field(Field field, ir::Float value, float scale);

// Writes the texel's own bytes and no others, as another thread may be storing its neighbour.
void store_texel(const TexelLayout& layout, ir::Pointer texels, ir::Int offset, const ir::Words& stored, ir::Mask mask);

Color as_color(const ir::Words& bits);
ir::Words as_words(const Color& color);

}  // namespace tessera::kernels
