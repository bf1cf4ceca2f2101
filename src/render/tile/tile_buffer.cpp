#include "render/tile/tile_buffer.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/arithmetic.h"
#include "base/check.h"
#include "base/profile.h"

namespace tessera::render {
namespace {

// Calls `visit` with a value of a type that is `bytes` long.
template <class Visit>
void with_texel_type(uint32_t bytes, Visit visit) {
  switch (bytes) {
    case 1: return visit(uint8_t{});
    case 2: return visit(uint16_t{});
    case 4: return visit(uint32_t{});
    case 8: return visit(uint64_t{});
    case 16: return visit(PackedTexel{});
    default: unreachable();
  }
}

template <Access access, class InImage, class InTile>
void copy_texel(InImage& in_image, InTile& in_tile) {
  if constexpr (access == Access::read) {
    in_tile = in_image;
  } else {
    in_image = static_cast<InImage>(in_tile);
  }
}

// Two 32-bit texels at a time. Between two rows of four and two quads, the second pair and the third change places.
using Pairs = uint64_t __attribute__((vector_size(16)));

std::array<Pairs, 2> load_swapped(const void* first, const void* second) {
  std::array<Pairs, 2> pairs;
  std::memcpy(&pairs[0], first, sizeof(Pairs));  // The rows of a narrow image are not aligned.
  std::memcpy(&pairs[1], second, sizeof(Pairs));
  return {Pairs{pairs[0][0], pairs[1][0]}, Pairs{pairs[0][1], pairs[1][1]}};
}

// Moves two rows of a block: eight consecutive texels of the tile.
template <Access access, class InImage, class InTile>
void copy_half_block(InImage* __restrict lower, InImage* __restrict upper, InTile* __restrict texels) {
  if constexpr (sizeof(InImage) == 4) {
    constexpr bool reads = access == Access::read;
    const std::array<Pairs, 2> swapped = reads ? load_swapped(lower, upper) : load_swapped(texels, texels + 4);
    std::memcpy(reads ? texels : lower, &swapped[0], sizeof(Pairs));
    std::memcpy(reads ? texels + 4 : upper, &swapped[1], sizeof(Pairs));
  } else {
    for (uint32_t pixel = 0; pixel < block_pixels / 2; ++pixel) {
      copy_texel<access>((y_in_block(pixel) == 0 ? lower : upper)[x_in_block(pixel)], texels[pixel]);
    }
  }
}

#ifdef __x86_64__
// Stores a whole tile of 32-bit texels past the caches. An ordinary store first reads the line that it overwrites.
void stream_rows(std::byte* rows, size_t row_pitch, const uint32_t* tile) {
  for (uint32_t y = 0; y < tile_size; ++y) {
    auto* to = reinterpret_cast<__m128i*>(rows + y * row_pitch);
    const uint32_t* texels = tile + texel_index(0, y & ~1U);
    for (uint32_t block = 0; block < blocks_across; ++block, texels += block_pixels) {
      const std::array<Pairs, 2> swapped = load_swapped(texels, texels + 4);
      _mm_stream_si128(to + block, std::bit_cast<__m128i>(y % 2 == 0 ? swapped[0] : swapped[1]));
    }
  }
  _mm_sfence();
}
#endif

// `rows` is the tile's corner in the image, and `part` starts at a block's.
template <Access access, class InImage, class InTile>
void copy_rows(std::byte* rows, size_t row_pitch, InTile* tile, const Rect& part) {
  const auto row = [&](int32_t y) { return reinterpret_cast<InImage*>(rows + y * row_pitch); };
  const int32_t right = part.right & ~3;
  const int32_t top = part.top & ~1;
  for (int32_t y = part.bottom; y < top; y += 2) {
    // Rows are too short for the hardware to see the stream.
    constexpr int32_t rows_ahead = 8;
    for (int32_t x = part.left; y + rows_ahead < top && x < right; x += 64 / sizeof(InImage)) {
      __builtin_prefetch(row(y + rows_ahead) + x);
      __builtin_prefetch(row(y + rows_ahead + 1) + x);
    }
    InTile* texels = tile + texel_index(part.left, y);
    for (int32_t x = part.left; x < right; x += block_size, texels += block_pixels) {
      copy_half_block<access>(row(y) + x, row(y + 1) + x, texels);
    }
  }
  if (right == part.right && top == part.top) return;
  for (int32_t y = part.bottom; y < part.top; ++y) {
    for (int32_t x = y < top ? right : part.left; x < part.right; ++x)
      copy_texel<access>(row(y)[x], tile[texel_index(x, y)]);
  }
}

template <class InImage, class InTile>
void copy_rows(Access access, std::byte* rows, size_t row_pitch, std::byte* tile, const Rect& part) {
  auto* texels = reinterpret_cast<InTile*>(tile);
  if (access == Access::read) return copy_rows<Access::read, InImage>(rows, row_pitch, texels, part);
  copy_rows<Access::write, InImage>(rows, row_pitch, texels, part);
}

}  // namespace

void TileBuffer::begin(const Attachment& attachment, uint32_t layer, int32_t x, int32_t y, TileState& state) {
  image_ = attachment.image.get();
  level_ = attachment.level;
  layer_ = attachment.first_layer + layer;
  const LevelLayout& level = image_->level(level_);
  pixels_ = Rect::sized(x, y, tile_size, tile_size).intersection(Rect::sized(0, 0, level.width, level.height));
  state_ = &state;
  const FormatInfo& format = format_info(image_->format());
  texel_bytes_ = format.aspect == Aspect::color ? format.bytes : sizeof(int32_t);
  samples_ = image_->shape().samples;
  tracks_splits_ = samples_ > 1 && format.aspect == Aspect::color;
  contents_ = state.contents == TileState::Contents::drawn ? Contents::in_image : Contents::cleared;
  clear_value_ = state.clear_value;
  recipe_ = {};
  was_cleared_ = false;
  is_changed_ = false;
}

void TileBuffer::end() {
  if (is_changed_) {
    store();
    state_->contents = TileState::Contents::drawn;
    state_->recipe = recipe_;
  } else if (state_->contents == TileState::Contents::drawn ? was_cleared_ : state_->clear_value != clear_value_) {
    state_->contents = TileState::Contents::clear_pending;
    state_->clear_value = clear_value_;
  }
}

bool TileBuffer::already_holds(const TileRecipe& recipe) {
  recipe_ = recipe;
  if (state_->recipe != recipe) return false;
  state_->contents = TileState::Contents::drawn;
  contents_ = Contents::in_image;
  was_cleared_ = false;
  return true;
}

void TileBuffer::forget() {
  if (contents_ != Contents::loaded) make_room();
  contents_ = Contents::loaded;
}

void TileBuffer::clear(const AttachmentClear& clear, const Rect& area) {
  if (area.contains(pixels_) && clear.kept_bits == PackedTexel{}) {
    contents_ = Contents::cleared;
    clear_value_ = clear.value;
    was_cleared_ = true;
    is_changed_ = false;
    return;
  }
  texels(Access::write);
  const Rect part = area.intersection(pixels_);
  const auto* value = reinterpret_cast<const std::byte*>(&clear.value);
  const auto* kept = reinterpret_cast<const std::byte*>(&clear.kept_bits);
  with_texel_type(texel_bytes_, [&]<class Texel>(Texel) {
    for (uint32_t sample = 0; sample < samples_; ++sample) {
      for (int32_t y = part.bottom; y < part.top; ++y) {
        for (int32_t x = part.left; x < part.right; ++x) {
          std::byte* texel = plane(sample) + texel_index(x - pixels_.left, y - pixels_.bottom) * sizeof(Texel);
          for (size_t at = 0; at < sizeof(Texel); ++at) texel[at] = (texel[at] & kept[at]) | (value[at] & ~kept[at]);
        }
      }
    }
  });
}

// Calls `visit` with the number, the pixels and the image's split flag of each block that lies in the image.
template <class Visit>
void TileBuffer::for_each_block(Visit visit) const {
  const Rect whole = Rect::sized(0, 0, pixels_.width(), pixels_.height());
  for (int32_t y = 0; y < whole.top; y += block_size) {
    uint8_t* flag = image_->split_flag(layer_, pixels_.left / block_size, (pixels_.bottom + y) / block_size);
    for (int32_t x = 0; x < whole.right; x += block_size) {
      visit(texel_index(x, y) / block_pixels, Rect::sized(x, y, block_size, block_size).intersection(whole), *flag++);
    }
  }
}

void TileBuffer::make_room() {
  texels_.with_room_for(size_t{spare_texel + block_pixels} * texel_bytes_);
  if (tracks_splits_) split_.fill(0);
}

void TileBuffer::load() {
  const profile::Timer timer(profile::Stage::tile_memory);
  make_room();
  if (std::exchange(contents_, Contents::loaded) == Contents::cleared) return fill();

  const Rect whole = Rect::sized(0, 0, pixels_.width(), pixels_.height());
  for (uint32_t sample = 0; sample < (tracks_splits_ ? 1 : samples_); ++sample) copy_plane(sample, whole, Access::read);
  if (!tracks_splits_) return;
  for_each_block([&](uint32_t block, const Rect& part, uint8_t flag) {
    if (flag == 0) return;
    split_[block] = whole_block;
    for (uint32_t sample = 1; sample < samples_; ++sample) copy_plane(sample, part, Access::read);
  });
}

void TileBuffer::store() {
  const profile::Timer timer(profile::Stage::tile_memory);
  const Rect whole = Rect::sized(0, 0, pixels_.width(), pixels_.height());
  for (uint32_t sample = 0; sample < (tracks_splits_ ? 1 : samples_); ++sample)
    copy_plane(sample, whole, Access::write);
  if (!tracks_splits_) return;
  for_each_block([&](uint32_t block, const Rect& part, uint8_t& flag) {
    flag = split_[block] != 0;
    if (flag == 0) return;
    split(block, whole_block);
    for (uint32_t sample = 1; sample < samples_; ++sample) copy_plane(sample, part, Access::write);
  });
}

void TileBuffer::fill() {
  const size_t count =
      size_t{divide_rounding_up<uint32_t>(pixels_.height(), block_size)} * blocks_across * block_pixels;
  with_texel_type(texel_bytes_, [&]<class Texel>(Texel value) {
    std::memcpy(&value, &clear_value_, sizeof value);
    for (uint32_t sample = 0; sample < (tracks_splits_ ? 1 : samples_); ++sample) {
      std::fill_n(reinterpret_cast<Texel*>(plane(sample)), count, value);
    }
  });
}

void TileBuffer::spread_first_sample(uint32_t block, PixelMask pixels) {
  with_texel_type(texel_bytes_, [&]<class Texel>(Texel) {
    Texel* first = reinterpret_cast<Texel*>(texels_.data()) + size_t{block} * block_pixels;
    if (split_[block] == 0) {  // The other planes hold nothing yet, so whole blocks can be copied.
      for (size_t sample = 1; sample < samples_; ++sample)
        std::copy_n(first, block_pixels, first + sample * plane_pitch);
      return;
    }
    for_each_bit(pixels, [&](unsigned pixel) {
      for (size_t sample = 1; sample < samples_; ++sample) first[sample * plane_pitch + pixel] = first[pixel];
    });
  });
  split_[block] |= pixels;
}

void TileBuffer::copy_plane(uint32_t sample, const Rect& part, Access access) {
  std::byte* rows = image_->texel(level_, layer_, pixels_.left, pixels_.bottom, sample);
  const size_t row_pitch = image_->level(level_).row_pitch;
  const uint32_t stored_bytes = format_info(image_->format()).bytes;
#ifdef __x86_64__
  // An image this large would be gone from the caches before anything read it.
  constexpr size_t least_streamed_bytes = 12 << 20;
  if (access == Access::write && stored_bytes == 4 && part == Rect::sized(0, 0, tile_size, tile_size) &&
      size_t{image_->level(level_).sample_pitch} * (tracks_splits_ ? 1 : samples_) >= least_streamed_bytes) {
    return stream_rows(rows, row_pitch, reinterpret_cast<const uint32_t*>(plane(sample)));
  }
#endif
  with_texel_type(stored_bytes, [&]<class Texel>(Texel) {
    if constexpr (sizeof(Texel) < sizeof(uint32_t)) {
      if (stored_bytes < texel_bytes_) return copy_rows<Texel, uint32_t>(access, rows, row_pitch, plane(sample), part);
    }
    copy_rows<Texel, Texel>(access, rows, row_pitch, plane(sample), part);
  });
}

}  // namespace tessera::render
