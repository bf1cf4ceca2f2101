#pragma once

#include <array>
#include <span>

#include "base/enum_array.h"
#include "gl/chapter.h"
#include "gl/legacy/fixed_function/matrix.h"
#include "shader/legacy/fixed_vertex.h"

namespace tessera::gl {

using shader::MaterialColor;

inline constexpr float max_light_exponent = 128;  // Of shininess and of spot lights.
inline constexpr float no_spot_cutoff = 180;

inline bool is_black(const Vec4& color) { return color[0] == 0 && color[1] == 0 && color[2] == 0; }

struct Light {
  Vec4 ambient = {0, 0, 0, 1};
  Vec4 diffuse = {0, 0, 0, 1};
  Vec4 specular = {0, 0, 0, 1};
  Vec4 position = {0, 0, 1, 0};          // In eye space, like the next.
  Vec4 spot_direction = {0, 0, -1, -1};  // With the cosine of the cutoff.
  Vec4 attenuation = {1, 0, 0, 0};       // With the spot exponent.
  float spot_cutoff = no_spot_cutoff;

  bool is_positional() const { return position[3] != 0; }
};

struct Material {
  EnumArray<MaterialColor, Vec4> colors = {
      {{{0.2f, 0.2f, 0.2f, 1}, {0.8f, 0.8f, 0.8f, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}}}};
  float shininess = 0;
  std::array<float, 3> color_indices = {0, 1, 1};  // Only remembered: no context has colour-index mode.
};

// GL 3.3 compatibility, 2.13.
struct LightingState : ChapterState {
  static constexpr Chapter chapter = Chapter::lighting;
  LightingState() { lights[0].diffuse = lights[0].specular = {1, 1, 1, 1}; }
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  // The material_bit of each colour that follows the current colour now.
  uint8_t tracked_material() const { return color_material ? color_material_bits : 0; }
  Vec4 material_color(Context& context, MaterialColor color, uint32_t face) const;
  // Tracked colours are read from the current colour when they are needed. Call this before they stop being tracked.
  void settle_tracked_colors(Context& context);

  bool lighting = false;
  uint8_t enabled_lights = 0;
  std::array<Light, shader::limits::max_lights> lights;
  std::array<Material, 2> materials;  // Front and back.

  Vec4 ambient = {0.2f, 0.2f, 0.2f, 1};
  bool local_viewer = false;
  bool two_sided = false;
  GLenum color_control = GL_SINGLE_COLOR;
  GLenum shade_model = GL_SMOOTH;
  bool program_two_sided = false;

  bool color_material = false;
  GLenum color_material_face = GL_FRONT_AND_BACK;
  GLenum color_material_mode = GL_AMBIENT_AND_DIFFUSE;
  uint8_t color_material_bits = material_bits(color_material_face, color_material_mode);

  // The material_bit of each colour that a face and a parameter name. Zero if the parameter is no colour.
  static uint8_t material_bits(GLenum face, GLenum parameter);
};

}  // namespace tessera::gl
