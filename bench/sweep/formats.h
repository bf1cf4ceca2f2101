#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/kit/profile.h"

namespace tessera::sweep {

// A pair of `format` and `type` arguments.
struct PixelKind {
  uint32_t format;
  uint32_t type;

  bool operator==(const PixelKind&) const = default;
};

struct TextureFormat {
  std::string name;
  uint32_t internal;
  PixelKind pixels;    // Those that need the least conversion.
  const char* prefix;  // Of the GLSL types that hold it: "", "i" or "u".
  bool has_depth;
  bool has_stencil;
  bool is_srgb;
  bool is_renderable;
  bool is_encodable;  // False for ASTC.
  int block_width;
  int block_height;
  int block_bytes;

  bool is_color() const { return !has_depth && !has_stencil; }
  bool is_integer() const { return *prefix != '\0'; }
  bool is_filterable() const { return is_color() && !is_integer(); }
  bool is_compressed() const { return block_width > 1; }
};

// From the driver's own table: a sized format for each way in which it stores texels.
std::vector<TextureFormat> texture_formats(kit::Profile profile);
TextureFormat texture_format(uint32_t internal);

}  // namespace tessera::sweep
