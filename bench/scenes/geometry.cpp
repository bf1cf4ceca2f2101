// Scenes whose cost is the number of primitives or of draws.
#include "bench/assets.h"
#include "bench/scene.h"
#include "cli/kit/random.h"

namespace tessera::bench {
namespace {

constexpr const char* phong_shader = R"(
    out vec4 colour;
    void main() {
      vec3 n = normalize(world_normal), to_light = normalize(vec3(0.5, 0.8, 0.6));
      vec3 halfway = normalize(normalize(eye - world_position) + to_light);
      colour = vec4(tint * (0.15 + max(dot(n, to_light), 0.0)) + 0.5 * pow(max(dot(n, halfway), 0.0), 40.0), 1.0);
    })";

class BigMesh final : public Scene {
 public:
  explicit BigMesh(const Setup& setup) : Scene(setup), mesh_(ridged_torus(setup.side(2000), setup.side(500))) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
  }

  void draw(float seconds) override {
    const vec3 eye(0, 1.5f, 1.6f);
    canvas_.clear({0.12f, 0.13f, 0.16f, 1});
    program_.use();
    program_.set("view_projection", camera(eye));
    program_.set("model", glm::rotate(mat4(1), 0.4f * seconds, glm::normalize(vec3(0.2f, 1, 0.1f))));
    program_.set("eye", eye);
    program_.set("tint", vec3(0.8f, 0.55f, 0.35f));
    mesh_.draw();
  }

 private:
  static Geometry ridged_torus(int columns, int rows) {
    return parametric_surface(columns, rows, [](float u, float v) {
      const float radius =
          0.24f + 0.1f * noise({16 * u, 16 * v, 0}, 16, 1) + 0.012f * glm::sin(2 * pi * (48 * u + 6 * v));
      return orbit(2 * pi * u, 0.85f + radius * glm::cos(2 * pi * v), radius * glm::sin(2 * pi * v));
    });
  }

  Program program_{{vertex_inputs, surface_vertex_shader}, {surface_inputs, phong_shader}};
  Mesh mesh_;
};

constexpr const char* placed_vertex_shader = R"(
    uniform mat4 view_projection;
    uniform vec4 placement;
    out vec2 at;
    out float light;
    void main() {
      at = uv;
      light = 0.7 + 0.4 * dot(normal, vec3(0.4, 0.8, 0.45));
      gl_Position = view_projection * vec4(placement.xyz + placement.w * position, 1.0);
    })";

constexpr const char* placed_fragment_shader = R"(
    uniform sampler2D image;
    in vec2 at;
    in float light;
    out vec4 colour;
    void main() { colour = vec4(texture(image, at).rgb * light, 1.0); })";

class SmallDraws final : public Scene {
 public:
  explicit SmallDraws(const Setup& setup) : Scene(setup) {
    Random random(1);
    for (int i = 0; i < setup.count(10000); ++i) {
      const vec3 position = random.between(vec3(-9, -4, -9), vec3(9, 4, 9));
      placements_.emplace_back(position, random.between(0.05f, 0.13f));
    }
    for (int seed = 1; seed <= 64; ++seed) textures_.push_back(make_texture(colour_pattern(32, seed), GL_LINEAR));
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
  }

  void draw(float seconds) override {
    canvas_.clear({0.08f, 0.09f, 0.12f, 1});
    program_.use();
    program_.set("view_projection", camera(orbit(0.4f + 0.2f * seconds, 19, 5)));
    const GLint placement = program_.location("placement");
    for (size_t i = 0; i < placements_.size(); ++i) {
      set_uniform(placement, placements_[i]);
      glBindTexture(GL_TEXTURE_2D, textures_[i % textures_.size()]);
      cube_.draw();
    }
  }

 private:
  Program program_{{vertex_inputs, placed_vertex_shader}, {placed_fragment_shader}};
  Mesh cube_{cube()};
  std::vector<vec4> placements_;
  std::vector<GLuint> textures_;
};

constexpr const char* particle_vertex_shader = R"(
    layout(location = 4) in vec4 centre_and_size;
    layout(location = 5) in vec4 particle_colour;
    uniform mat4 view, projection;
    out vec2 at;
    out vec4 tint;
    void main() {
      at = position.xz;
      tint = particle_colour;
      gl_Position = projection * (view * vec4(centre_and_size.xyz, 1.0) + vec4(at * centre_and_size.w, 0.0, 0.0));
    })";

constexpr const char* particle_fragment_shader = R"(
    in vec2 at;
    in vec4 tint;
    out vec4 colour;
    void main() {
      float distance_squared = dot(at, at);
      if (distance_squared > 1.0) discard;
      colour = vec4(tint.rgb, tint.a * (1.0 - distance_squared));
    })";

// The program moves its particles, and uploads them each frame.
class Particles final : public Scene {
 public:
  explicit Particles(const Setup& setup) : Scene(setup) {
    Random random(2);
    for (int i = 0; i < setup.count(50000); ++i) {
      velocities_.push_back(random.direction() * random.between(1.5f, 4.5f) * vec3(1.6f, 1, 1));
      instances_.emplace_back(0, 0, 0, random.between(0.03f, 0.09f));
      instances_.emplace_back(random.between(vec3(0.6f, 0.2f, 0), vec3(1, 0.8f, 0.6f)), 0.6f);
    }
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  }

  void draw(float seconds) override {
    for (size_t i = 0; i < velocities_.size(); ++i) {
      const float age = glm::fract(0.25f * seconds + static_cast<float>(i % 997) / 997);
      instances_[2 * i] =
          vec4(velocities_[i] * (0.3f + 1.2f * age) + vec3(0, 1 - 2 * age * age, 0), instances_[2 * i].w);
    }
    square_.set_instances(instances_, 2);
    canvas_.clear({0.02f, 0.02f, 0.06f, 1});
    program_.use();
    program_.set("view", view_from(orbit(0.1f * seconds, 11, 1)));
    program_.set("projection", lens());
    square_.draw();
  }

 private:
  Program program_{{vertex_inputs, particle_vertex_shader}, {particle_fragment_shader}};
  Mesh square_{ground()};
  std::vector<vec3> velocities_;
  std::vector<vec4> instances_;
};

constexpr const char* cloud_vertex_shader = R"(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 vertex_colour;
    uniform mat4 view_projection;
    out vec3 tint;
    void main() {
      tint = vertex_colour;
      gl_Position = view_projection * vec4(position, 1.0);
    })";

// Coloured, depth-tested points or lines, as in a laser scan or a plot of a flow.
class Cloud final : public Scene {
 public:
  Cloud(const Setup& setup, GLenum mode, const std::vector<vec3>& positions)
      : Scene(setup), mode_(mode), count_(static_cast<GLsizei>(positions.size())) {
    std::vector<vec3> colours;
    for (const vec3& position : positions) colours.push_back(0.55f + 0.45f * glm::sin(position * vec3(0.6f, 2, 0.9f)));
    glBindVertexArray(generate(glGenVertexArrays));
    add_attribute(0, positions);
    add_attribute(1, colours);
    glEnable(GL_DEPTH_TEST);
  }

  void draw(float seconds) override {
    canvas_.clear({0.03f, 0.03f, 0.05f, 1});
    program_.use();
    program_.set("view_projection", camera(orbit(0.5f + 0.2f * seconds, 9, 5)));
    glDrawArrays(mode_, 0, count_);
  }

 private:
  static void add_attribute(GLuint index, std::span<const vec3> values) {
    glBindBuffer(GL_ARRAY_BUFFER, generate(glGenBuffers));
    glBufferData(GL_ARRAY_BUFFER, values.size_bytes(), values.data(), GL_STATIC_DRAW);
    glVertexAttribPointer(index, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(index);
  }

  Program program_{{cloud_vertex_shader}, {"in vec3 tint; out vec4 colour; void main() { colour = vec4(tint, 1); }"}};
  GLenum mode_;
  GLsizei count_;
};

}  // namespace

std::unique_ptr<Scene> make_big_mesh(const Setup& setup) { return std::make_unique<BigMesh>(setup); }
std::unique_ptr<Scene> make_small_draws(const Setup& setup) { return std::make_unique<SmallDraws>(setup); }
std::unique_ptr<Scene> make_particles(const Setup& setup) { return std::make_unique<Particles>(setup); }

std::unique_ptr<Scene> make_lines(const Setup& setup) {
  constexpr int steps_per_streamline = 50;
  Random random(3);
  std::vector<vec3> ends;
  vec3 point(0);
  for (int i = 0; i < setup.count(200000); ++i) {
    if (i % steps_per_streamline == 0) point = random.between(vec3(-5, -2, -5), vec3(5, 2, 5));
    const vec3 flow = glm::sin(vec3(point.z, point.x, point.y)) + glm::cos(vec3(point.y, point.z, point.x));
    ends.push_back(point);
    point += 0.06f * flow;
    ends.push_back(point);
  }
  return std::make_unique<Cloud>(setup, GL_LINES, ends);
}

std::unique_ptr<Scene> make_points(const Setup& setup) {
  Random random(4);
  std::vector<vec3> points(setup.count(1000000));
  for (vec3& point : points) {
    point = random.between(vec3(-6, -0.05f, -6), vec3(6, 0.05f, 6));
    point.y += 3 * noise({0.5f * point.x, 0.5f * point.z, 0}, 64, 5) - 1.5f;
  }
  return std::make_unique<Cloud>(setup, GL_POINTS, points);
}

}  // namespace tessera::bench
