#include "api/gl_test.h"

namespace tessera::test {
namespace {

using BuiltInFunctionTest = GlTest;

struct Case {
  std::string_view arguments;  // Of a vec4 constructor. `one` is 1.0.
  Vec4 expected;
};

constexpr Case cases[] = {
    {"radians(180 * one), degrees(one), mod(-one, 3), fract(-1.25 * one)", {3.141593f, 57.29578f, 2, 0.75f}},
    {"sign(vec2(-3, 0) * one), sign(ivec2(vec2(7, -7) * one))", {-1, 0, 1, -1}},
    {"roundEven(vec2(2.5, -3.5) * one), step(one, vec2(0.5, 1))", {2, -4, 0, 1}},
    {"mix(1e9, 3.0, one), mix(2.0, 4.0, one / 4), mix(vec2(1, 2), vec2(3, 4), bvec2(one, 0))", {3, 2.5f, 3, 2}},
    {"smoothstep(one, 3.0, vec4(0, 1.5, 2, 9))", {0, 0.15625f, 0.5f, 1}},
    {"clamp(uvec2(1, 4000000000u), 2u, uint(one * 9)), min(ivec2(-1, 5), int(one))", {2, 9, -1, 1}},
    {"normalize(vec2(3, 4) * one), distance(vec2(one), vec2(4, 5)), length(-one)", {0.6f, 0.8f, 5, 1}},
    {"cross(vec3(one, 2, 3), vec3(4, 5, 6)), dot(vec3(one, 2, 3), vec3(4, 5, 6))", {-3, 6, -3, 32}},
    {"reflect(vec2(one, -2), vec2(0, 1)), faceforward(vec2(one, 2), vec2(1), vec2(1))", {1, 2, -1, -2}},
    {"refract(vec2(0.6, -0.8), vec2(0, 1), one / 0.75), refract(vec2(0.6, -0.8), vec2(0, 1), 2 * one)",
     {0.8f, -0.6f, 0, 0}},
    {"outerProduct(vec3(one, 2, 3), vec2(4, 5))[1], transpose(mat2x3(1, 2, 3, 4, 5, 6) * one)[2].x", {5, 10, 15, 3}},
    {"inverse(mat2(one, 2, 3, 4))", {-2, 1, 1.5f, -0.5f}},
    {"inverse(mat4(2, 0, 1, 0, one, 3, 0, 0, 0, 1, 4, 2, 5, 0, 0, 1)) * vec4(24, 9, 13, 10)", {1, 2, 3, 4}},
    {"determinant(mat3(2, 0, one, 1, 3, 0, 0, 1, 4))", {25, 25, 25, 25}},
    {"any(bvec2(0, one)), all(bvec2(0, one)), equal(not(bvec2(one, 0)), lessThan(vec2(one), vec2(0)))", {1, 0, 1, 0}},
    {"min(sqrt(-one), 2.0), min(2 * one, sqrt(-one)), max(sqrt(-one), one), max(1.0, sqrt(-one))", {2, 2, 1, 1}},
    {"isinf(uintBitsToFloat(0x7f800000u) * one), isnan(one), floatBitsToInt(one) >> 23, 0", {1, 0, 127, 0}},
};

// Each case runs twice: on a uniform, and as a constant expression.
TEST_F(BuiltInFunctionTest, GiveTheValuesOfTheirDefinitions) {
  make_target(GL_RGBA32F, 2, 2);
  for (const Case& call : cases) {
    for (const std::string qualifier : {"uniform", "const"}) {
      use_fragment_shader(qualifier + " float one = 1.0; out vec4 color; void main() {" +
                          (qualifier == "const" ? "const" : "") + " vec4 value = vec4(" + std::string(call.arguments) +
                          "); color = value; }");
      fill_viewport();
      EXPECT_THAT(read_float_pixel(0, 0), IsNear(call.expected, 1e-5f)) << qualifier << ": " << call.arguments;
    }
  }
}

TEST_F(BuiltInFunctionTest, ModfAndDerivatives) {
  make_target(GL_RGBA32F, 2, 2);
  use_fragment_shader(R"(out vec4 color; void main() {
      float slope = 3 * gl_FragCoord.x - 5 * gl_FragCoord.y;
      color.x = modf(slope + 0.25, color.y);
      color.zw = vec2(dFdx(slope), dFdy(slope) * fwidth(slope)); })");
  fill_viewport();
  EXPECT_THAT(read_float_pixel(0, 1), IsNear(Vec4{-0.75f, -5, 3, -40}, 0));
}

TEST_F(BuiltInFunctionTest, TextureFunctionsReachTheTexelThatTheyName) {
  const Rgba8 texels[] = {red, green, blue, white};
  glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &black);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  const std::pair<std::string, Rgba8> lookups[] = {
      {"textureProj(image, vec3(3, 1, 4))", green},
      {"textureProjOffset(image, vec4(1, 1, 9, 4), ivec2(0, 1))", blue},
      {"textureLod(image, vec2(0.25), 1.0)", black},
      {"textureGradOffset(image, vec2(0.25), vec2(0), vec2(0), ivec2(1))", white},
      {"textureGrad(image, vec2(0.25), vec2(0), vec2(0, 1))", black},
      {"texture(image, gl_FragCoord.xy / 2, 1.0)", black},
      {"texelFetchOffset(image, ivec2(1), 0, ivec2(-1, 0))", blue},
      {"vec4(textureSize(image, 1), textureSize(image, 0) - 1)", white},
  };
  for (const auto& [lookup, expected] : lookups) {
    use_fragment_shader("uniform sampler2D image; out vec4 color; void main() { color = " + lookup + "; }");
    fill_viewport();
    EXPECT_EQ(read_pixel(0, 0), expected) << lookup;
  }
}

TEST_F(BuiltInFunctionTest, ExistOnlyInTheirVersionsAndStages) {
  const auto compiles = [](GLenum stage, const std::string& version, const std::string& call) {
    return is_compiled(
        compile_shader(stage, "#version " + version + "\nuniform sampler2D s; void main() {" + call + ";}"));
  };
  EXPECT_TRUE(compiles(GL_VERTEX_SHADER, "140", "inverse(mat2(1))"));
  EXPECT_FALSE(compiles(GL_VERTEX_SHADER, "130", "inverse(mat2(1))"));
  EXPECT_FALSE(compiles(GL_VERTEX_SHADER, "330", "dFdx(1.0)"));
  EXPECT_FALSE(compiles(GL_VERTEX_SHADER, "330", "texture(s, vec2(0), 1.0)"));
  EXPECT_TRUE(compiles(GL_VERTEX_SHADER, "120", "texture2DLod(s, vec2(0), 1.0)"));
  EXPECT_FALSE(compiles(GL_FRAGMENT_SHADER, "120", "texture2DLod(s, vec2(0), 1.0)"));
}

}  // namespace
}  // namespace tessera::test
