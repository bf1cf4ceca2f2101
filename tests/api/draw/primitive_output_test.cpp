// The viewports, layers and distances that the last stage before the rasteriser gives its primitives.
#include "api/gl_test.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class PrimitiveOutputTest : public Gl46Test {
 protected:
  // Each instance is a triangle over the whole viewport, whose red channel is the instance's number.
  static void use_covering(const std::string& statement) {
    glUseProgram(
        make_program(R"(#version 460
        #extension GL_ARB_shader_viewport_layer_array : require
        flat out int instance;
        void main() {
          instance = gl_InstanceID;
          gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1);)" +
                         statement + "}",
                     "flat in int instance; out vec4 c; void main() { c = vec4(instance / 255.0, 0, 0, 1); }"));
  }
};

TEST_F(PrimitiveOutputTest, EveryViewportGetsItsOwnPrimitives) {
  use_covering("gl_ViewportIndex = gl_InstanceID % 16;");
  for (int index = 0; index < 16; ++index) glViewportIndexedf(index, static_cast<float>(index), 0, 1, 16);
  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 32);
  for (int index = 0; index < 16; ++index) EXPECT_EQ(read_pixel(index, 3).r, 16 + index);
}

TEST_F(PrimitiveOutputTest, ViewportsThatOverlapAreDrawnInOrder) {
  use_covering("gl_ViewportIndex = 1 - gl_InstanceID % 2;");
  glViewportIndexedf(0, 0, 0, 8, 16);
  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 4);
  EXPECT_EQ(read_pixel(7, 0).r, 3);
  EXPECT_EQ(read_pixel(8, 0).r, 2);
}

TEST_F(PrimitiveOutputTest, LayersThatTakeTurnsKeepTheirOwnOrderAndViewport) {
  use_covering("gl_Layer = gl_InstanceID % 3; gl_ViewportIndex = gl_InstanceID % 3;");
  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
  glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_R8, 4, 1, 2);
  glBindFramebuffer(GL_FRAMEBUFFER, generate(glGenFramebuffers));
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
  glViewportIndexedf(1, 0, 0, 2, 1);
  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 30);
  std::array<GLubyte, 8> texels{};
  glGetTexImage(GL_TEXTURE_2D_ARRAY, 0, GL_RED, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_THAT(texels, ElementsAre(27, 27, 27, 27, 28, 28, 0, 0));
}

TEST_F(PrimitiveOutputTest, ACullDistanceDropsOnlyWhatIsWhollyOutside) {
  use_covering("gl_CullDistance[0] = 1; gl_CullDistance[1] = gl_InstanceID == 1 && gl_VertexID == 0 ? 1 : -1;");
  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 3);
  EXPECT_THAT(read_pixels(whole_target), Each(Rgba8{1, 0, 0, 255}));
}

}  // namespace
}  // namespace tessera::test
