#include "gl/context.h"
#include "gl/texture/lookup.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

constexpr ComponentQuery size_queries[] = {
    {GL_TEXTURE_RED_SIZE, Component::red},
    {GL_TEXTURE_GREEN_SIZE, Component::green},
    {GL_TEXTURE_BLUE_SIZE, Component::blue},
    {GL_TEXTURE_ALPHA_SIZE, Component::alpha},
    {GL_TEXTURE_DEPTH_SIZE, Component::depth},
    {GL_TEXTURE_STENCIL_SIZE, Component::stencil},
    {GL_TEXTURE_LUMINANCE_SIZE, Component::luminance, compatibility_only},
    {GL_TEXTURE_INTENSITY_SIZE, Component::intensity, compatibility_only},
};
constexpr ComponentQuery type_queries[] = {
    {GL_TEXTURE_RED_TYPE, Component::red},
    {GL_TEXTURE_GREEN_TYPE, Component::green},
    {GL_TEXTURE_BLUE_TYPE, Component::blue},
    {GL_TEXTURE_ALPHA_TYPE, Component::alpha},
    {GL_TEXTURE_DEPTH_TYPE, Component::depth},
    {GL_TEXTURE_LUMINANCE_TYPE, Component::luminance, compatibility_only},
    {GL_TEXTURE_INTENSITY_TYPE, Component::intensity, compatibility_only},
};

void query_component_parameter(Context& context, const InternalFormat* format, GLenum pname, OutputValues out) {
  if (const auto component = queried_component(context.api(), size_queries, pname)) {
    return out.put(format ? format->bits(*component) : 0);
  }
  if (const auto component = queried_component(context.api(), type_queries, pname)) {
    return out.put(format ? format->component_type(*component) : GL_NONE);
  }
  context.raise(GL_INVALID_ENUM, "pname is {}, which is not a parameter of a texture level", EnumName{pname});
}

void query_buffer_parameter(const BufferBinding& binding, GLenum pname, OutputValues out) {
  if (pname == GL_TEXTURE_BUFFER_DATA_STORE_BINDING) return out.put(name_of(binding.buffer));
  if (pname == GL_TEXTURE_BUFFER_OFFSET) return out.put(binding.offset);
  out.put(binding.size != 0 ? binding.size : binding.available_size());
}

// GL 4.6 core, 8.11.3.
void query_level_parameter(Context& context, const TextureFace& texture, GLint level, GLenum pname, OutputValues out) {
  if (!check_level(context, texture->info(), level)) return;
  // In OpenGL ES, a buffer texture with no buffer has a format, but no size and no components.
  const bool is_blank = context.is_es() && texture->target() == TextureTarget::buffer &&
                        !texture->buffer().binding.buffer && pname != GL_TEXTURE_INTERNAL_FORMAT;
  const ImageSpec spec = is_blank ? ImageSpec{} : texture->spec(texture.face, level);
  const InternalFormat* format = spec.format;
  if (pname == GL_TEXTURE_BORDER && context.is_compatibility_profile()) return out.put(spec.border.width);
  // OpenGL ES has no query for the compressed size, but Mesa answers it.
  switch (context.admits(pname) || pname == GL_TEXTURE_COMPRESSED_IMAGE_SIZE ? pname : GL_NONE) {
    case GL_TEXTURE_WIDTH: return out.put(spec.size.width + 2 * spec.border.width);
    case GL_TEXTURE_HEIGHT: return out.put(spec.size.height + 2 * spec.border.height);
    case GL_TEXTURE_DEPTH: return out.put(spec.size.depth + 2 * spec.border.depth);
    case GL_TEXTURE_SAMPLES: return out.put(spec.samples);
    case GL_TEXTURE_FIXED_SAMPLE_LOCATIONS: return out.put(spec.fixed_sample_locations);
    case GL_TEXTURE_INTERNAL_FORMAT: return out.put(format ? spec.reported_format() : GL_RGBA);
    case GL_TEXTURE_SHARED_SIZE: return out.put(format ? format->shared_exponent_bits() : 0);
    case GL_TEXTURE_COMPRESSED: return out.put(format && format->is_compressed());
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
      if (format && format->is_compressed() && !texture->is_proxy())
        return out.put(compressed_size(*format, spec.size));
      return context.raise(GL_INVALID_OPERATION, "pname is {}, but the image is a proxy or is not compressed",
                           EnumName{pname});
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING:
    case GL_TEXTURE_BUFFER_OFFSET:
    case GL_TEXTURE_BUFFER_SIZE: return query_buffer_parameter(texture->buffer().binding, pname, out);
    default: return query_component_parameter(context, format, pname, out);
  }
}

}  // namespace

void get_tex_level_parameter(Context& context, const TextureChoice& choice, GLint level, GLenum pname,
                             OutputValues out) {
  const TextureFace texture = find_texture(context, choice, [](const ImageTarget& it) {
    return (it.names_one_image() || it.is_implied) && it.target != TextureTarget::external;
  });
  if (texture) query_level_parameter(context, texture, level, pname, out);
}

}  // namespace tessera::gl
