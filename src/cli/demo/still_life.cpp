#include "cli/demo/still_life.h"

#include <array>
#include <cmath>

#include "cli/demo/mosaic.h"
#include "cli/demo/shaders.h"

namespace tessera::cli {
namespace {

using namespace kit;

struct Finish {
  vec4 material;  // Linear colour, and 1 for a metal.
  float roughness;
  float veins = 0;  // The scale of a marble pattern.
};

struct Ball {
  vec2 place;
  float radius;
  Finish finish;
};

constexpr Finish gold{{1.0f, 0.62f, 0.19f, 1}, 0.2f};
constexpr std::array<Ball, 6> balls = {{
    {{-2.15f, 0.35f}, 0.72f, {{0.80f, 0.78f, 0.74f, 0}, 0.08f, 1.9f}},  // White marble.
    {{2.1f, 0.55f}, 0.66f, {{0.92f, 0.93f, 0.96f, 1}, 0.03f}},          // Silver.
    {{1.05f, 1.85f}, 0.36f, {{0.36f, 0.004f, 0.008f, 0}, 0.04f}},       // Red lacquer.
    {{-1.15f, 1.8f}, 0.30f, {{0.96f, 0.52f, 0.36f, 1}, 0.24f}},         // Copper.
    {{2.9f, -2.3f}, 0.55f, {{0.004f, 0.09f, 0.04f, 0}, 0.07f, 1.6f}},   // Green marble.
    {{-2.3f, -3.4f}, 0.42f, {{0.75f, 0.30f, 0.02f, 0}, 0.1f}},          // Amber.
}};

constexpr vec3 up{0, 1, 0};
constexpr vec3 subject{0, 0.72f, 0.3f};
constexpr vec4 background{0.003f, 0.006f, 0.014f, 1};

vec3 to_sun() { return glm::normalize(vec3(-0.62f, 0.72f, 0.3f)); }

mat4 sun_view_projection() {
  return glm::ortho(-5.0f, 5.0f, -5.0f, 5.0f, 0.0f, 30.0f) * glm::lookAt(15.0f * to_sun(), vec3(0), up);
}

vec4 centre_and_radius(const Ball& ball) { return {ball.place.x, ball.radius, ball.place.y, ball.radius}; }

Target flat_target(Size size, Target::Depth depth) { return Target::with_textures(size, {GL_RGBA16F}, depth); }

void make_mipmaps(const Target& target) {
  glBindTexture(GL_TEXTURE_2D, target.texture());
  glGenerateMipmap(GL_TEXTURE_2D);
  set_sampling(GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR, GL_CLAMP_TO_EDGE);
}

void set_finish(const Program& program, const Finish& finish) {
  program.set("material", finish.material);
  program.set("roughness", finish.roughness);
  program.set("veins", finish.veins);
}

}  // namespace

StillLife::StillLife(Size size)
    : size_(size),
      shadow_map_(Target::shadow_map(1024)),
      floor_map_(flat_target({1024, 1024}, Target::Depth::buffer)),
      mirror_image_(flat_target({(size.width + 1) / 2, (size.height + 1) / 2}, Target::Depth::buffer)),
      multisampled_(Target::with_renderbuffers(size, GL_RGBA16F, 4)),
      resolved_(flat_target(size, Target::Depth::none)),
      canvas_(Target::with_textures(size, {GL_RGBA8}, Target::Depth::none)),
      shadow_program_({vertex_inputs, shaders::object_vertex}, {"void main() {}"}),
      object_program_({vertex_inputs, shaders::object_vertex}, {shaders::lighting, shaders::object_fragment}),
      tile_program_({vertex_inputs, shaders::tile_vertex}, {shaders::lighting, shaders::tile_fragment}),
      lens_program_({ScreenTriangle::vertex_shader}, {shaders::lens_fragment}),
      mosaic_(make_mosaic()),
      knot_(torus_knot(480, 40, 2, 3, 0.17f)),
      ball_(sphere(96, 48)) {
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  glPolygonOffset(3, 16);
}

void StillLife::draw(float seconds, Picture& picture) {
  eye_ = vec3(glm::rotate(mat4(1), 0.15f * seconds, up) * vec4(0, 3.5f, 7.3f, 1));
  view_projection_ =
      glm::perspective(glm::radians(29.0f), size_.aspect(), 1.0f, 40.0f) * glm::lookAt(eye_, subject, up);
  // The knot stands upright.
  knot_model_ = glm::rotate(glm::translate(mat4(1), {0, 1.03f, 0}), 0.32f + 0.4f * seconds, up);
  knot_model_ = glm::rotate(glm::rotate(knot_model_, pi / 2, {1, 0, 0}), pi / 2, up) * glm::scale(mat4(1), vec3(1.17f));

  draw_shadow_map();
  draw_floor_map();
  draw_mirror_image();
  draw_scene();
  draw_through_lens();
  canvas_.read(picture);
}

void StillLife::draw_shadow_map() const {
  shadow_map_.clear(background);
  shadow_program_.use();
  shadow_program_.set("view_projection", sun_view_projection());
  glEnable(GL_POLYGON_OFFSET_FILL);
  draw_objects(shadow_program_);
  glDisable(GL_POLYGON_OFFSET_FILL);
}

// The floor from above, for the objects to reflect.
void StillLife::draw_floor_map() const {
  const mat4 projection = glm::ortho(-mosaic_radius, mosaic_radius, -mosaic_radius, mosaic_radius, -1.0f, 1.0f);
  floor_map_.clear(background);
  draw_floor(projection * glm::rotate(mat4(1), pi / 2, {1, 0, 0}), 20.0f * up, vec2(0));
  make_mipmaps(floor_map_);
}

// The objects upside down, for the floor to reflect.
void StillLife::draw_mirror_image() const {
  mirror_image_.clear(vec4(0));
  glFrontFace(GL_CW);
  draw_lit_objects(/*mirrored=*/true);
  glFrontFace(GL_CCW);
  make_mipmaps(mirror_image_);
}

void StillLife::draw_scene() const {
  multisampled_.clear(background);
  draw_lit_objects(/*mirrored=*/false);
  draw_floor(view_projection_, eye_, 1.0f / vec2(size_.width, size_.height));
  multisampled_.copy_to(resolved_);
  make_mipmaps(resolved_);
}

void StillLife::draw_through_lens() const {
  canvas_.bind();
  lens_program_.use();
  lens_program_.set("aspect", size_.aspect());
  lens_program_.set("blur_level", std::log2(static_cast<float>(size_.height) / 360));
  lens_program_.bind_texture("image", 0, resolved_.texture());
  screen_.draw();
}

void StillLife::use_lit_program(const Program& program, const mat4& view_projection, const vec3& eye) const {
  std::array<vec4, balls.size()> shapes{}, colours{};
  for (size_t i = 0; i < balls.size(); ++i) {
    shapes[i] = centre_and_radius(balls[i]);
    colours[i] = balls[i].finish.material;
  }
  program.use();
  program.set("view_projection", view_projection);
  program.set("eye", eye);
  program.set("focus_distance", glm::distance(eye, subject) - 0.3f);
  program.set("to_sun", to_sun());
  program.set("sun_view_projection", sun_view_projection());
  program.set("balls", std::span<const vec4>(shapes));
  program.set("ball_colours", std::span<const vec4>(colours));
  program.bind_texture("shadow_map", 1, shadow_map_.texture());
}

void StillLife::draw_floor(const mat4& view_projection, const vec3& eye, const vec2& pixel_size) const {
  use_lit_program(tile_program_, view_projection, eye);
  tile_program_.set("pixel_size", pixel_size);
  tile_program_.bind_texture("mirror_map", 0, mirror_image_.texture());
  mosaic_.draw();
}

void StillLife::draw_lit_objects(bool mirrored) const {
  const vec3 flip(1, mirrored ? -1 : 1, 1);
  use_lit_program(object_program_, glm::scale(view_projection_, flip), eye_ * flip);
  object_program_.set("mirrored", static_cast<int>(mirrored));
  object_program_.set("floor_radius", mosaic_radius);
  object_program_.bind_texture("floor_map", 0, floor_map_.texture());
  draw_objects(object_program_);
}

void StillLife::draw_objects(const Program& program) const {
  program.set("model", knot_model_);
  set_finish(program, gold);
  knot_.draw();
  for (const Ball& ball : balls) {
    program.set("model", glm::scale(glm::translate(mat4(1), vec3(centre_and_radius(ball))), vec3(ball.radius)));
    set_finish(program, ball.finish);
    ball_.draw();
  }
}

}  // namespace tessera::cli
