#pragma once

#include <span>

#include "gl/chapter.h"
#include "gl/legacy/fixed_function/arity.h"
#include "gl/legacy/fixed_function/matrix.h"

namespace tessera::gl {

struct FogSettings {
  GLenum mode = GL_EXP;
  GLenum source = GL_FRAGMENT_DEPTH;
  GLenum distance_mode = GL_EYE_PLANE_ABSOLUTE_NV;
  Vec4 color{};
  float density = 1;
  float start = 0;
  float end = 1;
  float index = 0;  // Only remembered: no context has colour-index mode.
};

// Point parameters and sprites, the colour sum, fog and the alpha test (GL 3.3 compatibility, 3.4, 3.10, 3.11, 4.1.4).
struct EffectsState : ChapterState {
  static constexpr Chapter chapter = Chapter::effects;
  EffectsState();
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  float least_point_size = 0;
  float greatest_point_size;
  Vec4 point_attenuation = {1, 0, 0, 1};
  bool point_sprite = false;
  uint8_t replaced_coordinates = 0;  // A bit for each texture unit.

  bool color_sum = false;
  bool fog_enabled = false;
  FogSettings fog;

  bool alpha_test = false;
  GLenum alpha_function = GL_ALWAYS;
  float alpha_reference = 0;
};

// Sets a parameter of glPointParameter that only the compatibility profile has. False if the name is another.
bool set_legacy_point_parameter(Context& context, GLenum parameter, InputValues values, Arity arity);

// A colour that fragments use is kept as it was given, and clamped only while their colours are.
Vec4 as_fragment_color(Context& context, const Vec4& color);

}  // namespace tessera::gl
