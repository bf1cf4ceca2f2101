#pragma once

#include <cstddef>
#include <cstdint>

#include "exec/kernel.h"
#include "kernels/transfer_kernels.h"

namespace tessera::render {

// Converts runs of texels from one layout to another. A kernel does the arithmetic, if there is any. Around it, texels
// of three elements are padded to four, and bytes are swapped, in pieces that stay in the first-level cache.
class RowConverter {
 public:
  static constexpr uint32_t piece_texels = 256;
  static constexpr size_t piece_bytes = piece_texels * 16;

  // The key's layouts may have any size. A swap size is that of the elements whose bytes are reversed, or 1.
  RowConverter(kernels::ConversionKey key, uint32_t from_swap_size, uint32_t to_swap_size);

  // Any number of threads may call at once.
  void convert(std::byte* to, const std::byte* from, uint32_t count) const;

 private:
  struct Side {
    uint32_t bytes;
    uint32_t padded_bytes;
    uint32_t swap_size;

    bool is_direct() const { return bytes == padded_bytes && swap_size == 1; }
    void read(std::byte* padded, const std::byte* row, uint32_t count) const;
    void write(std::byte* row, const std::byte* padded, uint32_t count) const;
  };

  void convert_piece(std::byte* to, const std::byte* from, uint32_t count) const;
  void run_kernel(std::byte* to, const std::byte* from, uint32_t count) const;

  Side from_;
  Side to_;
  bool keeps_other_bits_;
  Ref<exec::Kernel> kernel_;  // Null if padding and swapping are all there is to do.
};

}  // namespace tessera::render
