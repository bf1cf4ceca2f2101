// Scenes whose cost is in compute shaders. Each ends by showing its result with one small draw.
#include <vector>

#include "bench/assets.h"
#include "bench/scene.h"
#include "cli/kit/random.h"

namespace tessera::bench {
namespace {

Program compute_program(Program::Pieces pieces) { return Program({{GL_COMPUTE_SHADER, pieces}}); }

Program screen_program(const char* fragment) {
  return Program({{GL_VERTEX_SHADER, {ScreenTriangle::vertex_shader}}, {GL_FRAGMENT_SHADER, {fragment}}});
}

template <class Element>
GLuint make_storage(GLuint binding, const std::vector<Element>& contents) {
  const GLuint buffer = generate(glGenBuffers);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
  glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(contents.size() * sizeof(Element)), contents.data(),
               GL_DYNAMIC_COPY);
  return buffer;
}

GLuint make_image(GLuint unit, GLenum format, Size size) {
  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexStorage2D(GL_TEXTURE_2D, 1, format, size.width, size.height);
  set_sampling(GL_TEXTURE_2D, GL_NEAREST, GL_CLAMP_TO_EDGE);
  glBindImageTexture(unit, texture, 0, GL_FALSE, 0, GL_READ_WRITE, format);
  return texture;
}

GLuint groups_for(int count, int group_size) { return (count + group_size - 1) / group_size; }

void dispatch(const Program& program, GLuint groups_x, GLuint groups_y = 1) {
  program.use();
  glDispatchCompute(groups_x, groups_y, 1);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

// ---- Shared memory and barriers ----

constexpr const char* matrices = R"(
    layout(std430, binding = 0) buffer Left { float left[]; };
    layout(std430, binding = 1) buffer Right { float right[]; };
    layout(std430, binding = 2) buffer Product { float product[]; };
    layout(std430, binding = 3) buffer Largest { float largest[]; };
    uniform int side;)";

constexpr const char* tiled_product_shader = R"(
    layout(local_size_x = 16, local_size_y = 16) in;
    uniform float time;
    shared float a[16][16], b[16][16];
    void main() {
      ivec2 at = ivec2(gl_GlobalInvocationID.xy), own = ivec2(gl_LocalInvocationID.xy);
      float sum = time;
      for (int tile = 0; tile < side; tile += 16) {
        a[own.y][own.x] = left[at.y * side + tile + own.x];
        b[own.y][own.x] = right[(tile + own.y) * side + at.x];
        barrier();
        for (int k = 0; k < 16; ++k) sum += a[own.y][k] * b[k][own.x];
        barrier();
      }
      product[at.y * side + at.x] = sum;
    })";

constexpr const char* row_maximum_shader = R"(
    layout(local_size_x = 128) in;
    shared float best[128];
    void main() {
      uint own = gl_LocalInvocationID.x;
      float value = 0.0;
      for (uint x = own; x < uint(side); x += 128u) value = max(value, abs(product[gl_WorkGroupID.x * uint(side) + x]));
      best[own] = value;
      for (uint half_count = 64u; half_count > 0u; half_count >>= 1) {
        barrier();
        if (own < half_count) best[own] = max(best[own], best[own + half_count]);
      }
      if (own == 0u) largest[gl_WorkGroupID.x] = best[0];
    })";

constexpr const char* show_product_shader = R"(
    in vec2 uv;
    out vec4 colour;
    void main() {
      ivec2 at = ivec2(gl_FragCoord.xy) % side;
      float value = product[at.y * side + at.x] / largest[at.y];
      colour = vec4(0.5 + 0.5 * value, abs(value), 0.5 - 0.5 * value, 1.0);
    })";

class SharedMemory final : public Scene {
 public:
  explicit SharedMemory(const Setup& setup) : Scene(setup), side_(16 * setup.side(32)) {
    for (const GLuint binding : {0, 1, 2, 3}) {
      std::vector<float> matrix;
      for (int i = 0; i < side_ * side_; ++i) {
        const vec2 at = vec2(glm::ivec2(i % side_, i / side_)) / static_cast<float>(side_);
        matrix.push_back(noise(vec3(8.0f * at, 0), 8, binding) - 0.5f);
      }
      make_storage(binding, matrix);
    }
    for (const Program* program : {&multiply_, &reduce_, &show_}) {
      program->use();
      program->set("side", side_);
    }
  }

  void draw(float seconds) override {
    multiply_.use();
    multiply_.set("time", seconds);
    dispatch(multiply_, side_ / 16, side_ / 16);
    dispatch(reduce_, side_);
    canvas_.bind();
    show_.use();
    screen_.draw();
  }

 private:
  int side_;
  Program multiply_ = compute_program({matrices, tiled_product_shader});
  Program reduce_ = compute_program({matrices, row_maximum_shader});
  Program show_{
      {{GL_VERTEX_SHADER, {ScreenTriangle::vertex_shader}}, {GL_FRAGMENT_SHADER, {matrices, show_product_shader}}}};
  ScreenTriangle screen_;
};

// ---- Image loads and stores ----

constexpr const char* images = R"(
    layout(local_size_x = 8, local_size_y = 8) in;
    layout(binding = 0, r32f) uniform image2D heights;
    layout(binding = 1, rgba16f) uniform image2D light;
    layout(binding = 2, rgba8) uniform image2D picture;)";

constexpr const char* ripple_shader = R"(
    uniform float time;
    void main() {
      ivec2 at = ivec2(gl_GlobalInvocationID.xy);
      vec2 place = vec2(at) / float(imageSize(heights).y);
      float height = sin(50.0 * distance(place, vec2(0.6, 0.4)) - 4.0 * time) + sin(35.0 * distance(place, vec2(1.2, 0.7)));
      imageStore(heights, at, vec4(height));
    })";

constexpr const char* relief_shader = R"(
    void main() {
      ivec2 at = ivec2(gl_GlobalInvocationID.xy);
      vec2 slope = vec2(imageLoad(heights, at + ivec2(1, 0)).r - imageLoad(heights, at - ivec2(1, 0)).r,
                        imageLoad(heights, at + ivec2(0, 1)).r - imageLoad(heights, at - ivec2(0, 1)).r);
      float lit = max(dot(normalize(vec3(4.0 * slope, 1.0)), vec3(0.48, 0.6, 0.64)), 0.0);
      imageStore(light, at, vec4(vec3(0.2, 0.6, 1.4) * lit + 3.0 * pow(lit, 24.0), 1.0));
    })";

constexpr const char* tone_shader = R"(
    void main() {
      ivec2 at = ivec2(gl_GlobalInvocationID.xy);
      vec3 sum = 0.5 * imageLoad(light, at).rgb;
      sum += 0.25 * (imageLoad(light, at - ivec2(2, 0)).rgb + imageLoad(light, at + ivec2(2, 0)).rgb);
      imageStore(picture, at, vec4(sqrt(sum / (1.0 + sum)), 1.0));
    })";

class Images final : public Scene {
 public:
  explicit Images(const Setup& setup) : Scene(setup) {
    make_image(0, GL_R32F, canvas_.size());
    make_image(1, GL_RGBA16F, canvas_.size());
    make_image(2, GL_RGBA8, canvas_.size());
  }

  void draw(float seconds) override {
    ripple_.use();
    ripple_.set("time", seconds);
    for (const Program* pass : {&ripple_, &relief_, &tone_}) {
      dispatch(*pass, groups_for(canvas_.size().width, 8), groups_for(canvas_.size().height, 8));
    }
    canvas_.bind();
    show_.use();
    screen_.draw();
  }

 private:
  Program ripple_ = compute_program({images, ripple_shader});
  Program relief_ = compute_program({images, relief_shader});
  Program tone_ = compute_program({images, tone_shader});
  Program show_ = screen_program(R"(
      uniform sampler2D picture;
      out vec4 colour;
      void main() { colour = texelFetch(picture, ivec2(gl_FragCoord.xy), 0); })");
  ScreenTriangle screen_;
};

// ---- Atomics ----

constexpr const char* tallies = R"(
    layout(std430, binding = 0) buffer Points { vec4 points[]; };
    layout(std430, binding = 1) buffer Kept { uint kept_count, kept[]; };
    layout(std430, binding = 2) buffer Tallies { uint histogram[256], density[]; };
    uniform float time;
    uint cell_of(vec4 point) {
      uvec2 cell = uvec2(256.0 * fract(0.5 + 0.5 * point.xy + 0.1 * time * point.z));
      return 256u * cell.y + cell.x;
    })";

// A histogram in shared memory, and a list of the points that pass a test.
constexpr const char* sort_out_shader = R"(
    layout(local_size_x = 256) in;
    shared uint counts[256];
    void main() {
      uint own = gl_LocalInvocationID.x;
      counts[own] = 0u;
      barrier();
      for (uint turn = 0u; turn < 8u; ++turn) {
        uint index = (8u * gl_WorkGroupID.x + turn) * 256u + own;
        atomicAdd(counts[cell_of(points[index]) & 255u], 1u);
        if (points[index].w < 0.25) kept[atomicAdd(kept_count, 1u)] = index;
      }
      barrier();
      if (counts[own] != 0u) atomicAdd(histogram[own], counts[own]);
    })";

constexpr const char* splat_shader = R"(
    layout(local_size_x = 64) in;
    void main() {
      if (gl_GlobalInvocationID.x < kept_count) atomicAdd(density[cell_of(points[kept[gl_GlobalInvocationID.x]])], 1u);
    })";

constexpr const char* show_tallies_shader = R"(
    in vec2 uv;
    out vec4 colour;
    void main() {
      uvec2 cell = uvec2(gl_FragCoord.xy) & 255u;
      float crowd = 8192.0 * float(density[256u * cell.y + cell.x]) / float(kept_count);
      float bar = step(uv.y, 8.0 * float(histogram[cell.x]) / float(kept_count));
      colour = vec4(crowd, 0.6 * crowd + 0.2 * bar, 0.5 * bar, 1.0);
    })";

class Atomics final : public Scene {
 public:
  explicit Atomics(const Setup& setup) : Scene(setup), group_count_(setup.count(512)) {
    Random random(1);
    std::vector<vec4> points(size_t{points_in_group} * group_count_);
    for (vec4& point : points) {
      const vec3 direction = random.direction();
      const float radius = random.between(0.3f, 1);
      point = vec4(radius * direction, random.between(0, 1));
    }
    make_storage(0, points);
    kept_ = make_storage(1, std::vector<uint32_t>(1 + points.size()));
    tallies_ = make_storage(2, std::vector<uint32_t>(256 + 256 * 256));
  }

  void draw(float seconds) override {
    glClearNamedBufferSubData(kept_, GL_R32UI, 0, sizeof(uint32_t), GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    glClearNamedBufferData(tallies_, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    for (const Program* program : {&sort_out_, &splat_}) {
      program->use();
      program->set("time", seconds);
    }
    dispatch(sort_out_, group_count_);
    dispatch(splat_, group_count_ * points_in_group / 64);
    canvas_.bind();
    show_.use();
    screen_.draw();
  }

 private:
  static constexpr int points_in_group = 8 * 256;

  int group_count_;
  GLuint kept_ = 0;
  GLuint tallies_ = 0;
  Program sort_out_ = compute_program({tallies, sort_out_shader});
  Program splat_ = compute_program({tallies, splat_shader});
  Program show_{
      {{GL_VERTEX_SHADER, {ScreenTriangle::vertex_shader}}, {GL_FRAGMENT_SHADER, {tallies, show_tallies_shader}}}};
  ScreenTriangle screen_;
};

}  // namespace

std::unique_ptr<Scene> make_shared_memory(const Setup& setup) { return std::make_unique<SharedMemory>(setup); }
std::unique_ptr<Scene> make_images(const Setup& setup) { return std::make_unique<Images>(setup); }
std::unique_ptr<Scene> make_atomics(const Setup& setup) { return std::make_unique<Atomics>(setup); }

}  // namespace tessera::bench
