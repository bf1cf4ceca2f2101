#include "api/program_helpers.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;
using BinaryTest = Gl46Test;

std::vector<uint8_t> binary_of(GLuint program) {
  std::vector<uint8_t> binary(program_parameter(program, GL_PROGRAM_BINARY_LENGTH));
  glGetProgramBinary(program, std::ssize(binary), nullptr, nullptr, binary.data());
  return binary;
}

GLuint load(const std::vector<uint8_t>& binary) {
  const GLuint program = glCreateProgram();
  glProgramBinary(program, get_integer(GL_PROGRAM_BINARY_FORMATS), binary.data(), std::ssize(binary));
  return program;
}

TEST_F(BinaryTest, KeepsWhatWasLinkedAndResetsTheUniforms) {
  const GLuint original = attach_shaders({{GL_VERTEX_SHADER, R"(
      layout(location = 0) in vec4 position; in vec4 bound; void main() { gl_Position = position + bound * 1e-9; })"},
                                          {GL_FRAGMENT_SHADER, R"(
      layout(location = 0) uniform vec4 u = vec4(0, 1, 0, 1); out vec4 color; void main() { color = u; })"}});
  glBindAttribLocation(original, 7, "bound");
  link_program(original);
  glBindAttribLocation(original, 9, "bound");
  glProgramUniform4f(original, 0, 1, 0, 0, 1);
  const GLuint loaded = load(binary_of(original));
  EXPECT_EQ(glGetAttribLocation(loaded, "bound"), 7);
  EXPECT_EQ(binary_of(loaded), binary_of(original));
  glUseProgram(loaded);
  fill_viewport();
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(BinaryTest, HoldsTheStringsThatWereIncluded) {
  proc<PFNGLNAMEDSTRINGARBPROC>("glNamedStringARB")(GL_SHADER_INCLUDE_ARB, -1, "/paint/../blue", -1,
                                                    "vec4(0, 0, 1, 1)");
  const std::vector<uint8_t> binary = binary_of(use_fragment_shader(R"(#version 460
      #extension GL_ARB_shading_language_include : require
      out vec4 color; void main() { color =
      #include "/blue"
      ; })"));
  proc<PFNGLDELETENAMEDSTRINGARBPROC>("glDeleteNamedStringARB")(-1, "/blue");
  EXPECT_FALSE(proc<PFNGLISNAMEDSTRINGARBPROC>("glIsNamedStringARB")(-1, "/blue"));
  glUseProgram(load(binary));
  fill_viewport();
  EXPECT_EQ(read_pixel(0, 0), blue);
}

TEST_F(BinaryTest, EveryChangedByteAndEveryCutIsRefused) {
  const std::vector<uint8_t> binary = binary_of(use_fragment_shader("void main() {}"));
  ASSERT_TRUE(is_linked(load(binary)));
  for (size_t i = 0; i < binary.size(); ++i) {
    std::vector<uint8_t> changed = binary;
    changed[i] ^= 1;
    EXPECT_THAT(program_log(load(changed)), HasSubstr("damaged"));
    changed.resize(i);
    EXPECT_FALSE(is_linked(load(changed)));
  }
}

TEST_F(BinaryTest, BadArgumentsAreErrors) {
  const GLuint program = use_fragment_shader("void main() {}");
  std::vector<uint8_t> binary = binary_of(program);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION,
                  glGetProgramBinary(program, std::ssize(binary) - 1, nullptr, nullptr, binary.data()));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glProgramBinary(program, GL_NONE, binary.data(), std::ssize(binary)));
  EXPECT_FALSE(is_linked(program));
  EXPECT_EQ(program_parameter(program, GL_PROGRAM_BINARY_LENGTH), 0);
}

}  // namespace
}  // namespace tessera::test
