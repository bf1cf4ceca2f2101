#include "gl/pixels/format_classes.h"

#include <algorithm>
#include <bit>

namespace tessera::gl {
namespace {

uint32_t channel_count(const TexelLayout& layout) {
  return std::ranges::count_if(layout.channels, [](const Field& field) { return field.bits != 0; });
}

GLenum compressed_class(const InternalFormat& format) {
  const FormatInfo& info = format.info();
  const bool is_small = info.bytes == 8;
  switch (info.compression) {
    case Compression::rgtc: return is_small ? GL_VIEW_CLASS_RGTC1_RED : GL_VIEW_CLASS_RGTC2_RG;
    case Compression::dxt1: return format.base == GL_RGB ? GL_VIEW_CLASS_S3TC_DXT1_RGB : GL_VIEW_CLASS_S3TC_DXT1_RGBA;
    case Compression::dxt3: return GL_VIEW_CLASS_S3TC_DXT3_RGBA;
    case Compression::dxt5: return GL_VIEW_CLASS_S3TC_DXT5_RGBA;
    case Compression::bptc: return GL_VIEW_CLASS_BPTC_UNORM;
    case Compression::bptc_float: return GL_VIEW_CLASS_BPTC_FLOAT;
    case Compression::etc2: return GL_VIEW_CLASS_ETC2_RGB;
    case Compression::etc2_a1: return GL_VIEW_CLASS_ETC2_RGBA;
    case Compression::etc2_eac: return GL_VIEW_CLASS_ETC2_EAC_RGBA;
    case Compression::eac: return is_small ? GL_VIEW_CLASS_EAC_R11 : GL_VIEW_CLASS_EAC_RG11;
    default:
      return GL_VIEW_CLASS_ASTC_4x4_RGBA + static_cast<GLenum>(linear_twin(format.format)) -
             static_cast<GLenum>(Format::astc_4x4);
  }
}

GLenum class_of_size(uint32_t bits) {
  switch (bits) {
    case 8: return GL_VIEW_CLASS_8_BITS;
    case 16: return GL_VIEW_CLASS_16_BITS;
    case 24: return GL_VIEW_CLASS_24_BITS;
    case 32: return GL_VIEW_CLASS_32_BITS;
    case 48: return GL_VIEW_CLASS_48_BITS;
    case 64: return GL_VIEW_CLASS_64_BITS;
    case 96: return GL_VIEW_CLASS_96_BITS;
    default: return GL_VIEW_CLASS_128_BITS;
  }
}

bool is_legacy(const InternalFormat& format) { return format.apis == compatibility_only; }

// An unsized format takes part as the sized one that we chose for it.
const InternalFormat& sized_twin(const InternalFormat& format) {
  const InternalFormat& twin = internal_format_of(format.format);
  return !format.is(InternalFormat::sized) && twin.is_stored_like(format) ? twin : format;
}

}  // namespace

GLenum view_class(const InternalFormat& format) {
  if (!format.has(Aspect::color) || !format.is(InternalFormat::sized) || format.is(InternalFormat::approximate) ||
      is_legacy(format)) {
    return GL_NONE;
  }
  if (format.is_compressed()) return compressed_class(format);
  const TexelLayout& layout = format.info().layout;
  const uint32_t red_bits = layout.channels[0].bits;
  if (red_bits % 8 == 0) return class_of_size(red_bits * channel_count(layout));
  return layout.bytes == 4 && format.format != Format::rgb10 ? GL_VIEW_CLASS_32_BITS : GL_NONE;
}

bool are_view_compatible(const InternalFormat& a, const InternalFormat& b) {
  return &a == &b || (view_class(a) != GL_NONE && view_class(a) == view_class(b));
}

bool are_copy_compatible(const InternalFormat& a, const InternalFormat& b) {
  if (a.is_compressed() == b.is_compressed())
    return are_view_compatible(sized_twin(a), sized_twin(b)) || a.is_stored_like(b);
  const InternalFormat& blocks = a.is_compressed() ? a : b;
  const InternalFormat& texels = a.is_compressed() ? b : a;
  return view_class(texels) == class_of_size(8 * blocks.info().bytes);
}

GLenum image_class(const InternalFormat& format) {
  const TexelLayout& layout = format.info().layout;
  if (view_class(format) == GL_NONE || format.is_compressed() || format.info().is_srgb() || format.is_bgra()) {
    return GL_NONE;
  }
  const uint32_t red_bits = layout.channels[0].bits;
  if (red_bits == 10) return GL_IMAGE_CLASS_10_10_10_2;
  if (red_bits == 11) return GL_IMAGE_CLASS_11_11_10;
  if (channel_count(layout) == 3) return GL_NONE;
  constexpr GLenum by_size_and_count[3][3] = {
      {GL_IMAGE_CLASS_1_X_8, GL_IMAGE_CLASS_2_X_8, GL_IMAGE_CLASS_4_X_8},
      {GL_IMAGE_CLASS_1_X_16, GL_IMAGE_CLASS_2_X_16, GL_IMAGE_CLASS_4_X_16},
      {GL_IMAGE_CLASS_1_X_32, GL_IMAGE_CLASS_2_X_32, GL_IMAGE_CLASS_4_X_32},
  };
  return by_size_and_count[std::countr_zero(red_bits / 8)][std::countr_zero(channel_count(layout))];
}

}  // namespace tessera::gl
