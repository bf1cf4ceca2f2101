#include "gl/pixels/client_pixels.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "gl/buffer/buffer_state.h"
#include "gl/context.h"
#include "gl/legacy/pixels/pixel_transfer_state.h"
#include "gl/pixels/pixel_state.h"
#include "gl/pixels/stored_image.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// Wide enough for the product of three 31-bit pixel-store values and a pixel's size.
using Bytes = unsigned __int128;

uint32_t pixel_bits(const ClientFormat& format) { return format.is_bitmap ? 1 : 8 * format.pixel_bytes; }

// Points `pixels` at `length` bytes, which begin `skipped` bytes after `data`.
bool place_bytes(Context& context, Direction direction, ClientMemory data, Bytes skipped, Bytes length,
                 uint32_t alignment, render::Pixels& pixels) {
  const bool packs = direction == Direction::pack;
  const Buffer* buffer =
      context.state<BufferState>().bound[packs ? BufferTarget::pixel_pack : BufferTarget::pixel_unpack].get();
  const auto address = reinterpret_cast<uintptr_t>(data.start);
  const Bytes end = length == 0 ? 0 : address + skipped + length;
  pixels.start = static_cast<uintptr_t>(address + skipped);
  if (!buffer) {
    if (length != 0 && skipped + length > static_cast<Bytes>(std::max<int64_t>(data.capacity, 0))) {
      return context.reject(GL_INVALID_OPERATION, "bufSize is {}, which is too small for the pixels", data.capacity);
    }
    if (!data.start) pixels.start = 0;
    return !data.start || end <= UINTPTR_MAX ||
           context.reject(GL_INVALID_OPERATION, "the pixel-store modes put the pixels outside the address space");
  }

  const EnumName target{packs ? GLenum{GL_PIXEL_PACK_BUFFER} : GLenum{GL_PIXEL_UNPACK_BUFFER}};
  if (buffer->is_mapped_exclusively()) {
    return context.reject(GL_INVALID_OPERATION, "buffer {}, bound to {}, is mapped", buffer->name(), target);
  }
  if (address % alignment != 0) {
    return context.reject(GL_INVALID_OPERATION,
                          "the offset into {} is {}, but must be a multiple of the type's {} bytes", target, address,
                          alignment);
  }
  pixels.buffer = context.recorder().hold_storage(buffer->storage());
  if (end > pixels.buffer->size()) {
    return context.reject(GL_INVALID_OPERATION, "the pixels at offset {} reach past the {} bytes of the {}", address,
                          buffer->size(), target);
  }
  return true;
}

const PixelStore& store_for(Context& context, Direction direction) {
  const PixelState& state = context.state<PixelState>();
  return direction == Direction::pack ? state.pack : state.unpack;
}

// The modes that apply to a compressed image, counted in blocks. Those of an axis
// apply only if its block length is set (GL 4.6 core, 8.7).
std::optional<PixelStore> block_modes(Context& context, const PixelStore& store, int dimensions) {
  PixelStore modes;
  if (store.block_size == 0) return modes;
  bool is_aligned = true;
  const auto apply = [&](GLint block, GLint PixelStore::* skip, GLint PixelStore::* length) {
    if (block == 0) return;
    is_aligned = is_aligned && store.*skip % block == 0;
    modes.*skip = store.*skip / block;
    if (length) modes.*length = static_cast<GLint>(divide_rounding_up<int64_t>(store.*length, block));
  };
  apply(store.block_width, &PixelStore::skip_pixels, &PixelStore::row_length);
  if (dimensions >= 2) apply(store.block_height, &PixelStore::skip_rows, &PixelStore::image_height);
  if (dimensions >= 3) apply(store.block_depth, &PixelStore::skip_images, nullptr);
  if (is_aligned) return modes;
  context.raise(GL_INVALID_OPERATION, "the pixel-store modes skip a part of a compressed block");
  return std::nullopt;
}

}  // namespace

render::Pixels ClientPixels::pixels_of(Aspect aspect) const {
  render::Pixels pixels = place;
  pixels.layout = format.layout(aspect);
  pixels.keeps_other_bits = aspect == Aspect::stencil && format.has(Aspect::depth);
  return pixels;
}

void ClientPixels::skip(size_t columns, size_t rows, size_t images) {
  if (is_null(place)) return;
  const size_t bits = first_bit + columns * pixel_bits(format);
  place.start += images * place.layer_pitch + rows * place.row_pitch + bits / 8;
  first_bit = bits % 8;
}

// GL 4.6 core, 8.4.4.1 and 8.5.
std::optional<ClientPixels> locate_pixels(Context& context, Direction direction, const ClientFormat& format,
                                          int dimensions, const Extent& size, ClientMemory data) {
  const PixelStore& store = store_for(context, direction);
  const bool has_images = dimensions == 3;

  const uint64_t row_length = store.row_length > 0 ? store.row_length : size.width;
  const uint64_t image_height = has_images && store.image_height > 0 ? store.image_height : size.height;
  const auto bytes_for = [&](uint64_t columns) { return divide_rounding_up(columns * pixel_bits(format), 8); };
  const Bytes row_pitch = round_up(bytes_for(row_length), store.alignment);
  const Bytes image_pitch = row_pitch * image_height;
  const auto offset = [&](Bytes in_row, Bytes y, Bytes z) { return in_row + y * row_pitch + z * image_pitch; };
  const uint64_t skipped_bits = uint64_t{pixel_bits(format)} * store.skip_pixels;

  ClientPixels pixels{.format = format,
                      .first_bit = static_cast<uint8_t>(skipped_bits % 8),
                      .lsb_first = store.lsb_first != 0,
                      .transfer = PixelTransferState::of(context)};
  pixels.place.row_pitch = static_cast<size_t>(row_pitch);
  pixels.place.layer_pitch = static_cast<size_t>(image_pitch);
  pixels.place.swap_size = store.swap_bytes ? format.element_bytes : 1;
  const Bytes skipped = offset(skipped_bits / 8, store.skip_rows, has_images ? store.skip_images : 0);
  const Bytes length =
      size.is_empty() ? 0 : offset(bytes_for(uint64_t{pixels.first_bit} + size.width), size.height - 1, size.depth - 1);
  pixels.byte_count = static_cast<size_t>(length);
  if (!place_bytes(context, direction, data, skipped, length, format.element_bytes, pixels.place)) return std::nullopt;
  return pixels;
}

std::optional<render::Pixels> locate_array(Context& context, Direction direction, size_t count, uint32_t element_bytes,
                                           ClientMemory data) {
  render::Pixels elements;
  if (!place_bytes(context, direction, data, 0, count * element_bytes, element_bytes, elements)) return std::nullopt;
  return elements;
}

std::optional<ClientBlocks> locate_blocks(Context& context, Direction direction, const InternalFormat& format,
                                          int dimensions, const Extent& size, ClientMemory data,
                                          std::optional<GLsizei> image_size) {
  const std::optional<PixelStore> modes = block_modes(context, store_for(context, direction), dimensions);
  if (!modes) return std::nullopt;
  const uint64_t bytes = compressed_size(format, size);
  if (image_size && static_cast<uint64_t>(*image_size) != bytes) {
    context.raise(GL_INVALID_VALUE, "imageSize is {}, but {}x{}x{} texels of {} take {} bytes", *image_size, size.width,
                  size.height, size.depth, EnumName{format.name}, bytes);
    return std::nullopt;
  }
  const FormatInfo& info = format.info();
  const uint64_t columns = divide_rounding_up<uint64_t>(size.width, info.block_width);
  const uint64_t rows = divide_rounding_up<uint64_t>(size.height, info.block_height);
  const Bytes row_pitch = (modes->row_length > 0 ? modes->row_length : columns) * info.bytes;
  const Bytes image_pitch = row_pitch * (modes->image_height > 0 ? modes->image_height : rows);
  const auto offset = [&](Bytes x, Bytes y, Bytes z) { return x * info.bytes + y * row_pitch + z * image_pitch; };
  const Bytes skipped = offset(modes->skip_pixels, modes->skip_rows, modes->skip_images);
  const Bytes length = size.is_empty() ? 0 : offset(columns, rows - 1, size.depth - 1);
  ClientBlocks blocks{{.row_pitch = static_cast<size_t>(row_pitch), .layer_pitch = static_cast<size_t>(image_pitch)},
                      static_cast<size_t>(length)};
  if (!place_bytes(context, direction, data, skipped, length, 1, blocks.place)) return std::nullopt;
  return blocks;
}

}  // namespace tessera::gl
