// The state variables of texture units and image units, and the limits of textures.

#include <span>
#include <vector>

#include "gl/pixels/paletted.h"
#include "gl/state_rows.h"
#include "gl/texture/texture.h"
#include "gl/texture/texture_state.h"

namespace tessera::gl {
namespace {

static_assert(max_texture_size <= render::max_image_size);

const TextureUnit& active_unit(Context& context) {
  const TextureState& state = context.state<TextureState>();
  return state.unit(state.active_unit);
}

template <TextureTarget target>
constexpr StateVariable binding_row(GLenum name) {
  return {name,
          [](Context& context, GLuint, OutputValues out) { out.put(name_of(active_unit(context).textures[target])); }};
}

template <TextureTarget target>
constexpr StateVariable indexed_binding_row(GLenum name) {
  const auto read = [](Context& context, GLuint unit, OutputValues out) {
    out.put(name_of(context.state<TextureState>().unit(unit).textures[target]));
  };
  return {name, read, texture_unit_count, desktop_apis};
}

template <auto member>
constexpr StateVariable image_unit_row(GLenum name) {
  const auto read = [](Context& context, GLuint unit, OutputValues out) {
    put_state(out, context.state<TextureState>().image_units[unit].*member);
  };
  return {name, read, shader::limits::max_image_units};
}

void put_image_format(Context& context, GLuint unit, OutputValues out) {
  const InternalFormat* format = context.state<TextureState>().image_units[unit].format;
  out.put(format ? format->name : context.is_es() ? GL_R32UI : GL_R8);
}

std::vector<GLenum> listed_compressed_formats(const Context& context) {
  std::vector<GLenum> names;
  for (const InternalFormat& format : internal_formats()) {
    const bool is_listed = context.is_es() ? format.is_compressed() : format.is(InternalFormat::general_purpose);
    if (is_listed && has_format(context.api(), format)) names.push_back(format.name);
  }
  if (context.is_es1()) {
    for (const PalettedFormat& format : paletted_formats()) names.push_back(format.name);
  }
  return names;
}

constexpr StateVariable texture_variables[] = {
    {GL_ACTIVE_TEXTURE, [](Context& context, GLuint,
                           OutputValues out) { out.put(GL_TEXTURE0 + context.state<TextureState>().active_unit); }},
    binding_row<TextureTarget::texture_1d>(GL_TEXTURE_BINDING_1D),
    binding_row<TextureTarget::texture_2d>(GL_TEXTURE_BINDING_2D),
    binding_row<TextureTarget::texture_3d>(GL_TEXTURE_BINDING_3D),
    binding_row<TextureTarget::cube>(GL_TEXTURE_BINDING_CUBE_MAP),
    binding_row<TextureTarget::rectangle>(GL_TEXTURE_BINDING_RECTANGLE),
    binding_row<TextureTarget::array_1d>(GL_TEXTURE_BINDING_1D_ARRAY),
    binding_row<TextureTarget::array_2d>(GL_TEXTURE_BINDING_2D_ARRAY),
    binding_row<TextureTarget::cube_array>(GL_TEXTURE_BINDING_CUBE_MAP_ARRAY),
    binding_row<TextureTarget::buffer>(GL_TEXTURE_BINDING_BUFFER),
    binding_row<TextureTarget::multisample_2d>(GL_TEXTURE_BINDING_2D_MULTISAMPLE),
    binding_row<TextureTarget::multisample_array_2d>(GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY),
    indexed_binding_row<TextureTarget::texture_1d>(GL_TEXTURE_BINDING_1D),
    indexed_binding_row<TextureTarget::texture_2d>(GL_TEXTURE_BINDING_2D),
    indexed_binding_row<TextureTarget::texture_3d>(GL_TEXTURE_BINDING_3D),
    indexed_binding_row<TextureTarget::cube>(GL_TEXTURE_BINDING_CUBE_MAP),
    indexed_binding_row<TextureTarget::rectangle>(GL_TEXTURE_BINDING_RECTANGLE),
    indexed_binding_row<TextureTarget::array_1d>(GL_TEXTURE_BINDING_1D_ARRAY),
    indexed_binding_row<TextureTarget::array_2d>(GL_TEXTURE_BINDING_2D_ARRAY),
    indexed_binding_row<TextureTarget::cube_array>(GL_TEXTURE_BINDING_CUBE_MAP_ARRAY),
    indexed_binding_row<TextureTarget::buffer>(GL_TEXTURE_BINDING_BUFFER),
    indexed_binding_row<TextureTarget::multisample_2d>(GL_TEXTURE_BINDING_2D_MULTISAMPLE),
    indexed_binding_row<TextureTarget::multisample_array_2d>(GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY),
    only(es_apis, binding_row<TextureTarget::external>(GL_TEXTURE_BINDING_EXTERNAL_OES)),
    {GL_SAMPLER_BINDING,
     [](Context& context, GLuint, OutputValues out) { out.put(name_of(active_unit(context).sampler)); }},
    {GL_SAMPLER_BINDING,
     [](Context& context, GLuint unit, OutputValues out) {
       out.put(name_of(context.state<TextureState>().unit(unit).sampler));
     },
     texture_unit_count, desktop_apis},
    image_unit_row<&ImageUnit::texture>(GL_IMAGE_BINDING_NAME),
    image_unit_row<&ImageUnit::level>(GL_IMAGE_BINDING_LEVEL),
    image_unit_row<&ImageUnit::is_layered>(GL_IMAGE_BINDING_LAYERED),
    image_unit_row<&ImageUnit::layer>(GL_IMAGE_BINDING_LAYER),
    image_unit_row<&ImageUnit::access>(GL_IMAGE_BINDING_ACCESS),
    {GL_IMAGE_BINDING_FORMAT, put_image_format, shader::limits::max_image_units},
    {GL_TEXTURE_BUFFER_DATA_STORE_BINDING,
     [](Context& context, GLuint, OutputValues out) {
       out.put(name_of(context.state<TextureState>().bound(TextureTarget::buffer).buffer().binding.buffer));
     }},
    {GL_TEXTURE_BUFFER_FORMAT_ARB,
     [](Context& context, GLuint, OutputValues out) {
       out.put(context.state<TextureState>().bound(TextureTarget::buffer).buffer().format->name);
     }},

    constant_row<max_texture_size>(GL_MAX_TEXTURE_SIZE),
    constant_row<max_texture_size>(GL_MAX_CUBE_MAP_TEXTURE_SIZE),
    constant_row<max_texture_size>(GL_MAX_RECTANGLE_TEXTURE_SIZE),
    constant_row<max_3d_texture_size>(GL_MAX_3D_TEXTURE_SIZE),
    constant_row<max_texture_layers>(GL_MAX_ARRAY_TEXTURE_LAYERS),
    constant_row<render::max_buffer_texels>(GL_MAX_TEXTURE_BUFFER_SIZE),
    constant_row<texture_buffer_offset_alignment>(GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT),
    constant_row<render::max_samples>(GL_MAX_COLOR_TEXTURE_SAMPLES),
    constant_row<render::max_samples>(GL_MAX_DEPTH_TEXTURE_SAMPLES),
    constant_row<render::max_samples>(GL_MAX_INTEGER_SAMPLES),
    {GL_MAX_TEXTURE_LOD_BIAS, [](Context&, GLuint, OutputValues out) { out.put(kernels::max_lod_bias); }},
    {GL_MAX_TEXTURE_MAX_ANISOTROPY, [](Context&, GLuint, OutputValues out) { out.put(kernels::max_anisotropy); }},
    constant_row<shader::limits::max_image_units>(GL_MAX_IMAGE_UNITS),
    constant_row<render::max_samples>(GL_MAX_IMAGE_SAMPLES),
    {GL_NUM_COMPRESSED_TEXTURE_FORMATS,
     [](Context& context, GLuint, OutputValues out) { out.put(listed_compressed_formats(context).size()); }},
    {GL_COMPRESSED_TEXTURE_FORMATS,
     [](Context& context, GLuint, OutputValues out) {
       for (const GLenum name : listed_compressed_formats(context)) out.put(name);
     }},
};

}  // namespace

std::span<const StateVariable> TextureState::variables() const { return texture_variables; }

}  // namespace tessera::gl
