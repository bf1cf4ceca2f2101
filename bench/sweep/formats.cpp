#include "bench/sweep/formats.h"

#include <set>

#include "gl/context.h"
#include "gl/pixels/client_format.h"
#include "gl/pixels/internal_format.h"

namespace tessera::sweep {
namespace {

using gl::Api;
using gl::InternalFormat;

TextureFormat describe(const InternalFormat& format, Api api) {
  const FormatInfo& info = format.info();
  const gl::PixelKind pixels = gl::preferred_pixels(api, format);
  return {.name = fmt::format("{}", gl::EnumName{format.name}),
          .internal = format.name,
          .pixels = {pixels.format, pixels.type},
          .prefix = !info.is_integer()                       ? ""
                    : info.layout.encoding == Encoding::sint ? "i"
                                                             : "u",
          .has_depth = format.has(Aspect::depth),
          .has_stencil = format.has(Aspect::stencil),
          .is_srgb = info.is_srgb(),
          // Drivers need not render to alpha and luminance.
          .is_renderable = format.is_renderable_in(api) && format.apis != gl::compatibility_only,
          .is_encodable = format.is_encodable(),
          .block_width = info.block_width,
          .block_height = info.block_height,
          .block_bytes = info.bytes};
}

}  // namespace

std::vector<TextureFormat> texture_formats(kit::Profile profile) {
  const Api api = profile == kit::Profile::es     ? Api::es
                  : profile == kit::Profile::core ? Api::core
                                                  : Api::compatibility;
  std::vector<TextureFormat> formats;
  std::set<std::pair<Format, bool>> seen;
  for (const InternalFormat& format : gl::internal_formats()) {
    if (!format.is(InternalFormat::sized) || format.is(InternalFormat::approximate) || !has_format(api, format))
      continue;
    if (seen.emplace(format.format, format.has(Aspect::stencil)).second) formats.push_back(describe(format, api));
  }
  return formats;
}

TextureFormat texture_format(uint32_t internal) {
  return describe(*gl::find_internal_format(Api::compatibility, internal, InternalFormat::texture), Api::compatibility);
}

}  // namespace tessera::sweep
