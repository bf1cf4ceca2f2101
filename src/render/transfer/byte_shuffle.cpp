#include "render/transfer/byte_shuffle.h"

#include <algorithm>
#include <bit>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/transfer/byte_shuffle.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using kernels::ByteMap;
using Step = ByteShuffle::Step;

void shuffle_bytewise(const Step& step, const Rows& to, const Rows& from, uint32_t width, uint32_t height) {
  const ByteMap map = step.map;
  for (uint32_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; ++x) {
      const std::byte* const source = from.row(y) + x * map.from_bytes;
      std::byte* const target = to.row(y) + x * map.to_bytes;
      for (uint32_t byte = 0; byte < map.to_bytes; ++byte) {
        const uint8_t index = map.sources[byte];
        target[byte] = index >= ByteMap::constant ? std::byte{map.constants[byte]} : source[index];
      }
    }
  }
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

ByteShuffle::ShuffleRows choose_shuffle(uint32_t, uint32_t) { return shuffle_bytewise; }

#else

// Wider vectors would gain nothing: this one already outruns the caches.
using Bytes = hn::Vec128<uint8_t>;
using ByteTag = hn::Full128<uint8_t>;
using HalfTag = hn::Half<ByteTag>;
using WordTag = hn::Half<HalfTag>;

template <size_t words>
HWY_INLINE Bytes load_words(const uint8_t* from) {
  if constexpr (words == 4) return hn::LoadU(ByteTag(), from);
  const auto word = [&](size_t index)
                        HWY_ATTR { return hn::ZeroExtendVector(HalfTag(), hn::LoadU(WordTag(), from + 4 * index)); };
  const auto lower = words == 1 ? word(0) : hn::LoadU(HalfTag(), from);
  return words == 3 ? hn::Combine(ByteTag(), word(2), lower) : hn::ZeroExtendVector(ByteTag(), lower);
}

template <size_t words>
HWY_INLINE void store_words(uint8_t* to, Bytes bytes) {
  if constexpr (words == 4) return hn::StoreU(bytes, ByteTag(), to);
  const auto lower = hn::LowerHalf(bytes);
  if constexpr (words == 1) return hn::StoreU(hn::LowerHalf(lower), WordTag(), to);
  hn::StoreU(lower, HalfTag(), to);
  if constexpr (words == 3) hn::StoreU(hn::LowerHalf(hn::UpperHalf(HalfTag(), bytes)), WordTag(), to + 8);
}

template <size_t to_words, size_t from_words>
void shuffle_rows(const Step& step, const Rows& to, const Rows& from, uint32_t width, uint32_t height) {
  if (width < step.texels) return shuffle_bytewise(step, to, from, width, height);
  const Bytes sources = hn::LoadU(ByteTag(), step.map.sources.data());
  const Bytes constants = hn::LoadU(ByteTag(), step.map.constants.data());
  const auto shuffled = [&](Bytes bytes)
                            HWY_ATTR { return hn::Or(hn::TableLookupBytesOr0(bytes, sources), constants); };
  // Three words take two moves, so all steps but the last two move four. The next step overwrites the stray one.
  constexpr size_t loose_to = std::bit_ceil(to_words), loose_from = std::bit_ceil(from_words);
  const size_t loose_steps = width / step.texels - 1;
  // The very last step ends with the row, and so may do some texels again.
  const size_t last_starts[] = {loose_steps * step.texels, width - step.texels};
  const size_t to_bytes = step.map.to_bytes, from_bytes = step.map.from_bytes;
  for (uint32_t y = 0; y < height; ++y) {
    auto* const target = reinterpret_cast<uint8_t*>(to.row(y));
    const auto* const source = reinterpret_cast<const uint8_t*>(from.row(y));
#pragma GCC unroll 4
    for (size_t index = 0; index < loose_steps; ++index)
      store_words<loose_to>(target + index * 4 * to_words,
                            shuffled(load_words<loose_from>(source + index * 4 * from_words)));
    for (const size_t x : last_starts)
      store_words<to_words>(target + x * to_bytes, shuffled(load_words<from_words>(source + x * from_bytes)));
  }
}

template <size_t to_words>
constexpr std::array by_from_words{shuffle_rows<to_words, 1>, shuffle_rows<to_words, 2>, shuffle_rows<to_words, 3>,
                                   shuffle_rows<to_words, 4>};

ByteShuffle::ShuffleRows choose_shuffle(uint32_t to_words, uint32_t from_words) {
  static constexpr std::array by_to_words{by_from_words<1>, by_from_words<2>, by_from_words<3>, by_from_words<4>};
  return by_to_words[to_words - 1][from_words - 1];
}

#endif

}  // namespace
}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::render {
namespace {

uint32_t texels_per_step(const kernels::ByteMap& map) {
  return ByteShuffle::vector_bytes >> std::bit_width(std::max(map.from_bytes, map.to_bytes) - 1u);
}

}  // namespace

bool ByteShuffle::suits(const kernels::ByteMap& map) {
  return texels_per_step(map) * map.from_bytes % 4 == 0 && texels_per_step(map) * map.to_bytes % 4 == 0;
}

ByteShuffle::ByteShuffle(const kernels::ByteMap& map) : step_{map, texels_per_step(map)} {
  const auto choose = TESSERA_BEST_TARGET(choose_shuffle);
  shuffle_rows_ = choose(step_.texels * map.to_bytes / 4, step_.texels * map.from_bytes / 4);
  for (uint32_t texel = 1, at = map.to_bytes; texel < step_.texels; ++texel) {
    for (uint32_t byte = 0; byte < map.to_bytes; ++byte, ++at) {
      step_.map.sources[at] = static_cast<uint8_t>(map.sources[byte] + texel * map.from_bytes);
      step_.map.constants[at] = map.constants[byte];
    }
  }
}

}  // namespace tessera::render
#endif
