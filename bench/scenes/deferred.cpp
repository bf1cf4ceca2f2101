// A geometry pass into three targets, lighting in half floats, a separable blur, and sRGB output.
#include <array>

#include "bench/assets.h"
#include "bench/scene.h"

namespace tessera::bench {
namespace {

constexpr const char* geometry_shader = R"(
    uniform sampler2D albedo_map;
    layout(location = 0) out vec4 albedo;
    layout(location = 1) out vec4 normal;
    layout(location = 2) out vec4 position;
    void main() {
      albedo = vec4(texture(albedo_map, surface_uv).rgb * tint, 1.0);
      normal = vec4(normalize(world_normal), 0.35);
      position = vec4(world_position, 1.0);
    })";

constexpr const char* lighting_shader = R"(
    uniform sampler2D albedos, normals, positions;
    uniform vec3 eye;
    uniform vec4 lights[8];
    in vec2 uv;
    out vec4 colour;
    void main() {
      vec4 albedo = texture(albedos, uv), normal = texture(normals, uv);
      vec3 position = texture(positions, uv).xyz;
      vec3 to_eye = normalize(eye - position);
      vec3 sum = 0.03 * albedo.rgb;
      for (int i = 0; i < 8; ++i) {
        vec3 to_light = lights[i].xyz - position;
        vec3 power = 30.0 * (0.6 + 0.4 * cos(lights[i].w + vec3(0.0, 2.0, 4.0))) / (1.0 + dot(to_light, to_light));
        to_light = normalize(to_light);
        float highlight = pow(max(dot(normal.xyz, normalize(to_light + to_eye)), 0.0), 20.0 / (normal.w + 0.05));
        sum += power * (albedo.rgb * max(dot(normal.xyz, to_light), 0.0) + highlight);
      }
      colour = vec4(mix(vec3(0.01, 0.015, 0.03), sum, albedo.a), 1.0);
    })";

constexpr const char* blur_shader = R"(
    uniform sampler2D image;
    uniform vec2 stride;
    in vec2 uv;
    out vec4 colour;
    const float weights[5] = float[](0.227027, 0.194595, 0.121622, 0.054054, 0.016216);
    void main() {
      colour = texture(image, uv) * weights[0];
      for (int i = 1; i < 5; ++i) {
        colour += (texture(image, uv + stride * float(i)) + texture(image, uv - stride * float(i))) * weights[i];
      }
    })";

constexpr const char* tone_shader = R"(
    uniform sampler2D image, glow;
    in vec2 uv;
    out vec4 colour;
    void main() {
      vec3 light = texture(image, uv).rgb + 0.3 * texture(glow, uv).rgb;
      colour = vec4(1.0 - exp(-0.7 * light), 1.0);
    })";

class Deferred final : public Scene {
 public:
  explicit Deferred(const Setup& setup)
      : Scene(setup), crowd_(setup.count(60), {-6, -3, -4}, {6, 3, 3}, {.segments = 16, .size = 1.1f}) {
    glEnable(GL_CULL_FACE);
    for (size_t i = 0; i < 3; ++i) {
      glBindTexture(GL_TEXTURE_2D, surfaces_.texture(i));
      set_sampling(GL_TEXTURE_2D, GL_NEAREST, GL_CLAMP_TO_EDGE);
    }
  }

  void draw(float seconds) override {
    const vec3 eye = orbit(0.2f * seconds, 9, 1);
    glEnable(GL_FRAMEBUFFER_SRGB);
    draw_surfaces(eye, seconds);
    draw_lighting(eye, seconds);
    blur(lit_, blurred_[0], {1, 0});
    blur(blurred_[0], blurred_[1], {0, 1});
    toned_.bind();
    tone_program_.use();
    tone_program_.bind_texture("image", 0, lit_.texture());
    tone_program_.bind_texture("glow", 1, blurred_[1].texture());
    screen_.draw();
    glDisable(GL_FRAMEBUFFER_SRGB);  // The canvas gets the encoded bytes as they are.
    toned_.copy_to(canvas_);
  }

 private:
  void draw_surfaces(const vec3& eye, float seconds) const {
    surfaces_.clear(vec4(0));
    glEnable(GL_DEPTH_TEST);
    geometry_program_.use();
    geometry_program_.set("view_projection", camera(eye));
    crowd_.draw(geometry_program_, seconds, {&albedo_map_, 1});
    glDisable(GL_DEPTH_TEST);
  }

  void draw_lighting(const vec3& eye, float seconds) const {
    std::array<vec4, 8> lights{};
    for (size_t i = 0; i < lights.size(); ++i) {
      const float phase = static_cast<float>(i) * pi / 4;
      lights[i] = vec4(orbit(phase + seconds, 7, 4 * glm::sin(3 * phase)), phase);
    }
    lit_.bind();
    lighting_program_.use();
    lighting_program_.set("eye", eye);
    lighting_program_.set("lights", std::span<const vec4>(lights));
    lighting_program_.bind_texture("albedos", 0, surfaces_.texture(0));
    lighting_program_.bind_texture("normals", 1, surfaces_.texture(1));
    lighting_program_.bind_texture("positions", 2, surfaces_.texture(2));
    screen_.draw();
  }

  void blur(const Target& source, const Target& destination, vec2 direction) const {
    destination.bind();
    blur_program_.use();
    blur_program_.set("stride", 1.5f * direction / vec2(half_size_.width, half_size_.height));
    blur_program_.bind_texture("image", 0, source.texture());
    screen_.draw();
  }

  static Target flat_target(Size size, GLenum format) {
    return Target::with_textures(size, {format}, Target::Depth::none);
  }

  Size half_size_{(canvas_.size().width + 1) / 2, (canvas_.size().height + 1) / 2};
  Target surfaces_ =
      Target::with_textures(canvas_.size(), {GL_SRGB8_ALPHA8, GL_RGBA16F, GL_RGBA16F}, Target::Depth::buffer);
  Target lit_ = flat_target(canvas_.size(), GL_RGBA16F);
  Target blurred_[2] = {flat_target(half_size_, GL_RGBA16F), flat_target(half_size_, GL_RGBA16F)};
  Target toned_ = flat_target(canvas_.size(), GL_SRGB8_ALPHA8);
  Program geometry_program_{{vertex_inputs, surface_vertex_shader}, {surface_inputs, geometry_shader}};
  Program lighting_program_{{ScreenTriangle::vertex_shader}, {lighting_shader}};
  Program blur_program_{{ScreenTriangle::vertex_shader}, {blur_shader}};
  Program tone_program_{{ScreenTriangle::vertex_shader}, {tone_shader}};
  GLuint albedo_map_ = make_texture(colour_pattern(256, 3), GL_LINEAR_MIPMAP_LINEAR);
  ScreenTriangle screen_;
  Crowd crowd_;
};

}  // namespace

std::unique_ptr<Scene> make_deferred(const Setup& setup) { return std::make_unique<Deferred>(setup); }

}  // namespace tessera::bench
