#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "exec/kernel.h"
#include "kernels/transfer_kernels.h"
#include "render/transfer/byte_shuffle.h"
#include "render/transfer/rows.h"

namespace tessera::render {

// Converts rows of texels from one layout to another. Where bytes only change places, a shuffle does it all, and
// nothing has to be compiled. Otherwise a kernel does the arithmetic. Around it, texels of three elements are padded to
// four, bytes are swapped and short rows are joined, in pieces that stay in the first-level cache.
class RowConverter {
 public:
  static constexpr uint32_t piece_texels = 256;
  static constexpr size_t piece_bytes = piece_texels * 16;

  // The key's layouts may have any size. A swap size is that of the elements whose bytes are reversed, or 1.
  // `scaling` outlives this, if the key asks for it.
  RowConverter(const kernels::ConversionKey& key, uint32_t from_swap_size, uint32_t to_swap_size,
               const kernels::ColorScaling* scaling = nullptr);

  bool computes() const { return kernel_ != nullptr; }

  // In one layer. Any number of threads may call at once, each inside a FloatEnvironment if this computes.
  void convert(const Rows& to, const Rows& from, uint32_t width, uint32_t height) const;
  void convert(std::byte* to, const std::byte* from, uint32_t count) const {
    convert({to}, {const_cast<std::byte*>(from)}, count, 1);
  }

 private:
  // Moves texels without arithmetic: with a shuffle, or else as they are.
  struct Move {
    uint32_t to_bytes = 0;
    std::optional<ByteShuffle> shuffle;

    void set_resizing(uint8_t from_size, uint8_t to_size, uint32_t from_swap_size, uint32_t to_swap_size);
    void apply(const Rows& to, const Rows& from, uint32_t width, uint32_t height) const;
  };

  void convert_piece(const Rows& to, const Rows& from, uint32_t width, uint32_t height) const;
  void run_kernel(std::byte* to, const std::byte* from, uint32_t count) const;

  uint32_t from_bytes_;
  const kernels::ColorScaling* scaling_;
  Move load_;                 // From the source to the kernel.
  Move load_kept_;            // From the destination to the kernel, if that keeps some of its bits.
  Move store_;                // To the destination: from the kernel, or from the source if there is none.
  Ref<exec::Kernel> kernel_;  // May be null.
};

}  // namespace tessera::render
