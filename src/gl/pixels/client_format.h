#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "format/format.h"
#include "gl/api.h"
#include "gl/types.h"

namespace tessera::gl {

struct InternalFormat;

// A pair of `format` and `type` arguments.
struct PixelKind {
  GLenum format = GL_NONE;
  GLenum type = GL_NONE;

  bool operator==(const PixelKind&) const = default;
};

// The pixels that hold an image's texels without loss, and need the least conversion.
PixelKind natural_pixels(const InternalFormat& format);
// The same, as a pair that `api` accepts.
PixelKind preferred_pixels(Api api, const InternalFormat& format);

// What a valid pair of `format` and `type` arguments says about pixels in the application's memory.
struct ClientFormat {
  GLenum name = GL_NONE;  // The `format` argument.
  GLenum type = GL_NONE;
  bool is_integer_color = false;
  bool is_bitmap = false;  // Each pixel is one bit, and counts as zero bytes.
  uint8_t pixel_bytes = 0;
  uint8_t element_bytes = 0;  // What byte swapping and the alignment of buffer offsets go by.
  std::array<TexelLayout, 3> layouts{};

  const TexelLayout& layout(Aspect aspect) const { return layouts[static_cast<size_t>(aspect)]; }
  bool has(Aspect aspect) const { return layout(aspect).bytes != 0; }
};

// Raises an error for an unknown format or type, and for a pair that does not go together (GL 4.6 core, 8.4.4).
std::optional<ClientFormat> parse_client_format(Context& context, GLenum format, GLenum type);
// Whether that would succeed. Raises nothing.
bool is_client_format(Context& context, GLenum format, GLenum type);

// Whether `format` is one of colours, and `type` is known. Raises nothing.
bool names_color_pixels(Context& context, GLenum format, GLenum type);
bool is_integer_pixel_format(Context& context, GLenum format);

// These raise GL_INVALID_OPERATION if pixels cannot be converted to, or from, an image of format `internal`.
bool check_upload_format(Context& context, const ClientFormat& client, const InternalFormat& internal);
bool check_read_format(Context& context, const ClientFormat& client, const InternalFormat& internal);

}  // namespace tessera::gl
