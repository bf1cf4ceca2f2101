#pragma once

#include <array>
#include <cstdint>

namespace tessera::test {

// A void-extent block, which suits every block size.
inline constexpr std::array<uint8_t, 16> green_astc_block = {0xfc, 0xfd, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
                                                             0,    0,    0xff, 0xff, 0,    0,    0xff, 0xff};

}  // namespace tessera::test
