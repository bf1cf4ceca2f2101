#include "format/codecs/astc.h"

#include <astcenc.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>
#include <new>

#include "base/arithmetic.h"
#include "base/float_environment.h"
#include "base/log.h"
#include "base/shared_library.h"
#include "base/spare_list.h"
#include "base/spare_memory.h"

namespace tessera::codecs {
namespace {

struct Astcenc : SharedLibrary {
  Astcenc() : SharedLibrary(TESSERA_ASTCENC_SONAME) {
    if (!is_loaded()) log_message("ASTC textures will be magenta: " TESSERA_ASTCENC_SONAME " could not be loaded");
  }

  TESSERA_IMPORT(astcenc_config_init);
  TESSERA_IMPORT(astcenc_context_alloc);
  TESSERA_IMPORT(astcenc_context_free);
  TESSERA_IMPORT(astcenc_decompress_image);
  TESSERA_IMPORT(astcenc_decompress_reset);
};

// A context of the library. It serves one format, and one thread at a time.
struct Decoder {
  explicit Decoder(Format format) : format(format) {
    const Astcenc& astcenc = library<Astcenc>();
    const FormatInfo& info = format_info(format);
    astcenc_config config;
    astcenc.astcenc_config_init(info.is_srgb() ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, info.block_width,
                                info.block_height, 1, ASTCENC_PRE_FASTEST, ASTCENC_FLG_DECOMPRESS_ONLY, &config);
    // The library uses its 30 MB of tables without checking that it got them, and other threads may be here too.
    static std::atomic<size_t> makers = 0;
    const bool is_made = has_spare_memory(++makers * (size_t{48} << 20)) &&
                         astcenc.astcenc_context_alloc(&config, 1, &context) == ASTCENC_SUCCESS;
    --makers;
    if (!is_made) throw std::bad_alloc();
  }
  ~Decoder() { library<Astcenc>().astcenc_context_free(context); }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  Format format;
  astcenc_context* context = nullptr;
};

// A decoder takes milliseconds to make, and holds megabytes of tables.
SpareList<std::unique_ptr<Decoder>>& idle_decoders() {
  static auto* const decoders = new SpareList<std::unique_ptr<Decoder>>(64);
  return *decoders;
}

// Dropping one that does not match keeps them no more than were ever in use at once.
std::unique_ptr<Decoder> take_decoder(Format format) {
  std::unique_ptr<Decoder> decoder = idle_decoders().take();
  if (decoder && decoder->format == format) return decoder;
  return std::make_unique<Decoder>(format);
}

constexpr size_t texel_bytes = 4;
constexpr size_t block_bytes = 16;
constexpr astcenc_swizzle unswizzled{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

// The library wants rows with no gaps between them, so a few blocks at a time go through a buffer.
void decode_row(const BlockRow& row) {
  constexpr uint32_t piece_blocks = 16;
  constexpr uint32_t most_block_texels = 12 * 12;
  const FloatEnvironment environment;
  const Astcenc& astcenc = library<Astcenc>();
  std::unique_ptr<Decoder> decoder = take_decoder(row.format);
  const uint32_t block_width = format_info(row.format).block_width;
  std::byte buffer[piece_blocks * most_block_texels * texel_bytes];
  void* slice = buffer;
  for (uint32_t left = 0; left < row.width; left += piece_blocks * block_width) {
    astcenc_image image{std::min(piece_blocks * block_width, row.width - left), row.height, 1, ASTCENC_TYPE_U8, &slice};
    auto* const blocks = reinterpret_cast<uint8_t*>(row.blocks) + left / block_width * block_bytes;
    const size_t size = divide_rounding_up(image.dim_x, block_width) * block_bytes;
    const size_t pitch = image.dim_x * texel_bytes;
    astcenc.astcenc_decompress_reset(decoder->context);
    astcenc.astcenc_decompress_image(decoder->context, blocks, size, &image, &unswizzled, 0);
    for (uint32_t y = 0; y < row.height; ++y)
      std::memcpy(row.texels + y * row.texel_row_pitch + left * texel_bytes, buffer + y * pitch, pitch);
  }
  idle_decoders().give(std::move(decoder));
}

void fill_with_error_color(const BlockRow& row) {
  constexpr uint8_t magenta[texel_bytes] = {255, 0, 255, 255};
  for (uint32_t y = 0; y < row.height; ++y) {
    for (uint32_t x = 0; x < row.width; ++x)
      std::memcpy(row.texels + y * row.texel_row_pitch + x * texel_bytes, magenta, texel_bytes);
  }
}

}  // namespace

void decode_astc(const BlockRow& row) {
  if (!library<Astcenc>().is_loaded()) return fill_with_error_color(row);
  decode_row(row);
}

}  // namespace tessera::codecs
