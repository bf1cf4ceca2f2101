#include "gl/texture/texture_state.h"

#include <algorithm>

#include "gl/program/program_state.h"
#include "gl/state_rows.h"
#include "gl/texture/texture.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

static_assert(max_texture_size <= render::max_image_size);

TextureUnit& active_unit(Context& context) {
  TextureState& state = context.state<TextureState>();
  return state.units[state.active_unit];
}

template <TextureTarget target>
constexpr StateVariable binding_row(GLenum name) {
  return {name,
          [](Context& context, GLuint, OutputValues out) { out.put(name_of(active_unit(context).textures[target])); }};
}

bool is_general_purpose(const InternalFormat& format) { return format.is(InternalFormat::general_purpose); }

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
    binding_row<TextureTarget::buffer>(GL_TEXTURE_BINDING_BUFFER),
    binding_row<TextureTarget::multisample_2d>(GL_TEXTURE_BINDING_2D_MULTISAMPLE),
    binding_row<TextureTarget::multisample_array_2d>(GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY),
    {GL_SAMPLER_BINDING,
     [](Context& context, GLuint, OutputValues out) { out.put(name_of(active_unit(context).sampler)); }},
    {GL_TEXTURE_BUFFER_DATA_STORE_BINDING,
     [](Context& context, GLuint, OutputValues out) {
       out.put(name_of(context.state<TextureState>().bound(TextureTarget::buffer).buffer.buffer));
     }},
    {GL_TEXTURE_BUFFER_FORMAT_ARB,
     [](Context& context, GLuint, OutputValues out) {
       out.put(context.state<TextureState>().bound(TextureTarget::buffer).buffer_format->name);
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
    {GL_NUM_COMPRESSED_TEXTURE_FORMATS,
     [](Context&, GLuint, OutputValues out) {
       out.put(std::ranges::count_if(internal_formats(), is_general_purpose));
     }},
    {GL_COMPRESSED_TEXTURE_FORMATS,
     [](Context&, GLuint, OutputValues out) {
       for (const InternalFormat& format : internal_formats()) {
         if (is_general_purpose(format)) out.put(format.name);
       }
     }},
};

constexpr Capability texture_capabilities[] = {
    flag_row<&TextureState::seamless_cube_maps, Dirty::textures>(GL_TEXTURE_CUBE_MAP_SEAMLESS),
};

void set_texture(render::Recorder& recorder, uint32_t slot, const Texture& texture, SamplerParameters sampling) {
  if (texture.target() == TextureTarget::buffer) {
    recorder.set_texture(slot, texture.buffer_view(), {});
  } else if (!texture.is_complete(sampling)) {
    recorder.set_texture(slot, {.target = texture.target()}, {});
  } else if (!sampling.decodes_srgb) {
    render::TextureView view = texture.view();
    view.format = linear_twin(view.format);
    recorder.set_texture(slot, view, sampling);
  } else {
    recorder.set_texture(slot, texture.view(), sampling);
  }
}

}  // namespace

TextureState::TextureState() = default;
TextureState::~TextureState() = default;
std::span<const StateVariable> TextureState::variables() const { return texture_variables; }
std::span<const Capability> TextureState::capabilities() const { return texture_capabilities; }

Texture& TextureState::bound(uint32_t unit, TextureTarget target) {
  if (Texture* texture = units[unit].textures[target].get()) return *texture;
  if (!defaults_[target]) defaults_[target] = make_ref<Texture>(0, target);
  return *defaults_[target];
}

Texture& TextureState::proxy(TextureTarget target) {
  if (!proxies_[target]) proxies_[target] = make_ref<Texture>(0, target, /*is_proxy=*/true);
  return *proxies_[target];
}

void flush_texture_state(Context& context) {
  if (!context.is_dirty(Dirty::textures)) return;
  TextureState& state = context.state<TextureState>();
  const auto& slots = context.state<ProgramState>().executable()->samplers;
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    const auto& [target, unit, is_sampled] = slots[slot];
    if (!is_sampled) continue;
    const Texture& texture = state.bound(unit, target);
    const Sampler* sampler = state.units[unit].sampler.get();
    SamplerParameters sampling = sampler ? sampler->parameters : texture.sampler;
    sampling.seamless = state.seamless_cube_maps;
    set_texture(context.recorder(), slot, texture, sampling);
  }
}

}  // namespace tessera::gl
