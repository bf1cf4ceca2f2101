#include "api/capture_helpers.h"
#include "api/draw/plain_stages.h"
#include "api/memory_use.h"

namespace tessera::test {
namespace {

using testing::Each;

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

}  // namespace
}  // namespace tessera::test
