// Scenes whose geometry, or whose draws, the pipeline makes for itself.
#include "bench/assets.h"
#include "bench/scene.h"
#include "cli/kit/random.h"

namespace tessera::bench {
namespace {

constexpr const char* terrain_vertex_shader = R"(
    uniform int side;
    out vec2 corner;
    void main() {
      int tile = gl_VertexID / 4;
      corner = (vec2(tile % side, tile / side) + vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1)) / float(side);
    })";

constexpr const char* terrain_control_shader = R"(
    layout(vertices = 4) out;
    uniform vec3 eye;
    in vec2 corner[];
    out vec2 place[];
    float level(int a, int b) {
      vec2 middle = 10.0 * (corner[a] + corner[b]) - 10.0;
      return clamp(110.0 / distance(eye, vec3(middle.x, 0.0, middle.y)), 2.0, 32.0);
    }
    void main() {
      place[gl_InvocationID] = corner[gl_InvocationID];
      if (gl_InvocationID != 0) return;
      gl_TessLevelOuter = float[](level(0, 2), level(0, 1), level(1, 3), level(2, 3));
      gl_TessLevelInner = float[](level(0, 3), level(0, 3));
    })";

constexpr const char* terrain_evaluation_shader = R"(
    layout(quads, equal_spacing, cw) in;
    uniform sampler2D heights;
    uniform mat4 view_projection;
    in vec2 place[];
    out vec3 world;
    void main() {
      vec2 at = mix(mix(place[0], place[1], gl_TessCoord.x), mix(place[2], place[3], gl_TessCoord.x), gl_TessCoord.y);
      world = vec3(20.0 * at.x - 10.0, 1.5 * textureLod(heights, at, 0.0).r - 1.0, 20.0 * at.y - 10.0);
      gl_Position = view_projection * vec4(world, 1.0);
    })";

constexpr const char* terrain_geometry_shader = R"(
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    in vec3 world[];
    out vec3 facet;
    out float height;
    void main() {
      vec3 normal = normalize(cross(world[1] - world[0], world[2] - world[0]));
      for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[i].gl_Position;
        facet = normal;
        height = world[i].y;
        EmitVertex();
      }
    })";

constexpr const char* terrain_fragment_shader = R"(
    in vec3 facet;
    in float height;
    out vec4 colour;
    void main() {
      vec3 ground = mix(vec3(0.2, 0.5, 0.2), vec3(0.8, 0.75, 0.7), smoothstep(-0.6, 0.3, height));
      colour = vec4(ground * (0.25 + max(dot(facet, vec3(0.48, 0.64, 0.6)), 0.0)), 1.0);
    })";

GLuint make_heights(int side) {
  std::vector<float> heights;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const vec3 at = vec3(x, y, 0) / static_cast<float>(side);
      heights.push_back(noise(8.0f * at, 8, 1) + 0.2f * noise(32.0f * at, 32, 2));
    }
  }
  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, side, side, 0, GL_RED, GL_FLOAT, heights.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  return texture;
}

class Terrain final : public Scene {
 public:
  explicit Terrain(const Setup& setup) : Scene(setup), side_(setup.side(40)) {
    glBindVertexArray(generate(glGenVertexArrays));
    glPatchParameteri(GL_PATCH_VERTICES, 4);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
  }

  void draw(float seconds) override {
    const vec3 eye = orbit(0.2f * seconds, 11, 5);
    canvas_.clear({0.5f, 0.65f, 0.85f, 1});
    program_.use();
    program_.set("side", side_);
    program_.set("eye", eye);
    program_.set("view_projection", camera(eye));
    program_.bind_texture("heights", 0, heights_);
    // llvmpipe garbles a draw that tessellates into more than 65,536 vertices.
    for (int row = 0; row < side_; ++row) glDrawArrays(GL_PATCHES, 4 * side_ * row, 4 * side_);
  }

 private:
  Program program_{{{GL_VERTEX_SHADER, {terrain_vertex_shader}},
                    {GL_TESS_CONTROL_SHADER, {terrain_control_shader}},
                    {GL_TESS_EVALUATION_SHADER, {terrain_evaluation_shader}},
                    {GL_GEOMETRY_SHADER, {terrain_geometry_shader}},
                    {GL_FRAGMENT_SHADER, {terrain_fragment_shader}}}};
  GLuint heights_ = make_heights(256);
  int side_;
};

constexpr const char* particle_inputs = R"(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 velocity;)";

constexpr const char* step_shader = R"(
    uniform vec3 attractor;
    out vec3 next_position, next_velocity;
    void main() {
      vec3 to = attractor - position;
      next_velocity = 0.98 * velocity + 0.4 * to * inversesqrt(dot(to, to) + 0.5) + 0.1 * cross(to, vec3(0, 1, 0));
      next_position = position + 0.25 * next_velocity;
    })";

constexpr const char* spark_vertex_shader = R"(
    uniform mat4 view_projection;
    out vec3 tint;
    void main() {
      tint = 0.3 + 0.5 * abs(velocity);
      gl_Position = view_projection * vec4(position, 1.0);
    })";

constexpr const char* tint_fragment_shader = "in vec3 tint; out vec4 colour; void main() { colour = vec4(tint, 1.0); }";

// Each frame takes its steps from the same start, since a picture may depend on nothing but the time.
class FeedbackParticles final : public Scene {
 public:
  explicit FeedbackParticles(const Setup& setup) : Scene(setup), count_(setup.count(300000)) {
    Random random(1);
    std::vector<vec3> start;
    for (int i = 0; i < count_; ++i) {
      start.push_back(random.between(vec3(-6, -3, -6), vec3(6, 3, 6)));
      start.push_back(random.between(vec3(-0.5f), vec3(0.5f)));
    }
    for (State& state : states_) {
      const GLuint buffer = generate(glGenBuffers);
      glBindVertexArray(state.array);
      glBindBuffer(GL_ARRAY_BUFFER, buffer);
      glBufferData(GL_ARRAY_BUFFER, std::span(start).size_bytes(), start.data(), GL_DYNAMIC_COPY);
      set_attribute(0, 3, 2 * sizeof(vec3), 0);
      set_attribute(1, 3, 2 * sizeof(vec3), sizeof(vec3));
      glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, state.feedback);
      glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    }
    glEnable(GL_DEPTH_TEST);
  }

  void draw(float seconds) override {
    constexpr int steps = 4;
    step_.use();
    step_.set("attractor", orbit(seconds, 2, 0));
    glEnable(GL_RASTERIZER_DISCARD);
    const State* from = states_.data();
    for (int step = 0; step < steps; ++step) {
      const State& to = states_[1 + step % 2];
      glBindVertexArray(from->array);
      glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, to.feedback);
      glBeginTransformFeedback(GL_POINTS);
      glDrawArrays(GL_POINTS, 0, count_);
      glEndTransformFeedback();
      from = &to;
    }
    glDisable(GL_RASTERIZER_DISCARD);
    canvas_.clear({0.02f, 0.02f, 0.05f, 1});
    sparks_.use();
    sparks_.set("view_projection", camera({0, 5, 11}));
    glBindVertexArray(from->array);
    glDrawTransformFeedback(GL_POINTS, from->feedback);
  }

 private:
  struct State {
    GLuint array = generate(glGenVertexArrays);
    GLuint feedback = generate(glGenTransformFeedbacks);
  };

  Program step_{{{GL_VERTEX_SHADER, {particle_inputs, step_shader}}}, {"next_position", "next_velocity"}};
  Program sparks_{{particle_inputs, spark_vertex_shader}, {tint_fragment_shader}};
  std::array<State, 3> states_;
  int count_;
};

constexpr const char* pooled_vertex_shader = R"(
    layout(location = 4) in vec4 placement;
    uniform mat4 view_projection;
    out vec3 tint;
    void main() {
      tint = (0.6 + 0.4 * sin(placement.xyz)) * (0.3 + max(dot(normal, vec3(0.4, 0.8, 0.45)), 0.0));
      gl_Position = view_projection * vec4(placement.xyz + placement.w * position, 1.0);
    })";

// All shapes lie in one pair of buffers, and each draw's base instance picks its placement.
class IndirectObjects final : public Scene {
 public:
  explicit IndirectObjects(const Setup& setup) : Scene(setup), mesh_(pool_shapes()), count_(setup.count(20000)) {
    Random random(1);
    std::vector<vec4> placements;
    std::vector<Command> commands;
    for (int i = 0; i < count_; ++i) {
      const vec3 position = random.between(vec3(-9, -4, -9), vec3(9, 4, 9));
      placements.emplace_back(position, random.between(0.05f, 0.13f));
      commands.push_back(shapes_[i % shapes_.size()]);
      commands.back().base_instance = i;
    }
    mesh_.set_instances(placements, 1);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, generate(glGenBuffers));
    glBufferData(GL_DRAW_INDIRECT_BUFFER, std::span(commands).size_bytes(), commands.data(), GL_STATIC_DRAW);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
  }

  void draw(float seconds) override {
    canvas_.clear({0.08f, 0.09f, 0.12f, 1});
    program_.use();
    program_.set("view_projection", camera(orbit(0.4f + 0.2f * seconds, 19, 5)));
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr, count_, 0);
  }

 private:
  struct Command {
    uint32_t count, instance_count, first_index, base_vertex, base_instance;
  };

  Geometry pool_shapes() {
    Geometry pool;
    for (const Geometry& shape : {cube(), sphere(6, 4), torus(8, 4, 0.3f), sphere(8, 6)}) {
      const auto size = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
      shapes_.push_back({size(shape.indices), 1, size(pool.indices), size(pool.vertices), 0});
      pool.vertices.insert(pool.vertices.end(), shape.vertices.begin(), shape.vertices.end());
      pool.indices.insert(pool.indices.end(), shape.indices.begin(), shape.indices.end());
    }
    return pool;
  }

  Program program_{{vertex_inputs, pooled_vertex_shader}, {tint_fragment_shader}};
  std::vector<Command> shapes_;
  Mesh mesh_;
  int count_;
};

}  // namespace

std::unique_ptr<Scene> make_terrain(const Setup& setup) { return std::make_unique<Terrain>(setup); }
std::unique_ptr<Scene> make_feedback(const Setup& setup) { return std::make_unique<FeedbackParticles>(setup); }
std::unique_ptr<Scene> make_indirect(const Setup& setup) { return std::make_unique<IndirectObjects>(setup); }

}  // namespace tessera::bench
