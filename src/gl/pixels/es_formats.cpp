#include "gl/pixels/es_formats.h"

#include <algorithm>

#include "gl/checks.h"
#include "gl/pixels/client_format.h"
#include "gl/pixels/stored_image.h"

namespace tessera::gl {
namespace {

struct TypeRow {
  GLenum format;
  GLenum type;
  bool operator==(const TypeRow&) const = default;
};

// The types that a sized format takes besides that of its natural pixels (ES 3.2, table 8.2).
constexpr TypeRow converted_types[] = {
    {GL_RGBA4, GL_UNSIGNED_BYTE},
    {GL_RGB5_A1, GL_UNSIGNED_BYTE},
    {GL_RGB5_A1, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_RGB565, GL_UNSIGNED_BYTE},
    {GL_RGB565, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_RGB8, GL_UNSIGNED_INT_2_10_10_10_REV},
    {GL_R11F_G11F_B10F, GL_HALF_FLOAT},
    {GL_R11F_G11F_B10F, GL_FLOAT},
    {GL_RGB9_E5, GL_HALF_FLOAT},
    {GL_RGB9_E5, GL_FLOAT},
    {GL_DEPTH_COMPONENT16, GL_UNSIGNED_INT},
};

bool is_unsized_format(GLenum name) {
  return is_one_of(name, {GL_RGBA, GL_RGB, GL_RG, GL_RED, GL_BGRA, GL_ALPHA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_SRGB,
                          GL_SRGB_ALPHA, GL_DEPTH_COMPONENT, GL_DEPTH_STENCIL});
}

// ES 3.2, table 8.3, and the extensions for float, depth and ten-bit textures.
bool suits_unsized_format(GLenum format, GLenum type) {
  if (format == GL_DEPTH_COMPONENT) return is_one_of(type, {GL_UNSIGNED_SHORT, GL_UNSIGNED_INT});
  return is_one_of(type,
                   {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_4_4_4_4, GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_SHORT_5_6_5,
                    GL_UNSIGNED_INT_2_10_10_10_REV, GL_FLOAT, GL_HALF_FLOAT_OES, GL_UNSIGNED_INT_24_8});
}

GLenum standard_type(GLenum type) { return type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : type; }

// The sized format that holds such pixels exactly. Null if there is none.
const InternalFormat* effective_format(GLenum format, GLenum type) {
  if (format == GL_SRGB || format == GL_SRGB_ALPHA) {
    return type == GL_UNSIGNED_BYTE ? &internal_format_of(format == GL_SRGB ? Format::srgb8 : Format::srgb8_alpha8)
                                    : nullptr;
  }
  if (!suits_unsized_format(format, type)) return nullptr;
  for (const InternalFormat& row : internal_formats()) {
    if (row.is(InternalFormat::sized) && !row.is(InternalFormat::approximate) && !row.is_compressed() &&
        natural_pixels(row) == PixelKind{format, standard_type(type)}) {
      return &row;
    }
  }
  return nullptr;
}

bool suits_sized_format(const ClientFormat& client, const InternalFormat& format) {
  // ES's own compressed formats take only blocks. RGTC and BPTC have rows in its table, and S3TC takes any colours.
  const Compression compression = format.info().compression;
  if (compression >= Compression::etc2) return false;
  if (compression >= Compression::dxt1 && compression <= Compression::dxt5) {
    return (client.name == GL_RGB || client.name == GL_RGBA) && effective_format(client.name, client.type);
  }
  const PixelKind natural = natural_pixels(format);
  const GLenum type = standard_type(client.type);
  return client.name == natural.format &&
         (type == natural.type || (type == GL_FLOAT && natural.type == GL_HALF_FLOAT) ||
          std::ranges::count(converted_types, TypeRow{format.name, type}) != 0);
}

bool reject_pixels(Context& context, const ClientFormat& client, GLenum internal_format) {
  return context.reject(GL_INVALID_OPERATION, "format {} with type {} does not go with internal format {} in OpenGL ES",
                        EnumName{client.name}, EnumName{client.type}, EnumName{internal_format});
}

// Luminance counts as red, which it is copied from.
uint32_t channel_bits(const InternalFormat& format, size_t channel) {
  return format.info().layout.channels[channel].bits;
}

// The one type in which every buffer of this kind can be read as RGBA (ES 3.2, 16.1.2).
bool is_standard_read(const ClientFormat& client, const InternalFormat& source) {
  const TexelLayout& layout = source.info().layout;
  const PixelKind asked{client.name, client.type};
  const bool is_short = layout.channels[0].bits == 16;
  switch (layout.encoding) {
    case Encoding::uint: return asked == PixelKind{GL_RGBA_INTEGER, GL_UNSIGNED_INT};
    case Encoding::sint: return asked == PixelKind{GL_RGBA_INTEGER, GL_INT};
    case Encoding::floating: return asked == PixelKind{GL_RGBA, GL_FLOAT};
    case Encoding::snorm: return asked == PixelKind{GL_RGBA, is_short ? GLenum{GL_SHORT} : GLenum{GL_BYTE}};
    default:
      if (client.name == GL_BGRA) {
        return is_one_of(client.type, {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_4_4_4_4_REV, GL_UNSIGNED_SHORT_1_5_5_5_REV});
      }
      return client.name == GL_RGBA &&
             (client.type == GL_UNSIGNED_BYTE || (is_short && client.type == GL_UNSIGNED_SHORT));
  }
}

}  // namespace

bool choose_es_upload_format(Context& context, GLenum internal_format, const ClientFormat& client, ImageSpec& spec) {
  if (context.is_es1() && !client.has(Aspect::color)) {
    return context.reject(GL_INVALID_VALUE, "format is {}, but OpenGL ES 1.1 has only colour textures",
                          EnumName{client.name});
  }
  if (is_unsized_format(internal_format) && context.admits(internal_format)) {
    spec.unsized_name = internal_format;
    spec.format = effective_format(internal_format, client.type);
    return spec.format || reject_pixels(context, client, internal_format);
  }
  spec.format = find_internal_format(context.api(), internal_format, InternalFormat::texture);
  return spec.format || context.reject(GL_INVALID_VALUE, "internalformat is {}, which is not a texture format",
                                       EnumName{internal_format});
}

// ES 3.2, 8.6.
bool choose_es_copy_format(Context& context, GLenum internal_format, const InternalFormat& source, ImageSpec& spec) {
  const bool is_unsized = is_unsized_format(internal_format) && context.admits(internal_format);
  if (is_unsized) {
    spec.unsized_name = internal_format;
    const bool keeps_format = source.base == internal_format && source.info().layout.is_normalized();
    spec.format = effective_format(internal_format, keeps_format ? natural_pixels(source).type : GL_UNSIGNED_BYTE);
    return (spec.format && source.format != Format::rgb10_a2) ||
           context.reject(GL_INVALID_OPERATION, "internalformat is {}, which has no size to match a read buffer of {}",
                          EnumName{internal_format}, EnumName{source.name});
  }
  spec.format = find_internal_format(context.api(), internal_format, InternalFormat::texture);
  if (!spec.format || internal_format == GL_ETC1_RGB8_OES) {
    return context.reject(GL_INVALID_ENUM, "internalformat is {}, which is not a format that can be copied into",
                          EnumName{internal_format});
  }
  for (size_t channel = 0; channel < 4; ++channel) {
    const uint32_t bits = channel_bits(*spec.format, channel);
    if (bits != 0 && bits != channel_bits(source, channel)) {
      return context.reject(GL_INVALID_OPERATION,
                            "internalformat is {}, whose sizes are not those of the read buffer's {}",
                            EnumName{internal_format}, EnumName{source.name});
    }
  }
  return true;
}

bool check_es_upload(Context& context, const ClientFormat& client, const ImageSpec& image) {
  const bool is_valid = image.unsized_name != GL_NONE
                            ? client.name == image.unsized_name && effective_format(client.name, client.type)
                            : suits_sized_format(client, *image.format);
  return is_valid || reject_pixels(context, client, image.reported_format());
}

bool check_es_copy(Context& context, const InternalFormat& to, const InternalFormat& source) {
  bool is_valid =
      to.has(Aspect::color) && !to.is_compressed() && to.info().layout.encoding == source.info().layout.encoding;
  for (size_t channel = 0; channel < 4; ++channel) {
    if (channel_bits(to, channel) != 0 && channel_bits(source, channel) == 0) is_valid = false;
  }
  return is_valid ||
         context.reject(GL_INVALID_OPERATION, "OpenGL ES cannot copy a read buffer of {} into a texture of {}",
                        EnumName{source.name}, EnumName{to.name});
}

bool check_es_read(Context& context, const ClientFormat& client, const InternalFormat& source) {
  const PixelKind natural = natural_pixels(source);
  bool is_valid = natural == PixelKind{client.name, standard_type(client.type)};
  if (client.has(Aspect::color)) {
    is_valid = is_valid || is_standard_read(client, source);
  } else if (client.name == GL_STENCIL_INDEX) {
    is_valid = client.type == GL_UNSIGNED_BYTE;
  } else if (source.format == Format::depth32f) {
    is_valid = is_one_of(client.type, {GL_FLOAT, GL_FLOAT_32_UNSIGNED_INT_24_8_REV});
  } else {
    is_valid = is_one_of(client.type, {GL_UNSIGNED_SHORT, GL_UNSIGNED_INT, GL_UNSIGNED_INT_24_8});
  }
  return is_valid || context.reject(GL_INVALID_OPERATION,
                                    "OpenGL ES cannot read a buffer of {} as format {} and type {}; {} and {} would do",
                                    EnumName{source.name}, EnumName{client.name}, EnumName{client.type},
                                    EnumName{natural.format}, EnumName{natural.type});
}

}  // namespace tessera::gl
