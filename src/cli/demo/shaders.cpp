#include "cli/demo/shaders.h"

namespace tessera::cli::shaders {

const char* const object_vertex = R"(
uniform mat4 model, view_projection;
out vec3 world, world_normal, local;
void main() {
  local = position;
  world = (model * vec4(position, 1.0)).xyz;
  world_normal = mat3(model) * normal;
  gl_Position = view_projection * vec4(world, 1.0);
})";

const char* const tile_vertex = R"(
layout(location = 4) in vec4 place;
layout(location = 5) in vec4 material;
layout(location = 6) in vec4 finish;
uniform mat4 view_projection;
out vec3 world, world_normal;
flat out vec4 tile_material;
flat out float tile_roughness;
void main() {
  float c = cos(place.z), s = sin(place.z);
  mat3 turn = mat3(c, 0.0, s, 0.0, 1.0, 0.0, -s, 0.0, c);
  world = vec3(place.x, 0.0, place.y) + turn * (position * vec3(finish.w, 1.0, place.w));
  world_normal = turn * normal + vec3(finish.x, 0.0, finish.y);
  tile_material = material;
  tile_roughness = finish.z;
  gl_Position = view_projection * vec4(world, 1.0);
})";

const char* const lighting = R"(
const int ball_count = 6;
const vec3 sun_colour = vec3(3.6, 3.1, 2.5);
const vec3 haze = vec3(0.003, 0.006, 0.014);
uniform vec3 eye, to_sun;
uniform float focus_distance;
uniform mat4 sun_view_projection;
uniform sampler2DShadow shadow_map;
uniform vec4 balls[ball_count], ball_colours[ball_count];
in vec3 world, world_normal;
out vec4 colour;

// A rectangular lamp in the direction `towards`, blurred as a surface of this roughness reflects it.
float soft_box(vec3 ray, vec3 towards, vec2 size, float roughness) {
  vec3 right = normalize(cross(towards, vec3(0.0, 1.0, 0.0)));
  vec2 at = vec2(dot(ray, right), dot(ray, cross(right, towards))) / max(dot(ray, towards), 0.001);
  float blur = 0.015 + 1.8 * roughness * roughness;
  vec2 inside = smoothstep(-blur, blur, size - abs(at)) * size / (size + 0.5 * blur);
  return inside.x * inside.y;
}

vec3 studio(vec3 ray, float roughness) {
  vec3 light = mix(vec3(0.03, 0.04, 0.07), vec3(0.42, 0.40, 0.42), smoothstep(0.05, 0.95, ray.y));
  light += vec3(5.0, 4.4, 3.7) * soft_box(ray, to_sun, vec2(0.36, 0.26), roughness);
  light += vec3(1.5, 2.3, 3.6) * soft_box(ray, normalize(vec3(0.85, 0.42, -0.35)), vec2(0.16, 0.42), roughness);
  light += vec3(2.0, 1.7, 1.4) * soft_box(ray, normalize(vec3(0.35, 0.5, 0.8)), vec2(0.6, 0.17), roughness);
  return light;
}

// The lamps light the middle of the floor, and the rest fades into the dark.
float pool_of_light(vec3 p) { return 1.0 - smoothstep(1.5, 10.5, length(p.xz - vec2(0.0, 0.6))); }

// Samples on a sunflower spiral, which widens towards the floor, where shadows are furthest from what casts them.
float sunlight(vec3 n) {
  vec3 at = (sun_view_projection * vec4(world + 0.02 * n, 1.0)).xyz * 0.5 + 0.5;
  vec2 arm = vec2(world.y < 0.01 ? 0.0085 : 0.002, 0.0);
  float sum = 0.0;
  for (int i = 0; i < 16; ++i) {
    sum += texture(shadow_map, vec3(at.xy + arm * sqrt((float(i) + 0.5) / 16.0), at.z));
    arm = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * arm;
  }
  return sum / 16.0;
}

// The share of the sky that the balls leave open.
float openness(vec3 n) {
  float open = 1.0;
  for (int i = 0; i < ball_count; ++i) {
    vec3 to_ball = balls[i].xyz - world;
    float squared = dot(to_ball, to_ball);
    open *= 1.0 - clamp(dot(n, to_ball) * inversesqrt(squared) * balls[i].w * balls[i].w / squared, 0.0, 1.0);
  }
  return open;
}

vec3 fresnel(vec3 f0, float cosine, float roughness) {
  return f0 + (max(vec3(1.0 - roughness), f0) - f0) * pow(1.0 - clamp(cosine, 0.0, 1.0), 5.0);
}

// `material` is the colour, and 1 for a metal. `reflected` is the light that arrives along the mirror direction.
vec3 shade(vec3 n, vec3 to_eye, vec4 material, float roughness, vec3 reflected, vec3 bounce, float open) {
  vec3 f0 = mix(vec3(0.05), material.rgb, material.a), halfway = normalize(to_eye + to_sun);
  float alpha_squared = pow(max(roughness, 0.3), 4.0), nh = max(dot(n, halfway), 0.0);
  float spread = nh * nh * (alpha_squared - 1.0) + 1.0;
  vec3 highlight = f0 * alpha_squared / (12.6 * spread * spread);
  vec3 diffuse = material.rgb * (1.0 - material.a);
  vec3 sun = sun_colour * max(dot(n, to_sun), 0.0) * sunlight(n);
  vec3 ambient = mix(bounce, vec3(0.20, 0.24, 0.33), 0.5 + 0.5 * n.y) * open;
  vec3 mirror = fresnel(f0, dot(n, to_eye), roughness) * reflected * mix(open, 1.0, 0.4);
  return (0.4 * diffuse + highlight) * sun + diffuse * ambient + mirror;
}

// Colours are stored compressed, so that bright edges stay smooth when samples are averaged. Alpha is the defocus.
vec4 encode(vec3 light) {
  float defocus = clamp(abs(1.0 - focus_distance / distance(eye, world)) * 2.6 - 0.4, 0.0, 1.0);
  return vec4(light / (1.0 + max(light.r, max(light.g, light.b))), defocus);
}
vec3 decode(vec3 stored) { return stored / (1.0 - min(max(stored.r, max(stored.g, stored.b)), 0.99)); })";

const char* const object_fragment = R"(
uniform vec4 material;
uniform float roughness, veins, floor_radius;
uniform bool mirrored;
uniform sampler2D floor_map;
in vec3 local;

float marble(vec3 p) {
  float scale = 1.0;
  for (int octave = 0; octave < 6; ++octave) {
    p += 0.42 / scale * sin(p.yzx * scale * 2.1 + 1.7 * scale);
    scale *= 1.85;
  }
  float wave = abs(sin(2.3 * p.x + 1.4 * p.y));
  return 0.75 * exp(-14.0 * wave) + 0.25 * exp(-2.5 * wave);
}

vec3 floor_light(vec2 at, float level) {
  return decode(textureLod(floor_map, at * vec2(0.5, -0.5) / floor_radius + 0.5, level).rgb);
}

// Traces the mirror direction against the floor and the balls.
vec3 reflection(vec3 ray) {
  float nearest = world.y / max(-ray.y, 0.001);
  vec3 ground = floor_light((world + nearest * ray).xz, log2(1.0 + nearest * (0.8 + 40.0 * roughness * roughness)));
  vec3 light = mix(ground, studio(ray, roughness), smoothstep(-0.12, 0.03, ray.y));
  for (int i = 0; i < ball_count; ++i) {
    vec3 to_ball = balls[i].xyz - world;
    float along = dot(to_ball, ray), inside = balls[i].w * balls[i].w - dot(to_ball, to_ball) + along * along;
    if (inside <= 0.0 || along <= 0.05 || along >= nearest) continue;
    vec3 n = ((along - sqrt(inside)) * ray - to_ball) / balls[i].w;
    vec3 seen = ball_colours[i].rgb * mix(0.15 + 1.1 * max(dot(n, to_sun), 0.0), 0.25 + 0.2 * n.y, ball_colours[i].a);
    light = mix(light, seen, smoothstep(0.0, 0.02 + roughness, inside / (balls[i].w * balls[i].w)));
    nearest = along;
  }
  return light;
}

void main() {
  vec3 n = normalize(world_normal), to_eye = normalize(eye - world);
  vec4 surface = material;
  if (veins > 0.0) {
    vec3 vein_colour = material.g > 0.5 ? vec3(0.10, 0.09, 0.09) : vec3(0.55, 0.7, 0.55);
    surface.rgb = mix(material.rgb, vein_colour, marble(local * veins));
  }
  float open = openness(n) * mix(1.0, smoothstep(-0.1, 0.45, world.y), 0.5 - 0.5 * n.y);
  vec3 bounce = floor_light(world.xz + n.xz * world.y, 5.5);
  colour = encode(shade(n, to_eye, surface, roughness, reflection(reflect(-to_eye, n)), bounce, open));
  if (mirrored) colour.a = 1.0;
})";

const char* const tile_fragment = R"(
uniform sampler2D mirror_map;
uniform vec2 pixel_size;  // Zero when the floor is drawn from above, with no reflections of objects.
flat in vec4 tile_material;
flat in float tile_roughness;
void main() {
  vec3 n = normalize(world_normal), to_eye = normalize(eye - world);
  vec3 reflected = studio(reflect(-to_eye, n), tile_roughness);
  if (pixel_size.x > 0.0) {
    vec4 objects = textureLod(mirror_map, gl_FragCoord.xy * pixel_size + 0.12 * n.xz, 0.6);
    reflected = reflected * (1.0 - objects.a) + 1.6 * decode(objects.rgb);
  }
  // Gold leaf is crumpled, and scatters part of the light.
  vec4 material = vec4(tile_material.rgb, 0.62 * tile_material.a);
  float open = openness(vec3(0.0, 1.0, 0.0)) * smoothstep(-0.02, 0.0, world.y);
  vec3 light = shade(n, to_eye, material, tile_roughness, reflected, vec3(0.0), open);
  float pool = pool_of_light(world);
  colour = encode(mix(haze, light, pool * pool));
})";

const char* const lens_fragment = R"(
uniform sampler2D image;
uniform float aspect, blur_level;  // The mipmap level at which the picture is 360 pixels high.
in vec2 uv;
out vec4 colour;

vec3 decode(vec3 stored) { return stored / (1.0 - min(max(stored.r, max(stored.g, stored.b)), 0.97)); }

// Gathers over a disc. A sample counts only if it is blurred enough to reach this far, so sharp things stay sharp.
vec3 defocused(vec4 centre) {
  vec4 sum = vec4(decode(centre.rgb), 1.0);
  vec2 arm = vec2(0.0085, 0.0);
  for (int i = 0; i < 24; ++i) {
    float reach = centre.a * sqrt((float(i) + 0.5) / 24.0);
    vec4 tap = textureLod(image, uv + reach * arm * vec2(1.0 / aspect, 1.0), blur_level - 1.5 + 1.5 * centre.a);
    sum += vec4(decode(tap.rgb), 1.0) * smoothstep(-0.15, 0.0, tap.a - reach);
    arm = mat2(-0.7374, 0.6755, -0.6755, -0.7374) * arm;
  }
  return sum.rgb / sum.a;
}

vec3 glow() {
  vec3 sum = vec3(0.0);
  for (int level = 2; level <= 4; ++level) {
    vec2 offset = exp2(float(level)) / 720.0 * vec2(1.0 / aspect, 1.0);
    for (int corner = 0; corner < 4; ++corner) {
      vec2 side = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;
      sum += textureLod(image, uv + side * offset, blur_level + float(level)).rgb;
    }
  }
  return decode(sum / 12.0);
}

void main() {
  vec4 centre = textureLod(image, uv, 0.0);
  vec3 light = centre.a > 0.02 ? defocused(centre) : decode(centre.rgb);
  light = 0.72 * mix(light, glow(), 0.05) * (1.0 - 0.9 * dot(uv - 0.5, uv - 0.5));
  light = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);  // Narkowicz's fit of ACES.
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.75488, 0.56984))) - 0.5;
  colour = vec4(pow(clamp(light, 0.0, 1.0), vec3(1.0 / 2.2)) + dither / 255.0, 1.0);
})";

}  // namespace tessera::cli::shaders
