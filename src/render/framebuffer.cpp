#include "render/framebuffer.h"

namespace tessera::render {

SamplePosition sample_position(uint32_t sample_count, uint32_t sample) {
  // The standard patterns of Vulkan and Direct3D, for 1, 2, 4 and 8 samples in turn.
  constexpr SamplePosition patterns[] = {
      {8, 8},                                                                   //
      {12, 12}, {4, 4},                                                         //
      {6, 2},   {14, 6}, {2, 10}, {10, 14},                                     //
      {9, 5},   {7, 11}, {13, 9}, {5, 3},   {3, 13}, {1, 7}, {11, 15}, {15, 1}  //
  };
  return patterns[sample_count - 1 + sample];
}

}  // namespace tessera::render
