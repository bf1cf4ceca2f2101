// The lighting equation (GL 3.3 compatibility, 2.13.1), as shader/legacy/fixed_vertex.cpp has it for draws.
#include "gl/legacy/pixels/raster_lighting.h"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.h"
#include "gl/context.h"
#include "gl/legacy/fixed_function/lighting_state.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/legacy/fixed_function/vec3.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

// What the lights give a vertex, before its material takes its share of each.
struct IncomingLight {
  Vec3 ambient{}, diffuse{}, specular{};
};

struct LitPoint {
  Vec3 position, normal, to_viewer;
  double shininess;
};

Vec3 normalized(const Vec3& vector) { return length(vector) > 0 ? vector * (1 / length(vector)) : vector; }
double power_of_cosine(double cosine, double exponent) { return std::pow(std::max(cosine, 0.0), exponent); }

Vec3 eye_normal(Context& context) {
  const TransformState& transform = context.state<TransformState>();
  const Vec3 given = xyz(context.state<VertexState>().current_floats(legacy_attribute::normal));
  const Vec3 normal = xyz(transform.modelview.transform_plane(given.with_w(0)));
  if (transform.normalize) return normalized(normal);
  const double scale = transform.rescale_normal ? length(xyz(transform.modelview.inverse().row(2))) : 1;
  return scale > 0 ? normal * (1 / scale) : normal;
}

void add_light(const Light& light, const LitPoint& point, IncomingLight& incoming) {
  const auto [constant, linear, quadratic, spot_exponent] = light.attenuation;
  Vec3 to_light = xyz(light.position);
  double strength = 1;
  if (light.is_positional()) {
    to_light = to_light * (1.0 / light.position[3]) - point.position;
    strength = 1 / (constant + linear * length(to_light) + quadratic * dot(to_light, to_light));
  }
  to_light = normalized(to_light);
  if (light.spot_cutoff != no_spot_cutoff) {
    const double cosine = -dot(to_light, normalized(xyz(light.spot_direction)));
    strength *= cosine >= light.spot_direction[3] ? power_of_cosine(cosine, spot_exponent) : 0;
  }
  incoming.ambient += xyz(light.ambient) * strength;
  const double facing = dot(point.normal, to_light);
  if (!(facing > 0)) return;
  const double highlight = power_of_cosine(dot(point.normal, normalized(to_light + point.to_viewer)), point.shininess);
  incoming.diffuse += xyz(light.diffuse) * (facing * strength);
  incoming.specular += xyz(light.specular) * (highlight * strength);
}

}  // namespace

LitColors light_vertex(Context& context, const Vec4& eye) {
  const LightingState& state = context.state<LightingState>();
  const LitPoint point = {xyz(eye), eye_normal(context), state.local_viewer ? normalized(xyz(eye)) * -1 : Vec3{0, 0, 1},
                          state.materials[0].shininess};
  IncomingLight incoming = {.ambient = xyz(state.ambient)};
  for_each_bit(state.enabled_lights, [&](unsigned index) { add_light(state.lights[index], point, incoming); });

  using enum MaterialColor;
  const auto material = [&](MaterialColor color) { return state.material_color(context, color, /*face=*/0); };
  const Vec3 matte =
      xyz(material(emission)) + incoming.ambient * xyz(material(ambient)) + incoming.diffuse * xyz(material(diffuse));
  const Vec3 highlights = incoming.specular * xyz(material(specular));
  const float alpha = material(diffuse)[3];
  if (state.color_control == GL_SEPARATE_SPECULAR_COLOR) return {matte.with_w(alpha), highlights.with_w(1)};
  return {(matte + highlights).with_w(alpha), {0, 0, 0, 1}};
}

}  // namespace tessera::gl
