#include <vector>

#include "api/gl_test.h"
#include "api/texture_helpers.h"

// Transfers that are large enough to be cut into pieces and tasks, and those that meet split blocks of samples.
namespace tessera::test {
namespace {

using TransferTest = GlTest;

constexpr int width = 601;
constexpr int height = 250;
constexpr Rect whole{0, 0, width, height};

// Stripes whose slanted edges split some blocks of a multisample target, and leave others whole.
void draw_slanted_edges() {
  clear_to(blue);
  glUseProgram(make_program(R"(
      void main() {
        float left = float(gl_VertexID / 3) * 0.61 - 1.0;
        gl_Position = vec4(left + float(gl_VertexID % 3) * 0.13, gl_VertexID % 3 == 1 ? 0.7 : -1.0, 0, 1);
      })",
                            "out vec4 colour; void main() { colour = vec4(1, 0.4, 0, 0.2); }"));
  glDrawArrays(GL_TRIANGLES, 0, 12);
}

// Blits `area` of `source` to the same place in a new target, and leaves that bound.
GLuint blit_to_new_target(GLuint source, const Rect& area, int samples = 0) {
  const GLuint target = make_target(GL_RGBA8, width, height, samples);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
  const int right = area.x + area.width;
  const int top = area.y + area.height;
  glBlitFramebuffer(area.x, area.y, right, top, area.x, area.y, right, top, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, target);
  return target;
}

TEST_F(TransferTest, ThreeChannelRowsArePaddedAndSqueezed) {
  std::vector<uint8_t> bytes(size_t{width} * height * 3);
  for (size_t index = 0; index < bytes.size(); ++index) bytes[index] = static_cast<uint8_t>(index % 251);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  make_texture(GL_TEXTURE_2D);
  for (const GLint internal_format : {GL_RGB8, GL_RGBA8, GL_RGB16, GL_RGBA32F}) {
    for (const GLenum format : {GL_RGB, GL_BGR}) {
      glTexImage2D(GL_TEXTURE_2D, 0, internal_format, width, height, 0, format, GL_UNSIGNED_BYTE, bytes.data());
      std::vector<uint8_t> returned(bytes.size() + 1, 77);
      glGetTexImage(GL_TEXTURE_2D, 0, format, GL_UNSIGNED_BYTE, returned.data());
      EXPECT_EQ(returned.back(), 77);
      returned.pop_back();
      EXPECT_TRUE(returned == bytes);
      EXPECT_EQ(get_texels(GL_TEXTURE_2D).back().a, 255);
    }
  }
}

TEST_F(TransferTest, AResolveIsTheMeanOfTheSamples) {
  for (const int samples : {2, 4, 8}) {
    const GLuint texture = make_texture(GL_TEXTURE_2D_MULTISAMPLE);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, GL_RGBA8, width, height, GL_TRUE);
    const GLuint source = bind_new_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    glViewport(0, 0, width, height);
    draw_slanted_edges();

    make_target(GL_RGBA8, width, height);
    use_fragment_shader("const int count = " + std::to_string(samples) + R"(;
        uniform sampler2DMS image;
        out vec4 colour;
        void main() {
          colour = vec4(1e-4);  // Halves round up.
          for (int i = 0; i < count; ++i) colour += texelFetch(image, ivec2(gl_FragCoord.xy), i) / count;
        })");
    fill_viewport();
    const Rect unaligned{3, 5, width - 5, height - 6};
    const std::vector<Rgba8> expected = read_pixels(unaligned);
    EXPECT_THAT(expected, testing::Contains(Rgba8{128, 51, 128, 153}));

    blit_to_new_target(source, unaligned);
    EXPECT_TRUE(read_pixels(unaligned) == expected);
    EXPECT_EQ(read_pixel(2, 5), transparent);
  }
}

TEST_F(TransferTest, CopiesBetweenMultisampleImagesKeepTheSamples) {
  const GLuint source = make_target(GL_RGBA8, width, height, 4);
  draw_slanted_edges();
  const Rect part{6, 7, 301, 102};
  blit_to_new_target(source, whole);
  const std::vector<Rgba8> expected = read_pixels(part);

  blit_to_new_target(blit_to_new_target(source, part, 4), whole);
  EXPECT_TRUE(read_pixels(part) == expected);
  EXPECT_EQ(read_pixel(5, 7), transparent);
}

TEST_F(TransferTest, AFlippedResolveMirrorsThePicture) {
  const GLuint source = make_target(GL_RGBA8, width, height, 4);
  draw_slanted_edges();
  blit_to_new_target(source, whole);
  const std::vector<Rgba8> upright = read_pixels(whole);

  const GLuint target = make_target(GL_RGBA8, width, height);

  glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
  glBlitFramebuffer(0, 0, width, height, width, height, 0, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
  EXPECT_TRUE(read_pixels(whole) == std::vector<Rgba8>(upright.rbegin(), upright.rend()));
}

TEST_F(TransferTest, AnisotropicFilteringKeepsDetailAcrossTheShortSide) {
  std::vector<Rgba8> stripes(size_t{64} * 64);
  for (size_t index = 0; index < stripes.size(); ++index) stripes[index] = index % 2 == 0 ? white : black;
  make_texture(GL_TEXTURE_2D);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, stripes.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  const char* const lookup = "texture(image, gl_FragCoord.xy * vec2(1, 8) / 64.0)";
  EXPECT_THAT(look_up("sampler2D", lookup), IsNear(Rgba8{128, 128, 128, 255}));
  glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 8);
  EXPECT_EQ(look_up("sampler2D", lookup), white);
  EXPECT_EQ(read_pixel(1, 0), black);
}

}  // namespace
}  // namespace tessera::test
