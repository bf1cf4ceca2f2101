#pragma once

#include <cstdint>

// The state of the compatibility profile as shaders see it: the one vocabulary of fixed function, GLSL's built-in
// uniforms and ARB programs. Every value is four floats.
namespace tessera::shader {

enum class StateKind : uint8_t {
  // The variant is a MatrixForm, and the index is 4 * matrix + column.
  modelview_matrix,
  projection_matrix,
  modelview_projection_matrix,
  texture_matrix,
  program_matrix,

  // By light. Positions and directions are in eye space.
  light_ambient,
  light_diffuse,
  light_specular,
  light_position,
  light_half_vector,     // For a viewer at infinity; w is 1.
  light_spot_direction,  // w is the cosine of the cutoff.
  light_attenuation,     // Constant, linear, quadratic, and the spot exponent.
  light_spot_cutoff,     // In degrees, in x.
  light_model_ambient,

  // The variant is the face: 0 for the front, 1 for the back. The products are by light.
  material_ambient,
  material_diffuse,
  material_specular,
  material_emission,
  material_shininess,  // (shininess, 0, 0, 1)
  scene_color,         // w is the material's diffuse alpha. In a product, it is that of the material's colour.
  ambient_product,
  diffuse_product,
  specular_product,

  // By texture unit. The variant of a plane is the coordinate: s, t, r or q.
  eye_plane,
  object_plane,
  environment_color,

  clip_plane,             // By plane, in eye space.
  clip_space_clip_plane,  // The same planes, after the projection.
  normal_scale,           // In x.
  fog_color,
  fog_parameters,     // Density, start, end, 1 / (end - start).
  point_size,         // Size, least, greatest, fade threshold.
  point_attenuation,  // Constant, linear, quadratic, 1.
  alpha_reference,    // In x.
  depth_range,        // Near, far, far - near, 1.
  pixel_rectangle,    // See rectangle_value.

  // Of ARB programs. The variant is the Stage.
  program_environment,
  program_local,
};

// The rows of a matrix are the columns of its transpose.
enum class MatrixForm : uint8_t { plain, inverse, transpose, inverse_transpose };

struct StateValue {
  StateKind kind = StateKind::modelview_matrix;
  uint16_t index = 0;
  uint8_t variant = 0;

  bool operator==(const StateValue&) const = default;
};

constexpr StateValue matrix_column(StateKind kind, MatrixForm form, uint32_t matrix, uint32_t column) {
  return {kind, static_cast<uint16_t>(4 * matrix + column), static_cast<uint8_t>(form)};
}

}  // namespace tessera::shader
