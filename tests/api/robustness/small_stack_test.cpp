// What needs the most stack fits the smallest that the driver promises to work on.
#include "small_stack.h"

#include <functional>
#include <random>

#include "api/astc_block.h"
#include "api/legacy_test.h"
#include "api/program_helpers.h"
#include "api/texture_helpers.h"
#include "repeated_text.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;

class SmallStackTest : public LegacyTest {
 protected:
  void run(const std::function<void()>& work) const {
    TestContext::release();
    run_on_small_stack([&] {
      context().make_current();
      work();
      TestContext::release();
    });
    context().make_current();
  }

  // Makes a program of the fragment shader current, or gives the logs.
  static std::string try_to_use(const std::string& text) {
    return use_alone(compile_shader(GL_FRAGMENT_SHADER, "#version 430 compatibility\nuniform float u = 1;\n" + text));
  }

  static Rgba8 drawn() {
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(-1, -1, 1, 1);
    return read_pixel(0, 0);
  }
};

// `x` is 1, though the compiler cannot know it, and `statements` must leave it so.
std::string shader_with(const std::string& statements, const std::string& declarations = "") {
  return declarations + "\nvoid main() { float x = min(gl_FragCoord.x + 1, u); int i = int(x) - 1;\n" + statements +
         "\ngl_FragColor = vec4(0, x, 0, 1); }";
}

std::string nested(const std::string& opening, const std::string& core, const std::string& closing, int depth) {
  return repeat(opening, depth) + core + repeat(closing, depth);
}

std::string (*const nestings[])(int) = {
    [](int n) { return shader_with("x = " + nested("(x * ", "x", ")", n) + ";"); },
    [](int n) { return shader_with("x = " + nested("max(x, ", "x", ")", n) + ";"); },
    [](int n) { return shader_with("x = " + nested("x < 0 ? 0 : (", "x", ")", n) + ";"); },
    [](int n) { return shader_with("x = float(" + nested("x > 0 && (", "x > 0", ")", n) + ");"); },
    [](int n) { return shader_with("int a[2] = int[](i, 1); x += " + nested("a[", "i", "]", n) + ";"); },
    [](int n) { return shader_with(nested("if (x > 0) { x *= u; ", "", "}", n)); },
    [](int n) { return shader_with(nested("do { x *= u; ", "", "} while (x < 0);", n)); },
    [](int n) { return shader_with(nested("switch (i) { case 1: break; default: i *= 2;", "", "}", n)); },
    [](int n) { return shader_with("x = " + nested("F(", "x", ")", n) + ";", "#define F(a) a"); },
    [](int n) {
      return shader_with(
          "x = f" + std::to_string(n) + "(x);",
          "float f0(float x) { return x; }" + chain("float f@(float x) { if (x < 0) return 0; return f$(x) * x; }", n));
    },
    [](int n) {
      return shader_with(
          "x += s" + repeat(".s", n) + ".f;",
          "struct S0 { float f; };" + chain("struct S@ { S$ s; };", n) + "uniform S" + std::to_string(n) + " s;");
    },
    [](int n) { return shader_with("x += a" + repeat("[i]", n) + ";", "uniform float a" + repeat("[1]", n) + ";"); },
};

TEST_F(SmallStackTest, TheDeepestShaderOfEachKindDrawsAndTheNextNamesTheLimit) {
  run([] {
    for (const auto nesting : nestings) {
      SCOPED_TRACE(nesting(2));
      int accepted = 0, refused = 512;
      while (refused - accepted > 1) {
        const int depth = (accepted + refused) / 2;
        (try_to_use(nesting(depth)).empty() ? accepted : refused) = depth;
      }
      EXPECT_GE(accepted, 30);
      EXPECT_EQ(drawn(), green);
      EXPECT_THAT(try_to_use(nesting(refused)), HasSubstr("limit"));
    }
  });
}

TEST_F(SmallStackTest, LengthAndExpansionPastTheirLimitsAreNamed) {
  run([] {
    EXPECT_EQ(try_to_use(shader_with("x = x" + repeat(" * u", 500) + ";")), "");
    EXPECT_EQ(drawn(), green);
    EXPECT_THAT(try_to_use(shader_with("x = x" + repeat("*u", 1 << 20) + ";")), HasSubstr("limit of 2097152"));
    EXPECT_THAT(try_to_use("#define M0 x\n" + chain("#define M@ M$ M$\n", 60) + "M60"), HasSubstr("limit of 2097152"));
    EXPECT_THAT(try_to_use(shader_with("f60();", "void f0() {}" + chain("void f@() { f$(); f$(); }", 60))),
                HasSubstr("limit of 2097152"));
  });
}

TEST_F(SmallStackTest, TheInnermostListDrawsWithADeepShader) {
  const auto depth = static_cast<GLuint>(get_integer(GL_MAX_LIST_NESTING));
  for (GLuint list = 1; list <= depth; ++list) {
    glNewList(list, GL_COMPILE);
    const GLuint next = list + 1;
    list < depth ? glCallLists(1, GL_UNSIGNED_INT, &next) : glRectf(-1, -1, 1, 1);
    glEndList();
  }
  // The draw links the shader again, with the alpha test.
  glEnable(GL_ALPHA_TEST);
  glAlphaFunc(GL_GREATER, 0.5f);
  ASSERT_EQ(try_to_use(shader_with(nested("if (x > 0) ", "x = " + nested("max(x, ", "x", ")", 50) + ";", "", 60))), "");
  run([] {
    glCallList(1);
    EXPECT_EQ(read_pixel(0, 0), green);
  });
}

TEST_F(SmallStackTest, CompressedTexturesAreEncodedAndDecoded) {
  run([] {
    make_texture(GL_TEXTURE_2D);
    std::vector<Rgba8> texels = numbered_texels(24 * 24);
    std::fill(texels.begin(), texels.begin() + 24 * 12, green);
    for (const GLenum format : {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_RGBA8_ETC2_EAC}) {
      glTexImage2D(GL_TEXTURE_2D, 0, format, 24, 24, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
      EXPECT_THAT(get_texels(GL_TEXTURE_2D).at(0), IsNear(green, 8)) << format;
    }
    // The other blocks are noise, of which some is valid.
    std::vector<uint8_t> blocks(green_astc_block.begin(), green_astc_block.end());
    for (std::minstd_rand random; blocks.size() < 16 * 200;) blocks.push_back(static_cast<uint8_t>(random()));
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA_ASTC_12x12_KHR, 12 * 200, 12, 0, blocks.size(),
                           blocks.data());
    EXPECT_EQ(get_texels(GL_TEXTURE_2D).at(0), green);
  });
}

}  // namespace
}  // namespace tessera::test
