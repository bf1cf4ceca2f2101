#include "gl/texture/texture_state.h"

#include <vector>

#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/legacy/fixed_function/texturing_state.h"
#include "gl/names.h"
#include "gl/pixels/paletted.h"
#include "gl/program/program_state.h"
#include "gl/state_rows.h"
#include "gl/texture/texture.h"
#include "render/recorder.h"
#include "shader/legacy/pixel_rectangle.h"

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

template <TextureTarget target>
constexpr StateVariable indexed_binding_row(GLenum name) {
  const auto read = [](Context& context, GLuint unit, OutputValues out) {
    out.put(name_of(context.state<TextureState>().units[unit].textures[target]));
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
       out.put(name_of(context.state<TextureState>().units[unit].sampler));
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

constexpr uint16_t target_bit(TextureTarget target) { return 1 << static_cast<unsigned>(target); }

template <TextureTarget target>
constexpr Capability enable_row(GLenum name) {
  const auto read = [](Context& context, GLuint) {
    const TextureState& state = context.state<TextureState>();
    return state.active_unit < state.enabled_targets.size() &&
           (state.enabled_targets[state.active_unit] & target_bit(target)) != 0;
  };
  const auto write = [](Context& context, GLuint, bool enabled) {
    TextureState& state = context.state<TextureState>();
    if (state.active_unit >= state.enabled_targets.size()) {
      return context.raise(GL_INVALID_OPERATION, "the active texture unit is {}, but fixed function has only {}",
                           state.active_unit, state.enabled_targets.size());
    }
    update_bit(context, state.enabled_targets[state.active_unit], static_cast<uint32_t>(target), enabled,
               Dirty::textures);
  };
  return only(fixed_function_apis, Capability{name, read, write});
}

constexpr Capability texture_capabilities[] = {
    enable_row<TextureTarget::texture_1d>(GL_TEXTURE_1D),
    enable_row<TextureTarget::texture_2d>(GL_TEXTURE_2D),
    enable_row<TextureTarget::texture_3d>(GL_TEXTURE_3D),
    enable_row<TextureTarget::cube>(GL_TEXTURE_CUBE_MAP),
    enable_row<TextureTarget::rectangle>(GL_TEXTURE_RECTANGLE),
    flag_row<&TextureState::seamless_cube_maps, Dirty::textures>(GL_TEXTURE_CUBE_MAP_SEAMLESS),
};

void set_texture(render::Recorder& recorder, uint32_t slot, const Texture& texture, const SamplerParameters& sampling) {
  render::TextureView view = texture.view(sampling);
  if (!view.image) return recorder.set_texture(slot, view, {});
  if (!sampling.decodes_srgb) view.format = linear_twin(view.format);
  recorder.set_texture(slot, view, sampling);
}

void save_parameters(SavedAttributes& saved, Texture& texture) {
  saved.on_pop([texture = Ref(&texture), sampler = texture.sampler, legacy = texture.legacy,
                view = texture.view_parameters()](Context& context) {
    texture->sampler = sampler;
    texture->legacy = legacy;
    if (view != texture->view_parameters()) texture->set_view_parameters(context.recorder(), view);
  });
}

void save_bindings(SavedAttributes& saved, std::array<TextureUnit, texture_unit_count>& units) {
  std::vector<std::pair<Ref<Texture>*, Ref<Texture>>> bindings;
  for (TextureUnit& unit : units) {
    for (Ref<Texture>& binding : unit.textures) {
      if (!binding) continue;
      bindings.emplace_back(&binding, binding);
      save_parameters(saved, *binding);
    }
  }
  saved.on_pop([&units, bindings = std::move(bindings)](Context& context) {
    for (TextureUnit& unit : units) unit.textures.fill(nullptr);
    for (const auto& [binding, texture] : bindings) *binding = unless_deleted(context, texture);
  });
}

}  // namespace

TextureState::TextureState(Api api) : api_(api) {}
TextureState::~TextureState() = default;
std::span<const StateVariable> TextureState::variables() const { return texture_variables; }
std::span<const Capability> TextureState::capabilities() const { return texture_capabilities; }

void TextureState::push_attributes(Context&, SavedAttributes& saved) {
  if (saved.has(GL_TEXTURE_BIT | GL_ENABLE_BIT)) saved.keep(enabled_targets);
  if (!saved.has(GL_TEXTURE_BIT)) return;
  saved.keep(active_unit);
  save_bindings(saved, units);
  for (size_t target = 0; target < defaults_.size(); ++target) {
    save_parameters(saved, default_texture(static_cast<TextureTarget>(target)));
  }
}

Texture& TextureState::bound(uint32_t unit, TextureTarget target) {
  Texture* texture = units[unit].textures[target].get();
  return texture ? *texture : default_texture(target);
}

Texture& TextureState::default_texture(TextureTarget target) {
  if (!defaults_[target]) defaults_[target] = make_ref<Texture>(0, api_, target);
  return *defaults_[target];
}

Texture& TextureState::proxy(TextureTarget target) {
  if (!proxies_[target]) proxies_[target] = make_ref<Texture>(0, api_, target, /*is_proxy=*/true);
  return *proxies_[target];
}

const Texture* enabled_texture(Context& context, uint32_t unit) {
  using enum TextureTarget;
  TextureState& state = context.state<TextureState>();
  if (state.enabled_targets[unit] == 0) return nullptr;
  for (const TextureTarget target : {cube, texture_3d, rectangle, texture_2d, texture_1d}) {
    if (!(state.enabled_targets[unit] & target_bit(target))) continue;
    const Texture& texture = state.bound(unit, target);
    return texture.view(effective_sampler(context, unit, texture)).image ? &texture : nullptr;
  }
  return nullptr;
}

const SamplerParameters& effective_sampler(Context& context, uint32_t unit, const Texture& texture) {
  const Sampler* sampler = context.state<TextureState>().units[unit].sampler.get();
  return sampler ? sampler->parameters : texture.sampler;
}

void flush_texture_state(Context& context, const Executable& program) {
  TextureState& state = context.state<TextureState>();
  const auto& slots = program.samplers;
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    const auto& [target, unit, is_sampled] = slots[slot];
    if (!is_sampled || unit == shader::pixel_texture_unit) continue;
    const Texture& texture = state.bound(unit, target);
    SamplerParameters sampling = effective_sampler(context, unit, texture);
    sampling.seamless |= state.seamless_cube_maps || context.api() == Api::es;
    if (context.has_fixed_function()) sampling.lod_bias += context.state<TexturingState>().environments[unit].lod_bias;
    set_texture(context.recorder(), slot, texture, sampling);
  }
  for (uint32_t slot = 0; slot < program.images.size(); ++slot) {
    const auto& [target, unit, is_used] = program.images[slot];
    if (is_used) context.recorder().set_image(slot, state.image_units[unit].view(target));
  }
}

void flush_texture_state(Context& context) {
  if (context.is_dirty(Dirty::textures)) flush_texture_state(context, context.state<ProgramState>().drawn());
}

}  // namespace tessera::gl
