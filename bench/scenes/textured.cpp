// Scenes whose cost is moving and filtering texels.
#include <cmath>

#include "bench/assets.h"
#include "bench/scene.h"

namespace tessera::bench {
namespace {

constexpr const char* quad_vertex_shader = R"(
    uniform mat4 transform;
    uniform float repeats;
    out vec2 at;
    void main() {
      at = uv * repeats;
      gl_Position = transform * vec4(position, 1.0);
    })";

constexpr const char* quad_fragment_shader = R"(
    uniform sampler2D image;
    uniform vec4 tint;
    in vec2 at;
    out vec4 colour;
    void main() { colour = texture(image, at) * tint; })";

class Layers final : public Scene {
 public:
  explicit Layers(const Setup& setup) : Scene(setup) {
    for (int seed = 1; seed <= 6; ++seed) {
      textures_.push_back(make_texture(colour_pattern(setup.side(1024), seed, /*translucent=*/true), GL_LINEAR));
    }
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  }

  void draw(float seconds) override {
    canvas_.clear({0.1f, 0.1f, 0.15f, 1});
    program_.use();
    // Seen from above, each square covers the screen at any angle.
    const float aspect = canvas_.size().aspect(), reach = glm::length(vec2(aspect, 1));
    const mat4 view = glm::ortho(-aspect, aspect, -1.0f, 1.0f) * glm::rotate(mat4(1), pi / 2, {1, 0, 0});
    float layer = 0;
    for (const GLuint texture : textures_) {
      const float angle = 0.3f + 0.9f * layer + seconds * (0.1f + 0.05f * layer);
      program_.set("transform", glm::scale(glm::rotate(view, angle, {0, 1, 0}), vec3(reach)));
      program_.set("repeats", 1.5f + 0.2f * layer);
      program_.set("tint", vec4(1, 1, 1, 1 - 0.1f * layer));
      program_.bind_texture("image", 0, texture);
      square_.draw();
      ++layer;
    }
  }

 private:
  Program program_{{vertex_inputs, quad_vertex_shader}, {quad_fragment_shader}};
  Mesh square_{ground()};
  std::vector<GLuint> textures_;
};

class Upload final : public Scene {
 public:
  explicit Upload(const Setup& setup)
      : Scene(setup),
        frames_{colour_pattern(setup.side(2048), 1), colour_pattern(setup.side(2048), 2)},
        texture_(make_texture(frames_[0], GL_LINEAR_MIPMAP_LINEAR)) {}

  void draw(float seconds) override {
    const Picture& frame = frames_[std::lround(seconds * frames_per_second) % 2];
    program_.use();
    program_.bind_texture("image", 0, texture_);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, frame.size.width, frame.size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    frame.bytes.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    canvas_.clear({0.5f, 0.6f, 0.8f, 1});
    program_.set("transform", camera(orbit(0.3f * seconds + 0.5f, 1.3f, 0.9f)));
    program_.set("repeats", 1.0f);
    program_.set("tint", vec4(1));
    square_.draw();
  }

 private:
  Program program_{{vertex_inputs, quad_vertex_shader}, {quad_fragment_shader}};
  Mesh square_{ground()};
  Picture frames_[2];
  GLuint texture_;
};

}  // namespace

std::unique_ptr<Scene> make_layers(const Setup& setup) { return std::make_unique<Layers>(setup); }
std::unique_ptr<Scene> make_upload(const Setup& setup) { return std::make_unique<Upload>(setup); }

}  // namespace tessera::bench
