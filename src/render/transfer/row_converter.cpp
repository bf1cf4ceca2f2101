#include "render/transfer/row_converter.h"

#include <algorithm>
#include <bit>

#include "ir/function.h"

namespace tessera::render {

using kernels::ByteMap;

void RowConverter::Move::set_resizing(uint8_t from_size, uint8_t to_size, uint32_t from_swap_size,
                                      uint32_t to_swap_size) {
  to_bytes = to_size;
  if (from_size == to_size && from_swap_size == to_swap_size) return;
  shuffle.emplace(ByteMap::resizing(from_size, to_size).swapped(from_swap_size, to_swap_size));
}

void RowConverter::Move::apply(const Rows& to, const Rows& from, uint32_t width, uint32_t height) const {
  shuffle ? shuffle->apply(to, from, width, height) : copy_rows(to, from, size_t{width} * to_bytes, height);
}

RowConverter::RowConverter(const kernels::ConversionKey& key, uint32_t from_swap_size, uint32_t to_swap_size,
                           const kernels::ColorScaling* scaling)
    : from_bytes_(key.from.bytes), scaling_(scaling) {
  kernels::ConversionKey padded = key;
  padded.from.bytes = std::bit_ceil(key.from.bytes);
  padded.to.bytes = std::bit_ceil(key.to.bytes);
  if (kernels::is_plain_copy(padded)) {
    store_.set_resizing(key.from.bytes, key.to.bytes, from_swap_size, to_swap_size);
    return;
  }
  if (const std::optional<ByteMap> map = kernels::byte_map_of(key); map && ByteShuffle::suits(*map)) {
    store_.to_bytes = key.to.bytes;
    store_.shuffle.emplace(map->swapped(from_swap_size, to_swap_size));
    return;
  }
  load_.set_resizing(key.from.bytes, padded.from.bytes, from_swap_size, 1);
  store_.set_resizing(padded.to.bytes, key.to.bytes, 1, to_swap_size);
  if (key.keeps_other_bits) load_kept_.set_resizing(key.to.bytes, padded.to.bytes, to_swap_size, 1);
  kernel_ = exec::find_kernel(exec::key_bytes(padded), "convert", [&] { return kernels::build_conversion(padded); });
}

void RowConverter::convert(const Rows& to, const Rows& from, uint32_t width, uint32_t height) const {
  if (!kernel_) return store_.apply(to, from, width, height);
  if (!load_.shuffle && !store_.shuffle && (height == 1 || width > piece_texels / 4)) {
    for (uint32_t y = 0; y < height; ++y) run_kernel(to.row(y), from.row(y), width);
    return;
  }
  const uint32_t piece_height = std::max(piece_texels / width, 1u);
  for (uint32_t y = 0; y < height; y += piece_height) {
    for (size_t x = 0; x < width; x += piece_texels) {
      convert_piece({to.row(y) + x * store_.to_bytes, to.row_pitch}, {from.row(y) + x * from_bytes_, from.row_pitch},
                    std::min<size_t>(piece_texels, width - x), std::min(piece_height, height - y));
    }
  }
}

void RowConverter::convert_piece(const Rows& to, const Rows& from, uint32_t width, uint32_t height) const {
  const auto suits_kernel = [&](const Rows& rows, const Move& move) {
    return !move.shuffle && (height == 1 || rows.row_pitch == width * move.to_bytes);
  };
  alignas(64) std::byte loaded[piece_bytes];
  const std::byte* source = from.start;
  if (!suits_kernel(from, load_)) {
    load_.apply({loaded, width * load_.to_bytes}, from, width, height);
    source = loaded;
  }
  if (suits_kernel(to, store_)) return run_kernel(to.start, source, width * height);

  alignas(64) std::byte converted[piece_bytes];
  const Rows result{converted, width * std::bit_ceil(store_.to_bytes)};
  if (load_kept_.to_bytes != 0) load_kept_.apply(result, to, width, height);
  run_kernel(converted, source, width * height);
  store_.apply(to, result, width, height);
}

void RowConverter::run_kernel(std::byte* to, const std::byte* from, uint32_t count) const {
  const kernels::ConversionArguments arguments{from, to, scaling_};
  kernel_->run(&arguments, count);
}

}  // namespace tessera::render
