// glGetInternalformativ (GL 4.6 core, 22.3).
#include <algorithm>
#include <bit>
#include <optional>

#include "gl/checks.h"
#include "gl/pixels/client_format.h"
#include "gl/pixels/format_classes.h"
#include "gl/pixels/image_checks.h"
#include "gl/texture/lookup.h"
#include "gl/texture/mipmaps.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

constexpr GLsizei sample_counts = std::countr_zero(render::max_samples);
constexpr TargetInfo renderbuffer_info{GL_RENDERBUFFER, GL_NONE, 2, 2, render::max_image_size, false, true};

// A kind of object that exists, with a format that it can have.
struct Resource {
  const Context& context;
  const TargetInfo& target;
  const InternalFormat& format;

  bool is_texture() const { return target.name != GL_RENDERBUFFER; }
  bool is_buffer() const { return target.name == GL_TEXTURE_BUFFER; }
  bool is_renderable() const {
    return !is_buffer() && format.is(InternalFormat::renderable) && format.base != GL_INTENSITY;
  }
  bool has_sampler() const { return !is_buffer() && !target.is_multisample; }
  bool has_mipmap_generation() const { return target.has_mipmaps && can_generate_mipmaps(context, format); }
  bool has_gather() const { return has_sampler() && target.texel_dimensions == 2; }
  bool has_shadow() const { return has_sampler() && format.has(Aspect::depth); }
  bool is_image() const { return is_texture() && image_class(format) != GL_NONE; }
  Extent largest() const { return is_buffer() ? Extent{render::max_buffer_texels, 1, 1} : target.max_level_size(0); }
};

int64_t support(bool is_supported) { return is_supported ? GL_FULL_SUPPORT : GL_NONE; }

std::optional<int64_t> size_answer(const Resource& resource, GLenum pname) {
  const TargetInfo& target = resource.target;
  const Extent largest = resource.largest();
  const FormatInfo& info = resource.format.info();
  switch (pname) {
    case GL_NUM_SAMPLE_COUNTS: return target.is_multisample ? sample_counts : 0;
    case GL_MAX_WIDTH: return largest.width;
    case GL_MAX_HEIGHT: return target.dimensions >= 2 ? largest.height : 0;
    case GL_MAX_DEPTH: return target.dimensions >= 3 ? largest.depth : 0;
    case GL_MAX_LAYERS: return target.is_array() ? max_texture_layers : 0;
    case GL_MAX_COMBINED_DIMENSIONS:
      return int64_t{largest.width} * largest.height * largest.depth * target.faces() *
             (target.is_multisample && resource.is_texture() ? render::max_samples : 1);
    case GL_TEXTURE_COMPRESSED: return info.is_compressed();
    case GL_TEXTURE_COMPRESSED_BLOCK_WIDTH: return info.is_compressed() ? info.block_width : 0;
    case GL_TEXTURE_COMPRESSED_BLOCK_HEIGHT: return info.is_compressed() ? info.block_height : 0;
    case GL_TEXTURE_COMPRESSED_BLOCK_SIZE: return info.is_compressed() ? info.bytes : 0;
    default: return std::nullopt;
  }
}

std::optional<int64_t> component_answer(const InternalFormat& format, GLenum pname) {
  // The names of both runs are in this order.
  constexpr Component components[] = {Component::red,   Component::green, Component::blue,
                                      Component::alpha, Component::depth, Component::stencil};
  if (pname - GL_INTERNALFORMAT_RED_SIZE < std::size(components)) {
    return format.bits(components[pname - GL_INTERNALFORMAT_RED_SIZE]);
  }
  if (pname - GL_INTERNALFORMAT_RED_TYPE < std::size(components)) {
    return format.component_type(components[pname - GL_INTERNALFORMAT_RED_TYPE]);
  }
  const auto is_renderable = [&](Aspect aspect) { return format.has(aspect) && format.is(InternalFormat::renderable); };
  switch (pname) {
    case GL_INTERNALFORMAT_SUPPORTED: return true;
    case GL_INTERNALFORMAT_PREFERRED: return format.name;
    case GL_INTERNALFORMAT_SHARED_SIZE: return format.shared_exponent_bits();
    case GL_COLOR_COMPONENTS: return format.has(Aspect::color);
    case GL_DEPTH_COMPONENTS: return format.has(Aspect::depth);
    case GL_STENCIL_COMPONENTS: return format.has(Aspect::stencil);
    case GL_COLOR_RENDERABLE: return is_renderable(Aspect::color);
    case GL_DEPTH_RENDERABLE: return is_renderable(Aspect::depth);
    case GL_STENCIL_RENDERABLE: return is_renderable(Aspect::stencil);
    case GL_COLOR_ENCODING: return !format.has(Aspect::color) ? GL_NONE : format.info().is_srgb() ? GL_SRGB : GL_LINEAR;
    default: return std::nullopt;
  }
}

std::optional<int64_t> transfer_answer(const Resource& resource, GLenum pname) {
  const PixelKind natural = preferred_pixels(resource.context.api(), resource.format);
  const auto natural_if = [&](bool applies) { return applies ? natural : PixelKind{}; };
  switch (pname) {
    case GL_READ_PIXELS: return support(resource.is_renderable());
    case GL_READ_PIXELS_FORMAT: return natural_if(resource.is_renderable()).format;
    case GL_READ_PIXELS_TYPE: return natural_if(resource.is_renderable()).type;
    case GL_TEXTURE_IMAGE_FORMAT:
    case GL_GET_TEXTURE_IMAGE_FORMAT: return natural_if(resource.has_sampler()).format;
    case GL_TEXTURE_IMAGE_TYPE:
    case GL_GET_TEXTURE_IMAGE_TYPE: return natural_if(resource.has_sampler()).type;
    case GL_IMAGE_PIXEL_FORMAT: return natural_if(resource.is_image()).format;
    case GL_IMAGE_PIXEL_TYPE: return natural_if(resource.is_image()).type;
    case GL_MIPMAP: return resource.target.has_mipmaps;
    case GL_MANUAL_GENERATE_MIPMAP: return support(resource.has_mipmap_generation());
    case GL_AUTO_GENERATE_MIPMAP:
      return support(resource.has_mipmap_generation() && resource.context.has_fixed_function());
    case GL_CLEAR_BUFFER: return support(resource.is_buffer());
    case GL_CLEAR_TEXTURE:
      return support(resource.is_texture() && !resource.is_buffer() && !resource.format.is_compressed());
    default: return std::nullopt;
  }
}

std::optional<int64_t> use_answer(const Resource& resource, GLenum pname) {
  const InternalFormat& format = resource.format;
  const bool is_srgb = format.info().is_srgb();
  const bool has_views = resource.is_texture() && !resource.is_buffer() && format.is(InternalFormat::sized);
  switch (pname) {
    case GL_FRAMEBUFFER_RENDERABLE: return support(resource.is_renderable());
    case GL_FRAMEBUFFER_RENDERABLE_LAYERED: return support(resource.is_renderable() && resource.target.is_layered());
    case GL_FRAMEBUFFER_BLEND:
      return support(resource.is_renderable() && format.has(Aspect::color) && !format.is_integer_color());
    case GL_SRGB_READ: return support(is_srgb);
    case GL_SRGB_WRITE: return support(is_srgb && resource.is_renderable());
    case GL_SRGB_DECODE_ARB: return support(is_srgb && resource.is_texture());
    case GL_FILTER: return support(resource.has_sampler() && !format.info().is_integer());
    case GL_TEXTURE_REDUCTION_MODE_ARB: return resource.has_sampler() && !format.info().is_integer();
    case GL_VERTEX_TEXTURE:
    case GL_TESS_CONTROL_TEXTURE:
    case GL_TESS_EVALUATION_TEXTURE:
    case GL_GEOMETRY_TEXTURE:
    case GL_FRAGMENT_TEXTURE:
    case GL_COMPUTE_TEXTURE: return support(resource.is_texture());
    case GL_TEXTURE_SHADOW: return support(resource.has_shadow());
    case GL_TEXTURE_GATHER: return support(resource.has_gather());
    case GL_TEXTURE_GATHER_SHADOW: return support(resource.has_gather() && resource.has_shadow());
    case GL_SHADER_IMAGE_LOAD:
    case GL_SHADER_IMAGE_STORE: return support(resource.is_image());
    case GL_SHADER_IMAGE_ATOMIC: return support(resource.is_image() && image_class(format) == GL_IMAGE_CLASS_1_X_32);
    case GL_IMAGE_TEXEL_SIZE: return resource.is_image() ? 8 * format.info().bytes : 0;
    case GL_IMAGE_COMPATIBILITY_CLASS: return resource.is_image() ? image_class(format) : GL_NONE;
    case GL_IMAGE_FORMAT_COMPATIBILITY_TYPE:
      return resource.is_texture() && !resource.is_buffer() ? GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE : GL_NONE;
    case GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_TEST: return support(resource.is_texture() && format.has(Aspect::depth));
    case GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_TEST: return support(resource.is_texture() && format.has(Aspect::stencil));
    case GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_WRITE:
    case GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_WRITE:
      return support(resource.is_texture() && format.base == GL_DEPTH_STENCIL);
    case GL_TEXTURE_VIEW: return support(has_views);
    case GL_VIEW_COMPATIBILITY_CLASS: return has_views ? view_class(format) : GL_NONE;
    default: return std::nullopt;
  }
}

// None if `pname` is not a question.
std::optional<int64_t> answer(const Resource& resource, GLenum pname) {
  if (const auto value = size_answer(resource, pname)) return value;
  if (const auto value = component_answer(resource.format, pname)) return value;
  if (const auto value = transfer_answer(resource, pname)) return value;
  return use_answer(resource, pname);
}

const InternalFormat* find_supported_format(const Context& context, const TargetInfo& target, GLenum name) {
  const InternalFormat::Trait trait = target.is_multisample              ? InternalFormat::renderable
                                      : target.name == GL_TEXTURE_BUFFER ? InternalFormat::buffer_texture
                                                                         : InternalFormat::texture;
  const InternalFormat* format = find_internal_format(context.api(), name, trait);
  return format && target.error_for(*format) == GL_NO_ERROR ? format : nullptr;
}

// OpenGL ES asks only about multisampling.
bool check_es_query(Context& context, GLenum target, GLenum internal_format, GLenum pname) {
  return check_enum(context, "target", target,
                    {GL_RENDERBUFFER, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_MULTISAMPLE_ARRAY}) &&
         parse_renderable_format(context, internal_format) &&
         check_enum(context, "pname", pname, {GL_SAMPLES, GL_NUM_SAMPLE_COUNTS});
}

}  // namespace

void get_internal_format(Context& context, GLenum target_name, GLenum internal_format, GLenum pname, GLsizei count,
                         OutputValues out) {
  if (!check_not_negative(context, "count", count)) return;
  if (context.is_es() && !check_es_query(context, target_name, internal_format, pname)) return;
  const TargetInfo* target = &renderbuffer_info;
  if (target_name != GL_RENDERBUFFER) {
    const std::optional<TextureTarget> texture = parse_texture_target(context, target_name);
    if (!texture) return;
    target = &target_info(*texture);
  }
  const InternalFormat* format = find_supported_format(context, *target, internal_format);
  if (pname == GL_SAMPLES) {
    // Every renderable format has every power of two from the largest sample count down to 2.
    const GLsizei answers = format && target->is_multisample ? std::min(count, sample_counts) : 0;
    for (GLsizei index = 0; index < answers; ++index) out.put(render::max_samples >> index);
    return;
  }
  // Every answer about what is not supported is zero; any format serves to find out whether the question is valid.
  const std::optional<int64_t> value = answer({context, *target, format ? *format : internal_formats().front()}, pname);
  if (!value)
    return context.raise(GL_INVALID_ENUM, "pname is {}, which is not a property of a format", EnumName{pname});
  if (count > 0) out.put(format ? *value : 0);
}

}  // namespace tessera::gl
