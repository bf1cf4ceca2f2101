#include "render/transfer/row_converter.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "ir/function.h"

namespace tessera::render {
namespace {

// Moves four elements for each texel of three, since that is one instruction. The stray fourth is padding, or is
// overwritten by the next texel.
template <size_t element_bytes, size_t to_elements, size_t from_elements>
void copy_triples(std::byte* to, const std::byte* from, size_t count) {
  const auto copy = [&](size_t texel, size_t elements) {
    std::memcpy(to + texel * to_elements * element_bytes, from + texel * from_elements * element_bytes,
                elements * element_bytes);
  };
#pragma GCC unroll 8
  for (size_t texel = 0; texel < count - 1; ++texel) copy(texel, 4);
  copy(count - 1, 3);
}

template <size_t to_elements, size_t from_elements>
void copy_triples(std::byte* to, const std::byte* from, size_t count, uint32_t texel_bytes) {
  switch (texel_bytes) {
    case 3: return copy_triples<1, to_elements, from_elements>(to, from, count);
    case 6: return copy_triples<2, to_elements, from_elements>(to, from, count);
    default: return copy_triples<4, to_elements, from_elements>(to, from, count);
  }
}

void swap_bytes(std::byte* bytes, size_t size, uint32_t element_bytes) {
  if (element_bytes == 1) return;
  for (size_t start = 0; start < size; start += element_bytes)
    std::reverse(bytes + start, bytes + start + element_bytes);
}

}  // namespace

void RowConverter::Side::read(std::byte* padded, const std::byte* row, uint32_t count) const {
  if (bytes == padded_bytes) {
    std::memcpy(padded, row, size_t{count} * bytes);
  } else {
    copy_triples<4, 3>(padded, row, count, bytes);
  }
  swap_bytes(padded, size_t{count} * padded_bytes, swap_size);
}

void RowConverter::Side::write(std::byte* row, const std::byte* padded, uint32_t count) const {
  if (bytes == padded_bytes) {
    std::memcpy(row, padded, size_t{count} * bytes);
  } else {
    copy_triples<3, 4>(row, padded, count, bytes);
  }
  swap_bytes(row, size_t{count} * bytes, swap_size);
}

RowConverter::RowConverter(kernels::ConversionKey key, uint32_t from_swap_size, uint32_t to_swap_size)
    : from_{key.from.bytes, std::bit_ceil(key.from.bytes), from_swap_size},
      to_{key.to.bytes, std::bit_ceil(key.to.bytes), to_swap_size},
      keeps_other_bits_(key.keeps_other_bits) {
  key.from.bytes = static_cast<uint8_t>(from_.padded_bytes);
  key.to.bytes = static_cast<uint8_t>(to_.padded_bytes);
  if (kernels::is_plain_copy(key)) return;
  kernel_ = exec::find_kernel(exec::key_bytes(key), "convert", [&] { return kernels::build_conversion(key); });
}

void RowConverter::convert(std::byte* to, const std::byte* from, uint32_t count) const {
  if (from_.is_direct() && to_.is_direct()) {
    if (kernel_) return run_kernel(to, from, count);
    std::memmove(to, from, size_t{count} * to_.bytes);  // A blit may overlap itself.
    return;
  }
  for (size_t first = 0; first < count; first += piece_texels) {
    convert_piece(to + first * to_.bytes, from + first * from_.bytes, std::min<size_t>(piece_texels, count - first));
  }
}

void RowConverter::convert_piece(std::byte* to, const std::byte* from, uint32_t count) const {
  if (!kernel_ && to_.is_direct()) return from_.read(to, from, count);
  alignas(64) std::byte source[piece_bytes];
  if (!from_.is_direct()) {
    from_.read(source, from, count);
    from = source;
  }
  if (!kernel_) return to_.write(to, from, count);
  if (to_.is_direct()) return run_kernel(to, from, count);

  alignas(64) std::byte result[piece_bytes];
  if (keeps_other_bits_) to_.read(result, to, count);
  run_kernel(result, from, count);
  to_.write(to, result, count);
}

void RowConverter::run_kernel(std::byte* to, const std::byte* from, uint32_t count) const {
  const kernels::ConversionArguments arguments{from, to};
  kernel_->run(&arguments, count);
}

}  // namespace tessera::render
