#include "shader/glsl/preprocess/preprocessor.h"

#include <gmock/gmock.h>

namespace tessera::shader::glsl {
namespace {

using testing::HasSubstr;

// The tokens with a space between each, or else the error.
std::string preprocess(std::string_view source, const Includes& includes = {}) {
  std::string log;
  try {
    Preprocessor preprocessor(source, Profile::core, log, includes);
    std::string text;
    for (const Token& token : preprocessor.run()) {
      if (!token.is(TokenKind::end)) text.append(text.empty() ? "" : " ").append(token.text);
    }
    return log + text;
  } catch (const Error& error) {
    report(log, error.location, "error", error.cause);
    return log;
  }
}

TEST(PreprocessorTest, EveryKindOfLineEndCountsOnce) {
  for (const std::string end : {"\n", "\r\n", "\r", "\n\r"}) {
    EXPECT_EQ(preprocess("#define A 7" + end + "// comment" + end + end + "A __LINE__"), "7 4");
  }
}

TEST(PreprocessorTest, IgnoresByteOrderMarksAndForeignComments) {
  EXPECT_EQ(preprocess("\xEF\xBB\xBF#version 330\n__VERSION__"), "330");
  EXPECT_EQ(preprocess("#version 330\n\xEF\xBB\xBF#define A 1\nA"), "1");
  EXPECT_EQ(preprocess("#define\xC2\xA0X 1\nX"), "1");
  EXPECT_EQ(preprocess("a /* \xE9t\xE9 */ b // \xE6\x97\xA5\xE6\x9C\xAC\nc"), "a b c");
}

TEST(PreprocessorTest, TheLastLineNeedsNoEnd) {
  EXPECT_EQ(preprocess("#if 1\na\n#endif"), "a");
  EXPECT_EQ(preprocess("a // comment"), "a");
  EXPECT_EQ(preprocess(""), "");
}

TEST(PreprocessorTest, ContinuedLinesKeepTheirNumbers) {
  EXPECT_EQ(preprocess("#define A one \\\r\n tw\\\no\nA __LINE__"), "one two 4");
}

TEST(PreprocessorTest, IncludesLookBesideThemselvesAndThenAlongTheSearchPaths) {
  const NamedStrings strings = {{"/lib/a.h", "#include \"b.h\"\n#include <b.h>\n#define A __LINE__"},
                                {"/lib/b.h", "beside"},
                                {"/app/b.h", "searched"},
                                {"/loop", "#include \"/loop\""}};
  const Includes includes = {&strings, {"/app", "/lib"}};
  const std::string start = "#extension GL_ARB_shading_language_include : require\n";
  EXPECT_EQ(preprocess(start + "#include \"./x/../a.h\"\nA", includes), "beside searched 3");
  EXPECT_THAT(preprocess(start + "#include </a.h>", includes), HasSubstr("there is no named string </a.h>"));
  EXPECT_THAT(preprocess(start + "#include </loop>", includes), HasSubstr("nested more deeply than the limit"));
  EXPECT_THAT(preprocess("#include <b.h>", includes), HasSubstr("needs GL_ARB_shading_language_include"));
}

TEST(PreprocessorTest, RescansReplacementsButNeverRecurses) {
  EXPECT_EQ(preprocess("#define A B + A\n#define B A * 2\nA"), "A * 2 + A");
  EXPECT_EQ(preprocess("#define f(x) x + f(x)\nf(f(1))"), "1 + f ( 1 ) + f ( 1 + f ( 1 ) )");
  EXPECT_EQ(preprocess("#define g(x) [x]\n#define h g\nh(1) g + h"), "[ 1 ] g + g");
}

TEST(PreprocessorTest, ArgumentsSpanLinesAndHoldBracketedCommas) {
  EXPECT_EQ(preprocess("#define f(a, b) b a\nf((1, 2),\n3) f(,)"), "3 ( 1 , 2 )");
}

TEST(PreprocessorTest, PastesArgumentsUnexpanded) {
  const std::string macros = "#define N 3\n#define cat(a, b) a##b\n#define xcat(a, b) cat(a, b)\n";
  EXPECT_EQ(preprocess(macros + "cat(vec, N) xcat(vec, N) cat(, x) cat(+, =)"), "vecN vec3 x +=");
  EXPECT_THAT(preprocess(macros + "cat(+, x)"), HasSubstr("'+' ## 'x' is not one token"));
}

TEST(PreprocessorTest, TakesTheFirstTrueBranchOnly) {
  EXPECT_EQ(preprocess("#if 2 + 3 * 4 == 20\na\n#elif defined(X) || -1 < 0\nb\n#elif 1 / 0\nc\n#else\nd\n#endif"), "b");
  EXPECT_EQ(preprocess("#if 0\n#if 1\na\n#else\n' $ b\n#endif\n#nonsense\n#endif\nc"), "c");
  EXPECT_EQ(preprocess("#if defined X && 4 / X\na\n#endif\nb"), "b");
}

TEST(PreprocessorTest, LineNamesTheNextLineFromVersion330) {
  EXPECT_EQ(preprocess("#version 150\n#line 10 2\n__LINE__ __FILE__"), "11 2");
  EXPECT_EQ(preprocess("#version 330\n#define L 10\n#line L\n__LINE__ __FILE__"), "10 0");
}

TEST(PreprocessorTest, UnknownExtensionsWarnUnlessRequired) {
  EXPECT_EQ(preprocess("#extension GL_X_y : enable\na"), "0:1(12): warning: the extension GL_X_y is not supported\na");
  EXPECT_EQ(preprocess("#extension GL_X_y : require\na"), "0:1(12): error: the extension GL_X_y is not supported\n");
  EXPECT_EQ(preprocess("#extension GL_ARB_draw_instanced : require\nGL_ARB_draw_instanced"), "1");
}

TEST(PreprocessorTest, ErrorsNameTheirCause) {
  EXPECT_EQ(preprocess("\n  #error no  luck"), "0:2(4): error: #error no luck\n");
  EXPECT_THAT(preprocess("a\n#version 330"), HasSubstr("#version must come before"));
  EXPECT_THAT(preprocess("#version 330 es"), HasSubstr("#version 330 es is not supported; the versions are 110,"));
  EXPECT_THAT(preprocess("#ifdef A\n"), HasSubstr("0:1(2): error: this conditional has no #endif"));
  EXPECT_THAT(preprocess("a /* b\n"), HasSubstr("0:1(3): error: this comment is never closed"));
  EXPECT_THAT(preprocess("#define A 1\n#define A 2"), HasSubstr("A is already defined"));
  EXPECT_THAT(preprocess("#define f(a) a\nf(1, 2)"), HasSubstr("takes 1 arguments, not 2"));
  EXPECT_THAT(preprocess("#if 1 % 0\n#endif"), HasSubstr("divides by zero"));
}

}  // namespace
}  // namespace tessera::shader::glsl
