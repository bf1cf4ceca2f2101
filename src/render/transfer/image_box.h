#pragma once

#include <cstdint>

#include "render/transfer.h"
#include "render/transfer/rows.h"

// Where the texels of an ImageBox are, and how to make them ready for plain loads and stores. The caller has ordered
// its work against everything else that touches the image.
namespace tessera::render {

Extent block_bytes_of(const ImageBox& box);  // The width in bytes, and the height in blocks.
Rows rows_of(const ImageBox& box, uint32_t sample = 0);
ImageBox whole_level(Image& image, uint32_t level);

// Grows the box to the edges of the blocks that it touches, or of its level.
ImageBox cover_blocks(ImageBox box, uint32_t block_width, uint32_t block_height);

// The same box in the image that holds its texels uncompressed, which may be the same image. See DecodedUse.
ImageBox decoded_box(const ImageBox& box);

// These call the image's functions of the same names.
void prepare_to_read(const ImageBox& box);
void prepare_to_write(const ImageBox& box, bool overwrites = true);

// Makes every sample plane valid in the box of a multisample image.
void split_samples(const ImageBox& box);
// Before each pixel of the box gets one value for all its samples: how many planes that must be written to.
uint32_t prepare_for_equal_samples(const ImageBox& box);

}  // namespace tessera::render
