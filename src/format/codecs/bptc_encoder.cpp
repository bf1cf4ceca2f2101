// Makes BPTC blocks of one subset, of both kinds.
#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "format/codecs/bptc_encoder.cpp"
#include <hwy/foreach_target.h>

#include "format/codecs/fitting-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::codecs::HWY_NAMESPACE {
namespace {

using Writer = BitWriter<4>;

HWY_INLINE Floats whole_part(Floats value) { return to_floats(truncated(value)); }

// One line through the colours of a block, in the channels from `first` up to `end`, and each texel's place on it.
template <uint32_t index_bits, uint32_t first, uint32_t end>
class Line {
 public:
  // The weights are spaced almost evenly, so projecting onto the line does as well as a search.
  Line(const Colors& colors, const EndPoints& ends) : ends_(ends) {
    const Floats squared_length = max(distance<first, end>(ends[0], ends[1]), floats(1));
    for (uint32_t texel = 0; texel < block_texels; ++texel) {
      Floats along{};
      for (uint32_t channel = first; channel < end; ++channel)
        along += (colors[texel][channel] - ends[0][channel]) * (ends[1][channel] - ends[0][channel]);
      indices_[texel] = clamp(truncated((along * float{last} + squared_length / 2) / squared_length), 0, last);
    }
  }

  // Squared, of the bytes that a decoder would give. Each weight is the 64th that is nearest to an even step.
  Floats error(const Colors& colors) const {
    PerTexel<Floats> weights;
    for (uint32_t texel = 0; texel < block_texels; ++texel)
      weights[texel] = whole_part(to_floats(indices_[texel]) * (64.0f / last) + 0.5f) / 64;
    Floats sum{};
    for (uint32_t channel = first; channel < end; ++channel) {
      const Floats start = ends_[0][channel] + 0.5f, length = ends_[1][channel] - ends_[0][channel];
      for (uint32_t texel = 0; texel < block_texels; ++texel) {
        const Floats difference = whole_part(start + length * weights[texel]) - colors[texel][channel];
        sum += difference * difference;
      }
    }
    return sum;
  }

  // In the order in which they are stored.
  HWY_INLINE Ints end_point(uint32_t index, uint32_t channel) const {
    return truncated(swaps_ends() ? ends_[1 - index][channel] : ends_[index][channel]);
  }

  // The top `bits` of their bytes.
  HWY_INLINE void write_ends(Writer& writer, uint32_t bits) const {
#pragma GCC unroll 8
    for (uint32_t field = 2 * first; field < 2 * end; ++field)
      writer.write(end_point(field % 2, field / 2) >> (8 - bits), bits);
  }

  HWY_INLINE void write_indices(Writer& writer) const {
    const Ints flipped = swaps_ends() & last;
#pragma GCC unroll 16
    for (uint32_t texel = 0; texel < block_texels; ++texel)
      writer.write(indices_[texel] ^ flipped, index_bits - (texel == 0));
  }

 private:
  static constexpr int32_t last = (1 << index_bits) - 1;

  // The first index is stored without its top bit, so the line may have to be turned round.
  HWY_INLINE Mask swaps_ends() const { return indices_[0] > last / 2; }

  EndPoints ends_;
  PerTexel<Ints> indices_;
};

// ---- Bytes ----

constexpr uint32_t color_bits = 7;  // In both modes.

struct Attempt {
  Words<4> words;
  Floats error;
};

// Mode 5: four steps of colour, and apart from them four of alpha.
Attempt with_separate_alpha(const Colors& colors) {
  EndPoints ends = find_ends(colors);
  for (Color& point : ends) {
    for (Floats& value : point) value = to_floats(widen(narrow(truncated(value), color_bits), color_bits));
  }
  const Line<2, 0, alpha> color(colors, ends);
  const Line<2, alpha, 4> opacity(colors, find_ends<alpha, 4>(colors));
  Writer writer{};
  writer.write(ints(1 << 5), 6);
  writer.write(ints(0), 2);  // No channel changes places with alpha.
  color.write_ends(writer, color_bits);
  opacity.write_ends(writer, 8);
  color.write_indices(writer);
  opacity.write_indices(writer);
  return {writer.words, color.error(colors) + opacity.error(colors)};
}

// Mode 6: sixteen steps of all channels together. Alpha chooses the lowest bit that the channels of an end point share,
// so that what is opaque stays so.
Attempt on_one_line(const Colors& colors) {
  EndPoints ends = find_ends<0, 4>(colors);
  for (Color& point : ends) {
    const Ints parity = truncated(point[alpha]) & 1;
    for (Floats& value : point) value = to_floats((truncated(value) & ~1) | parity);
  }
  const Line<4, 0, 4> line(colors, ends);
  Writer writer{};
  writer.write(ints(1 << 6), 7);
  line.write_ends(writer, color_bits);
  writer.write(line.end_point(0, alpha) & 1, 1);
  writer.write(line.end_point(1, alpha) & 1, 1);
  line.write_indices(writer);
  return {writer.words, line.error(colors)};
}

void encode_byte_row(const BlockRow& row) {
  encode_batches<4>(row, [](const Texels<4>& texels) {
    const Colors colors = colors_of(texels);
    const Attempt separate = with_separate_alpha(colors), joint = on_one_line(colors);
    return choose(joint.error < separate.error, joint.words, separate.words);
  });
}

// ---- Half floats ----

// The number that a decoder scales by 31/32 or 31/64 to get the bits of the half.
HWY_INLINE Floats from_half(Ints half, bool is_signed) {
  constexpr int32_t sign = 0x8000, largest_half = 0x7bff;
  const Ints finite = min(half & ~sign, ints(largest_half));
  // That is finite * 32 / 31 or twice as much, rounded up.
  const Ints magnitude = is_signed ? finite + quotient(finite + 30, 31) : 2 * finite + quotient(2 * finite + 30, 31);
  return to_floats(half < sign ? magnitude : is_signed ? -magnitude : Ints{});
}

HWY_INLINE Ints with_sign_of(Ints value, Ints magnitude) { return value < 0 ? -magnitude : magnitude; }
HWY_INLINE Ints quantize(Ints value, uint32_t bits) { return with_sign_of(value, abs(value) >> (16 - bits)); }

// The modes with one subset, coarsest first. Each channel has twenty bits for both end points, and in all modes but
// the first the second is a difference.
struct FloatMode {
  int32_t number;
  int32_t bits;

  constexpr int32_t second_bits() const { return 20 - bits; }
  constexpr bool has_difference() const { return bits != second_bits(); }
};
constexpr FloatMode float_modes[] = {{3, 10}, {7, 11}, {11, 12}, {15, 16}};

// Finer end points must be closer together.
HWY_INLINE Ints finest_bits_for(const EndPoints& ends) {
  Ints bits{};
  for (const FloatMode& mode : float_modes) {
    Mask fits = ints(-1);
    for (uint32_t channel = 0; mode.has_difference() && channel < alpha; ++channel) {
      const Ints difference =
          quantize(truncated(ends[1][channel]), mode.bits) - quantize(truncated(ends[0][channel]), mode.bits);
      fits &= abs(difference) < 1 << (mode.second_bits() - 1);
    }
    bits = fits ? ints(mode.bits) : bits;
  }
  return bits;
}

// A decoder takes each code but zero for the middle of the values that have it.
HWY_INLINE EndPoints as_decoded(EndPoints ends, Ints bits) {
  const Ints step = ints(1) << (16 - bits);
  for (Color& point : ends) {
    for (Floats& value : point) {
      const Ints lowest = abs(truncated(value)) & -step;
      value = to_floats(with_sign_of(truncated(value), lowest != 0 ? lowest + (step >> 1) : lowest));
    }
  }
  return ends;
}

// The mode's number, and then ten bits for each channel of each end point.
using Header = Words<7>;

HWY_INLINE Header make_header(const FloatMode& mode, const Line<4, 0, alpha>& line) {
  Header header{ints(mode.number)};
  for (uint32_t channel = 0; channel < alpha; ++channel) {
    const Ints first = quantize(line.end_point(0, channel), mode.bits);
    const Ints second = quantize(line.end_point(1, channel), mode.bits) - (mode.has_difference() ? first : Ints{});
    header[1 + channel] = first & 0x3ff;
    header[4 + channel] = second & ((1 << mode.second_bits()) - 1);
    // The rest of the first end point follows, backwards.
    for (int32_t bit = 10; bit < mode.bits; ++bit) header[4 + channel] |= (first >> bit & 1) << (19 - bit);
  }
  return header;
}

Words<4> encode_halves(const Texels<8>& texels, bool is_signed) {
  Colors colors;
  for (uint32_t channel = 0; channel < alpha; ++channel) {
    const PerTexel<Ints> halves = texels.channel(channel, 16);
    for (uint32_t texel = 0; texel < block_texels; ++texel)
      colors[texel][channel] = from_half(halves[texel], is_signed);
  }
  const EndPoints ends = find_ends(colors);
  const Ints bits = finest_bits_for(ends);
  const Line<4, 0, alpha> line(colors, as_decoded(ends, bits));
  Header header{};
  for (const FloatMode& mode : float_modes) header = choose(bits == mode.bits, make_header(mode, line), header);
  Writer writer{};
  for (uint32_t field = 0; field < header.size(); ++field) writer.write(header[field], field == 0 ? 5 : 10);
  line.write_indices(writer);
  return writer.words;
}

void encode_half_row(const BlockRow& row) {
  encode_batches<8>(row,
                    [&](const Texels<8>& texels) { return encode_halves(texels, row.format == Format::bptc_float); });
}

}  // namespace
}  // namespace tessera::codecs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::codecs {

void encode_bptc(const BlockRow& row) { TESSERA_BEST_TARGET(encode_byte_row)(row); }
void encode_bptc_float(const BlockRow& row) { TESSERA_BEST_TARGET(encode_half_row)(row); }

}  // namespace tessera::codecs
#endif
