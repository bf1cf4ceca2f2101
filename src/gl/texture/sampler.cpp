#include "gl/texture/sampler.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "gl/checks.h"
#include "gl/pixels/pixel_state.h"
#include "gl/state_rows.h"
#include "gl/texture/enum_parameter.h"

namespace tessera::gl {
namespace {

using kernels::Comparison;
using kernels::Filter;
using kernels::MipFilter;
using kernels::Reduction;
using kernels::Wrap;

struct Minification {
  Filter filter;
  MipFilter mip_filter;

  bool operator==(const Minification&) const = default;
};

constexpr Choice<Minification> min_filters[] = {
    {GL_NEAREST, {Filter::nearest, MipFilter::none}},
    {GL_LINEAR, {Filter::linear, MipFilter::none}},
    {GL_NEAREST_MIPMAP_NEAREST, {Filter::nearest, MipFilter::nearest}},
    {GL_LINEAR_MIPMAP_NEAREST, {Filter::linear, MipFilter::nearest}},
    {GL_NEAREST_MIPMAP_LINEAR, {Filter::nearest, MipFilter::linear}},
    {GL_LINEAR_MIPMAP_LINEAR, {Filter::linear, MipFilter::linear}},
};
constexpr Choice<Filter> mag_filters[] = {{GL_NEAREST, Filter::nearest}, {GL_LINEAR, Filter::linear}};
constexpr Choice<Wrap> wraps[] = {
    {GL_REPEAT, Wrap::repeat},
    {GL_MIRRORED_REPEAT, Wrap::mirrored_repeat},
    {GL_CLAMP_TO_EDGE, Wrap::clamp_to_edge},
    {GL_CLAMP_TO_BORDER, Wrap::clamp_to_border},
    {GL_MIRROR_CLAMP_TO_EDGE, Wrap::mirror_clamp_to_edge},
    {GL_CLAMP, Wrap::clamp, compatibility_only},
    {GL_MIRROR_CLAMP_EXT, Wrap::mirror_clamp},
    {GL_MIRROR_CLAMP_TO_BORDER_EXT, Wrap::mirror_clamp_to_border},
};
constexpr Choice<Comparison> comparisons[] = {
    {GL_NEVER, Comparison::never},          {GL_LESS, Comparison::less},       {GL_EQUAL, Comparison::equal},
    {GL_LEQUAL, Comparison::less_equal},    {GL_GREATER, Comparison::greater}, {GL_NOTEQUAL, Comparison::not_equal},
    {GL_GEQUAL, Comparison::greater_equal}, {GL_ALWAYS, Comparison::always},
};
constexpr Choice<Reduction> reductions[] = {
    {GL_WEIGHTED_AVERAGE_ARB, Reduction::weighted_average}, {GL_MIN, Reduction::min}, {GL_MAX, Reduction::max}};
constexpr Choice<bool> truth_values[] = {{GL_FALSE, false}, {GL_TRUE, true}};
constexpr Choice<bool> compare_modes[] = {{GL_NONE, false}, {GL_COMPARE_REF_TO_TEXTURE, true}};
constexpr Choice<bool> srgb_decodings[] = {{GL_DECODE_EXT, true}, {GL_SKIP_DECODE_EXT, false}};

// Returns true, as a setter does when it succeeds.
template <class T>
bool store(Context& context, T& parameter, const T& value) {
  update(context, parameter, value, Dirty::textures);
  return true;
}

// To compare floats may trap, and glTexParameteri sets no floating-point environment.
bool store(Context& context, float& parameter, float value) {
  if (std::bit_cast<uint32_t>(std::exchange(parameter, value)) != std::bit_cast<uint32_t>(value))
    context.mark_dirty(Dirty::textures);
  return true;
}

bool set_min_filter(Context& context, SamplerParameters& parameters, GLenum name) {
  Minification chosen{};
  if (!choose(context, GL_TEXTURE_MIN_FILTER, min_filters, name, chosen)) return false;
  return store(context, parameters.min_filter, chosen.filter) &&
         store(context, parameters.mip_filter, chosen.mip_filter);
}

bool set_anisotropy(Context& context, SamplerParameters& parameters, float value) {
  if (!(value >= 1)) {
    return context.reject(GL_INVALID_VALUE, "param is {}, but GL_TEXTURE_MAX_ANISOTROPY must be at least 1", value);
  }
  return store(context, parameters.anisotropy, std::min(value, kernels::max_anisotropy));
}

bool set_border(Context& context, SamplerParameters& parameters, InputValues values, ParameterForm form) {
  if (form == ParameterForm::scalar) {
    return context.reject(GL_INVALID_ENUM, "pname is GL_TEXTURE_BORDER_COLOR, which needs four values");
  }
  for (size_t channel = 0; channel < 4; ++channel) {
    store(context, parameters.border[channel],
          form == ParameterForm::pure_integer ? static_cast<uint32_t>(values.as_int(channel))
                                              : std::bit_cast<uint32_t>(values.as_normalized(channel)));
  }
  return true;
}

void put_border(Context& context, const SamplerParameters& parameters, OutputValues out, ParameterForm form) {
  if (form != ParameterForm::pure_integer)
    return put_state_color(context, std::bit_cast<std::array<float, 4>>(parameters.border), out);
  for (const uint32_t bits : parameters.border) out.put_bits(bits);
}

}  // namespace

bool reject_parameter_name(Context& context, GLenum pname) {
  return context.reject(GL_INVALID_ENUM, "pname is {}, which is not a parameter that this command takes",
                        EnumName{pname});
}

bool set_sampler_parameter(Context& context, SamplerParameters& parameters, GLenum pname, InputValues values,
                           ParameterForm form) {
  const auto set_choice = [&](const auto& choices, auto& member) {
    auto chosen = member;
    return choose(context, pname, choices, values.as_enum(), chosen) && store(context, member, chosen);
  };
  switch (context.admits(pname) ? pname : GL_NONE) {
    case GL_TEXTURE_MIN_FILTER: return set_min_filter(context, parameters, values.as_enum());
    case GL_TEXTURE_MAG_FILTER: return set_choice(mag_filters, parameters.mag_filter);
    case GL_TEXTURE_WRAP_S: return set_choice(wraps, parameters.wraps[0]);
    case GL_TEXTURE_WRAP_T: return set_choice(wraps, parameters.wraps[1]);
    case GL_TEXTURE_WRAP_R: return set_choice(wraps, parameters.wraps[2]);
    case GL_TEXTURE_COMPARE_MODE: return set_choice(compare_modes, parameters.compares);
    case GL_TEXTURE_COMPARE_FUNC: return set_choice(comparisons, parameters.comparison);
    case GL_TEXTURE_SRGB_DECODE_EXT: return set_choice(srgb_decodings, parameters.decodes_srgb);
    case GL_TEXTURE_REDUCTION_MODE_ARB: return set_choice(reductions, parameters.reduction);
    case GL_TEXTURE_CUBE_MAP_SEAMLESS: return set_choice(truth_values, parameters.seamless);
    case GL_TEXTURE_MAX_ANISOTROPY: return set_anisotropy(context, parameters, values.as_float());
    case GL_TEXTURE_BORDER_COLOR: return set_border(context, parameters, values, form);
    case GL_TEXTURE_MIN_LOD: return store(context, parameters.min_lod, values.as_float());
    case GL_TEXTURE_MAX_LOD: return store(context, parameters.max_lod, values.as_float());
    case GL_TEXTURE_LOD_BIAS: return store(context, parameters.lod_bias, values.as_float());
    default: return reject_parameter_name(context, pname);
  }
}

void query_sampler_parameter(Context& context, const SamplerParameters& parameters, GLenum pname, OutputValues out,
                             ParameterForm form) {
  switch (context.admits(pname) ? pname : GL_NONE) {
    case GL_TEXTURE_MIN_FILTER:
      return out.put(name_of_choice(min_filters, Minification{parameters.min_filter, parameters.mip_filter}));
    case GL_TEXTURE_MAG_FILTER: return out.put(name_of_choice(mag_filters, parameters.mag_filter));
    case GL_TEXTURE_WRAP_S: return out.put(name_of_choice(wraps, parameters.wraps[0]));
    case GL_TEXTURE_WRAP_T: return out.put(name_of_choice(wraps, parameters.wraps[1]));
    case GL_TEXTURE_WRAP_R: return out.put(name_of_choice(wraps, parameters.wraps[2]));
    case GL_TEXTURE_COMPARE_MODE: return out.put(name_of_choice(compare_modes, parameters.compares));
    case GL_TEXTURE_COMPARE_FUNC: return out.put(name_of_choice(comparisons, parameters.comparison));
    case GL_TEXTURE_SRGB_DECODE_EXT: return out.put(name_of_choice(srgb_decodings, parameters.decodes_srgb));
    case GL_TEXTURE_REDUCTION_MODE_ARB: return out.put(name_of_choice(reductions, parameters.reduction));
    case GL_TEXTURE_CUBE_MAP_SEAMLESS: return out.put(parameters.seamless);
    case GL_TEXTURE_MAX_ANISOTROPY: return out.put(parameters.anisotropy);
    case GL_TEXTURE_BORDER_COLOR: return put_border(context, parameters, out, form);
    case GL_TEXTURE_MIN_LOD: return out.put(parameters.min_lod);
    case GL_TEXTURE_MAX_LOD: return out.put(parameters.max_lod);
    case GL_TEXTURE_LOD_BIAS: return out.put(parameters.lod_bias);
    default: reject_parameter_name(context, pname);
  }
}

}  // namespace tessera::gl
