#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "format/format.h"
#include "kernels/scaling.h"
#include "render/buffer.h"
#include "render/rect.h"

// Moves texels between images, buffers and client memory, in order with the draws of a Recorder. Inputs are valid:
// boxes lie inside their images, and pixels inside their buffers. Any call may throw std::bad_alloc.
namespace tessera::render {

class Image;
class Recorder;

struct Extent {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t layers = 0;

  size_t size() const { return size_t{width} * height * layers; }
};

// Part of one level, in texels. A 1D array is layers of height 1. A box that takes in a border starts at -1U.
struct ImageBox {
  Image* image = nullptr;
  uint32_t level = 0;
  uint32_t x = 0;
  uint32_t y = 0;
  uint32_t layer = 0;
  uint32_t width = 0;
  uint32_t height = 1;
  uint32_t layers = 1;
  Format seen_as = Format::none;  // For a view: a format whose texels or blocks are as large as the image's own.

  Extent extent() const { return {width, height, layers}; }
  Format format() const;
};

// Pixels outside any image, once the pixel-store modes have been applied.
struct Pixels {
  Ref<BufferStorage> buffer;  // Null for client memory.
  uintptr_t start = 0;        // Of the first pixel: an offset into `buffer`, or else an address.
  size_t row_pitch = 0;       // For compressed blocks, from one row of blocks to the next.
  size_t layer_pitch = 0;

  // The rest is ignored for compressed blocks. No transfer to or from Pixels applies the sRGB curve.
  TexelLayout layout;
  uint8_t swap_size = 1;  // 2 or 4 reverses the bytes of each element of that size.
  // Read-back leaves alone the bits that `layout` does not name: for the second aspect of packed depth and stencil.
  bool keeps_other_bits = false;
};

// Converts the pixels to the image's format, and compresses them if it is compressed. Depth is clamped to [0, 1].
// A scaling is for colours that are not integers.
void upload(Recorder& recorder, const ImageBox& to, const Pixels& from, const kernels::ColorScaling* scaling = nullptr);

// A multisample image is resolved on the way, and a compressed one decoded. `clamps` brings floats into [0, 1].
// Client memory is filled when this returns.
void read_back(Recorder& recorder, const Pixels& to, const ImageBox& from, bool clamps = false);

// Does both read-backs of packed depth and stencil in one pass, between boxes of one size. `to` has the layout of the
// depth. Returns false, having done nothing, if the depth would have to be converted or the bytes swapped.
bool read_back_interleaved(Recorder& recorder, const Pixels& to, const ImageBox& depth, const ImageBox& stencil);

// For the calling thread's own access: waits until no recorded work uses the pixels, and returns the first.
std::byte* wait_for_pixels(Recorder& recorder, const Pixels& pixels);

// Converts at once, by the rules for images of `aspect`.
void convert_pixels(Recorder& recorder, const Pixels& to, const Pixels& from, const Extent& extent, Aspect aspect,
                    bool clamps = false);

// The box starts at a block's corner, and ends at one or at the level's edge.
void upload_blocks(Recorder& recorder, const ImageBox& to, const Pixels& from);
void read_blocks(Recorder& recorder, const Pixels& to, const ImageBox& from);

// Between boxes of one size and aspect, converting the format as an upload does. Images of the same format keep their
// bits, blocks and samples; a multisample source is resolved for a destination that is not.
void copy_image(Recorder& recorder, const ImageBox& to, const ImageBox& from);

// Between boxes that have equally many texels or blocks, of equally many bytes and samples.
void copy_bits(Recorder& recorder, const ImageBox& to, const ImageBox& from);

// Gives every sample in the box, which is not compressed, the value of one pixel in client memory. Null stands for
// zero.
void clear_image(Recorder& recorder, const ImageBox& box, const Pixels& texel);

// Comes before any use of the image as another format.
void prepare_view(Recorder& recorder, Image& image, Format format);

struct BlitSide {
  Image* image = nullptr;
  uint32_t level = 0;
  uint32_t layer = 0;
  Format format = Format::none;  // How to see the texels: an sRGB image has its linear twin here to bypass the curve.
  Rect corners;                  // As glBlitFramebuffer has them: right < left or top < bottom flips. Any values.
};

// One aspect of glBlitFramebuffer. Pixels that would come from outside the source level are left alone.
struct Blit {
  BlitSide to;
  BlitSide from;
  Rect scissor = Rect::everything();  // In the destination.
  bool is_linear = false;
  uint8_t stencil_write_mask = 0xff;
};
void blit(Recorder& recorder, const Blit& request);

// to = to * to_weight + from * from_weight + bias, between boxes of one size in single-sampled colour images.
struct ImageMix {
  ImageBox to;
  ImageBox from;
  float to_weight = 0;
  float from_weight = 0;
  std::array<float, 4> bias{};
  uint8_t write_mask = 0xf;  // Bit 0 is red.
};
void mix_images(Recorder& recorder, const ImageMix& mix);

// Fills the levels after that of `base`, up to and including `last_level`, each by filtering the one before. The box
// has whole layers, and for a volume all of them.
void generate_mipmaps(Recorder& recorder, const ImageBox& base, uint32_t last_level);

}  // namespace tessera::render
