#include <numeric>

#include "api/gl_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class UniformTest : public GlTest {
 protected:
  // The shader writes `expression` as bytes.
  void use_shader(const std::string& declarations, const std::string& expression) {
    program_ =
        use_fragment_shader(declarations + "out vec4 color; void main() { color = vec4(" + expression + ") / 255.0; }");
  }
  GLint location(const char* name) const { return glGetUniformLocation(program_, name); }
  GLint property(const char* name, GLenum parameter) const {
    GLuint index = GL_INVALID_INDEX;
    glGetUniformIndices(program_, 1, &name, &index);
    GLint value = -2;
    glGetActiveUniformsiv(program_, 1, &index, parameter, &value);
    return value;
  }
  static Rgba8 shade() {
    fill_viewport();
    return read_pixel(2, 2);
  }

  GLuint program_ = 0;
};

TEST_F(UniformTest, StartAsTheirInitialisersOrZeroAtEachLink) {
  use_shader("uniform vec2 pair = vec2(1, 2); uniform bool flag = true; uniform int number;", "pair, flag, number");
  EXPECT_EQ(shade(), (Rgba8{1, 2, 1, 0}));
  glUniform1i(location("number"), 7);
  glUniform1f(location("flag"), -0.0f);
  EXPECT_EQ(shade(), (Rgba8{1, 2, 0, 7}));
  link_program(program_);
  EXPECT_EQ(shade(), (Rgba8{1, 2, 1, 0}));
}

TEST_F(UniformTest, EachDrawKeepsTheValuesOfItsTime) {
  use_shader("uniform vec4 value;", "value");
  for (int x = 0; x < 4; ++x) {
    glUniform4f(location("value"), static_cast<float>(x), 0, 0, 255);
    draw_rect({x, 0, 1, 1});
  }
  EXPECT_THAT(read_pixels({1, 0, 2, 1}), ElementsAre(Rgba8{1, 0, 0, 255}, Rgba8{2, 0, 0, 255}));
}

TEST_F(UniformTest, AnotherContextsChangeShowsAfterUseProgram) {
  use_shader("uniform float value;", "value");
  EXPECT_EQ(shade(), transparent);
  const TestContext other({.share = &context()});
  other.make_current();
  glUseProgram(program_);
  glUniform1f(location("value"), 255);
  context().make_current();
  glUseProgram(program_);
  EXPECT_EQ(shade(), white);
}

TEST_F(UniformTest, AnotherContextsChangeShowsEvenAfterADrawThatMissedIt) {
  // With no vertex buffer, as making one would have the bindings of blocks looked at anyway.
  program_ = make_program("void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }",
                          "uniform Block { vec4 value; }; out vec4 color; void main() { color = value; }");
  glUseProgram(program_);
  glBindBufferBase(GL_UNIFORM_BUFFER, 1, make_buffer(GL_UNIFORM_BUFFER, std::vector<float>(4, 1)));
  glDrawArrays(GL_TRIANGLES, 0, 3);
  const TestContext other({.share = &context()});
  other.make_current();
  glUniformBlockBinding(program_, 0, 1);
  context().make_current();
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glUseProgram(program_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_EQ(read_pixel(2, 2), white);
}

TEST_F(UniformTest, CommandsMustFitTheType) {
  use_shader("uniform vec2 pair; uniform sampler2D image;", "texture(image, pair)");
  const std::array<float, 4> values{};
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform2i(location("pair"), 0, 0));
  EXPECT_THAT(last_message(), HasSubstr("has type vec2, but this command sets ivec2"));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform1f(location("pair"), 0));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform2fv(location("pair"), 2, values.data()));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glUniform2fv(location("pair"), -1, values.data()));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform1ui(location("image"), 0));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glUniform1i(location("image"), get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform1f(1000, 0));
  EXPECT_GL_ERROR(GL_NO_ERROR, glUniform1f(-1, 0));
  glUseProgram(0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glUniform1f(-1, 0));
}

TEST_F(UniformTest, ArraysIgnoreValuesPastTheirEnd) {
  use_shader("uniform int list[3]; uniform int after;", "list[0], list[1], list[2], after");
  const GLint values[] = {1, 2, 3, 4};
  glUniform1iv(location("list[1]"), 4, values);
  EXPECT_EQ(shade(), (Rgba8{0, 1, 2, 0}));
  EXPECT_EQ(location("list"), location("list[0]"));
  for (const char* name : {"list[3]", "list[01]", "list[]", "list[-1]", "after[0]"}) EXPECT_EQ(location(name), -1);
}

TEST_F(UniformTest, ArraysEndWithTheirLastElementInUse) {
  use_shader("uniform int trimmed[9], indexed[9], initialised[2] = int[2](1, 2);", "indexed[trimmed[3]]");
  EXPECT_EQ(property("trimmed", GL_UNIFORM_SIZE), 4);
  EXPECT_EQ(property("indexed", GL_UNIFORM_SIZE), 9);
  EXPECT_EQ(property("initialised", GL_UNIFORM_SIZE), 2);
}

TEST_F(UniformTest, MatricesTranspose) {
  use_shader("uniform mat2x3 matrix;", "matrix[1], matrix[0].y");
  std::array<float, 6> values = {1, 2, 3, 4, 5, 6};
  glUniformMatrix2x3fv(location("matrix"), 1, GL_TRUE, values.data());
  EXPECT_EQ(shade(), (Rgba8{2, 4, 6, 3}));
  glGetUniformfv(program_, location("matrix"), values.data());
  EXPECT_THAT(values, ElementsAre(1, 3, 5, 2, 4, 6));
}

TEST_F(UniformTest, DynamicIndicesStayInsideTheirArray) {
  use_shader("struct Light { float unused; vec4 tint; }; uniform Light lights[2]; uniform int which;",
             "lights[which].tint");
  EXPECT_EQ(location("lights[1].unused"), -1);
  glUniform4f(location("lights[1].tint"), 1, 2, 3, 4);
  for (const GLint which : {1, 2, 1 << 30, -1}) {
    glUniform1i(location("which"), which);
    EXPECT_EQ(shade(), (Rgba8{1, 2, 3, 4})) << which;
  }
}

TEST_F(UniformTest, EachPixelReadsItsOwnVectorUpToTheBuffersLastByte) {
  use_fragment_shader(R"(
      layout(std140) uniform Block { uvec2 pairs[16]; uvec3 triples[16]; };
      out vec4 colour;
      void main() {
        ivec2 pixel = ivec2(gl_FragCoord.xy);
        colour = vec4(triples[pixel.x].zx, pairs[pixel.y].yx) / 255.0;
      })");
  std::vector<GLuint> words(2 * 16 * 4 - 1);
  std::iota(words.begin(), words.end(), 0);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, make_buffer(GL_UNIFORM_BUFFER, words));
  fill_viewport();
  for (const auto& [x, y] : {std::pair<uint8_t, uint8_t>{0, 0}, {5, 10}, {15, 15}}) {
    const auto word = [](int vector, int component) { return static_cast<uint8_t>(4 * vector + component); };
    EXPECT_EQ(read_pixel(x, y), (Rgba8{word(16 + x, 2), word(16 + x, 0), word(y, 1), word(y, 0)}));
  }
}

TEST_F(UniformTest, OldShadersIndexSamplersDynamically) {
  program_ = use_fragment_shader(R"(#version 120
      uniform sampler2D images[2]; uniform int which;
      void main() { gl_FragColor = texture2D(images[which], vec2(0.5)); })");
  const Rgba8 colours[] = {red, green};
  for (GLint unit = 0; unit < 2; ++unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &colours[unit]);
  }
  glUniform1i(location("images[0]"), 1);
  EXPECT_EQ(shade(), green);
  glUniform1i(location("which"), 1);
  EXPECT_EQ(shade(), red);
}

constexpr const char* mixed_block = R"(
    struct Inner { float first; vec3 second; };
    layout(std140) uniform Block {
      float scalar; vec2 pair; vec3 triple; float packed_after; float list[2];
      layout(row_major) mat2x3 rows; Inner inner[2]; bool flag;
    } block;)";

TEST_F(UniformTest, BlocksFollowStd140) {
  use_shader(mixed_block, "block.scalar");
  const std::pair<const char*, GLint> offsets[] = {
      {"Block.pair", 8},  {"Block.triple", 16},           {"Block.packed_after", 28}, {"Block.list", 32},
      {"Block.rows", 64}, {"Block.inner[1].second", 160}, {"Block.flag", 176}};
  for (const auto& [name, offset] : offsets) EXPECT_EQ(property(name, GL_UNIFORM_OFFSET), offset) << name;
  EXPECT_EQ(property("Block.list[0]", GL_UNIFORM_ARRAY_STRIDE), 16);
  EXPECT_EQ(property("Block.rows", GL_UNIFORM_MATRIX_STRIDE), 16);
  EXPECT_EQ(property("Block.rows", GL_UNIFORM_IS_ROW_MAJOR), GL_TRUE);
  EXPECT_EQ(location("Block.scalar"), -1);
  GLint size = 0;
  glGetActiveUniformBlockiv(program_, glGetUniformBlockIndex(program_, "Block"), GL_UNIFORM_BLOCK_DATA_SIZE, &size);
  EXPECT_EQ(size, 192);
}

TEST_F(UniformTest, BlocksReadTheRangeAtTheirBinding) {
  use_shader(mixed_block, "block.list[1], block.rows[1].yz, block.inner[1].second.z");
  std::vector<float> words(256);
  std::iota(words.begin(), words.end(), 0.0f);
  glBindBufferRange(GL_UNIFORM_BUFFER, 5, make_buffer(GL_UNIFORM_BUFFER, words), 64 * sizeof(float), 192);
  EXPECT_EQ(shade(), transparent);
  glUniformBlockBinding(program_, 0, 5);
  EXPECT_EQ(shade(), (Rgba8{64 + 12, 64 + 21, 64 + 25, 64 + 42}));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glUniformBlockBinding(program_, 1, 0));
}

TEST_F(UniformTest, EachBlockOfAnArrayHasItsOwnBinding) {
  use_shader("uniform Block { vec2 pair; } blocks[2];", "blocks[1].pair, blocks[0].pair");
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, make_buffer(GL_UNIFORM_BUFFER, std::vector<float>{1, 2, 0, 0}));
  glBindBufferBase(GL_UNIFORM_BUFFER, 1, make_buffer(GL_UNIFORM_BUFFER, std::vector<float>{3, 4, 0, 0}));
  glUniformBlockBinding(program_, glGetUniformBlockIndex(program_, "Block[1]"), 1);
  EXPECT_EQ(shade(), (Rgba8{3, 4, 1, 2}));
}

TEST_F(UniformTest, BindingQualifiersGiveTheInitialBindings) {
  use_shader(R"(#extension GL_ARB_shading_language_420pack : require
      layout(binding = 3) uniform sampler2D images[2]; layout(binding = 6) uniform Block { vec2 uv; } blocks[2];)",
             "texture(images[1], blocks[1].uv)");
  GLint value = 0;
  glGetUniformiv(program_, location("images[1]"), &value);
  EXPECT_EQ(value, 4);
  glGetActiveUniformBlockiv(program_, glGetUniformBlockIndex(program_, "Block[1]"), GL_UNIFORM_BLOCK_BINDING, &value);
  EXPECT_EQ(value, 7);
}

}  // namespace
}  // namespace tessera::test
