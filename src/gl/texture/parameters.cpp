#include <algorithm>
#include <span>

#include "base/float_environment.h"
#include "gl/checks.h"
#include "gl/legacy/fixed_function/parameters.h"
#include "gl/names.h"
#include "gl/texture/enum_parameter.h"
#include "gl/texture/lookup.h"
#include "gl/texture/texture_api.h"

namespace tessera::gl {
namespace {

using kernels::Swizzle;

constexpr Choice<Swizzle> swizzles[] = {
    {GL_RED, Swizzle::red},     {GL_GREEN, Swizzle::green}, {GL_BLUE, Swizzle::blue},
    {GL_ALPHA, Swizzle::alpha}, {GL_ZERO, Swizzle::zero},   {GL_ONE, Swizzle::one},
};
constexpr Choice<bool> depth_stencil_modes[] = {{GL_DEPTH_COMPONENT, false}, {GL_STENCIL_INDEX, true}};

bool has_parameters(const ImageTarget& target) {
  return target.kind == ImageTarget::Kind::texture && target.target != TextureTarget::buffer;
}

bool set_level_limit(Context& context, const Texture& texture, GLenum pname, GLint level, GLint& limit) {
  if (level < 0) {
    return context.reject(GL_INVALID_VALUE, "param is {}, but {} must not be negative", level, EnumName{pname});
  }
  if (pname == GL_TEXTURE_BASE_LEVEL && level != 0 && !texture.info().has_mipmaps) {
    return context.reject(GL_INVALID_OPERATION, "param is {}, but the base level of a {} must be 0", level,
                          EnumName{texture.info().name});
  }
  // Only a query can tell that this is done now, and not at each use (ARB_texture_storage, 3.8.6).
  const auto levels = static_cast<GLint>(texture.view_range().levels);
  limit = levels != 0 ? std::min(level, levels - 1) : level;
  return true;
}

bool set_all_swizzles(Context& context, InputValues values, ParameterForm form, kernels::Swizzles& result) {
  if (form == ParameterForm::scalar) {
    return context.reject(GL_INVALID_ENUM, "pname is GL_TEXTURE_SWIZZLE_RGBA, which needs four values");
  }
  for (size_t channel = 0; channel < result.size(); ++channel) {
    if (!choose(context, GL_TEXTURE_SWIZZLE_RGBA, swizzles, values.as_enum(channel), result[channel])) return false;
  }
  return true;
}

// For the targets that take only some ways of sampling.
void set_restricted_sampling(Context& context, Texture& texture, GLenum pname, InputValues values, ParameterForm form) {
  SamplerParameters changed = texture.sampler;
  if (!set_sampler_parameter(context, changed, pname, values, form)) return;
  if (texture.target() == TextureTarget::rectangle && !(changed.suits_rectangle() && changed.clamps(2))) {
    return context.raise(GL_INVALID_ENUM, "param is {}, but a rectangle texture cannot repeat or have mipmaps",
                         EnumName{values.as_enum()});
  }
  const bool is_plain = changed.mip_filter == kernels::MipFilter::none &&
                        std::ranges::count(changed.wraps, kernels::Wrap::clamp_to_edge) == 3;
  if (texture.target() == TextureTarget::external && !is_plain) {
    return context.raise(GL_INVALID_ENUM,
                         "param is {}, but an external texture must clamp to its edge, without mipmaps",
                         EnumName{values.as_enum()});
  }
  texture.sampler = changed;
}

void set_sampling(Context& context, Texture& texture, GLenum pname, InputValues values, ParameterForm form) {
  if (texture.target() == TextureTarget::rectangle || texture.target() == TextureTarget::external)
    return set_restricted_sampling(context, texture, pname, values, form);
  set_sampler_parameter(context, texture.sampler, pname, values, form);
}

ApiSet apis_of_parameter(GLenum pname) {
  if (pname == GL_TEXTURE_CROP_RECT_OES) return es1_only;
  const bool is_legacy =
      is_one_of(pname, {GL_DEPTH_TEXTURE_MODE, GL_GENERATE_MIPMAP, GL_TEXTURE_PRIORITY, GL_TEXTURE_RESIDENT});
  return is_legacy ? fixed_function_apis : pname == GL_REQUIRED_TEXTURE_IMAGE_UNITS_OES ? es_apis : every_api;
}

bool check_api_has(Context& context, GLenum pname) {
  return (context.admits(pname) && context.is_in(apis_of_parameter(pname))) ||
         context.reject(GL_INVALID_ENUM, "pname is {}, which this kind of context does not have", EnumName{pname});
}

// All but those of sampling.
[[gnu::noinline]] void set_own_parameter(Context& context, Texture& texture, GLenum pname, InputValues values,
                                         ParameterForm form) {
  if (!check_api_has(context, pname)) return;
  ViewParameters view = texture.view_parameters();
  bool is_valid = false;
  switch (pname) {
    case GL_TEXTURE_BASE_LEVEL:
      is_valid = set_level_limit(context, texture, pname, values.as_int(), view.base_level);
      break;
    case GL_TEXTURE_MAX_LEVEL:
      is_valid = set_level_limit(context, texture, pname, values.as_int(), view.max_level);
      break;
    case GL_TEXTURE_SWIZZLE_R:
    case GL_TEXTURE_SWIZZLE_G:
    case GL_TEXTURE_SWIZZLE_B:
    case GL_TEXTURE_SWIZZLE_A:
      is_valid = choose(context, pname, swizzles, values.as_enum(), view.swizzles[pname - GL_TEXTURE_SWIZZLE_R]);
      break;
    case GL_TEXTURE_SWIZZLE_RGBA: is_valid = set_all_swizzles(context, values, form, view.swizzles); break;
    case GL_DEPTH_STENCIL_TEXTURE_MODE:
      is_valid = choose(context, pname, depth_stencil_modes, values.as_enum(), view.samples_stencil);
      break;
    case GL_DEPTH_TEXTURE_MODE:
      view.depth_mode = values.as_enum();
      is_valid = check_enum(context, "param", view.depth_mode, {GL_RED, GL_LUMINANCE, GL_INTENSITY, GL_ALPHA});
      break;
    case GL_GENERATE_MIPMAP: texture.legacy.generates_mipmaps = values.as_float() != 0; return;
    case GL_TEXTURE_CROP_RECT_OES:
      if (form == ParameterForm::scalar) return context.raise(GL_INVALID_ENUM, "the crop rectangle has four values");
      texture.legacy.crop = read_vector(values);
      return;
    case GL_TEXTURE_PRIORITY: texture.legacy.priority = clamp_to_unit(values.as_normalized()); return;
    default: reject_parameter_name(context, pname);
  }
  if (!is_valid || view == texture.view_parameters()) return;
  // A new range of levels may move an attached level into other storage.
  context.mark_dirty(Dirty::textures | Dirty::framebuffer);
  const DefaultFloatEnvironment environment;  // The entry point of glTexParameteri sets none.
  texture.set_view_parameters(context.recorder(), view);
}

[[gnu::noinline]] void query_own_parameter(Context& context, const Texture& texture, GLenum pname, OutputValues out) {
  if (!check_api_has(context, pname)) return;
  const ViewParameters view = texture.view_parameters();
  switch (pname) {
    case GL_TEXTURE_TARGET: return out.put(texture.info().name);
    case GL_TEXTURE_VIEW_MIN_LEVEL: return out.put(texture.view_range().first_level);
    case GL_TEXTURE_VIEW_NUM_LEVELS: return out.put(texture.view_range().levels);
    case GL_TEXTURE_VIEW_MIN_LAYER: return out.put(texture.view_range().first_layer);
    case GL_TEXTURE_VIEW_NUM_LAYERS: return out.put(texture.view_range().layers);
    case GL_IMAGE_FORMAT_COMPATIBILITY_TYPE: return out.put(GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE);
    case GL_REQUIRED_TEXTURE_IMAGE_UNITS_OES: return out.put(1);
    case GL_TEXTURE_BASE_LEVEL: return out.put(view.base_level);
    case GL_TEXTURE_MAX_LEVEL: return out.put(view.max_level);
    case GL_TEXTURE_SWIZZLE_R:
    case GL_TEXTURE_SWIZZLE_G:
    case GL_TEXTURE_SWIZZLE_B:
    case GL_TEXTURE_SWIZZLE_A: return out.put(name_of_choice(swizzles, view.swizzles[pname - GL_TEXTURE_SWIZZLE_R]));
    case GL_TEXTURE_SWIZZLE_RGBA:
      for (const Swizzle swizzle : view.swizzles) out.put(name_of_choice(swizzles, swizzle));
      return;
    case GL_DEPTH_STENCIL_TEXTURE_MODE: return out.put(name_of_choice(depth_stencil_modes, view.samples_stencil));
    case GL_TEXTURE_IMMUTABLE_FORMAT: return out.put(texture.immutable_levels() != 0);
    case GL_TEXTURE_IMMUTABLE_LEVELS: return out.put(texture.immutable_levels());
    case GL_DEPTH_TEXTURE_MODE: return out.put(view.depth_mode);
    case GL_GENERATE_MIPMAP: return out.put(texture.legacy.generates_mipmaps);
    case GL_TEXTURE_PRIORITY: return out.put_normalized(texture.legacy.priority);
    case GL_TEXTURE_CROP_RECT_OES: return put_vector(out, texture.legacy.crop);
    case GL_TEXTURE_RESIDENT: return out.put(true);
    default: reject_parameter_name(context, pname);
  }
}

Ref<Sampler> find_sampler(Context& context, GLuint name) {
  Ref<Sampler> sampler = find_object<Sampler>(context, name);
  if (!sampler) raise_unknown_name(context, NameSpace::sampler, name);
  return sampler;
}

}  // namespace

void tex_parameter(Context& context, const TextureChoice& choice, GLenum pname, InputValues values,
                   ParameterForm form) {
  const TextureFace found = find_texture(context, choice, &has_parameters);
  if (!found) return;
  if (!is_sampler_parameter(pname)) return set_own_parameter(context, *found, pname, values, form);
  if (found->info().is_multisample) {
    return context.raise(choice.target ? GL_INVALID_ENUM : GL_INVALID_OPERATION,
                         "pname is {}, which a multisample texture does not have", EnumName{pname});
  }
  set_sampling(context, *found, pname, values, form);
}

void get_tex_parameter(Context& context, const TextureChoice& choice, GLenum pname, OutputValues out,
                       ParameterForm form) {
  const TextureFace found = find_texture(context, choice, &has_parameters);
  if (!found) return;
  if (!is_sampler_parameter(pname)) return query_own_parameter(context, *found, pname, out);
  query_sampler_parameter(context, found->sampler, pname, out, form);
}

void sampler_parameter(Context& context, GLuint name, GLenum pname, InputValues values, ParameterForm form) {
  if (const Ref<Sampler> sampler = find_sampler(context, name))
    set_sampler_parameter(context, sampler->parameters, pname, values, form);
}

void get_sampler_parameter(Context& context, GLuint name, GLenum pname, OutputValues out, ParameterForm form) {
  if (const Ref<Sampler> sampler = find_sampler(context, name)) {
    query_sampler_parameter(context, sampler->parameters, pname, out, form);
  }
}

void prioritize_textures(Context& context, GLsizei count, const GLuint* names, const GLfloat* priorities) {
  if (!check_name_count(context, count) || !names || !priorities) return;
  for (GLsizei index = 0; index < count; ++index) {
    const Ref<Texture> texture = find_object<Texture>(context, names[index]);
    if (texture) texture->legacy.priority = clamp_to_unit(priorities[index]);
  }
}

// All textures are resident, and then `residences` is left as it is.
GLboolean are_textures_resident(Context& context, GLsizei count, const GLuint* names, GLboolean*) {
  if (!check_name_count(context, count) || !names) return GL_FALSE;
  return std::ranges::all_of(std::span(names, count), [&](GLuint name) {
    return checked_object<Texture>(context, name, GL_INVALID_VALUE) != nullptr;
  });
}

}  // namespace tessera::gl
