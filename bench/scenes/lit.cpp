// Scenes of many lit objects, drawn in no particular order.
#include <array>

#include "bench/assets.h"
#include "bench/scene.h"

namespace tessera::bench {
namespace {

constexpr const char* four_lights_shader = R"(
    uniform sampler2D albedo_map, normal_map;
    uniform vec4 light_positions[4], light_colours[4];
    out vec4 colour;
    void main() {
      vec2 at = surface_uv * vec2(2.0, 1.0);
      vec3 albedo = texture(albedo_map, at).rgb * tint;
      vec3 n = mapped_normal(normal_map, at);
      vec3 to_eye = normalize(eye - world_position);
      vec3 sum = 0.04 * albedo;
      for (int i = 0; i < 4; ++i) {
        vec3 to_light = light_positions[i].xyz - world_position;
        float falloff = 1.0 / dot(to_light, to_light);
        sum += ggx(n, to_eye, normalize(to_light), albedo, 0.4, 0.2) * light_colours[i].rgb * falloff;
      }
      colour = vec4(pow(sum / (sum + 1.0), vec3(1.0 / 2.2)), 1.0);
    })";

constexpr const char* one_light_shader = R"(
    uniform sampler2D albedo_map;
    out vec4 colour;
    void main() {
      float diffuse = max(dot(normalize(world_normal), normalize(vec3(0.4, 0.8, 0.5))), 0.0);
      colour = vec4(texture(albedo_map, surface_uv).rgb * tint * (0.35 + 0.9 * diffuse), 1.0);
    })";

constexpr const char* shadowed_shader = R"(
    uniform sampler2D albedo_map;
    uniform sampler2DShadow shadow_map;
    uniform mat4 light_view_projection;
    uniform vec3 to_light;
    uniform float repeats;
    out vec4 colour;
    float sunlight() {
      vec3 at = (light_view_projection * vec4(world_position, 1.0)).xyz * 0.5 + 0.5;
      vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
      float sum = 0.0;
      for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) sum += texture(shadow_map, vec3(at.xy + vec2(x, y) * texel, at.z));
      }
      return sum / 9.0;
    }
    void main() {
      vec3 n = normalize(world_normal);
      vec3 halfway = normalize(normalize(eye - world_position) + to_light);
      vec3 albedo = texture(albedo_map, surface_uv * repeats).rgb * tint;
      vec3 direct = albedo * max(dot(n, to_light), 0.0) + 0.4 * pow(max(dot(n, halfway), 0.0), 48.0);
      colour = vec4(0.35 * albedo + direct * sunlight(), 1.0);
    })";

std::vector<GLuint> make_albedo_maps(int count, int side) {
  std::vector<GLuint> textures;
  for (int seed = 1; seed <= count; ++seed) {
    textures.push_back(make_texture(colour_pattern(side, seed), GL_LINEAR_MIPMAP_LINEAR));
  }
  return textures;
}

class LitScene : public Scene {
 public:
  explicit LitScene(const Setup& setup) : Scene(setup) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
  }

 protected:
  void look_from(const Program& program, const vec3& eye) const {
    program.use();
    program.set("view_projection", camera(eye));
    program.set("eye", eye);
  }
};

class Objects final : public LitScene {
 public:
  explicit Objects(const Setup& setup)
      : LitScene(setup),
        crowd_(setup.count(150), {-6, -3, -5}, {6, 3, 3}, {.segments = 24, .size = 0.9f}),
        albedo_maps_(make_albedo_maps(5, setup.side(512))),
        normal_map_(make_texture(normal_pattern(setup.side(512), 7), GL_LINEAR_MIPMAP_LINEAR)) {}

  void draw(float seconds) override {
    constexpr std::array colours = {vec4(300, 240, 180, 0), vec4(90, 140, 300, 0), vec4(260, 100, 80, 0),
                                    vec4(120, 240, 140, 0)};
    std::array<vec4, colours.size()> positions{};
    for (size_t i = 0; i < positions.size(); ++i) {
      const float angle = seconds + static_cast<float>(i) * pi / 2;
      positions[i] = {7 * glm::cos(angle), 5 * glm::sin(angle), 7, 1};
    }
    canvas_.clear({0.05f, 0.06f, 0.08f, 1});
    look_from(program_, orbit(0.3f * glm::sin(0.5f * seconds), 9, 1));
    program_.set("light_positions", std::span<const vec4>(positions));
    program_.set("light_colours", std::span<const vec4>(colours));
    program_.bind_texture("normal_map", 1, normal_map_);
    crowd_.draw(program_, seconds, albedo_maps_);
  }

 private:
  Program program_{{vertex_inputs, surface_vertex_shader},
                   {surface_inputs, normal_mapping, ggx_lighting, four_lights_shader}};
  Crowd crowd_;
  std::vector<GLuint> albedo_maps_;
  GLuint normal_map_;
};

// What a robot simulator's camera sees.
class Tiny final : public LitScene {
 public:
  using LitScene::LitScene;

  void draw(float seconds) override {
    canvas_.clear({0.4f, 0.5f, 0.7f, 1});
    look_from(program_, orbit(0.4f * seconds, 7, 3));
    crowd_.draw(program_, seconds, albedo_maps_);
  }

 private:
  Program program_{{vertex_inputs, surface_vertex_shader}, {surface_inputs, one_light_shader}};
  Crowd crowd_{30, {-3, -2, -3}, {3, 2, 3}, {.segments = 12, .size = 0.7f}};
  std::vector<GLuint> albedo_maps_ = make_albedo_maps(7, 128);
};

class Shadows final : public LitScene {
 public:
  explicit Shadows(const Setup& setup)
      : LitScene(setup),
        shadow_map_(Target::shadow_map(setup.side(2048))),
        multisampled_(Target::with_renderbuffers(setup.canvas.size(), GL_RGBA8, 4)),
        crowd_(setup.count(80), {-7, 0.8f, -7}, {7, 3, 7}, {.segments = 32, .size = 0.8f}),
        albedo_maps_(make_albedo_maps(5, setup.side(512))) {
    glPolygonOffset(3, 8);
  }

  void draw(float seconds) override {
    const vec3 to_light = glm::normalize(orbit(1 + 0.2f * seconds, 1, 1.3f));
    const mat4 light = glm::ortho(-14.0f, 14.0f, -14.0f, 14.0f, 1.0f, 50.0f) * view_from(25.0f * to_light);
    shadow_map_.bind();
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    depth_program_.use();
    depth_program_.set("view_projection", light);
    draw_world(depth_program_, seconds);
    glDisable(GL_POLYGON_OFFSET_FILL);

    multisampled_.clear({0.55f, 0.7f, 0.9f, 1});
    look_from(program_, orbit(-0.15f * seconds, 11, 7));
    program_.set("light_view_projection", light);
    program_.set("to_light", to_light);
    program_.bind_texture("shadow_map", 1, shadow_map_.texture());
    draw_world(program_, seconds);
    multisampled_.copy_to(canvas_);
  }

 private:
  void draw_world(const Program& program, float seconds) const {
    program.set("model", glm::scale(mat4(1), vec3(13)));
    program.set("tint", vec3(1));
    program.set("repeats", 4.0f);
    program.bind_texture("albedo_map", 0, albedo_maps_[0]);
    ground_.draw();
    program.set("repeats", 1.0f);
    crowd_.draw(program, seconds, albedo_maps_);
  }

  Program depth_program_{{vertex_inputs, surface_vertex_shader}, {"void main() {}"}};
  Program program_{{vertex_inputs, surface_vertex_shader}, {surface_inputs, shadowed_shader}};
  Target shadow_map_;
  Target multisampled_;
  Mesh ground_{ground()};
  Crowd crowd_;
  std::vector<GLuint> albedo_maps_;
};

}  // namespace

std::unique_ptr<Scene> make_objects(const Setup& setup) { return std::make_unique<Objects>(setup); }
std::unique_ptr<Scene> make_tiny(const Setup& setup) { return std::make_unique<Tiny>(setup); }
std::unique_ptr<Scene> make_shadows(const Setup& setup) { return std::make_unique<Shadows>(setup); }

}  // namespace tessera::bench
