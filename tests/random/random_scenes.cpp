// Draws scenes of random shaders under random states, and prints a hash of each one's colour, depth and stencil.
//
//   random_scenes FIRST_SEED COUNT [--sources]
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cinttypes>
#include <cstdio>
#include <stdexcept>

#include "api/gl_test.h"
#include "random/random_shader.h"

namespace tessera::test {
namespace {

// Several tiles, with partial ones at the edges.
constexpr int width = 83;
constexpr int height = 71;

constexpr std::string_view vertex_main = R"(
layout(location = 0) in vec4 position;
out Varyings { %s vec4 shade; vec4 plain; };
void main() {
  run(position);
  gl_Position = position + vec4(colour().xyz - 0.5, 0) * 0.1;
  gl_PointSize = 1.0 + 6.0 * colour().w;
  shade = colour();
  plain = position;
})";

constexpr std::string_view fragment_main = R"(
in Varyings { %s vec4 shade; vec4 plain; };
out vec4 result;
void main() {
  run(shade + plain);
  result = colour() * 0.9 + vec4(digest() >> 28) / 160.0;
  %s
})";

std::string with_blank_filled(std::string_view text, std::string_view filling) {
  std::string filled(text);
  return filled.replace(filled.find("%s"), 2, filling);
}

class Scene {
 public:
  Scene(uint64_t seed, bool prints_sources) : random_(seed), prints_sources_(prints_sources) {}

  uint64_t draw() {
    const GLenum format = random_.pick<GLenum>({GL_RGBA8, GL_RGBA8, GL_SRGB8_ALPHA8, GL_RGB10_A2, GL_RGB565, GL_RGBA16,
                                                GL_RGBA16F, GL_R11F_G11F_B10F, GL_RGBA32F});
    const GLenum depth_format = random_.pick<GLenum>({GL_DEPTH24_STENCIL8, GL_DEPTH32F_STENCIL8});
    const GLuint resolved = make_framebuffer(format, depth_format, 0);
    make_framebuffer(format, depth_format, random_.pick({0, 0, 4}));
    glClearColor(0.2f, 0.3f, 0.4f, 0.5f);
    glClear(all_buffers);
    for (int program = 0; program < 2; ++program) {
      use_program();
      for (int batch = 0; batch < 2; ++batch) {
        set_texture();
        set_tests();
        set_blending();
        draw_primitives();
      }
    }
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, all_buffers, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
    return hash_pixels();
  }

 private:
  static constexpr GLbitfield all_buffers = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;

  static GLuint make_framebuffer(GLenum format, GLenum depth_format, int samples) {
    const GLuint framebuffer = make_target(format, width, height, samples);
    const GLuint depth = generate(glGenRenderbuffers);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, depth_format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
    return framebuffer;
  }

  static uint64_t hash_pixels() {
    constexpr size_t count = size_t{width} * height;
    std::vector<uint32_t> words(6 * count);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT, words.data());
    glReadPixels(0, 0, width, height, GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV, &words[4 * count]);
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("a command raised an error");
    return XXH3_64bits(words.data(), words.size() * sizeof(uint32_t));
  }

  bool maybe_enable(GLenum capability, uint32_t odds) {
    const bool is_on = random_.one_in(odds);
    (is_on ? glEnable : glDisable)(capability);
    return is_on;
  }

  void use_program() {
    const char* interpolation = random_.pick({"", "", "flat", "noperspective", "centroid", "sample"});
    const char* depth = random_.one_in(6) ? "gl_FragDepth = colour().x;" : "";
    const std::string vertex = random_shader_prelude + random_shader(random_, ShaderContent::textures) +
                               with_blank_filled(vertex_main, interpolation);
    const std::string fragment = random_shader_prelude + random_shader(random_, ShaderContent::fragments) +
                                 with_blank_filled(with_blank_filled(fragment_main, interpolation), depth);
    if (prints_sources_) std::printf("%s\n%s\n", vertex.c_str(), fragment.c_str());
    const GLuint program = make_program(vertex, fragment);
    if (!is_linked(program)) throw std::runtime_error(program_log(program));
    glUseProgram(program);
    std::array<GLint, 4> knobs;
    for (GLint& knob : knobs) knob = static_cast<GLint>(random_.below(200)) - 100;
    glUniform4iv(glGetUniformLocation(program, "knobs"), 1, knobs.data());
  }

  void set_texture() {
    const GLenum format =
        random_.pick<GLenum>({GL_RGBA8, GL_SRGB8_ALPHA8, GL_RG16, GL_RGBA16F, GL_RGBA32F, GL_RGB9_E5});
    const int size = random_.pick({4, 16, 21});
    std::vector<float> texels(size_t{4} * size * size);
    for (float& channel : texels) channel = random_.between(0, 1);
    glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
    for (int level = 0; size >> level > 0; ++level) {
      glTexImage2D(GL_TEXTURE_2D, level, format, size >> level, size >> level, 0, GL_RGBA, GL_FLOAT, texels.data());
    }
    const auto set = [this](GLenum name, std::initializer_list<GLint> values) {
      glTexParameteri(GL_TEXTURE_2D, name, random_.pick(values));
    };
    set(GL_TEXTURE_MAG_FILTER, {GL_NEAREST, GL_LINEAR});
    set(GL_TEXTURE_MIN_FILTER, {GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR});
    set(GL_TEXTURE_MAX_ANISOTROPY, {1, 1, 1, 4});
    set(GL_TEXTURE_WRAP_S, {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER});
    set(GL_TEXTURE_WRAP_T, {GL_REPEAT, GL_CLAMP_TO_EDGE});
  }

  void set_tests() {
    if (maybe_enable(GL_DEPTH_TEST, 2)) glDepthFunc(random_.pick<GLenum>({GL_LESS, GL_LEQUAL, GL_NOTEQUAL, GL_ALWAYS}));
    if (maybe_enable(GL_STENCIL_TEST, 4)) {
      glStencilFunc(random_.pick<GLenum>({GL_ALWAYS, GL_GEQUAL, GL_NOTEQUAL}), 2, 0xff);
      glStencilOp(GL_DECR_WRAP, GL_INVERT, random_.pick<GLenum>({GL_INCR, GL_REPLACE}));
    }
    if (maybe_enable(GL_SCISSOR_TEST, 5)) glScissor(static_cast<GLint>(random_.below(20)), 3, 61, 66);
    if (maybe_enable(GL_POLYGON_OFFSET_FILL, 5)) glPolygonOffset(random_.between(-2, 2), 3);
    maybe_enable(GL_CULL_FACE, 4);
    maybe_enable(GL_DEPTH_CLAMP, 4);
    maybe_enable(GL_SAMPLE_ALPHA_TO_COVERAGE, 6);
  }

  void set_blending() {
    maybe_enable(GL_FRAMEBUFFER_SRGB, 2);
    glColorMask(GL_TRUE, !random_.one_in(6), GL_TRUE, GL_TRUE);
    if (!maybe_enable(GL_BLEND, 2)) return;
    const GLenum source = random_.pick<GLenum>({GL_ONE, GL_SRC_ALPHA, GL_DST_COLOR, GL_SRC_ALPHA_SATURATE});
    glBlendFunc(source, random_.pick<GLenum>({GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_SRC_COLOR}));
    glBlendEquation(random_.pick<GLenum>({GL_FUNC_ADD, GL_FUNC_ADD, GL_FUNC_REVERSE_SUBTRACT, GL_MAX}));
  }

  // Some reach outside the viewport and the range of depths.
  void draw_primitives() {
    std::vector<Vec4> vertices(random_.pick({6, 15, 30}));
    for (Vec4& vertex : vertices) {
      const float w = random_.between(0.5f, 2);
      vertex = {random_.between(-1.3f, 1.3f) * w, random_.between(-1.3f, 1.3f) * w, random_.between(-1.1f, 1.1f) * w,
                w};
    }
    make_buffer(GL_ARRAY_BUFFER, vertices);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glDrawArrays(random_.pick<GLenum>({GL_TRIANGLES, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_LINE_STRIP, GL_POINTS}), 0,
                 static_cast<GLsizei>(vertices.size()));
  }

  Random random_;
  bool prints_sources_;
};

void print_hash(uint64_t seed, bool prints_sources) {
  const TestContext context({.width = 0});
  context.make_current();
  glBindVertexArray(generate(glGenVertexArrays));
  std::printf("%" PRIu64 " %016" PRIx64 "\n", seed, Scene(seed, prints_sources).draw());
  std::fflush(stdout);
  TestContext::release();
}

}  // namespace
}  // namespace tessera::test

int main(int argument_count, char** arguments) try {
  if (argument_count < 3) throw std::runtime_error("usage: random_scenes FIRST_SEED COUNT [--sources]");
  const uint64_t first = std::stoull(arguments[1]);
  for (uint64_t i = 0; i < std::stoull(arguments[2]); ++i) tessera::test::print_hash(first + i, argument_count > 3);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
