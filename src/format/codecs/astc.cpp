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
  TESSERA_IMPORT(astcenc_compress_image);
  TESSERA_IMPORT(astcenc_compress_reset);
  TESSERA_IMPORT(astcenc_decompress_image);
  TESSERA_IMPORT(astcenc_decompress_reset);
};

enum class Direction : uint8_t { decode, encode };

// A context of the library. It serves one format, and one thread at a time.
struct Coder {
  Coder(Format format, Direction direction) : format(format), direction(direction) {
    const Astcenc& astcenc = library<Astcenc>();
    const FormatInfo& info = format_info(format);
    astcenc_config config;
    astcenc.astcenc_config_init(info.is_srgb() ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, info.block_width,
                                info.block_height, 1, ASTCENC_PRE_FASTEST,
                                direction == Direction::decode ? ASTCENC_FLG_DECOMPRESS_ONLY : 0, &config);
    // The library uses its 30 MB of tables without checking that it got them, and other threads may be here too.
    static std::atomic<size_t> makers = 0;
    const bool is_made = has_spare_memory(++makers * (size_t{48} << 20)) &&
                         astcenc.astcenc_context_alloc(&config, 1, &context) == ASTCENC_SUCCESS;
    --makers;
    if (!is_made) throw std::bad_alloc();
  }
  ~Coder() { library<Astcenc>().astcenc_context_free(context); }
  Coder(const Coder&) = delete;
  Coder& operator=(const Coder&) = delete;

  Format format;
  Direction direction;
  astcenc_context* context = nullptr;
};

// A coder takes milliseconds to make, and holds megabytes of tables.
SpareList<std::unique_ptr<Coder>>& idle_coders() {
  static auto* const coders = new SpareList<std::unique_ptr<Coder>>(64);
  return *coders;
}

// Dropping one that does not match keeps them no more than were ever in use at once.
std::unique_ptr<Coder> take_coder(Format format, Direction direction) {
  std::unique_ptr<Coder> coder = idle_coders().take();
  if (coder && coder->format == format && coder->direction == direction) return coder;
  return std::make_unique<Coder>(format, direction);
}

constexpr size_t texel_bytes = 4;
constexpr size_t block_bytes = 16;
constexpr astcenc_swizzle unswizzled{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

// The library wants rows with no gaps between them, so a few blocks at a time go through a buffer.
void code_row(const BlockRow& row, Direction direction) {
  constexpr uint32_t piece_blocks = 16;
  constexpr uint32_t most_block_texels = 12 * 12;
  const FloatEnvironment environment;
  const Astcenc& astcenc = library<Astcenc>();
  std::unique_ptr<Coder> coder = take_coder(row.format, direction);
  const uint32_t block_width = format_info(row.format).block_width;
  std::byte buffer[piece_blocks * most_block_texels * texel_bytes];
  void* slice = buffer;
  for (uint32_t left = 0; left < row.width; left += piece_blocks * block_width) {
    astcenc_image image{std::min(piece_blocks * block_width, row.width - left), row.height, 1, ASTCENC_TYPE_U8, &slice};
    auto* const blocks = reinterpret_cast<uint8_t*>(row.blocks) + left / block_width * block_bytes;
    const size_t size = divide_rounding_up(image.dim_x, block_width) * block_bytes;
    const size_t pitch = image.dim_x * texel_bytes;
    const auto texels = [&](uint32_t y) { return row.texels + y * row.texel_row_pitch + left * texel_bytes; };
    if (direction == Direction::decode) {
      astcenc.astcenc_decompress_reset(coder->context);
      astcenc.astcenc_decompress_image(coder->context, blocks, size, &image, &unswizzled, 0);
      for (uint32_t y = 0; y < row.height; ++y) std::memcpy(texels(y), buffer + y * pitch, pitch);
    } else {
      for (uint32_t y = 0; y < row.height; ++y) std::memcpy(buffer + y * pitch, texels(y), pitch);
      astcenc.astcenc_compress_reset(coder->context);
      astcenc.astcenc_compress_image(coder->context, &image, &unswizzled, blocks, size, 0);
    }
  }
  idle_coders().give(std::move(coder));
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
  code_row(row, Direction::decode);
}

void encode_astc(const BlockRow& row) {
  if (library<Astcenc>().is_loaded()) code_row(row, Direction::encode);
}

}  // namespace tessera::codecs
