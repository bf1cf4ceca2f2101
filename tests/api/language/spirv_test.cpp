#include "api/program_helpers.h"
#include "api/spirv_helpers.h"
#include "random/random_shader.h"
#include "repeated_text.h"
#include "small_stack.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SpirvTest : public Gl46Test {
 protected:
  static constexpr ShaderSource vertex = {GL_VERTEX_SHADER, R"(
      layout(location = 0) in vec4 position; layout(location = 1) in vec2 corner; layout(location = 3) out vec2 uv;
      void main() { gl_Position = position; uv = corner; })"};

  // Runs one work group of the current program, with a storage buffer of zeros at binding 0.
  static std::vector<uint32_t> run_group(size_t word_count) {
    std::vector<uint32_t> words(word_count);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, make_buffer(GL_SHADER_STORAGE_BUFFER, words));
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, static_cast<GLsizeiptr>(4 * word_count), words.data());
    return words;
  }

  static std::string use_compute(const SpirvWords& words) {
    const GLuint shader = load_spirv(GL_COMPUTE_SHADER, words);
    specialize_shader(shader, "main");
    return use_alone(shader);
  }
};

const std::string specialised_source = R"(#version 460
    layout(local_size_x_id = 7) in;
    layout(constant_id = 1) const int count = 1;
    layout(constant_id = 2) const float scale = 1.0;
    layout(constant_id = 3) const bool doubles = false;
    layout(binding = 0, std430) buffer Results { uint results[]; };
    void main() {
      uint table[count * 2 + 1];
      results[gl_LocalInvocationIndex] = uint(table.length() * scale) * (doubles ? 2 : 1) + results.length();
    })";

TEST_F(SpirvTest, SpecialisationSetsConstantsLengthsAndTheGroupSize) {
  const SpirvWords words = spirv_from_glsl(GL_COMPUTE_SHADER, specialised_source);
  ASSERT_EQ(use_compute(words), "");
  EXPECT_THAT(run_group(3), ElementsAre(6, 0, 0));

  const GLuint shader = load_spirv(GL_COMPUTE_SHADER, words);
  const GLuint ids[] = {1, 2, 3, 7};
  const GLuint values[] = {2, 0x41200000 /* 10.0f */, 1, 2};
  specialize_shader(shader, "main", 4, ids, values);
  ASSERT_EQ(use_alone(shader), "");
  EXPECT_THAT(run_group(3), ElementsAre(103, 103, 0));
}

TEST_F(SpirvTest, ShaderStateAndErrors) {
  const SpirvWords words = spirv_from_glsl(GL_COMPUTE_SHADER, specialised_source);
  const auto parameter = [](GLuint shader, GLenum name) {
    GLint value = -1;
    glGetShaderiv(shader, name, &value);
    return value;
  };
  const GLuint shader = compile_shader(GL_COMPUTE_SHADER, "layout(local_size_x = 1) in; void main() {}");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, specialize_shader(shader, "main"));
  EXPECT_GL_ERROR(GL_INVALID_ENUM, glShaderBinary(1, &shader, GL_NONE, words.data(), 20));
  EXPECT_GL_ERROR(GL_INVALID_VALUE,
                  glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, "void main() {  }    ", 20));
  EXPECT_THAT(last_message(), HasSubstr("magic number"));
  EXPECT_TRUE(is_compiled(shader));

  glShaderBinary(1, &shader, GL_SHADER_BINARY_FORMAT_SPIR_V, words.data(), static_cast<GLsizei>(4 * words.size()));
  EXPECT_EQ(parameter(shader, GL_SPIR_V_BINARY), GL_TRUE);
  EXPECT_EQ(parameter(shader, GL_SHADER_SOURCE_LENGTH), 0);
  EXPECT_FALSE(is_compiled(shader));
  const GLuint unknown = 99;
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glCompileShader(shader));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, specialize_shader(shader, "other"));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, specialize_shader(shader, "main", 1, &unknown, &unknown));
  EXPECT_GL_ERROR(GL_NO_ERROR, specialize_shader(shader, "main"));
  EXPECT_TRUE(is_compiled(shader));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, specialize_shader(shader, "main"));

  const char* source = "";
  glShaderSource(shader, 1, &source, nullptr);
  EXPECT_EQ(parameter(shader, GL_SPIR_V_BINARY), GL_FALSE);
}

TEST_F(SpirvTest, DoesNotLinkWithGlsl) {
  const GLuint program = use_spirv_program({vertex});
  glAttachShader(program, compile_shader(GL_FRAGMENT_SHADER, "void main() {}"));
  glLinkProgram(program);
  EXPECT_FALSE(is_linked(program));
  EXPECT_THAT(program_log(program), HasSubstr("SPIR-V"));
}

TEST_F(SpirvTest, SamplesDiscardsAndReadsUniformsByLocation) {
  const Rgba8 texels[] = {red, green, blue, white};
  glActiveTexture(GL_TEXTURE2);
  glBindTexture(GL_TEXTURE_2D, generate(glGenTextures));
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  use_spirv_program({vertex, {GL_FRAGMENT_SHADER, R"(
      layout(location = 3) in vec2 where; layout(location = 0) out vec4 color;
      layout(binding = 2) uniform sampler2D image; layout(location = 5) uniform float divisor;
      void main() {
        if (where.x > 0.5 && where.y > 0.5) discard;
        color = textureProj(image, vec3(where * 4, divisor)) * textureGather(image, vec2(0.5), 3).x;
      })"}});
  glUniform1f(5, 4);
  fill_viewport();
  EXPECT_EQ(read_pixel(1, 1), red);
  EXPECT_EQ(read_pixel(14, 1), green);
  EXPECT_EQ(read_pixel(1, 14), blue);
  EXPECT_EQ(read_pixel(14, 14), transparent);
}

TEST_F(SpirvTest, RunsEveryStageOfThePipeline) {
  use_spirv_program({
      {GL_VERTEX_SHADER, "layout(location = 0) out float a; void main() { a = 0.25; gl_Position = vec4(0, 0, 0, 1); }"},
      {GL_TESS_CONTROL_SHADER, R"(layout(vertices = 2) out;
          layout(location = 0) in float a[]; layout(location = 0) out float b[]; layout(location = 1) patch out float sum;
          void main() {
            b[gl_InvocationID] = a[0] * (gl_InvocationID + 1);
            gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;
            barrier();
            sum = b[0] + b[1];
            gl_TessLevelOuter = float[](1, 1, 1, 1);
            gl_TessLevelInner = float[](1, 1);
          })"},
      {GL_TESS_EVALUATION_SHADER, R"(layout(quads) in;
          layout(location = 0) in float b[]; layout(location = 1) patch in float sum;
          layout(location = 0) out Shade { vec2 c; };
          void main() { c = vec2(b[1], sum); gl_Position = gl_in[1].gl_Position + vec4(gl_TessCoord.xy * 2 - 1, 0, 0); })"},
      {GL_GEOMETRY_SHADER, R"(layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
          layout(location = 0) in Shade { vec2 c; } shades[]; layout(location = 0) out vec4 d;
          void main() {
            for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position; d = vec4(shades[i].c, 0, 1); EmitVertex(); }
          })"},
      {GL_FRAGMENT_SHADER,
       "layout(location = 0) in vec4 d; layout(location = 0) out vec4 color; void main() { color = d; }"},
  });
  glPatchParameteri(GL_PATCH_VERTICES, 1);
  glDrawArrays(GL_PATCHES, 0, 1);
  EXPECT_THAT(read_pixels(whole_target), testing::Each(IsNear(Rgba8{128, 191, 0, 255})));
}

TEST_F(SpirvTest, SharedMemoryImagesAndAtomics) {
  const GLuint texture = generate(glGenTextures);
  const GLint start = 100;
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32I, 1, 1);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RED_INTEGER, GL_INT, &start);
  glBindImageTexture(1, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32I);
  glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, make_buffer(GL_ATOMIC_COUNTER_BUFFER, std::vector<GLuint>{0, 20}));
  use_spirv_program({{GL_COMPUTE_SHADER, R"(layout(local_size_x = 8) in;
      layout(binding = 0, std430) buffer Results { uint total; int lowest; int texel; uint count; };
      layout(binding = 1, r32i) uniform iimage2D image;
      layout(binding = 0, offset = 4) uniform atomic_uint counter;
      shared uint squares[8];
      void main() {
        const uint i = gl_LocalInvocationIndex;
        squares[i] = i * i;
        imageAtomicAdd(image, ivec2(0), 2);
        atomicCounterDecrement(counter);
        memoryBarrier();
        barrier();
        atomicAdd(total, squares[7 - i]);
        atomicMin(lowest, 3 - int(i));
        texel = imageLoad(image, imageSize(image) - 1).x;
        count = atomicCounter(counter);
      })"}});
  EXPECT_THAT(run_group(4), ElementsAre(140, static_cast<uint32_t>(-4), 116, 12));
}

TEST_F(SpirvTest, RandomProgramsGiveWhatTheirGlslGives) {
  for (uint64_t seed = 0; seed < (std::getenv("TESSERA_LONG_TESTS") ? 200 : 6); ++seed) {
    Random random(seed);
    const std::string source = random_shader_prelude + random_shader(random, ShaderContent::integers) + R"(
        layout(local_size_x = 64) in;
        layout(binding = 0, std430) buffer Results { uvec4 results[]; };
        void main() {
          run(vec4(gl_LocalInvocationIndex * uvec4(1, 5, 11, 3) & 63u) / 64);
          results[gl_LocalInvocationIndex] = digest();
        })";
    glUseProgram(make_program({{GL_COMPUTE_SHADER, source}}));
    glUniform4i(0, 3, -8, 21, 4);
    const std::vector<uint32_t> expected = run_group(256);
    for (const bool optimised : {false, true}) {
      use_spirv_program({{GL_COMPUTE_SHADER, source}}, optimised);
      glUniform4i(0, 3, -8, 21, 4);
      ASSERT_EQ(run_group(256), expected) << "seed " << seed << (optimised ? ", optimised\n" : "\n") << source;
    }
  }
}

// Each makes a vec4 of the vectors x, y and z, and the integer vectors i and u.
// clang-format off
constexpr std::string_view function_calls[] = {
    "round(y)", "roundEven(y)", "trunc(y)", "abs(y)", "sign(y)", "floor(y)", "ceil(y)", "fract(y)", "radians(y)",
    "degrees(y)", "sin(y)", "cos(y)", "tan(y)", "asin(x)", "acos(x)", "atan(y)", "atan(y, x)", "sinh(y)", "cosh(y)",
    "tanh(y)", "asinh(y)", "acosh(z)", "atanh(x)", "pow(z, y)", "exp(y)", "log(z)", "exp2(y)", "log2(z)", "sqrt(z)",
    "inversesqrt(z)", "mod(y, x)", "min(x, y)", "max(x, y)", "clamp(y, x, z)", "mix(y, z, x)", "step(x, y)",
    "smoothstep(y, z, x)", "fma(x, y, z)", "x * y - z", "z - x * y", "modf(y, w) / w", "frexp(y, e) / e", "ldexp(x, i)",
    "determinant(mat2(y))", "inverse(mat2(y))", "transpose(mat2(y))", "mat2(x) * mat2(y)",
    "x.xy * mat2(y), mat2(y) * x.xy",
    "outerProduct(x.xy, y.xy)", "length(y), distance(x, y), dot(x, y), 0", "cross(x.xyz, y.xyz), 0", "normalize(y)",
    "faceforward(x, y, z)", "reflect(x, y)", "refract(x, y, 0.5)", "unpackSnorm4x8(packSnorm4x8(y))",
    "unpackUnorm4x8(packUnorm4x8(y))", "unpackSnorm2x16(packSnorm2x16(y.xy)), unpackUnorm2x16(packUnorm2x16(x.xy))",
    "unpackHalf2x16(packHalf2x16(x.xy)), unpackDouble2x32(packDouble2x32(u.xy) * 3)", "sqrt(dvec4(z))", "ivec4(y)",
    "uvec4(z)", "abs(i) * sign(i)", "min(i, 1)", "min(u, 1)", "max(i, 1)", "max(u, 1)", "clamp(i, -1, 2)",
    "clamp(u, 1, 2)", "findMSB(i)", "findMSB(u)", "i >> 1", "u >> 1", "i / 2", "bitfieldExtract(u, 1, 3)",
    "usubBorrow(u, u.yzwx, c) + c * 8", "uaddCarry(u, u, c) % 16 + c", "lessThanEqual(x, y)", "greaterThan(x, y)",
    "notEqual(x, y)", "lessThan(i, i.yzwx)", "greaterThanEqual(u, u.yzwx)", "isnan(sqrt(y))", "isinf(exp(y * 99))",
};
// clang-format on

TEST_F(SpirvTest, FunctionsGiveTheBitsThatTheyGiveInGlsl) {
  std::string source = R"(layout(local_size_x = 1) in;
      layout(binding = 0, std430) buffer Results { vec4 results[]; };
      layout(location = 0) uniform vec4 x = vec4(0.1, 0.3, 0.6, 0.9);
      layout(location = 1) uniform vec4 y = vec4(-2.5, 0.3, 1.75, -0.2);
      layout(location = 2) uniform vec4 z = vec4(1.5, 2, 7, 3);
      layout(location = 3) uniform ivec4 i = ivec4(-5, 3, 0, 9);
      void main() { vec4 w; ivec4 e; uvec4 c, u = uvec4(i); int n = 0;)";
  for (const std::string_view call : function_calls) source += "results[n++] = vec4(" + std::string(call) + ");\n";
  source += "}";
  glUseProgram(make_program({{GL_COMPUTE_SHADER, source}}));
  const std::vector<uint32_t> expected = run_group(4 * std::size(function_calls));
  use_spirv_program({{GL_COMPUTE_SHADER, source}});
  const std::vector<uint32_t> actual = run_group(expected.size());
  for (size_t i = 0; i < expected.size(); ++i) EXPECT_EQ(actual[i], expected[i]) << function_calls[i / 4];
}

// A compute shader whose `body` may store to %out0 and %out1.
std::string assembly(const std::string& body, const std::string& declarations = "") {
  return R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      OpDecorate %Block BufferBlock
      OpMemberDecorate %Block 0 Offset 0
      OpMemberDecorate %Block 1 Offset 4
      OpDecorate %results Binding 0
      %void = OpTypeVoid
      %procedure = OpTypeFunction %void
      %bool = OpTypeBool
      %int = OpTypeInt 32 1
      %Block = OpTypeStruct %int %int
      %BlockPointer = OpTypePointer Uniform %Block
      %IntPointer = OpTypePointer Uniform %int
      %results = OpVariable %BlockPointer Uniform
      %zero = OpConstant %int 0
      %one = OpConstant %int 1
      %five = OpConstant %int 5
      %minus7 = OpConstant %int -7
      )" +
         declarations + R"(
      %main = OpFunction %void None %procedure
      %entry = OpLabel
      %out0 = OpAccessChain %IntPointer %results %zero
      %out1 = OpAccessChain %IntPointer %results %one
      )" +
         body + "\nOpReturn\nOpFunctionEnd";
}

TEST_F(SpirvTest, PhisSwapAndOutliveTheirLoop) {
  ASSERT_EQ(use_compute(spirv_from_assembly(assembly(R"(OpBranch %loop
      %loop = OpLabel
      %a = OpPhi %int %five %entry %b %loop
      %b = OpPhi %int %minus7 %entry %a %loop
      %i = OpPhi %int %zero %entry %next %loop
      %next = OpIAdd %int %i %one
      %more = OpSLessThan %bool %i %five
      OpLoopMerge %done %loop None
      OpBranchConditional %more %loop %done
      %done = OpLabel
      %modulus = OpSMod %int %a %b
      %remainder = OpSRem %int %a %b
      OpStore %out0 %modulus
      OpStore %out1 %remainder)"))),
            "");
  EXPECT_THAT(run_group(2), ElementsAre(3, static_cast<uint32_t>(-2)));
}

TEST_F(SpirvTest, BadModulesAreRefusedWithTheCause) {
  const auto refusal = [](const std::string& text) { return use_compute(spirv_from_assembly(text)); };
  EXPECT_THAT(refusal(assembly("%sum = OpFAdd %int %one %one")), HasSubstr("not valid"));
  EXPECT_THAT(refusal("OpCapability Int16\n" + assembly("")), HasSubstr("capability"));
  EXPECT_THAT(refusal(assembly("%call = OpFunctionCall %void %other\nOpReturn\nOpFunctionEnd\n"
                               "%other = OpFunction %void None %procedure\n%start = OpLabel\n"
                               "%again = OpFunctionCall %void %other")),
              HasSubstr("nested deeper"));
  EXPECT_THAT(refusal(assembly("",
                               "%length = OpConstant %int 2000000000\n%Huge = OpTypeArray %int %length\n"
                               "%zeros = OpConstantNull %Huge")),
              HasSubstr("limit"));
}

TEST_F(SpirvTest, FoldingLargeConstantsCountsAgainstTheLimit) {
  std::string constants =
      "%length = OpConstant %int 250000\n%Large = OpTypeArray %int %length\n%zeros = OpConstantNull %Large\n";
  for (int i = 0; i < 10; ++i)
    constants += "%part" + std::to_string(i) + " = OpSpecConstantOp %int CompositeExtract %zeros 0\n";
  EXPECT_THAT(use_compute(spirv_from_assembly(assembly("", constants))), HasSubstr("limit"));
}

TEST_F(SpirvTest, InterfacesThatGlslCouldNotDeclareAreRefused) {
  const auto refusal = [](const std::string& variable_type, const std::string& decorations) {
    const GLuint shader = load_spirv(GL_FRAGMENT_SHADER, spirv_from_assembly(R"(OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %color
        OpExecutionMode %main OriginLowerLeft
        )" + decorations + R"(
        %void = OpTypeVoid
        %procedure = OpTypeFunction %void
        %float = OpTypeFloat 32
        %Record = OpTypeStruct %float
        %Pointer = OpTypePointer Output )" + variable_type + R"(
        %color = OpVariable %Pointer Output
        %main = OpFunction %void None %procedure
        %entry = OpLabel
        OpReturn
        OpFunctionEnd)"));
    specialize_shader(shader, "main");
    return shader_log(shader);
  };
  const std::string located = "OpDecorate %color Location 0\n";
  EXPECT_EQ(refusal("%float", located), "");
  EXPECT_THAT(refusal("%float", ""), HasSubstr("no Location"));
  EXPECT_THAT(refusal("%Record", located), HasSubstr("does not suit"));
  EXPECT_THAT(refusal("%float", located + "OpDecorate %color Component 9"), HasSubstr("Component"));
  EXPECT_THAT(refusal("%float", "OpDecorate %color BuiltIn PointSize"), HasSubstr("has no output"));
}

std::string nested_calls(int depth) {
  std::string text;
  for (int i = 0; i < depth; ++i) {
    const std::string n = std::to_string(i);
    text += "%call" + n + " = OpFunctionCall %void %f" + n + "\nOpReturn\nOpFunctionEnd\n%f" + n +
            " = OpFunction %void None %procedure\n%start" + n + " = OpLabel\n";
  }
  return assembly(text);
}

std::string nested_selections(int depth) {
  std::string text = "%value = OpLoad %int %out0\n%test = OpIEqual %bool %value %one\n";
  std::string endings;
  for (int i = 0; i < depth; ++i) {
    const std::string n = std::to_string(i);
    text += "OpSelectionMerge %end" + n + " None\nOpBranchConditional %test %then" + n + " %end" + n + "\n%then" + n +
            " = OpLabel\nOpStore %out1 %one\n";
    endings.insert(0, "OpBranch %end" + n + "\n%end" + n + " = OpLabel\n");
  }
  return assembly(text + endings);
}

TEST_F(SpirvTest, NestingUpToTheLimitFitsASmallStack) {
  const SpirvWords modules[] = {spirv_from_assembly(nested_calls(250)), spirv_from_assembly(nested_selections(250)),
                                spirv_from_assembly(nested_selections(1000))};
  TestContext::release();
  run_on_small_stack([&] {
    context().make_current();
    EXPECT_EQ(use_compute(modules[0]), "");
    EXPECT_EQ(use_compute(modules[1]), "");
    EXPECT_THAT(use_compute(modules[2]), HasSubstr("nesting depth"));
    TestContext::release();
  });
  context().make_current();
}

TEST_F(SpirvTest, ChainsFarPastTheLimitsAreRefusedOnASmallStack) {
  constexpr int length = 5000;
  const auto with_variable = [](const std::string& types, int last) {
    return assembly("", "%t0 = OpTypeFloat 32\n" + chain(types, last) + "%p = OpTypePointer Private %t" +
                            std::to_string(last) + "\n%v = OpVariable %p Private\n");
  };
  const std::string texts[] = {
      with_variable("%t@ = OpTypeArray %t$ %one\n", length),
      with_variable("%t@ = OpTypeStruct %t$\n", length),
      with_variable("%a@ = OpTypeArray %t$ %one\n%t@ = OpTypeStruct %a@\n", length),
      with_variable("%t@ = OpTypePointer Private %t$\n", length),
      with_variable("%t@ = OpTypeStruct %t$ %t$\n", 60),
      nested_calls(length),
  };
  for (const std::string& text : texts) {
    const SpirvWords words = spirv_from_assembly(text);
    TestContext::release();
    run_on_small_stack([&] {
      context().make_current();
      EXPECT_THAT(use_compute(words), HasSubstr("limit")) << text.substr(text.size() - 200);
      TestContext::release();
    });
  }
}

TEST_F(SpirvTest, ManyEqualConstantsAreAccepted) {
  EXPECT_EQ(use_compute(spirv_from_assembly(assembly("", chain("%equal@ = OpConstant %int 1\n", 20000)))), "");
}

TEST_F(SpirvTest, DamagedModulesDoNoHarm) {
  const SpirvWords words = spirv_from_glsl(GL_COMPUTE_SHADER, specialised_source);
  Random random(1);
  int refusals = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    SpirvWords damaged = words;
    damaged[i] ^= 1U << random.below(random.pick({4, 32}));
    refusals += !use_compute(damaged).empty();
    damaged.assign(words.begin(), words.begin() + static_cast<ptrdiff_t>(i));
    EXPECT_NE(use_compute(damaged), "") << "cut at word " << i;
    glGetError();
  }
  EXPECT_GT(refusals, words.size() / 2);
}

TEST_F(SpirvTest, TakesTheStreamDecorationsOfOlderCompilers) {
  const GLuint shader = load_spirv(GL_GEOMETRY_SHADER, spirv_from_assembly(R"(
      OpCapability Geometry OpCapability GeometryStreams OpMemoryModel Logical GLSL450
      OpEntryPoint Geometry %main "main" %output
      OpExecutionMode %main InputPoints OpExecutionMode %main OutputPoints OpExecutionMode %main OutputVertices 1
      OpMemberDecorate %block 0 BuiltIn Position OpDecorate %block Block
      OpDecorate %block Stream 0 OpDecorate %output Stream 0
      %void = OpTypeVoid %function = OpTypeFunction %void %float = OpTypeFloat 32 %vec4 = OpTypeVector %float 4
      %block = OpTypeStruct %vec4 %pointer = OpTypePointer Output %block %output = OpVariable %pointer Output
      %main = OpFunction %void None %function %start = OpLabel OpReturn OpFunctionEnd)"));
  specialize_shader(shader, "main");
  EXPECT_TRUE(is_compiled(shader)) << shader_log(shader);
}

TEST_F(SpirvTest, ABlockEndsWithItsLastComponentAndAStructureIsActiveWhole) {
  ASSERT_EQ(use_compute(spirv_from_glsl(GL_COMPUTE_SHADER, R"(#version 460
      layout(local_size_x = 1) in;
      layout(std430, binding = 0) buffer B { float f; layout(row_major) mat3x2 m; };
      struct S { float used, unused; }; layout(location = 0) uniform S s;
      void main() { f = s.used; })")),
            "");
  const GLuint program = get_integer(GL_CURRENT_PROGRAM);
  const GLenum property = GL_BUFFER_DATA_SIZE;
  GLint value = 0;
  glGetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, 0, 1, &property, 1, nullptr, &value);
  EXPECT_EQ(value, 48);
  glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &value);
  EXPECT_EQ(value, 2);
}

}  // namespace
}  // namespace tessera::test
