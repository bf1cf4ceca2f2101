#pragma once

#include <random>
#include <string_view>
#include <vector>

#include "api/gl_test.h"

namespace tessera::test {

struct ColoredVertex {
  Vec4 position;  // In clip space.
  Vec4 colour{1, 1, 1, 1};
};

// Draws coloured vertices into a target of several tiles, whose sides end in the middle of a block.
class SceneTest : public GlTest {
 protected:
  static constexpr int width = 203;
  static constexpr int height = 141;
  static constexpr Rect everything{0, 0, width, height};
  static constexpr std::string_view plain_shading = "in vec4 colour; out vec4 result; void main() { result = colour; }";

  SceneTest() : GlTest({width, height}) { use_shading(plain_shading); }

  static void use_shading(std::string_view fragment) {
    glUseProgram(make_program(R"(
      layout(location = 0) in vec4 position;
      layout(location = 1) in vec4 vertex_colour;
      out vec4 colour;
      void main() { gl_Position = position; colour = vertex_colour; })",
                              fragment));
  }

  // The position whose window coordinates are (x, y).
  static Vec4 at(float x, float y, float z = 0, float w = 1) {
    return {(2 * x / width - 1) * w, (2 * y / height - 1) * w, z * w, w};
  }

  static void load(const std::vector<ColoredVertex>& vertices) {
    make_buffer(GL_ARRAY_BUFFER, vertices);
    for (GLuint index = 0; index < 2; ++index) {
      glVertexAttribPointer(index, 4, GL_FLOAT, false, sizeof(ColoredVertex),
                            reinterpret_cast<void*>(index * sizeof(Vec4)));
      glEnableVertexAttribArray(index);
    }
  }

  static void draw(GLenum mode, const std::vector<ColoredVertex>& vertices) {
    load(vertices);
    glDrawArrays(mode, 0, static_cast<GLsizei>(vertices.size()));
  }

  // Gives the bound framebuffer colour, depth and stencil with this many samples.
  static void use_target(int samples) {
    make_target(GL_RGBA8, width, height, samples);
    const GLuint depth = generate(glGenRenderbuffers);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_DEPTH24_STENCIL8, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
  }

  // The draw framebuffer's picture, resolved if need be.
  static std::vector<Rgba8> picture() {
    const GLuint drawn = get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    make_target(GL_RGBA8, width, height);
    const GLuint resolved = get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    std::vector<Rgba8> pixels = read_pixels(everything);
    glBindFramebuffer(GL_FRAMEBUFFER, drawn);
    return pixels;
  }

  // From here on the red channel counts the fragments of each pixel.
  static void count_fragments() {
    use_shading("out vec4 result; void main() { result = vec4(1.0 / 255.0); }");
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
  }

  static int pixels_with_red(int red) {
    int count = 0;
    for (const Rgba8& pixel : picture()) count += pixel.r == red;
    return count;
  }

  static int differences(const std::vector<Rgba8>& a, const std::vector<Rgba8>& b) {
    int count = 0;
    for (size_t index = 0; index < a.size(); ++index) count += a[index] != b[index];
    return count;
  }

  float uniform(float low, float high) { return low + (high - low) * static_cast<float>(random_() % 65536) / 65536; }

  // Of every size from less than a pixel to more than the target.
  std::vector<ColoredVertex> random_triangles(int count) {
    std::vector<ColoredVertex> vertices;
    for (int triangle = 0; triangle < count; ++triangle) {
      const float reach = static_cast<float>(1 << random_() % 9);
      const float x = uniform(0, width);
      const float y = uniform(0, height);
      for (int corner = 0; corner < 3; ++corner) {
        vertices.push_back(
            {at(x + uniform(-reach, reach), y + uniform(-reach, reach), uniform(-1, 1), uniform(0.5f, 2)),
             {uniform(0, 1), uniform(0, 1), uniform(0, 1), uniform(0, 1)}});
      }
    }
    return vertices;
  }

  std::mt19937 random_{7};
};

}  // namespace tessera::test
