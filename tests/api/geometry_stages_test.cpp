#include <numeric>

#include "api/capture_helpers.h"
#include "api/memory_use.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr ShaderSource passes_vertex_id = {GL_VERTEX_SHADER, "out int id; void main() { id = gl_VertexID; }"};
constexpr ShaderSource shades_green = {GL_FRAGMENT_SHADER, "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }"};

class TessellationTest : public Gl46Test {
 protected:
  static void set_levels(float level) {
    const Vec4 levels = {level, level, level, level};
    glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, levels.data());
    glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, levels.data());
  }
};

TEST_F(TessellationTest, AQuadCoversEachPixelOnceAtAnyLevel) {
  glUseProgram(make_program({passes_vertex_id,
                             {GL_TESS_EVALUATION_SHADER, R"(layout(quads, fractional_odd_spacing) in;
                               void main() { gl_Position = vec4(2 * gl_TessCoord.xy - 1, 0, 1); })"},
                             shades_green}));
  glEnable(GL_CULL_FACE);
  glPatchParameteri(GL_PATCH_VERTICES, 1);
  for (const float level : {1.0f, 2.5f, 17.0f, 64.0f}) {
    set_levels(level);
    glClear(GL_COLOR_BUFFER_BIT);
    EXPECT_EQ(counted_by(GL_SAMPLES_PASSED, [] { glDrawArrays(GL_PATCHES, 0, 1); }), 256U);
    EXPECT_THAT(read_pixels(whole_target), Each(green));
  }
}

TEST_F(TessellationTest, ControlInvocationsShareTheLargestPatchAcrossABarrier) {
  use_capturing({passes_vertex_id,
                 {GL_TESS_CONTROL_SHADER, R"(layout(vertices = 32) out;
                   in int id[]; out int copy[]; patch out int sum;
                   void main() {
                     copy[gl_InvocationID] = id[gl_PatchVerticesIn - 1 - gl_InvocationID];
                     barrier();
                     int total = 0;
                     for (int i = 0; i < 32; ++i) total += copy[i];
                     sum = total;
                     gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = 1;
                   })"},
                 {GL_TESS_EVALUATION_SHADER, R"(layout(isolines) in;
                   in int copy[]; patch in int sum; out int seen;
                   void main() { seen = gl_TessCoord.x == 0 ? sum : copy[0] + gl_PrimitiveID; })"}},
                {"seen"});
  glPatchParameteri(GL_PATCH_VERTICES, get_integer(GL_MAX_PATCH_VERTICES));
  constexpr int patches = 3000;
  const std::vector<GLint> seen = captured_by(GL_LINES, 2 * patches, [] { glDrawArrays(GL_PATCHES, 0, 32 * patches); });
  for (int patch = 0; patch < patches; ++patch) {
    ASSERT_EQ(seen[2 * patch], 32 * 32 * patch + 31 * 16);
    ASSERT_EQ(seen[2 * patch + 1], 33 * patch + 31);
  }
}

TEST_F(TessellationTest, PatchesOfMixedSizesKeepTheirOrder) {
  use_capturing({passes_vertex_id,
                 {GL_TESS_CONTROL_SHADER, R"(layout(vertices = 1) out;
                   void main() { gl_TessLevelOuter[0] = gl_PrimitiveID % 65; gl_TessLevelOuter[1] = 1; })"},
                 {GL_TESS_EVALUATION_SHADER,
                  "layout(isolines, point_mode) in; out int seen; void main() { seen = gl_PrimitiveID; }"}},
                {"seen"});
  glPatchParameteri(GL_PATCH_VERTICES, 2);
  std::vector<GLint> expected;
  for (int patch = 0; patch < 2 * 1300; ++patch) expected.insert(expected.end(), 2 * (patch % 65), patch % 1300);
  EXPECT_EQ(captured_by(GL_POINTS, expected.size(), [] { glDrawArraysInstanced(GL_PATCHES, 0, 2601, 2); }), expected);
}

TEST_F(TessellationTest, OnePatchAmplifiesIntoMillionsOfVerticesInBoundedMemory) {
  glUseProgram(make_program({passes_vertex_id,
                             {GL_TESS_EVALUATION_SHADER, R"(layout(quads, point_mode) in;
                               void main() { gl_Position = vec4(1.9 * gl_TessCoord.xy - 0.95, 0, 1); })"},
                             {GL_GEOMETRY_SHADER, R"(layout(points, invocations = 32) in;
                               layout(points, max_vertices = 64) out;
                               void main() {
                                 for (int i = 0; i < 64; ++i) { gl_Position = gl_in[0].gl_Position; EmitVertex(); }
                               })"},
                             shades_green}));
  glPatchParameteri(GL_PATCH_VERTICES, 1);
  set_levels(static_cast<float>(get_integer(GL_MAX_TESS_GEN_LEVEL)));
  const size_t before = resident_bytes();
  EXPECT_EQ(counted_by(GL_SAMPLES_PASSED, [] { glDrawArrays(GL_PATCHES, 0, 1); }), 65U * 65 * 32 * 64);
  EXPECT_LT(resident_bytes(), before + (size_t{100} << 20));
}

TEST_F(TessellationTest, PatchesAndTessellationNeedEachOther) {
  glUseProgram(make_program({passes_vertex_id, shades_green}));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_PATCHES, 0, 3));
  glUseProgram(make_program({passes_vertex_id, {GL_TESS_EVALUATION_SHADER, "layout(quads) in; void main() {}"}}));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDrawArrays(GL_TRIANGLES, 0, 3));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glPatchParameteri(GL_PATCH_VERTICES, 0));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glPatchParameteri(GL_PATCH_VERTICES, get_integer(GL_MAX_PATCH_VERTICES) + 1));
}

using GeometryStageTest = Gl46Test;

TEST_F(GeometryStageTest, StripsOfVaryingLengthsComeOutInOrder) {
  use_capturing({passes_vertex_id, {GL_GEOMETRY_SHADER, R"(layout(points, invocations = 3) in;
                   layout(line_strip, max_vertices = 40) out;
                   in int id[]; out int seen;
                   void main() {
                     int item = 3 * id[0] + gl_InvocationID;
                     for (int i = 0; i < item % 41; ++i) {
                       seen = 100 * item + i;
                       EmitVertex();
                       if (i % 7 == 6) EndPrimitive();
                     }
                   })"}},
                {"seen"});
  std::vector<GLint> expected;
  for (int item = 0; item < 3 * 500; ++item) {
    for (int i = 1; i < item % 41; ++i) {
      if (i % 7 != 0) expected.insert(expected.end(), {100 * item + i - 1, 100 * item + i});
    }
  }
  EXPECT_EQ(captured_by(GL_LINES, expected.size(), [] { glDrawArrays(GL_POINTS, 0, 500); }), expected);
}

TEST_F(GeometryStageTest, EveryInvocationMayEmitTheMostVertices) {
  ASSERT_EQ(get_integer(GL_MAX_GEOMETRY_OUTPUT_VERTICES), 1024);
  ASSERT_EQ(get_integer(GL_MAX_GEOMETRY_SHADER_INVOCATIONS), 32);
  use_capturing({passes_vertex_id, {GL_GEOMETRY_SHADER, R"(layout(points, invocations = 32) in;
                   layout(points, max_vertices = 1024) out;
                   in int id[]; out int seen;
                   void main() {
                     for (int i = 0; i < 1024; ++i) { seen = (32 * id[0] + gl_InvocationID) * 1024 + i; EmitVertex(); }
                   })"}},
                {"seen"});
  std::vector<GLint> expected(40 * 32 * 1024);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_TRUE(captured_by(GL_POINTS, expected.size(), [] { glDrawArrays(GL_POINTS, 0, 40); }) == expected);
}

TEST_F(GeometryStageTest, EachStreamFeedsItsOwnBufferAndCounters) {
  use_capturing({passes_vertex_id, {GL_GEOMETRY_SHADER, R"(layout(points) in; layout(points, max_vertices = 2) out;
                   in int id[];
                   layout(stream = 0) out int every;
                   layout(stream = 3) out int odd;
                   void main() {
                     every = id[0];
                     EmitStreamVertex(0);
                     odd = id[0];
                     if (id[0] % 2 == 1) EmitStreamVertex(3);
                   })"}},
                {"every", "gl_NextBuffer", "odd"});
  const GLuint odd = bind_capture_buffer(1, 2);
  const auto draw = [] {
    EXPECT_THAT(captured_by(GL_POINTS, 6, [] { glDrawArrays(GL_POINTS, 0, 6); }), ElementsAre(0, 1, 2, 3, 4, 5));
  };
  EXPECT_EQ(counted_by(GL_PRIMITIVES_GENERATED, draw, 3), 3U);
  EXPECT_EQ(counted_by(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, draw, 3), 2U);
  EXPECT_EQ(counted_by(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, draw, 0), 0U);
  EXPECT_EQ(counted_by(GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, draw, 3), 1U);
  EXPECT_EQ(counted_by(GL_TRANSFORM_FEEDBACK_OVERFLOW, draw), 1U);
  EXPECT_THAT(contents_of(odd), ElementsAre(1, 3));
}

TEST_F(GeometryStageTest, AnOldVertexShaderMayLeaveThePositionToIt) {
  const ShaderSource vertex = {GL_VERTEX_SHADER, "#version 130\nvoid main() {}"};
  const GLuint alone = attach_shaders({vertex});
  glLinkProgram(alone);
  EXPECT_FALSE(is_linked(alone));
  EXPECT_TRUE(is_linked(make_program(
      {vertex, {GL_GEOMETRY_SHADER, "layout(points) in; layout(points, max_vertices = 1) out; void main() {}"}})));
}

using EsPointTest = EsTest;

TEST_F(EsPointTest, AWidePointIsCutAtTheViewportWhereverItsCentreIs) {
  glUseProgram(make_program(
      {{GL_VERTEX_SHADER, "void main() { gl_Position = vec4(1.25, 0, 0, 1); gl_PointSize = 6.0; }"}, shades_green}));
  glViewport(0, 0, 8, 16);
  glDrawArrays(GL_POINTS, 0, 1);
  EXPECT_THAT(read_pixels({5, 8, 4, 1}), ElementsAre(transparent, green, green, transparent));
}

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
