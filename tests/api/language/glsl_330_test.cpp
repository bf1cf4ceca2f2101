#include <bit>

#include "api/gl_test.h"

namespace tessera::test {
namespace {

// Runs fragment shaders over one row of pixels, so that neighbouring lanes take different paths.
class GlslTest : public GlTest {
 protected:
  static constexpr int lanes = 8;

  // `source` defines "int f(int x)". Returns it for each x from 0 to 7.
  static std::vector<int> run(const std::string& source) {
    make_target(GL_RGBA32F, lanes, 1);
    use_fragment_shader(source + "\nout vec4 color; void main() { color = vec4(f(int(gl_FragCoord.x))); }");
    fill_viewport();
    std::vector<int> results;
    for (int x = 0; x < lanes; ++x) results.push_back(static_cast<int>(read_float_pixel(x, 0)[0]));
    return results;
  }
};

using testing::ElementsAre;

TEST_F(GlslTest, JumpsLeaveTheRightConstruct) {
  EXPECT_THAT(run(R"(int f(int x) {
      int sum = 0;
      for (int i = 0; i < x; ++i) {
        if (i == 1) continue;
        do { sum += 10; if (i == 2) break; sum += 1; } while (false);
        if (i == 4) return -sum;
      }
      return sum; })"),
              ElementsAre(0, 11, 11, 21, 32, -43, -43, -43));
}

TEST_F(GlslTest, AProductFusesWithItsSumButEqualProductsCancel) {
  // 4097 squared is odd and above 2^24, so a float loses its last bit.
  EXPECT_THAT(run(R"(int f(int x) {
      float a = 4097.0 + float(x / 8), b = 4097.0 + float(x / 9), square = a * b;
      return int(x == 0 ? a * b - square : x == 1 ? square - a * b : x == 2 ? a * a - b * b : -square + b * a); })"),
              ElementsAre(1, -1, 0, 1, 1, 1, 1, 1));
}

TEST_F(GlslTest, AComputedNanHasTheSameBitsWhereverItIsSeen) {
  make_target(GL_RGBA32F, 1, 1);
  glUseProgram(make_program(R"(
      uniform float zero;
      out float smooth_nan;
      flat out float flat_nan;
      void main() {
        gl_Position = vec4(vec2[](vec2(-0.25), vec2(4, 0), vec2(0, 4))[gl_VertexID], 0, 1);
        smooth_nan = flat_nan = zero / zero;
      })",
                            R"(
      uniform float zero;
      in float smooth_nan;
      flat in float flat_nan;
      out vec4 color;
      void main() { color = vec4(smooth_nan, flat_nan, zero / zero, uintBitsToFloat(0xffc01234u)); })"));
  for (const GLenum mode : {GL_POINTS, GL_TRIANGLES}) {
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(mode, 0, 3);
    EXPECT_THAT((std::bit_cast<std::array<uint32_t, 4>>(read_float_pixel(0, 0))),
                ElementsAre(0x7fc00000, 0x7fc00000, 0x7fc00000, 0xffc01234));
  }
}

TEST_F(GlslTest, SwitchFallsThroughAndSharesItsVariables) {
  EXPECT_THAT(run(R"(int f(int x) {
      int r = 0;
      switch (x) {
        case 1: int t = 5;
        case 2: t += 1; r = t; break;
        default: r = 100;
        case 4: r += 20; if (x == 7) break;
        case 5: case 6: r += 3;
      }
      return r; })"),
              ElementsAre(123, 6, 1, 123, 23, 3, 3, 120));
}

TEST_F(GlslTest, LongElseIfChainsTakeOneArm) {
  EXPECT_THAT(run(R"(int f(int x) {
      int r;
      if (x < 1) r = 9; else if (x < 2) r = 8; else if (x < 3) r = 7; else if (x < 5) r = 6; else if (x < 6) return 5;
      else r = 4;
      return r; })"),
              ElementsAre(9, 8, 7, 6, 6, 5, 4, 4));
}

TEST_F(GlslTest, SkippedOperandsHaveNoEffect) {
  EXPECT_THAT(run(R"(int calls = 0;
      bool count(int weight) { calls += weight; return true; }
      int f(int x) { x > 1 && count(1); x > 3 || count(10); x == 6 ? count(100) : false; return calls; })"),
              ElementsAre(10, 10, 11, 11, 1, 1, 101, 1));
}

TEST_F(GlslTest, ArgumentsAreEvaluatedOnceAndCopied) {
  EXPECT_THAT(run(R"(int add(int a, int b) { a += b; return a; }
      void swap(inout int a, inout int b) { int t = a; a = b; b = t; }
      int f(int x) {
        int i = 0;
        ivec3 v = ivec3(x, 1, 2);
        swap(v[i++], v.z);
        return add(add(v.z, 10 * v.x), add(100 * i, 0)); })"),
              ElementsAre(120, 121, 122, 123, 124, 125, 126, 127));
}

TEST_F(GlslTest, ChangingAParameterLeavesAUniformArgumentAlone) {
  EXPECT_THAT(run(R"(uniform int u[3] = int[](1, 2, 3);
      int read(int a[3], int i) { return a[i]; }
      int change(int a[3], int i) { a[i] *= 10; return a[0] + a[1] + a[2]; }
      int f(int x) { return change(u, x) + 100 * read(u, x); })"),
              ElementsAre(115, 224, 333, 333, 333, 333, 333, 333));
}

TEST_F(GlslTest, IndicesOutOfRangeMeanTheLastElement) {
  for (const std::string length : {"4", "40"}) {
    EXPECT_THAT(run("const int n = " + length + R"(;
        struct S { bool flag; float a[n]; int after; };
        int f(int x) {
          S s;
          s.after = 7;
          s.a[(x - 1) * 1000] = 20.0;
          return int(s.a[n - 1]) + int(s.flag) + s.after; })"),
                ElementsAre(27, 7, 27, 27, 27, 27, 27, 27));
  }
}

TEST_F(GlslTest, ConstantTablesAndSwizzlesTakeComputedIndices) {
  EXPECT_THAT(run(R"(const ivec2 table[10] = ivec2[](ivec2(1, 2), ivec2(3, 4), ivec2(5, 6), ivec2(7, 8), ivec2(9, 10),
                                                    ivec2(0), ivec2(0), ivec2(0), ivec2(0), ivec2(-1, -2));
      int f(int x) { return table[x * x].yx[x & 1]; })"),
              ElementsAre(2, 3, 10, -1, -2, -1, -2, -1));
}

TEST_F(GlslTest, UndefinedValuesAreZero) {
  EXPECT_THAT(run(R"(int maybe(int x, out int never) { if (x == 1) return 5; }
      int f(int x) {
        int sum = 0;
        for (int i = 0; i < 3; ++i) { int fresh; fresh += x; sum += fresh; }
        int unset = 9;
        return maybe(x, unset) + unset + sum; })"),
              ElementsAre(0, 8, 6, 9, 12, 15, 18, 21));
}

TEST_F(GlslTest, Version110WorksInACoreContext) {
  const GLuint program = attach_shaders({
      {GL_VERTEX_SHADER,
       "#version 110\nattribute vec4 p; varying vec2 v; void main() { gl_Position = p; v = vec2(0, 1); }"},
      {GL_FRAGMENT_SHADER,
       "#version 110\nvarying vec2 v; uniform sampler2D s; void main() { gl_FragColor = texture2D(s, v) + v.xyxx; }"},
  });
  glBindAttribLocation(program, 0, "p");
  link_program(program);
  glUseProgram(program);
  fill_viewport();
  EXPECT_EQ(read_pixel(3, 3), green);
}

}  // namespace
}  // namespace tessera::test
