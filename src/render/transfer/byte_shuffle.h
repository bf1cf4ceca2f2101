#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/byte_map.h"
#include "render/transfer/rows.h"

namespace tessera::render {

// Applies a ByteMap to rows of texels, a vector at a time, and touches no byte outside them.
class ByteShuffle {
 public:
  static constexpr uint32_t vector_bytes = 16;

  // The texels of a step must be whole words on both sides.
  static bool suits(const kernels::ByteMap& map);

  explicit ByteShuffle(const kernels::ByteMap& map);

  void apply(const Rows& to, const Rows& from, uint32_t width, uint32_t height) const {
    shuffle_rows_(step_, to, from, width, height);
  }

  // The map of as many texels as one vector holds.
  struct Step {
    kernels::ByteMap map;
    uint32_t texels;
  };
  using ShuffleRows = void (*)(const Step& step, const Rows& to, const Rows& from, uint32_t width, uint32_t height);

 private:
  Step step_;
  ShuffleRows shuffle_rows_;
};

}  // namespace tessera::render
