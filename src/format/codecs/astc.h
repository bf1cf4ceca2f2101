#pragma once

#include "format/block_codec.h"

// ASTC's LDR profile, through the astcenc library, which is opened at the first call. Without it, every texel decodes
// as ASTC's error colour, and the driver says so once. It may throw std::bad_alloc.
namespace tessera::codecs {

void decode_astc(const BlockRow& row);

}  // namespace tessera::codecs
