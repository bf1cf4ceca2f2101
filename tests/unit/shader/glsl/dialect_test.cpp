// What each version and extension of the language accepts, and what it says to the rest.
#include <gmock/gmock.h>

#include <bit>

#include "shader/glsl/compiler.h"
#include "shader/link_log.h"

namespace tessera::shader::glsl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Case {
  std::string source;
  std::string error = "";  // A part of the log, or empty if the shader is valid.
};

// Each source follows the prelude, and gets an empty main() unless it has one.
void check(Stage stage, const std::string& prelude, std::initializer_list<Case> cases,
           Profile profile = Profile::core) {
  for (const auto& [source, error] : cases) {
    const bool has_main = source.find("main") != std::string::npos;
    const CompileResult result =
        compile(stage, prelude + "\n" + source + (has_main ? "" : "\nvoid main() {}"), profile);
    LinkLog log;
    if (result.module) result.module->combine({&result.module, 1}, log);
    if (error.empty()) {
      EXPECT_EQ(result.log + log.text(), "") << source;
    } else {
      EXPECT_THAT(result.log + log.text(), HasSubstr(error)) << source;
    }
  }
}

Ref<const Module> combined(Stage stage, const std::string& source) {
  const CompileResult result = compile(stage, source + "\nvoid main() {}");
  EXPECT_EQ(result.log, "");
  LinkLog log;
  return result.module->combine({&result.module, 1}, log);
}

TEST(DialectTest, AnEsContextTakesOnlyGlslEs) {
  check(Stage::vertex, "", {{"#if GL_ES != 1 || __VERSION__ != 100\n#error\n#endif"}}, Profile::es);
  check(Stage::vertex, "#version 330", {{"", "the versions are 100, 300 es, 310 es, 320 es"}}, Profile::es);
  check(Stage::vertex, "#version 300", {{"", "not supported"}});
  check(Stage::compute, "#version 420", {{"", "needs #version 430 or GL_ARB_compute_shader"}});
  check(Stage::geometry, "#version 310 es",
        {{"", "needs #version 320 es"}, {"#extension GL_EXT_geometry_shader : require"}});
}

TEST(DialectTest, AnExtensionHoldsForTheTextThatItWasOnFor) {
  check(Stage::vertex, "#version 330\n#extension GL_ARB_gpu_shader_fp64 : enable",
        {{"double d;\n#extension all : disable"}, {"#extension all : disable\ndouble d;", "needs #version 400"}});
}

TEST(DialectTest, ConvertsImplicitlyOnlyUpwards) {
  check(Stage::vertex, "#version 400\n#extension GL_ARB_gpu_shader_int64 : enable",
        {{"uint a = 1; double b = 1u; dmat2 c = mat2(1); uint64_t d = 1l; double e = 1ul; uint f = 7 % 2u;"},
         {"int a = 1u;", "has type uint"},
         {"float a = 1.0lf;", "has type double"},
         {"float a = 1l;", "has type int64_t"},
         {"void f(int a, float b) {} void f(float a, int b) {} void main() { f(1, 1); }", "more than one overload"}});
  check(Stage::vertex, "#version 330", {{"uint a = 1;", "has type int"}});
  check(Stage::vertex, "#version 320 es",
        {{"float a = 1;", "has type int"}, {"#extension GL_EXT_shader_implicit_conversions : enable\nfloat a = 1;"}});
}

TEST(DialectTest, WideConstantsKeepAllTheirBits) {
  const auto module = combined(Stage::vertex, R"(#version 400
    #extension GL_ARB_gpu_shader_int64 : enable
    uniform dvec4 d = dvec4(1.0lf / 3, 1e300lf, 0.0001e400lf, 1000e-400lf);
    uniform i64vec3 i = i64vec3(1l << 40, -1, 0xffffffffu);)");
  EXPECT_THAT(module->variables[0].initializer,
              ElementsAre(0x3fd5555555555555, std::bit_cast<uint64_t>(1e300), 0x7ff0000000000000, 0));
  EXPECT_THAT(module->variables[1].initializer, ElementsAre(1ULL << 40, ~0ULL, 0xffffffff));
}

TEST(DialectTest, ADoubleCanRoundUpToTheSmallestNormalFloat) {
  const auto module =
      combined(Stage::vertex, "#version 400\nuniform vec2 f = vec2(-1.1754943e-38lf, 1.1754942e-38lf);");
  EXPECT_THAT(module->variables[0].initializer, ElementsAre(0x80800000, 0));
}

TEST(DialectTest, EsNeedsPrecisionsWhereThereIsNoDefault) {
  check(Stage::fragment, "#version 300 es",
        {{"float f;", "needs a precision"},
         {"precision lowp float; float f; int i; uniform sampler2D s;"},
         {"uniform sampler3D s;", "needs a precision"},
         {"void main() { { precision lowp float; float f; } vec2 g; }", "this vec2 needs a precision"},
         {"lowp bool b;", "cannot have the qualifier 'lowp'"}});
  const auto module =
      combined(Stage::fragment, "#version 300 es\nuniform int a; precision highp int; uniform uvec2 b;");
  EXPECT_EQ(module->variables[0].qualifiers.precision, Precision::medium);
  EXPECT_EQ(module->variables[1].qualifiers.precision, Precision::high);
}

TEST(DialectTest, EsIsStricterThanDesktop) {
  check(Stage::vertex, "#version 300 es",
        {{"#if UNKNOWN\n#endif", "'UNKNOWN' is not a macro"},
         {"#define JOIN(a, b) a ## b", "no '##'"},
         {"int a;\n#extension all : warn", "must come before"},
         {"float a[];", "without a length"},
         {"uniform float u; float g = u;", "not constant"},
         {"float sin(int x) { return 0.0; }", "overloading a built-in"},
         {"out int i;", "not 'flat'"},
         {"varying float v;", "'varying' needs"},
         {"layout(STD140) uniform;", "not a layout qualifier"},
         {"void f() { f(); }", "recursive"}});
  check(Stage::vertex, "#version 100",
        {{"float sin(int x) { return 0.0; } void f(int a) { int a; }"},
         {"float f = 1.0f;", "suffix"},
         {"void main() { float a[2], b[2]; a = b; }", "as a whole"}});
  check(Stage::vertex, "#version 320 es",
        {{"layout(location = 1) out B { mat2 a; layout(location = 2) vec4 b; };", "shares a location"}});
}

TEST(DialectTest, AcceptsWhatMesaDoes) {
  check(Stage::fragment, "#version 300 es",
        {{"out lowp vec4 a, b;"},
         {"uniform samplerCube s; void main() { textureCube(s, vec3(1)); }"},
         {"uniform sampler2D s; int texture2D(sampler2D t, lowp vec2 p) { return 1; } void main() { int i = "
          "texture2D(s, vec2(0)); }"}});
  check(Stage::fragment, "#version 110\n#extension GL_ARB_uniform_buffer_object : require",
        {{"uniform B { struct { float f; } s; };"}});
  check(Stage::fragment, "#version 400",
        {{"uniform B { struct { float f; } s; };", "cannot be defined here"},
         {"uniform sampler2D s; const ivec2 far = ivec2(999); void main() { textureGatherOffsets(s, vec2(0), "
          "ivec2[](far, far, far, far)); }"}});
}

TEST(DialectTest, ChecksBuffersAndImages) {
  check(Stage::fragment, "#version 450",
        {{"buffer B { uint big[4000000]; vec4 rest[]; }; void main() { rest[big[7]].x = rest.length(); }"},
         {"buffer B { int a[]; int b; };", "not its block's last member"},
         {"readonly buffer B { int a; }; void main() { a++; }", "readonly"},
         {"buffer B { writeonly int a[]; }; void main() { a[0] = a.length(); }"},
         {"buffer B { writeonly int a; }; void main() { a += 1; }", "writeonly"},
         {"layout(std430) uniform U { int a; };", "only a buffer block"},
         {"layout(std430) buffer B { layout(offset = 4) vec2 a; };", "multiple of 8"},
         {"layout(std140) buffer B { layout(align = 64) int a, b; layout(offset = 64) int c; };", "at least 68"},
         {"uniform image2D i;", "without a format"},
         {"layout(r32i) uniform image2D i;", "does not suit"},
         {"layout(r8) coherent uniform image2D i; void f(image2D p) {} void main() { f(i); }", "memory qualifier"},
         {"shared int s;", "only a compute shader"}});
}

TEST(DialectTest, CountersFollowEachOtherInTheirBinding) {
  const auto module = combined(Stage::fragment, R"(#version 420
    layout(binding = 1, offset = 8) uniform atomic_uint;
    layout(binding = 1) uniform atomic_uint a[2], b;
    layout(binding = 0) uniform atomic_uint c;)");
  std::vector<uint32_t> offsets;
  for (const InterfaceVariable& counter : module->variables) offsets.push_back(*counter.qualifiers.offset);
  EXPECT_THAT(offsets, ElementsAre(8, 16, 0));
  check(Stage::fragment, "#version 420",
        {{"uniform atomic_uint a;", "needs a binding"},
         {"layout(binding = 0) uniform atomic_uint a[2]; layout(binding = 0, offset = 4) uniform atomic_uint b;",
          "overlaps"}});
}

TEST(DialectTest, ChecksLocationsAndCapture) {
  check(Stage::vertex, "#version 440",
        {{"const int base = 2; layout(location = base + 1, component = 2) out double d;"},
         {"layout(location = 0, component = 2) out vec3 v;", "does not fit"},
         {"out B { layout(location = 1) int a; int b; };", "all members or none"},
         {"layout(xfb_offset = 4) out dvec2 d;", "multiple of 8"},
         {"layout(xfb_stride = 16) out; layout(xfb_stride = 32) out float f;", "another xfb_stride"},
         {"layout(xfb_buffer = 1) out B { layout(xfb_buffer = 0) int a; };", "of its block"}});
}

TEST(DialectTest, ChecksTessellationAndCompute) {
  check(Stage::tess_control, "#version 400\nlayout(vertices = 3) out;",
        {{"in float i[]; out float o[]; float a[i.length() == 32 && o.length() == 3 ? 1 : -1];"},
         {"out float o[4];", "each of 3 vertices"},
         {"out float o;", "must be an array"},
         {"out float o[]; void main() { o[0] = 1; }", "gl_InvocationID"},
         {"void main() { if (gl_InvocationID == 0) barrier(); }", "outside any control flow"},
         {"patch in float p;", "cannot have the qualifier 'patch'"}});
  check(Stage::tess_control, "#version 320 es", {{"struct S { int a[2]; }; patch out S s;", "nests arrays"}});
  check(Stage::tess_evaluation, "#version 400", {{"layout(cw) in; layout(ccw) in;", "another vertex order"}});
  check(Stage::compute, "#version 430",
        {{"layout(local_size_y = 4) in; shared int a[gl_WorkGroupSize == uvec3(1, 4, 1) ? 1 : -1];"},
         {"uint a = gl_WorkGroupSize.x;", "not a declared"},
         {"layout(local_size_x = 64, local_size_y = 64) in;", "limit of 1024 invocations"}});
}

TEST(DialectTest, SubroutinesKeepTheirIndicesAndFillTheGaps) {
  const auto module = combined(Stage::vertex, R"(#version 430
    subroutine void T();
    subroutine(T) void a() {}
    layout(index = 0) subroutine(T) void b() {}
    subroutine(T) void c() {})");
  std::vector<uint32_t> indices;
  for (const Subroutine& subroutine : module->subroutines) indices.push_back(subroutine.index);
  EXPECT_THAT(indices, ElementsAre(1, 0, 2));
  check(Stage::vertex, "#version 430\nsubroutine void T(); subroutine uniform T u;",
        {{"subroutine(T) int f() { return 0; }", "does not fit"},
         {"subroutine(T) void f() { u(); }", "recursive"},
         {"void main() { u(); }", "no function has the subroutine type"}});
}

TEST(DialectTest, GpuShader4ReachesVersion110) {
  check(Stage::fragment, "#extension GL_EXT_gpu_shader4 : require",
        {{"flat varying unsigned int id; varying out uvec4 color; void main() { color.x = id << unsigned int(1.5); }"}},
        Profile::compatibility);
}

}  // namespace
}  // namespace tessera::shader::glsl
