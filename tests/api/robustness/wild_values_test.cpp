// Whatever numbers a program passes or computes, the driver stays inside its own memory and goes on drawing.
#include <bit>
#include <cmath>
#include <random>

#include "api/capture_helpers.h"
#include "api/memory_use.h"
#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr ShaderSource shades_red = {GL_FRAGMENT_SHADER, "out vec4 c; void main() { c = vec4(1, 0, 0, 1); }"};

class WildValuesTest : public Gl46Test {
 protected:
  void expect_to_go_on() {
    glViewport(0, 0, target_size, target_size);
    draw_solid_rect(whole_target, {0, 1, 0, 1});
    EXPECT_THAT(read_pixels(whole_target), Each(green));
  }

  float wild_float() {
    constexpr std::array<float, 12> values = {0,      -0.0f, 1,      -1,       0.5f,      1e-40f,
                                              1e-30f, 3e38f, -3e38f, INFINITY, -INFINITY, NAN};
    const uint32_t bits = random_();
    return bits % 4 == 0 ? std::bit_cast<float>(static_cast<uint32_t>(random_())) : values[bits / 4 % values.size()];
  }

  // Attribute 0 is a vec4 of them.
  void bind_wild_floats(size_t vertices) {
    std::vector<float> values(4 * vertices);
    for (float& value : values) value = wild_float();
    make_buffer(GL_ARRAY_BUFFER, values);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);
  }

  std::mt19937 random_{1};
};

TEST_F(WildValuesTest, PositionsSizesAndDistancesMayBeAnyFloats) {
  glUseProgram(make_program({{GL_VERTEX_SHADER, R"(in vec4 given;
      void main() {
        gl_Position = given;
        gl_PointSize = given.y;
        gl_ClipDistance[0] = given.z;
        gl_CullDistance[0] = given.x;
      })"},
                             shades_red}));
  constexpr GLsizei count = 3000;
  bind_wild_floats(count);
  for (const int samples : {0, 4}) {
    make_target(GL_RGBA8, 100, 70, samples);
    for (int round = 0; round < 24; ++round) {
      for (const GLenum capability :
           {GL_PROGRAM_POINT_SIZE, GL_DEPTH_CLAMP, GL_CLIP_DISTANCE0, GL_POLYGON_OFFSET_FILL, GL_LINE_SMOOTH}) {
        (random_() % 2 == 0 ? glEnable : glDisable)(capability);
      }
      glPolygonMode(GL_FRONT_AND_BACK, GL_POINT + round % 3);
      glPolygonOffset(wild_float(), wild_float());
      glViewportIndexedf(0, wild_float(), wild_float(), std::abs(wild_float()), std::abs(wild_float()));
      if (round % 2 == 0) glViewport(0, 0, 100, 70);
      glDepthRangef(wild_float(), wild_float());
      for (const GLenum mode : {GL_POINTS, GL_LINE_STRIP, GL_TRIANGLE_STRIP}) glDrawArrays(mode, 0, count);
    }
  }
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glDisable(GL_CLIP_DISTANCE0);
  expect_to_go_on();
}

TEST_F(WildValuesTest, LevelsLayersViewportsAndVertexSubscriptsMayBeAnything) {
  glUseProgram(make_program({{GL_VERTEX_SHADER, "in vec4 given; void main() { gl_Position = given; }"},
                             {GL_TESS_CONTROL_SHADER, R"(layout(vertices = 3) out;
        void main() {
          vec4 wild = gl_in[floatBitsToInt(gl_in[0].gl_Position.x)].gl_Position;
          gl_out[gl_InvocationID].gl_Position = wild;
          barrier();
          gl_TessLevelOuter[floatBitsToInt(wild.y)] = gl_out[floatBitsToInt(wild.z)].gl_Position.x;
          gl_TessLevelOuter = float[](abs(wild.x), abs(wild.y), abs(wild.z), 3);
          gl_TessLevelInner = float[](wild.w, 2);
        })"},
                             {GL_TESS_EVALUATION_SHADER, R"(layout(quads, fractional_even_spacing) in;
        void main() { gl_Position = gl_in[floatBitsToInt(gl_in[1].gl_Position.w)].gl_Position + gl_TessCoord.xyzz; })"},
                             {GL_GEOMETRY_SHADER, R"(layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        void main() {
          for (int i = 0; i < 9; ++i) {
            gl_Position = gl_in[i].gl_Position;
            gl_Layer = gl_ViewportIndex = floatBitsToInt(gl_Position.x);
            EmitVertex();
          }
        })"},
                             shades_red}));
  bind_wild_floats(600);
  glViewportIndexedf(15, 1, 1, 4, 4);
  glDrawArrays(GL_PATCHES, 0, 600);
  expect_to_go_on();
}

TEST_F(WildValuesTest, IndirectParametersStayInsideTheirBuffers) {
  use_capturing({{GL_VERTEX_SHADER, R"(layout(location = 0) in int each; layout(location = 1) in int instanced;
                   out int seen; void main() { seen = each | instanced; })"}},
                {"seen"});
  make_buffer<GLint>(GL_ARRAY_BUFFER, {5, 5, 5});
  for (const GLuint location : {0, 1}) {
    glVertexAttribIPointer(location, 1, GL_INT, 0, nullptr);
    glVertexAttribDivisor(location, location);
    glEnableVertexAttribArray(location);
  }
  make_buffer<GLuint>(GL_ELEMENT_ARRAY_BUFFER, {~0U, 1U << 31, 0});
  make_buffer<GLuint>(GL_DRAW_INDIRECT_BUFFER, {3,       1,   0,   ~0U, ~0U,       // Wild bases.
                                                1 << 30, 1,   2,   0,   1U << 31,  // More indices than there are.
                                                3,       1,   ~0U, 0,   0,         // None of them in the buffer.
                                                ~0U,     ~0U, 0,   0,   0});
  EXPECT_THAT(captured_by(GL_POINTS, 5, [] { glMultiDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_INT, nullptr, 4, 0); }),
              ElementsAre(5, 5, 5, 5, -1));
  make_buffer<GLuint>(GL_DRAW_INDIRECT_BUFFER, {2, 1, ~0U, ~0U});
  EXPECT_THAT(captured_by(GL_POINTS, 3, [] { glDrawArraysIndirect(GL_POINTS, nullptr); }), ElementsAre(5, 5, -1));
}

TEST_F(WildValuesTest, ADrawThatWouldNeverEndIsRefused) {
  use_fragment_shader(shades_red.text);
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, glDrawArraysInstanced(GL_TRIANGLES, 0, INT32_MAX, INT32_MAX));
  EXPECT_THAT(last_message(), testing::HasSubstr("limit"));
  expect_to_go_on();
}

TEST_F(WildValuesTest, ShadersReachOnlyTheRangesThatAreBound) {
  use_capturing({{GL_VERTEX_SHADER, R"(layout(location = 0) in int wild;
                   layout(std430, binding = 0) buffer Stored { int stored[]; };
                   layout(std430, binding = 1) buffer Unbound { int unbound[]; };
                   layout(std140, binding = 0) uniform Block { ivec4 block[1000]; };
                   layout(binding = 0, r32i) uniform iimage2D image;
                   layout(binding = 0) uniform isampler2D texels;
                   uniform int table[3];
                   out int seen;
                   void main() {
                     int own[4] = int[](0, 0, 0, 0);
                     own[wild] = table[wild];
                     seen = stored[wild] | unbound[wild] | block[wild].w | own[wild + 1] | ivec2(0)[wild] |
                            imageAtomicAdd(image, ivec2(wild, -wild), 0) | texelFetch(texels, ivec2(wild), wild).x;
                     stored[wild] = unbound[wild] = 0;
                     imageStore(image, ivec2(0, wild), ivec4(9));
                   })"}},
                {"seen"});
  const std::vector<GLint> wild = {4, -1, 1 << 20, 0x3fff'ffff, INT32_MAX, INT32_MIN + 100, -4};
  make_buffer(GL_ARRAY_BUFFER, wild);
  glVertexAttribIPointer(0, 1, GL_INT, 0, nullptr);
  glEnableVertexAttribArray(0);
  const std::vector<GLint> guarded = {7, 7, 7, 7, 0, 0, 0, 0, 7, 7, 7, 7};
  const GLuint buffer = make_buffer(GL_SHADER_STORAGE_BUFFER, guarded);
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffer, 16, 16);
  glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 16, 16);
  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32I, 2, 2);
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32I);
  EXPECT_THAT(
      captured_by(GL_POINTS, wild.size(), [&] { glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(wild.size())); }),
      Each(0));
  EXPECT_EQ(contents_of(buffer), guarded);
}

TEST_F(WildValuesTest, IntegerDivisionNeverTrapsAndFoldsToWhatItComputes) {
  use_capturing({{GL_VERTEX_SHADER, R"(uniform int zero; out ivec4 run, folded;
                   ivec4 divide(int none) {
                     int least = none - 2147483647 - 1;
                     return ivec4(7 / none, 7 % none, least / (none - 1), least % (none - 1));
                   }
                   void main() { run = divide(zero); folded = divide(0); })"}},
                {"run", "folded"});
  const std::vector<GLint> seen = captured_by(GL_POINTS, 8, [] { glDrawArrays(GL_POINTS, 0, 1); });
  EXPECT_THAT(std::vector(seen.begin(), seen.begin() + 4), testing::ElementsAreArray(&seen[4], 4));
  EXPECT_EQ(seen[2], INT32_MIN);
}

TEST_F(WildValuesTest, SizesWhoseSumsOrProductsWouldOverflowAreRefused) {
  constexpr GLintptr largest = std::numeric_limits<GLintptr>::max();
  make_buffer(GL_PIXEL_UNPACK_BUFFER, nullptr, 4096);
  make_buffer(GL_PIXEL_PACK_BUFFER, nullptr, 4096);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glBufferSubData(GL_PIXEL_PACK_BUFFER, largest, 4, &green));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glMapBufferRange(GL_PIXEL_PACK_BUFFER, 4, largest, GL_MAP_READ_BIT));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glCopyBufferSubData(GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, 4, 4, largest));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glReadPixels(0, 0, 1 << 30, 1 << 30, GL_RGBA, GL_FLOAT, nullptr));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glReadPixels(0, 0, 2, 2, GL_RGBA, GL_FLOAT, reinterpret_cast<void*>(-16)));

  make_texture(GL_TEXTURE_3D);
  EXPECT_GL_ERROR(GL_OUT_OF_MEMORY, glTexStorage3D(GL_TEXTURE_3D, 1, GL_RGBA32F, 2048, 2048, 2048));
  glTexStorage3D(GL_TEXTURE_3D, 1, GL_RGBA32F, 2, 2, 2);
  const auto upload = [](GLint x) { glTexSubImage3D(GL_TEXTURE_3D, 0, x, 0, 0, 2, 2, 2, GL_RGBA, GL_FLOAT, nullptr); };
  EXPECT_GL_ERROR(GL_INVALID_VALUE, upload(INT32_MAX));
  // An image then takes 2^64 bytes.
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 1 << 30);
  glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 1 << 30);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, upload(0));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  expect_to_go_on();
}

TEST_F(WildValuesTest, NewImagesReadAsZeroWhereOldOnesHaveJustBeen) {
  for (const int size : {16, 300}) {
    for (int turn = 0; turn < 3; ++turn) {
      const auto check_and_soil = [&] {
        EXPECT_EQ(std::ranges::count(read_pixels({0, 0, size, size}), transparent), size * size);
        glViewport(0, 0, size, size);
        draw_solid_rect({0, 0, size, size}, {1, 1, 1, 1});
        glFinish();
      };
      const GLuint texture = make_texture(GL_TEXTURE_2D), framebuffer = bind_new_framebuffer();
      glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
      glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
      check_and_soil();
      glDeleteTextures(1, &texture);
      const GLuint renderbuffer = attach_new_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, size, size);
      check_and_soil();
      glDeleteRenderbuffers(1, &renderbuffer);
      glDeleteFramebuffers(1, &framebuffer);
      {
        const TestContext multisampled({.width = size, .height = size, .samples = 4, .share = &context()});
        multisampled.make_current();
        check_and_soil();
      }
      context().make_current();
    }
  }
}

TEST_F(WildValuesTest, AMillionDrawsWithoutAFlushKeepMemoryFlat) {
  const GLuint program = make_program("void main() { gl_Position = vec4(0, 0, 0, 1); }",
                                      "uniform vec4 colour; out vec4 c; void main() { c = colour; }");
  glUseProgram(program);
  const auto draw = [&](int count) {
    for (int index = 0; index < count; ++index) {
      glUniform4f(0, 0, static_cast<float>(index), 0, 1);
      if (index % 16 == 0) glScissor(index % 32, 0, 16, 16);
      glDrawArrays(GL_POINTS, 0, 1);
    }
  };
  size_t growth = 0;
  const auto draw_all = [&] {
    draw(100'000);
    const size_t before = resident_bytes();
    draw(900'000);
    growth = std::max(resident_bytes(), before) - before;
  };
  EXPECT_EQ(counted_by(GL_SAMPLES_PASSED, draw_all), 1'000'000U);
  EXPECT_LT(growth, size_t{40} << 20);
}

}  // namespace
}  // namespace tessera::test
