#include "shader/glsl/compiler.h"
#include "repeated_text.h"
#include "small_stack.h"

#include <gmock/gmock.h>

#include <bit>

#include "shader/linker.h"

namespace tessera::shader::glsl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The log of compiling and linking the vertex shaders: empty if all is well.
std::string build(const std::vector<std::string>& sources) {
  std::vector<Ref<const Module>> modules;
  for (const std::string& source : sources) {
    const CompileResult result = compile(Stage::vertex, source);
    if (!result.module) return result.log;
    modules.push_back(result.module);
  }
  LinkLog log;
  link(modules, {}, log);
  return log.text();
}

std::string with_main(const std::string& body, const std::string& globals = "") {
  return "#version 330\nuniform float u;" + globals + "\nvoid main() {\n" + body + "\n}";
}

// ---- Diagnostics ----

TEST(DiagnosticsTest, GiveLineColumnAndCause) {
  EXPECT_EQ(build({with_main("  vec3 v = vec4(1);")}),
            "0:4(12): error: the initializer has type vec4, where vec3 is needed\n");
  EXPECT_EQ(build({with_main("#line 70 3\nfloat f = missing;")}),
            "3:70(11): error: 'missing' is not a declared variable\n");
}

TEST(DiagnosticsTest, NameWhatIsWrong) {
  const std::pair<std::string, std::string> cases[] = {
      {"u = 1.0;", "'u' cannot be changed, because it is a uniform"},
      {"vec2 v; v.z;", "'z' is not a swizzle of a vec2"},
      {"vec2 v; v.xx = v;", "repeats a component"},
      {"float a[2]; a[2];", "the index 2 is out of bounds for float[2]"},
      {"mat3(1) * vec2(1);", "'*' cannot be applied to mat3 and vec2"},
      {"dot(vec2(1), vec3(1));", "no overload fits the call dot(vec2, vec3)"},
      {"if (u) {}", "a condition must be a bool, not float"},
      {"float a[int(u)];", "an array's length must be a constant expression"},
      {"switch (1) { case 1: case 1: break; }", "already has this label"},
      {"float f = 1.0", "expected ';', found '}'"},
      {"float class;", "'class' is a reserved word"},
      {"float \xC3\xA9;", "the byte 0xC3"},
      {"discard;", "only a fragment shader can discard"},
  };
  for (const auto& [body, message] : cases) EXPECT_THAT(build({with_main(body)}), HasSubstr(message));
}

TEST(DiagnosticsTest, SayWhichVersionOrExtensionHasAFeature) {
  EXPECT_THAT(build({"uint a;"}), HasSubstr("'uint' needs #version 130"));
  EXPECT_THAT(build({"int a = 1 << 2;"}), HasSubstr("this operator needs #version 130"));
  EXPECT_THAT(build({"int a = gl_VertexID;"}), HasSubstr("'gl_VertexID' needs #version 130"));
  EXPECT_THAT(build({"#version 150\nlayout(location = 0) in vec4 a;"}),
              HasSubstr("#version 330 or GL_ARB_explicit_attrib_location"));
}

// ---- Constant expressions ----

std::vector<uint64_t> constant_bits(const std::string& type, const std::string& expression) {
  const CompileResult result =
      compile(Stage::vertex, "#version 330\nuniform " + type + " u = " + expression + "; void main() {}");
  EXPECT_EQ(result.log, "");
  if (!result.module) return {};
  LinkLog log;
  return result.module->combine({&result.module, 1}, log)->variables.front().initializer;
}

std::vector<float> constant_floats(const std::string& type, const std::string& expression) {
  std::vector<float> floats;
  for (const uint64_t bits : constant_bits(type, expression))
    floats.push_back(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  return floats;
}

TEST(ConstantTest, IntegersWrapAndKeepTheirSign) {
  EXPECT_THAT(constant_bits("ivec4", "ivec4(-7 / 2, -8 >> 1, 0x7fffffff + 1, 017 % 4)"),
              ElementsAre(-3U, -4U, 1U << 31, 3));
  EXPECT_THAT(constant_bits("uvec2", "uvec2(0xfffffff8u >> 1, uint(3u < 0xffffffffu))"), ElementsAre(0x7ffffffc, 1));
}

TEST(ConstantTest, MatricesAreColumnMajor) {
  EXPECT_THAT(constant_floats("vec2", "mat2(1, 2, 3, 4) * vec2(1, 10)"), ElementsAre(31, 42));
  EXPECT_THAT(constant_floats("vec3", "vec2(1, 10) * mat3x2(1, 2, 3, 4, 5, 6)"), ElementsAre(21, 43, 65));
  EXPECT_THAT(constant_floats("mat3", "mat3(mat2(5))"), ElementsAre(5, 0, 0, 0, 5, 0, 0, 0, 1));
}

TEST(ConstantTest, CoverCallsAggregatesAndChoices) {
  EXPECT_THAT(constant_floats("float", "length(vec2(3, 4)) + float[](1.0, 2.0, 4.0)[2]"), ElementsAre(9));
  EXPECT_THAT(constant_floats("vec2", "int[2](1, 2) == int[2](1, 3) ? vec2(0) : vec3(1, 2, 3).zyx.yx"),
              ElementsAre(2, 3));
}

// ---- Several shaders of one stage ----

TEST(LinkageTest, ShareFunctionsAndGlobals) {
  const std::string user = "float a[]; void fill(); void main() { fill(); gl_Position = vec4(a[3]); }";
  EXPECT_EQ(build({user, "float a[4]; void fill() { a[3] = 1.0; }"}), "");
  EXPECT_THAT(build({user, "float a[3]; void fill() {}"}), HasSubstr("'a' has 3 elements, but is indexed with 3"));
  EXPECT_THAT(build({user, "int a[4]; void fill() {}"}), HasSubstr("'a' is declared as both float[] and int[4]"));
  EXPECT_THAT(build({user}), HasSubstr("fill() is called, but never defined"));
  EXPECT_THAT(build({user, "void main(); void fill() { main(); }"}), HasSubstr("is recursive"));
  EXPECT_THAT(build({"void f() {}"}), HasSubstr("there is no main()"));
}

// ---- Limits ----

using test::chain;
using test::repeat;

// Programs compile shaders on threads with small stacks.
std::string build_on_small_stack(std::string text) {
  test::run_on_small_stack([&] { text = build({text}); });
  return text;
}

TEST(LimitsTest, DeepNestingIsRefused) {
  constexpr int depth = 5000;
  const std::string sources[] = {
      with_main(repeat("(", depth)),
      with_main(repeat("- ", depth)),
      with_main(repeat("sin(", depth)),
      with_main(repeat("vec2(", depth)),
      with_main(repeat("float[", depth)),
      with_main(repeat("{", depth)),
      with_main(repeat("if (u > 0.0) ", depth)),
      with_main(repeat("for (;;) ", depth)),
      with_main(repeat("switch (1) { default: ", depth)),
      with_main("float f;" + repeat("f = ", depth)),
      with_main(repeat("true ? u : ", depth)),
      with_main("vec2 v; v" + repeat(".yx", depth) + ";"),
      with_main("f5000();", "void f0() {}" + chain("void f@() { f$(); }", depth)),
      with_main("f5000(u);",
                "float f0(float x) { return x; }" + chain("float f@(float x) { return -f$(x) + x; }", depth)),
      with_main("", "struct S0 { int i; };" + chain("struct S@ { S$ s; };", depth)),
      repeat("struct {", depth),
      "#if " + repeat("(", depth),
      "#define f(x) x\n" + repeat("f(", 500) + repeat(")", 500),
  };
  for (const std::string& source : sources) {
    EXPECT_THAT(build_on_small_stack(source), HasSubstr("nested more deeply than the limit")) << source.substr(0, 100);
  }
}

TEST(LimitsTest, LongChainsAreNotNesting) {
  EXPECT_EQ(build_on_small_stack(with_main("gl_Position.x = u" + repeat(" + u", 5000) + ";")), "");
  EXPECT_EQ(build_on_small_stack(with_main(chain("if (u == @.0) gl_Position.x = $.0; else ", 500) + ";")), "");
  EXPECT_EQ(
      build_on_small_stack(with_main("switch (int(u)) {" + chain("case @: gl_Position.x = $.0; break;", 500) + "}")),
      "");
  EXPECT_EQ(build_on_small_stack(with_main("M5000;", "\n#define M0 u\n" + chain("#define M@ M$\n", 5000))), "");
}

TEST(LimitsTest, ExponentialGrowthIsRefused) {
  EXPECT_THAT(build({"#define M0 x\n" + chain("#define M@ M$ M$\n", 60) + "M60"}),
              HasSubstr("macros expand to more than the limit"));
  EXPECT_THAT(build({with_main("f60();", "void f0() {}" + chain("void f@() { f$(); f$(); }", 60))}),
              HasSubstr("larger than the limit"));
  EXPECT_THAT(build({"struct S0 { int i; };" + chain("struct S@ { S$ a, b; };", 60)}), HasSubstr("limit"));
  EXPECT_THAT(build({with_main(
                  "", "const int a0[] = int[](0" + repeat(",0", 9999) + ");" + chain("const int a@[] = a$;", 500))}),
              HasSubstr("larger than the limit"));
  EXPECT_THAT(build({"mat4 a[20000];"}), HasSubstr("larger than the limit of 262144 components"));
  EXPECT_THAT(build({"#version 430\nbuffer B { int a[2][1000000]; }; void main() { a[0] = a[1]; }"}),
              HasSubstr("larger than the limit of 262144 components"));
}

}  // namespace
}  // namespace tessera::shader::glsl
