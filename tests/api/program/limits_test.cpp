// Programs that are as large, and as many, as the driver says that they may be.
#include <malloc.h>

#include <cstdlib>

#include "api/legacy_test.h"
#include "api/program_helpers.h"

namespace tessera::test {
namespace {

using ProgramLimitsTest = Gl46Test;
using ManyProgramsTest = LegacyTest;

// `text` once for each number below `count`, which takes the place of every '$'.
std::string repeat(int count, std::string_view text) {
  std::string result;
  for (int number = 0; number < count; ++number) {
    for (const char letter : text) result += letter == '$' ? std::to_string(number) : std::string(1, letter);
  }
  return result;
}

void expect_green() {
  fill_viewport();
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(ProgramLimitsTest, TheLastUniformLocation) {
  const int last = get_integer(GL_MAX_UNIFORM_LOCATIONS) - 1;
  use_fragment_shader("layout(location = " + std::to_string(last) +
                      ") uniform vec4 u; out vec4 c; void main() { c = u; }");
  glUniform4f(last, 0, 1, 0, 1);
  expect_green();
}

TEST_F(ProgramLimitsTest, EveryVaryingLocation) {
  const int count = get_integer(GL_MAX_VARYING_VECTORS);
  glUseProgram(make_program(repeat(count, "layout(location = $) flat out ivec4 out$;") +
                                "layout(location = 0) in vec4 p; void main() { gl_Position = p;" +
                                repeat(count, "out$ = ivec4($) + ivec4(p.w);") + "}",
                            repeat(count, "layout(location = $) flat in ivec4 in$;") +
                                "out vec4 c; void main() { c = vec4(0, true" + repeat(count, "&& in$ == ivec4($ + 1)") +
                                ", 0, 1); }"));
  expect_green();
}

TEST_F(ProgramLimitsTest, EverySubroutineAndLocation) {
  const int functions = get_integer(GL_MAX_SUBROUTINES);
  const int locations = get_integer(GL_MAX_SUBROUTINE_UNIFORM_LOCATIONS);
  use_fragment_shader(
      "subroutine int F();" + repeat(functions, "layout(index = $) subroutine(F) int f$() { return $; }") +
      "subroutine uniform F u[" + std::to_string(locations) +
      "]; out vec4 c; void main() { c = vec4(0, u[u.length() - 1]() == " + std::to_string(functions - 1) +
      ", 0, 1); }");
  std::vector<GLuint> choices(locations);
  choices.back() = functions - 1;
  glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, locations, choices.data());
  expect_green();
}

// Binds a buffer that holds its own index to each binding.
void bind_numbers(GLenum target, int count) {
  for (int i = 0; i < count; ++i) glBindBufferBase(target, i, make_buffer<int>(target, {i, 0, 0, 0}));
}

TEST_F(ProgramLimitsTest, EveryBlockAndCounterBufferOfEveryStage) {
  const int uniform_blocks = get_integer(GL_MAX_VERTEX_UNIFORM_BLOCKS);
  const int storage_blocks = get_integer(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS);
  const int counter_buffers = get_integer(GL_MAX_VERTEX_ATOMIC_COUNTER_BUFFERS);
  ASSERT_EQ(5 * uniform_blocks, get_integer(GL_MAX_COMBINED_UNIFORM_BLOCKS));
  ASSERT_EQ(5 * storage_blocks, get_integer(GL_MAX_COMBINED_SHADER_STORAGE_BLOCKS));
  bind_numbers(GL_UNIFORM_BUFFER, 5 * uniform_blocks);
  bind_numbers(GL_SHADER_STORAGE_BUFFER, 5 * storage_blocks);
  bind_numbers(GL_ATOMIC_COUNTER_BUFFER, counter_buffers);
  const auto stage = [&](int number, std::string_view rest) {
    const std::string name = std::to_string(number);
    const std::string uniform = std::to_string(number * uniform_blocks) + " + $";
    const std::string storage = std::to_string(number * storage_blocks) + " + $";
    return repeat(uniform_blocks, "layout(binding = " + uniform + ") uniform U" + name + "_$ { int n; } u$;") +
           repeat(storage_blocks, "layout(binding = " + storage + ") buffer S" + name + "_$ { int n; } s$;") +
           repeat(counter_buffers, "layout(binding = $) uniform atomic_uint c$;") +
           "float all_right() { return float(true" + repeat(uniform_blocks, "&& u$.n == " + uniform) +
           repeat(storage_blocks, "&& s$.n == " + storage) + repeat(counter_buffers, "&& atomicCounter(c$) == $") +
           "); }" + std::string(rest);
  };
  glUseProgram(make_program(
      {{GL_VERTEX_SHADER, stage(0, "out float a; void main() { a = all_right(); }")},
       {GL_TESS_CONTROL_SHADER, stage(1, R"(layout(vertices = 1) out; in float a[]; patch out float b; void main() {
          b = a[0] * all_right(); gl_TessLevelOuter = float[](1, 1, 1, 1); })")},
       {GL_TESS_EVALUATION_SHADER,
        stage(2, "layout(isolines) in; patch in float b; out float d; void main() { d = b * all_right(); }")},
       {GL_GEOMETRY_SHADER,
        stage(3, R"(layout(lines) in; layout(points, max_vertices = 1) out; in float d[]; out float e;
          void main() { e = d[0] * all_right(); gl_Position = vec4(1, 1, 0, 16); EmitVertex(); })")},
       {GL_FRAGMENT_SHADER, stage(4, "in float e; out vec4 f; void main() { f = vec4(0, e * all_right(), 0, 1); }")}}));
  glPatchParameteri(GL_PATCH_VERTICES, 1);
  glDrawArrays(GL_PATCHES, 0, 1);
  EXPECT_EQ(read_pixel(8, 8), green);
}

size_t allocated_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

// Each program has code of its own, and goes through a pipeline and through fixed function, which both keep caches.
TEST_F(ManyProgramsTest, MemoryStaysFlat) {
  const char* executor = std::getenv("TESSERA_EXECUTOR");
  if (executor && std::string_view(executor) == "jit") GTEST_SKIP() << "compiling every program would take minutes";
  const GLuint pipeline = generate(glGenProgramPipelines);
  glBindProgramPipeline(pipeline);
  glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT,
                     make_separable({{GL_VERTEX_SHADER, "#version 120\nvoid main() { gl_Position = ftransform(); }"}}));
  glEnable(GL_ALPHA_TEST);
  glAlphaFunc(GL_GREATER, 0.5f);
  const auto draw_programs = [&](int first, int end) {
    for (int number = first; number < end; ++number) {
      const std::string source = "#version 120\nvoid main() { gl_FragColor = vec4(0, gl_FragCoord.x + " +
                                 std::to_string(number + 1) + ".0, 0, 1); }";
      const char* text = source.c_str();
      const GLuint program = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &text);
      glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, program);
      glRectf(-1, -1, 0, 0);
      glDeleteProgram(program);
    }
    EXPECT_EQ(read_pixel(0, 0), green);
    return allocated_bytes();
  };
  const size_t with_full_caches = draw_programs(0, 10'000);
  EXPECT_LT(draw_programs(10'000, 20'000), with_full_caches + (size_t{8} << 20));
}

}  // namespace
}  // namespace tessera::test
