#include "gl/pixels/client_format.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "gl/checks.h"
#include "gl/pixels/internal_format.h"
#include "gl/pixels/pixel_state.h"

namespace tessera::gl {
namespace {

enum class Contents : uint8_t { color, integer_color, color_index, depth, stencil, depth_stencil };

struct PixelFormat {
  GLenum name;
  Contents contents;
  char order[5];  // Of the components in memory. Depth and stencil count as red.
  ApiSet apis = every_api;

  bool is_index() const { return contents == Contents::color_index || contents == Contents::stencil; }
};

// GL 4.6 core, table 8.3.
constexpr PixelFormat pixel_formats[] = {
    {GL_RGBA, Contents::color, "rgba"},
    {GL_BGRA, Contents::color, "bgra"},
    {GL_RGB, Contents::color, "rgb"},
    {GL_BGR, Contents::color, "bgr"},
    {GL_RG, Contents::color, "rg"},
    {GL_RED, Contents::color, "r"},
    {GL_GREEN, Contents::color, "g", desktop_apis},
    {GL_BLUE, Contents::color, "b", desktop_apis},
    {GL_RGBA_INTEGER, Contents::integer_color, "rgba"},
    {GL_BGRA_INTEGER, Contents::integer_color, "bgra"},
    {GL_RGB_INTEGER, Contents::integer_color, "rgb"},
    {GL_BGR_INTEGER, Contents::integer_color, "bgr"},
    {GL_RG_INTEGER, Contents::integer_color, "rg"},
    {GL_RED_INTEGER, Contents::integer_color, "r"},
    {GL_GREEN_INTEGER, Contents::integer_color, "g"},
    {GL_BLUE_INTEGER, Contents::integer_color, "b"},
    {GL_COLOR_INDEX, Contents::color_index, "r", compatibility_only},
    {GL_DEPTH_COMPONENT, Contents::depth, "r"},
    {GL_STENCIL_INDEX, Contents::stencil, "r"},
    {GL_DEPTH_STENCIL, Contents::depth_stencil, ""},
    {GL_ALPHA, Contents::color, "a", outside_core},
    {GL_LUMINANCE, Contents::color, "l", outside_core},
    {GL_LUMINANCE_ALPHA, Contents::color, "la", outside_core},
    {GL_SRGB_EXT, Contents::color, "rgb", es_only},
    {GL_SRGB_ALPHA_EXT, Contents::color, "rgba", es_only},
    {GL_ABGR_EXT, Contents::color, "abgr", compatibility_only},
    {GL_ALPHA_INTEGER, Contents::integer_color, "a", compatibility_only},
    {GL_LUMINANCE_INTEGER_EXT, Contents::integer_color, "l", compatibility_only},
    {GL_LUMINANCE_ALPHA_INTEGER_EXT, Contents::integer_color, "la", compatibility_only},
};

enum class Packing : uint8_t {
  none,           // Each component is an element of its own.
  first_highest,  // One element holds the pixel, with its first component in the highest bits.
  first_lowest,
  depth_stencil,
  bitmap,
};

struct PixelType {
  GLenum name;
  uint8_t bytes;      // Of an element.
  Encoding encoding;  // With an integer format, unorm stands for uint and snorm for sint.
  Packing packing = Packing::none;
  std::array<uint8_t, 4> bits{};  // Of a packed type's components, in the format's order.
  ApiSet apis = every_api;

  bool is_floating() const { return encoding == Encoding::floating || encoding == Encoding::shared_exponent; }
};

// GL 4.6 core, tables 8.2 and 8.5 to 8.9.
constexpr PixelType pixel_types[] = {
    {GL_UNSIGNED_BYTE, 1, Encoding::unorm},
    {GL_BYTE, 1, Encoding::snorm},
    {GL_UNSIGNED_SHORT, 2, Encoding::unorm},
    {GL_SHORT, 2, Encoding::snorm},
    {GL_UNSIGNED_INT, 4, Encoding::unorm},
    {GL_INT, 4, Encoding::snorm},
    {GL_HALF_FLOAT, 2, Encoding::floating},
    {GL_HALF_FLOAT_OES, 2, Encoding::floating, Packing::none, {}, es_only},
    {GL_FLOAT, 4, Encoding::floating},
    {GL_UNSIGNED_BYTE_3_3_2, 1, Encoding::unorm, Packing::first_highest, {3, 3, 2}},
    {GL_UNSIGNED_BYTE_2_3_3_REV, 1, Encoding::unorm, Packing::first_lowest, {3, 3, 2}},
    {GL_UNSIGNED_SHORT_5_6_5, 2, Encoding::unorm, Packing::first_highest, {5, 6, 5}},
    {GL_UNSIGNED_SHORT_5_6_5_REV, 2, Encoding::unorm, Packing::first_lowest, {5, 6, 5}},
    {GL_UNSIGNED_SHORT_4_4_4_4, 2, Encoding::unorm, Packing::first_highest, {4, 4, 4, 4}},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, 2, Encoding::unorm, Packing::first_lowest, {4, 4, 4, 4}},
    {GL_UNSIGNED_SHORT_5_5_5_1, 2, Encoding::unorm, Packing::first_highest, {5, 5, 5, 1}},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, 2, Encoding::unorm, Packing::first_lowest, {5, 5, 5, 1}},
    {GL_UNSIGNED_INT_8_8_8_8, 4, Encoding::unorm, Packing::first_highest, {8, 8, 8, 8}},
    {GL_UNSIGNED_INT_8_8_8_8_REV, 4, Encoding::unorm, Packing::first_lowest, {8, 8, 8, 8}},
    {GL_UNSIGNED_INT_10_10_10_2, 4, Encoding::unorm, Packing::first_highest, {10, 10, 10, 2}},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4, Encoding::unorm, Packing::first_lowest, {10, 10, 10, 2}},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, 4, Encoding::floating, Packing::first_lowest, {11, 11, 10}},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 4, Encoding::shared_exponent, Packing::first_lowest, {9, 9, 9}},
    {GL_UNSIGNED_INT_24_8, 4, Encoding::unorm, Packing::depth_stencil},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 4, Encoding::floating, Packing::depth_stencil},
    {GL_BITMAP, 1, Encoding::unorm, Packing::bitmap, {}, compatibility_only},
};

template <class Row, size_t count>
const Row* find_row(const Row (&rows)[count], const Context& context, GLenum name) {
  for (const Row& row : rows) {
    if (row.name == name && context.is_in(row.apis) && context.admits(name)) return &row;
  }
  return nullptr;
}

// GL 4.6 core, table 8.5.
bool go_together(const Context& context, const PixelFormat& format, const PixelType& type) {
  // EXT_texture_type_2_10_10_10_REV.
  if (context.is_es() && format.name == GL_RGB && type.name == GL_UNSIGNED_INT_2_10_10_10_REV) return true;
  if (format.contents == Contents::integer_color && type.is_floating()) return false;
  if ((type.packing == Packing::depth_stencil) != (format.contents == Contents::depth_stencil)) return false;
  if (type.packing != Packing::first_highest && type.packing != Packing::first_lowest) return true;
  const std::string_view order = format.order;
  return type.bits[3] == 0 ? order == "rgb" : order.size() == 4;
}

TexelLayout layout_of(const PixelFormat& format, const PixelType& type) {
  Encoding encoding = type.encoding;
  if ((format.contents == Contents::integer_color || format.is_index()) && !type.is_floating()) {
    encoding = encoding == Encoding::unorm ? Encoding::uint : Encoding::sint;
  }
  if (type.packing == Packing::none || type.packing == Packing::bitmap)
    return TexelLayout::array(encoding, format.order, 8 * type.bytes);

  TexelLayout layout = TexelLayout::packed(encoding, format.order, type.bits);
  layout.bytes = type.bytes;
  if (type.packing == Packing::first_highest) {
    for (Field& field : layout.channels) {
      if (field.bits != 0) field.shift = 8 * type.bytes - field.shift - field.bits;
    }
  }
  return layout;
}

std::array<TexelLayout, 3> layouts_by_aspect(const PixelFormat& format, const PixelType& type) {
  constexpr TexelLayout absent;
  switch (format.contents) {
    case Contents::depth: return {absent, layout_of(format, type), absent};
    case Contents::stencil: return {absent, absent, layout_of(format, type)};
    case Contents::depth_stencil:
      if (type.is_floating()) {
        return {absent, TexelLayout::packed(Encoding::floating, "rx", {32, 32}),
                TexelLayout::packed(Encoding::uint, "xrx", {32, 8, 24})};
      }
      return {absent, TexelLayout::packed(Encoding::unorm, "xr", {8, 24}),
              TexelLayout::packed(Encoding::uint, "rx", {8, 24})};
    default: return {layout_of(format, type), absent, absent};
  }
}

struct Objection {
  GLenum error;
  const char* sentence;  // About the format, {0}, and the type, {1}.
};

std::optional<Objection> objection_to(Context& context, const PixelFormat* format, const PixelType* type) {
  if (!format) return {{GL_INVALID_ENUM, "format is {0}, which is not a pixel format"}};
  if (!type) return {{GL_INVALID_ENUM, "type is {1}, which is not a pixel type"}};
  if (!context.is_es() && format->contents == Contents::depth_stencil && type->packing != Packing::depth_stencil)
    return {{GL_INVALID_ENUM, "type is {1}, but GL_DEPTH_STENCIL needs a type that packs depth with stencil"}};
  // As EXT_texture_integer and OpenGL 3.3 have it, though OpenGL 4.6 gives GL_INVALID_OPERATION.
  if (!context.is_es() && format->contents == Contents::integer_color && type->is_floating() &&
      type->packing == Packing::none) {
    return {{GL_INVALID_ENUM, "type is {1}, but format {0} needs an integer type"}};
  }
  if (type->packing == Packing::bitmap && !format->is_index())
    return {{GL_INVALID_ENUM, "format is {0}, but GL_BITMAP holds only colour or stencil indices"}};
  if (!go_together(context, *format, *type))
    return {{GL_INVALID_OPERATION, "type {1} cannot hold the components of format {0}"}};
  return std::nullopt;
}

std::optional<ClientFormat> parse_anew(Context& context, GLenum format_name, GLenum type_name) {
  const PixelFormat* format = find_row(pixel_formats, context, format_name);
  const PixelType* type = find_row(pixel_types, context, type_name);
  if (const std::optional<Objection> objection = objection_to(context, format, type)) {
    context.raise(objection->error, fmt::runtime(objection->sentence), EnumName{format_name}, EnumName{type_name});
    return std::nullopt;
  }
  const std::array<TexelLayout, 3> layouts = layouts_by_aspect(*format, *type);
  const bool is_bitmap = type->packing == Packing::bitmap;
  return ClientFormat{
      .name = format_name,
      .type = type_name,
      .is_integer_color = format->contents == Contents::integer_color,
      .is_bitmap = is_bitmap,
      .pixel_bytes = is_bitmap ? uint8_t{0} : std::max({layouts[0].bytes, layouts[1].bytes, layouts[2].bytes}),
      .element_bytes = type->bytes,
      .layouts = layouts};
}

bool check_integer_match(Context& context, const ClientFormat& client, const InternalFormat& internal) {
  return client.is_integer_color == internal.is_integer_color() ||
         context.reject(GL_INVALID_OPERATION,
                        "format is {} and the internal format is {}, but both or neither must be integer",
                        EnumName{client.name}, EnumName{internal.name});
}

GLenum natural_format(const InternalFormat& format) {
  if (format.is_bgra()) return GL_BGRA;
  const bool is_integer = format.is_integer_color();
  switch (format.base) {
    case GL_RED:
    case GL_INTENSITY: return is_integer ? GL_RED_INTEGER : GL_RED;
    case GL_RG: return is_integer ? GL_RG_INTEGER : GL_RG;
    case GL_RGB: return is_integer ? GL_RGB_INTEGER : GL_RGB;
    case GL_RGBA: return is_integer ? GL_RGBA_INTEGER : GL_RGBA;
    case GL_ALPHA: return is_integer ? GL_ALPHA_INTEGER : GL_ALPHA;
    case GL_LUMINANCE: return is_integer ? GL_LUMINANCE_INTEGER_EXT : GL_LUMINANCE;
    case GL_LUMINANCE_ALPHA: return is_integer ? GL_LUMINANCE_ALPHA_INTEGER_EXT : GL_LUMINANCE_ALPHA;
    default: return format.base;
  }
}

GLenum natural_type(const InternalFormat& format) {
  const bool has_stencil = format.has(Aspect::stencil);
  switch (format.format) {
    case Format::rgb565: return GL_UNSIGNED_SHORT_5_6_5;
    case Format::rgba4: return GL_UNSIGNED_SHORT_4_4_4_4;
    case Format::rgb5_a1: return GL_UNSIGNED_SHORT_5_5_5_1;
    case Format::rgb10:
    case Format::rgb10_a2:
    case Format::rgb10_a2ui: return GL_UNSIGNED_INT_2_10_10_10_REV;
    case Format::r11f_g11f_b10f: return GL_UNSIGNED_INT_10F_11F_11F_REV;
    case Format::rgb9_e5: return GL_UNSIGNED_INT_5_9_9_9_REV;
    case Format::depth24: return has_stencil ? GL_UNSIGNED_INT_24_8 : GL_UNSIGNED_INT;
    case Format::depth32f: return has_stencil ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_FLOAT;
    default: break;
  }
  const TexelLayout& layout = format.info().layout;
  const uint32_t bits = std::max(layout.channels[0].bits, layout.channels[3].bits);
  if (layout.encoding == Encoding::floating) return bits == 16 ? GL_HALF_FLOAT : GL_FLOAT;
  if (layout.encoding == Encoding::snorm || layout.encoding == Encoding::sint) {
    return bits == 8 ? GL_BYTE : bits == 16 ? GL_SHORT : GL_INT;
  }
  return bits == 8 ? GL_UNSIGNED_BYTE : bits == 16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
}

}  // namespace

PixelKind natural_pixels(const InternalFormat& format) { return {natural_format(format), natural_type(format)}; }

PixelKind preferred_pixels(Api api, const InternalFormat& format) {
  // Only OpenGL ES lets three components have a packed type of four.
  if (format.format == Format::rgb10 && !is_es_api(api)) return {GL_RGBA, natural_type(format)};
  return natural_pixels(format);
}

std::optional<ClientFormat> parse_client_format(Context& context, GLenum format, GLenum type) {
  std::optional<ClientFormat>& last = context.state<PixelState>().last_format;
  if (!last || last->name != format || last->type != type) last = parse_anew(context, format, type);
  return last;
}

bool is_client_format(Context& context, GLenum format, GLenum type) {
  return !objection_to(context, find_row(pixel_formats, context, format), find_row(pixel_types, context, type));
}

bool names_color_pixels(Context& context, GLenum format_name, GLenum type_name) {
  const PixelFormat* format = find_row(pixel_formats, context, format_name);
  return format && (format->contents == Contents::color || format->contents == Contents::integer_color) &&
         find_row(pixel_types, context, type_name);
}

bool is_integer_pixel_format(Context& context, GLenum name) {
  const PixelFormat* format = find_row(pixel_formats, context, name);
  return format && format->contents == Contents::integer_color;
}

bool check_upload_format(Context& context, const ClientFormat& client, const InternalFormat& internal) {
  // Depth and depth-stencil go with each other; the aspect that only one side has is left out (GL 4.6 core, 8.5).
  if (client.has(Aspect::color) != internal.has(Aspect::color) ||
      client.has(Aspect::depth) != internal.has(Aspect::depth)) {
    return context.reject(GL_INVALID_OPERATION,
                          "format is {} and the internal format is {}, but both must be colour, depth or stencil",
                          EnumName{client.name}, EnumName{internal.name});
  }
  return check_integer_match(context, client, internal);
}

bool check_read_format(Context& context, const ClientFormat& client, const InternalFormat& internal) {
  if (client.name == GL_COLOR_INDEX || client.is_bitmap) {
    return context.reject(GL_INVALID_ENUM, "a texture cannot be read as colour indices or as a bitmap");
  }
  for (const Aspect aspect : all_aspects) {
    if (client.has(aspect) && !internal.has(aspect)) {
      return context.reject(GL_INVALID_OPERATION, "format {} asks for components that internal format {} lacks",
                            EnumName{client.name}, EnumName{internal.name});
    }
  }
  return check_integer_match(context, client, internal);
}

}  // namespace tessera::gl
