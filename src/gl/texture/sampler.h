#pragma once

#include "gl/checks.h"
#include "gl/object.h"
#include "gl/texture/parameter_form.h"
#include "gl/values.h"
#include "kernels/sampler_state.h"

namespace tessera::gl {

// The parameters that textures and sampler objects both have (GL 4.6 core, table 23.18).
struct SamplerParameters : kernels::SamplerState {
  bool decodes_srgb = true;

  bool operator==(const SamplerParameters&) const = default;

  bool clamps(size_t axis) const {
    return wraps[axis] == kernels::Wrap::clamp_to_edge || wraps[axis] == kernels::Wrap::clamp_to_border ||
           wraps[axis] == kernels::Wrap::clamp;
  }
  // Whether a rectangle texture can be sampled this way.
  bool suits_rectangle() const { return mip_filter == kernels::MipFilter::none && clamps(0) && clamps(1); }
  // Whether each look-up reads just one texel, as integer textures need.
  bool is_nearest() const {
    return mag_filter == kernels::Filter::nearest && min_filter == kernels::Filter::nearest &&
           mip_filter != kernels::MipFilter::linear;
  }
};

class Sampler : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::sampler;

  explicit Sampler(GLuint name) : Object(GL_SAMPLER, name) {}

  SamplerParameters parameters;
};

constexpr bool is_sampler_parameter(GLenum pname) {
  return is_one_of(
      pname, {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R,
              GL_TEXTURE_COMPARE_MODE, GL_TEXTURE_COMPARE_FUNC, GL_TEXTURE_SRGB_DECODE_EXT,
              GL_TEXTURE_REDUCTION_MODE_ARB, GL_TEXTURE_CUBE_MAP_SEAMLESS, GL_TEXTURE_MAX_ANISOTROPY,
              GL_TEXTURE_BORDER_COLOR, GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD, GL_TEXTURE_LOD_BIAS});
}

bool reject_parameter_name(Context& context, GLenum pname);  // Raises GL_INVALID_ENUM.

// These raise an error for a bad name or value, and then change nothing. A change marks Dirty::textures.
bool set_sampler_parameter(Context& context, SamplerParameters& parameters, GLenum pname, InputValues values,
                           ParameterForm form);
void query_sampler_parameter(Context& context, const SamplerParameters& parameters, GLenum pname, OutputValues out,
                             ParameterForm form);

}  // namespace tessera::gl
