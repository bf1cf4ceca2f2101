// The built-in functions of GLSL 4.00 and later, GLSL ES and extensions.
#include "api/gl_test.h"

namespace tessera::test {
namespace {

using LaterBuiltInFunctionTest = Gl46Test;
using Words = std::array<uint32_t, 4>;

const std::string extensions = R"(#version 460 core
    #extension GL_ARB_gpu_shader_int64 : require
    #extension GL_ARB_shader_ballot : require
    #extension GL_AMD_shader_trinary_minmax : require
)";

Words read_words(int x, int y) {
  Words words{};
  glReadPixels(x, y, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, words.data());
  return words;
}

struct Case {
  std::string_view arguments;  // Of a uvec4 constructor. `one` is 1.
  Words expected;
};

constexpr uint32_t all_bits = 0xffffffff;

constexpr Case cases[] = {
    {"bitfieldExtract(0xabcdu * one, 4, 8), bitfieldExtract(0xabcd * one, 12, 4), bitfieldExtract(-one, 32, 0),"
     "bitfieldExtract(uint(-one), 0, 32)",
     {0xbc, 0xfffffffa, 0, all_bits}},
    {"bitfieldInsert(-1, one, 4, 8), bitfieldInsert(5, -one, 0, 32), bitfieldInsert(5, -one, 1, 0), "
     "bitfieldReverse(0x12345678 * one)",
     {0xfffff01f, all_bits, 5, 0x1e6a2c48}},
    {"findLSB(ivec2(0, 40) * one), bitCount(-one), findMSB(uint(-one))", {all_bits, 3, 32, 31}},
    {"findMSB(ivec4(0, -1, -9, 9) * one)", {all_bits, all_bits, 3, 3}},
    {"packUnorm4x8(vec4(-1, 0.2, 1, 2) * one), packSnorm4x8(vec4(-2, 0, 1, 0.5) * one), "
     "packSnorm2x16(vec2(-one, 1)), packHalf2x16(vec2(one, -2))",
     {0xffff3300, 0x407f0081, 0x7fff8001, 0xc0003c00}},
    {"unpackSnorm2x16(0x7fff8000u * one) + 1, unpackUnorm4x8(0x3300u * one).y * 255, unpackHalf2x16(0x45000000u * "
     "one).y",
     {0, 2, 51, 5}},
    {"unpackDouble2x32(sqrt(2.0lf * one)), unpackUint2x32(max(0x100000000ul * one, 7ul))",
     {0x667f3bcd, 0x3ff6a09e, 0, 1}},
    {"floatBitsToUint(ldexp(vec2(0.5, 4) * one, ivec2(128, -128))), unpackDouble2x32(ldexp(0.5lf * one, 1024))",
     {0x7f000000, 0x00800000, 0, 0x7fe00000}},
    {"floatBitsToUint(ldexp(3e38 * one, -255)), floatBitsToUint(ldexp(3e38 * one, -252)) >> 23, "
     "floatBitsToUint(float(packDouble2x32(uvec2(0xe0000000u, 0x380fffffu) * one))), "
     "floatBitsToUint(float(packDouble2x32(uvec2(0xdfffffffu, 0x380fffffu) * one)))",
     {0, 2, 0x00800000, 0}},
    {"dot(dvec2(1e17lf * one, 1), dvec2(0, 3)), determinant(inverse(dmat2(0.25lf * one))), fract(1e12lf * one + 0.5) * "
     "4,"
     "sign(-5l * one)",
     {3, 16, 2, all_bits}},
    {"mid3(one, 9, 4), min3(uint(-one), 9u, 4u), max3(one, -9, 4), mix(3, 4, one > 0)", {4, 4, 4, 4}},
};

// Each case runs twice: on a uniform, and as a constant expression.
TEST_F(LaterBuiltInFunctionTest, GiveTheValuesOfTheirDefinitions) {
  make_target(GL_RGBA32UI, 2, 2);
  for (const Case& call : cases) {
    for (const std::string qualifier : {"uniform", "const"}) {
      use_fragment_shader(extensions + qualifier + " int one = 1; out uvec4 color; void main() {" +
                          (qualifier == "const" ? "const" : "") + " uvec4 value = uvec4(" +
                          std::string(call.arguments) + "); color = value; }");
      fill_viewport();
      EXPECT_EQ(read_words(0, 0), call.expected) << qualifier << ": " << call.arguments;
    }
  }
}

TEST_F(LaterBuiltInFunctionTest, SecondResultsReachTheirArguments) {
  make_target(GL_RGBA32UI, 2, 2);
  const std::pair<std::string, Words> statements[] = {
      {"color.x = uaddCarry(uint(-one), 3u, color.y); color.z = usubBorrow(uint(one), 2u, color.w);",
       {2, 1, all_bits, 1}},
      {"int high, low; imulExtended(-one, 2, high, low); umulExtended(uint(-one), 2u, color.z, color.w);"
       "color.xy = uvec2(high, low);",
       {all_bits, all_bits - 1, 1, all_bits - 1}},
      {"ivec2 e; color.xy = uvec2(frexp(dvec2(24 * one, 0), e) * 8); color.zw = e;", {6, 0, 5, 0}},
  };
  for (const auto& [text, expected] : statements) {
    use_fragment_shader("uniform int one = 1; out uvec4 color; void main() {" + text + "}");
    fill_viewport();
    EXPECT_EQ(read_words(0, 0), expected) << text;
  }
}

TEST_F(LaterBuiltInFunctionTest, DerivativesAndVotesSeeTheQuad) {
  make_target(GL_RGBA32UI, 2, 2);
  use_fragment_shader(extensions + R"(out uvec4 color; void main() {
      const float product = (gl_FragCoord.x + 0.5) * (gl_FragCoord.y + 0.5);
      color.xy = uvec2(dFdxFine(product), dFdxCoarse(product));
      color.z = uint(anyInvocation(product == 4)) + 2 * uint(allInvocations(product > 1));
      color.w = product > 1 ? uint(ballotARB(product < 4)) + 16 * uint(readFirstInvocationARB(product)) : 0; })");
  // One triangle, so that the four pixels are one quad.
  glViewport(0, -12, 16, 16);
  fill_viewport();
  EXPECT_EQ(read_words(1, 1), (Words{2, 1, 1, 0b110 + 16 * 2}));
}

TEST_F(LaterBuiltInFunctionTest, GathersTakeComponentsAndOffsets) {
  std::vector<uint8_t> texels(32);
  for (size_t i = 0; i < texels.size(); ++i) texels[i] = static_cast<uint8_t>(i);
  glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
  glTexStorage2D(GL_TEXTURE_2D, 2, GL_RG8UI, 4, 4);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RG_INTEGER, GL_UNSIGNED_BYTE, texels.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  make_target(GL_RGBA32UI, 2, 2);
  const std::pair<std::string, Words> lookups[] = {
      {"textureGather(image, vec2(0.25))", {8, 10, 2, 0}},
      {"textureGatherOffset(image, vec2(0.25), ivec2(gl_FragCoord.xy * 2), 1)", {19, 21, 13, 11}},
      {"textureGatherOffsets(image, vec2(0.25), ivec2[](ivec2(0), ivec2(3, 0), ivec2(0, 2), ivec2(-1)))",
       {0, 6, 16, 30}},
      {"uvec4(textureQueryLevels(image), textureQueryLod(image, gl_FragCoord.xy * 2), 0)", {2, 1, 3, 0}},
  };
  for (const auto& [lookup, expected] : lookups) {
    use_fragment_shader("uniform usampler2D image; out uvec4 color; void main() { color = " + lookup + "; }");
    fill_viewport();
    EXPECT_EQ(read_words(0, 0), expected) << lookup;
  }
}

TEST_F(LaterBuiltInFunctionTest, ExistOnlyInTheirDialects) {
  const TestContext compatibility({.api = Api::compatibility});
  compatibility.make_current();
  const auto compiles = [](const std::string& version, const std::string& extension, const std::string& call) {
    const std::string directive = extension.empty() ? "" : "#extension " + extension + " : require\n";
    return is_compiled(compile_shader(GL_FRAGMENT_SHADER, "#version " + version + "\n" + directive +
                                                              "uniform sampler2D s; void main() {" + call + ";}"));
  };
  const std::array<std::string, 3> added_by_extensions[] = {
      {"100", "GL_OES_standard_derivatives", "dFdx(1.0)"},
      {"100", "GL_EXT_shader_texture_lod", "texture2DProjGradEXT(s, vec3(1), vec2(0), vec2(0))"},
      {"120", "GL_EXT_gpu_shader4", "texture2DLodOffset(s, vec2(0), 1.0, ivec2(1)); texelFetch2D(s, ivec2(0), 0)"},
      {"150", "GL_ARB_gpu_shader5", "textureGatherOffset(s, vec2(0), ivec2(gl_FragCoord))"},
      {"310 es", "GL_OES_gpu_shader5", "fma(1.0, 2.0, 3.0)"},
      {"330", "GL_ARB_shading_language_packing", "packHalf2x16(vec2(0))"},
  };
  for (const auto& [version, extension, call] : added_by_extensions) {
    EXPECT_TRUE(compiles(version, extension, call)) << call;
    EXPECT_FALSE(compiles(version, "", call)) << call;
  }
  EXPECT_FALSE(compiles("420 core", "", "texture2D(s, vec2(0))"));
  EXPECT_FALSE(compiles("100", "", "min(1, 2)"));
  context().make_current();
}

TEST_F(LaterBuiltInFunctionTest, ArgumentsThatDoNotSuitAreNamed) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"imageStore(picture, ivec2(0), ivec4(0))", "readonly"},
      {"imageAtomicAdd(wide, ivec2(0), 1)", "r32i"},
      {"int local; atomicAdd(local, 1)", "buffer variable"},
      {"interpolateAtCentroid(uv * 2)", "must be an input"},
      {"textureGather(s, uv, 4)", "component 4"},
      {"textureOffset(s, uv, ivec2(uv))", "constant expression"},
  };
  for (const auto& [statement, cause] : mistakes) {
    const GLuint shader = compile_shader(GL_FRAGMENT_SHADER, R"(in vec2 uv; uniform sampler2D s;
        layout(r32i) readonly uniform iimage2D picture; layout(rg32i) uniform iimage2D wide;
        void main() {)" + statement + "; }");
    EXPECT_THAT(shader_log(shader), testing::HasSubstr(cause)) << statement;
  }
}

}  // namespace
}  // namespace tessera::test
