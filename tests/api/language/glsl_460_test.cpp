// What the language of GLSL 4.60 computes. Each shader leaves its results in a storage buffer.
#include "api/gl_test.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

class LanguageTest : public Gl46Test {
 protected:
  // The shader has `one`, a uniform that hides values from constant folding, and `results`, a buffer of the given type.
  static GLuint use_compute_shader(const std::string& type, const std::string& text) {
    const GLuint program = make_program({{GL_COMPUTE_SHADER,
                                          "#extension GL_ARB_gpu_shader_int64 : enable\n"
                                          "layout(local_size_x = 1) in; uniform int one = 1;"
                                          "layout(std430) buffer Results { " +
                                              type + " results[]; };" + text}});
    glUseProgram(program);
    return program;
  }

  template <class T>
  static std::vector<T> dispatch(std::vector<T> results) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, make_buffer(GL_SHADER_STORAGE_BUFFER, results));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLsizeiptr>(results.size() * sizeof(T)),
                       results.data());
    return results;
  }
};

TEST_F(LanguageTest, DoublesKeepTheirPrecisionInArraysAndTables) {
  use_compute_shader("double", R"(
    struct Cell { bool flag; float narrow; double wide; };
    const double thirds[] = {0, 1.0lf / 3, 2, 3, 4, 5, 6, 7, 8, 9};
    void main() {
      Cell cells[12];
      cells[one] = Cell(true, 0.5, thirds[one]);
      results[0] = cells[one].flag ? cells[one].wide + cells[1].narrow : 0;
      results[1] = (dmat2(one) * dvec2(0, 1e-300lf)).y;
      results[2]++;
    })");
  EXPECT_THAT(dispatch<double>({0, 0, 0x1p40}), ElementsAre(1.0 / 3 + 0.5, 1e-300, 0x1p40 + 1));
}

TEST_F(LanguageTest, WideIntegersExtendByTheirSourcesSign) {
  use_compute_shader("int64_t", R"(
    void main() {
      results[0] = -one;
      results[1] = int64_t(uint(-one));
      results[2] = (int64_t(one) << 62) / -3 % 1000000000000l;
      results[3] = int64_t(~0ul >> one) + (one << 2l);
    })");
  EXPECT_THAT(dispatch(std::vector<int64_t>(4)),
              ElementsAre(-1, 0xffffffff, (int64_t{1} << 62) / -3 % 1000000000000, INT64_MIN + 3));
}

TEST_F(LanguageTest, TheBestOverloadWins) {
  use_compute_shader("int", R"(
    int pick(float x) { return 1; }
    int pick(double x) { return 2; }
    int pair(double a, uint b) { return 3; }
    int pair(double a, double b) { return 4; }
    void main() { results[0] = pick(one); results[1] = pick(1.0lf); results[2] = pair(1.0, 1u); })");
  EXPECT_THAT(dispatch(std::vector<int>(3)), ElementsAre(1, 2, 3));
}

// (1 + 2^-12)^2 has a last term of 2^-24, which only a fused sum keeps.
TEST_F(LanguageTest, PreciseRoundsEachProductThatFeedsIt) {
  use_compute_shader("float", R"(
    float through_result(float a) { return a * a - 1.0; }
    void through_output(float a, out float r) { r = -1.0; r += a * a; }
    void main() {
      float a = 1.0 + one / 4096.0;
      precise float direct = a * a - 1.0;
      float step = a * a - 1.0;
      precise float indirect = step;
      precise float returned = through_result(a);
      precise float written;
      through_output(a, written);
      results[0] = direct; results[1] = indirect; results[2] = returned; results[3] = written;
      results[4] = a * a - 1.0;
    })");
  constexpr float rounded = 0x1p-11F;
  EXPECT_THAT(dispatch(std::vector<float>(5)), ElementsAre(rounded, rounded, rounded, rounded, rounded + 0x1p-24F));
}

TEST_F(LanguageTest, ASwizzleWritesOnlyItsOwnComponentsOfABuffer) {
  use_compute_shader("ivec4", R"(
    void swap(inout ivec2 v) { v = v.yx; }
    void main() { results[0].wy = ivec2(results.length(), 9); swap(results[one].xz); results[1].wy[one] = -1; })");
  EXPECT_THAT(dispatch<int>({1, 2, 3, 4, 5, 6, 7, 8}), ElementsAre(1, 9, 3, 2, 7, -1, 5, 8));
}

TEST_F(LanguageTest, ASubroutineCallEvaluatesItsArgumentsOnce) {
  use_compute_shader("int", R"(
    subroutine int Step(int by, inout int total);
    layout(index = 0) subroutine(Step) int add(int by, inout int total) { total += by; return 100; }
    layout(index = 1) subroutine(Step) int scale(int by, inout int total) { total *= by; return 200; }
    subroutine uniform Step steps[2];
    void main() { int n = 2; results[1] = steps[one](++n, results[0]); results[2] = n; })");
  glUniformSubroutinesuiv(GL_COMPUTE_SHADER, 2, std::array<GLuint, 2>{0, 1}.data());
  EXPECT_THAT(dispatch<int>({5, 0, 0}), ElementsAre(15, 200, 3));
  glUniformSubroutinesuiv(GL_COMPUTE_SHADER, 2, std::array<GLuint, 2>{1, 0}.data());
  EXPECT_THAT(dispatch<int>({5, 0, 0}), ElementsAre(8, 100, 3));
}

TEST_F(LanguageTest, ReadsTheFramebuffersDepthAndStencil) {
  glClearDepth(0.25);
  glClearStencil(7);
  glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  use_fragment_shader(R"(#extension GL_ARM_shader_framebuffer_fetch_depth_stencil : require
    out vec4 color;
    void main() { color = vec4(gl_LastFragDepthARM, gl_LastFragStencilARM / 255.0, 0, 1); })");
  fill_viewport();
  EXPECT_EQ(read_pixel(3, 3), (Rgba8{64, 7, 0, 255}));
}

TEST_F(LanguageTest, MacrosNameOnlyTheExtensionsOfThisApi) {
  const auto has_macro = [](const std::string& name) {
    return is_compiled(compile_shader(GL_VERTEX_SHADER, "#ifndef " + name + "\n#error\n#endif\n"));
  };
  EXPECT_TRUE(has_macro("GL_ARB_gpu_shader_int64"));
  EXPECT_FALSE(has_macro("GL_EXT_gpu_shader4"));
  EXPECT_FALSE(has_macro("GL_OES_standard_derivatives"));
}

TEST_F(LanguageTest, TakesTextAsEditorsSaveIt) {
  use_fragment_shader(
      "\xEF\xBB\xBF#version 460\r\n// Gr\xC3\xBCn\r\n#define GREEN \\\r\n vec4(0, 1, 0, 1)\r\nout vec4 color;\r\n"
      "void main() { color = GREEN; } // \xE7\xB5\x82");
  fill_viewport();
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(LanguageTest, NamedStringsAreSharedAndIncluded) {
  const auto set_string = proc<PFNGLNAMEDSTRINGARBPROC>("glNamedStringARB");
  const auto is_string = proc<PFNGLISNAMEDSTRINGARBPROC>("glIsNamedStringARB");
  const auto delete_string = proc<PFNGLDELETENAMEDSTRINGARBPROC>("glDeleteNamedStringARB");
  set_string(GL_SHADER_INCLUDE_ARB, -1, "/lib/../colors/green", -1, "const vec4 chosen = vec4(0, 1, 0, 1);");
  EXPECT_GL_ERROR(GL_INVALID_VALUE, set_string(GL_SHADER_INCLUDE_ARB, -1, "relative", -1, ""));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, set_string(GL_VERTEX_SHADER, -1, "/a", -1, ""));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  proc<PFNGLCOMPILESHADERINCLUDEARBPROC>("glCompileShaderIncludeARB")(99, 0, nullptr, nullptr));
  const TestContext other({.share = &context()});
  other.make_current();
  EXPECT_TRUE(is_string(-1, "/colors/green"));
  context().make_current();

  const GLuint shader = compile_shader(GL_FRAGMENT_SHADER,
                                       "#extension GL_ARB_shading_language_include : require\n#include <green>\n"
                                       "out vec4 color; void main() { color = chosen; }");
  EXPECT_FALSE(is_compiled(shader));
  const char* const path = "/colors";
  proc<PFNGLCOMPILESHADERINCLUDEARBPROC>("glCompileShaderIncludeARB")(shader, 1, &path, nullptr);
  delete_string(-1, "/colors/green");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, delete_string(-1, "/colors/green"));
  const GLuint program = attach_shaders({{GL_VERTEX_SHADER, plain_vertex_shader}});
  glAttachShader(program, shader);
  link_program(program);

  // The binary outlives the string.
  std::vector<char> binary(1 << 16);
  GLsizei length = 0;
  GLenum format = 0;
  glGetProgramBinary(program, static_cast<GLsizei>(binary.size()), &length, &format, binary.data());
  const GLuint loaded = glCreateProgram();
  glProgramBinary(loaded, format, binary.data(), length);
  glUseProgram(loaded);
  fill_viewport();
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(LanguageTest, StreamsAndStorageBlocksPastTheirLimitsFailAtTheLink) {
  const auto link_log = [](GLenum stage, std::string_view text) {
    const GLuint program = attach_shaders({{GL_VERTEX_SHADER, plain_vertex_shader}, {stage, text}});
    glLinkProgram(program);
    return program_log(program);
  };
  EXPECT_THAT(link_log(GL_GEOMETRY_SHADER, R"(#version 460
      layout(points) in; layout(points, max_vertices = 1) out; void main() { EmitStreamVertex(-1); })"),
              testing::HasSubstr("a stream outside the limits"));
  EXPECT_THAT(link_log(GL_FRAGMENT_SHADER, "#version 460\nbuffer B { vec4 v[8388609]; }; void main() { v[1].x = 1; }"),
              testing::HasSubstr("GL_MAX_SHADER_STORAGE_BLOCK_SIZE"));
}

}  // namespace
}  // namespace tessera::test
