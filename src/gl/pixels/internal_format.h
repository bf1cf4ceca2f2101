#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "format/format.h"
#include "gl/context_config.h"
#include "gl/types.h"
#include "kernels/sampler_state.h"

namespace tessera::gl {

inline constexpr Aspect all_aspects[] = {Aspect::color, Aspect::depth, Aspect::stencil};

// What a query can ask about the size or type of.
enum class Component : uint8_t { red, green, blue, alpha, luminance, intensity, depth, stencil };

// A value of the `internalformat` arguments, and how we store it.
struct InternalFormat {
  enum Trait : uint8_t {
    sized = 1 << 0,
    texture = 1 << 1,
    renderable = 1 << 2,
    buffer_texture = 1 << 3,
    general_purpose = 1 << 4,  // Listed in GL_COMPRESSED_TEXTURE_FORMATS outside OpenGL ES, which lists all.
    generic_compressed = 1 << 5,
    approximate = 1 << 6,  // Stored with other sizes than its name has.
  };

  GLenum name;
  GLenum base;    // The base internal format: GL_RGB, GL_LUMINANCE, GL_DEPTH_STENCIL and so on.
  Format format;  // Of the depth, for a depth-stencil format.
  uint8_t traits;
  ApiSet apis = desktop_apis;  // OpenGL ES has each sized format whose name it admits.

  bool is(Trait trait) const { return (traits & trait) != 0; }
  bool is_renderable_in(Api api) const;
  GLenum reported_name() const { return is(generic_compressed) ? base : name; }
  const FormatInfo& info() const { return format_info(format); }
  bool is_compressed() const { return info().is_compressed(); }
  // Whether pixels can be converted to it. ASTC takes only ready blocks.
  bool is_encodable() const { return info().compression != Compression::astc; }
  bool is_bgra() const { return name == GL_BGRA_EXT || name == GL_BGRA8_EXT; }  // Stored as RGBA all the same.
  bool is_integer_color() const { return has(Aspect::color) && info().is_integer(); }

  bool has(Aspect aspect) const { return aspect_format(aspect) != Format::none; }
  Format aspect_format(Aspect aspect) const {
    if (aspect == Aspect::stencil && base == GL_DEPTH_STENCIL) return Format::stencil8;
    return info().aspect == aspect ? format : Format::none;
  }
  // An unsized format is stored like the sized one that we choose for it, and the two mix freely.
  bool is_stored_like(const InternalFormat& other) const { return base == other.base && format == other.format; }

  // Zero and GL_NONE for a component that the format lacks.
  uint32_t bits(Component component) const;
  uint32_t shared_exponent_bits() const { return format == Format::rgb9_e5 ? 5 : 0; }
  GLenum component_type(Component component) const;
  GLenum aspect_type(Aspect aspect) const;
};

// From the stored channels to what a shader sees: luminance and intensity are stored as red.
kernels::Swizzles base_format_swizzles(GLenum base);

// A query for one component's size or type.
struct ComponentQuery {
  GLenum pname;
  Component component;
  ApiSet apis = every_api;
};
std::optional<Component> queried_component(Api api, std::span<const ComponentQuery> queries, GLenum pname);

std::span<const InternalFormat> internal_formats();

bool has_format(Api api, const InternalFormat& format);
// Null unless `api` has a format of that name with the trait.
const InternalFormat* find_internal_format(Api api, GLenum name, InternalFormat::Trait trait);
// The format of an image that the window system made.
const InternalFormat& internal_format_of(Format format);

// A buffer's texels are not padded as those of an image are.
Format buffer_texel_format(Format format);

}  // namespace tessera::gl
