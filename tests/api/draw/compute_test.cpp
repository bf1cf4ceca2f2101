#include <algorithm>
#include <numeric>
#include <string>

#include "api/gl_test.h"

namespace tessera::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using Numbers = std::vector<uint32_t>;

class ComputeTest : public Gl46Test {
 protected:
  // The shader sees the buffer at binding 0 as `uint data[]`.
  static void use_shader(const std::string& text, const std::string& extension = "") {
    const std::string directive = extension.empty() ? "" : "#extension " + extension + " : require\n";
    const std::string source = directive + "layout(std430, binding = 0) buffer Data { uint data[]; };\n" + text;
    glUseProgram(make_program({{GL_COMPUTE_SHADER, source}}));
  }

  static GLuint bind_data(const Numbers& numbers, GLuint binding = 0) {
    const GLuint buffer = make_buffer(GL_SHADER_STORAGE_BUFFER, numbers);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
    return buffer;
  }

  static Numbers read_data(GLuint buffer) {
    GLint size = 0;
    glGetNamedBufferParameteriv(buffer, GL_BUFFER_SIZE, &size);
    Numbers numbers(size / 4);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(buffer, 0, size, numbers.data());
    return numbers;
  }

  static Numbers dispatch(const Numbers& numbers, GLuint groups_x, GLuint groups_y = 1, GLuint groups_z = 1) {
    const GLuint buffer = bind_data(numbers);
    glDispatchCompute(groups_x, groups_y, groups_z);
    return read_data(buffer);
  }

  static Numbers counting(size_t count) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  static GLuint limit(GLenum name, GLuint axis) {
    GLint value = 0;
    glGetIntegeri_v(name, axis, &value);
    return value;
  }
};

std::string local_size(uint32_t x, uint32_t y = 1, uint32_t z = 1) {
  return "layout(local_size_x = " + std::to_string(x) + ", local_size_y = " + std::to_string(y) +
         ", local_size_z = " + std::to_string(z) + ") in;\n";
}

// Adds the invocation's number in the whole grid to its own element, if its ids agree with each other.
constexpr const char* number_invocations = R"(
    void main() {
      uvec3 size = SIZE, grid = gl_NumWorkGroups * size, id = gl_GlobalInvocationID, own = gl_LocalInvocationID;
      uint index = (id.z * grid.y + id.y) * grid.x + id.x;
      if (id == gl_WorkGroupID * size + own && gl_LocalInvocationIndex == (own.z * size.y + own.y) * size.x + own.x) {
        data[index] += index;
      }
    })";

TEST_F(ComputeTest, EveryInvocationRunsOnceForGroupsOfAnyShape) {
  const uint32_t most = get_integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
  const std::array<uint32_t, 3> sizes[] = {{1, 1, 1},
                                           {3, 5, 2},
                                           {8, 8, 1},
                                           {7, 11, 3},
                                           {most, 1, 1},
                                           {1, most, 1},
                                           {1, 1, limit(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 2)}};
  for (const auto& [x, y, z] : sizes) {
    use_shader(local_size(x, y, z) + "#define SIZE gl_WorkGroupSize\n" + number_invocations);
    const size_t count = size_t{x} * y * z * 11 * 3 * 2;
    EXPECT_EQ(dispatch(Numbers(count), 11, 3, 2), counting(count)) << x << "x" << y << "x" << z;
  }
}

TEST_F(ComputeTest, TheLargestCountOfGroupsRunsAlongEachAxis) {
  use_shader(local_size(1) + "#define SIZE gl_WorkGroupSize\n" + number_invocations);
  for (GLuint axis = 0; axis < 3; ++axis) {
    std::array<GLuint, 3> groups{1, 1, 1};
    groups[axis] = limit(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis);
    EXPECT_EQ(dispatch(Numbers(groups[axis]), groups[0], groups[1], groups[2]), counting(groups[axis]));
    ++groups[axis];
    EXPECT_GL_ERROR(GL_INVALID_VALUE, glDispatchCompute(groups[0], groups[1], groups[2]));
  }
}

TEST_F(ComputeTest, BarriersInLoopsOrderSharedMemoryWithinEachGroup) {
  for (const uint32_t size : {5, 32, 100, 1024}) {
    use_shader(local_size(size) + R"(
        shared uint sums[gl_WorkGroupSize.x];
        void main() {
          uint own = gl_LocalInvocationID.x;
          sums[own] = data[gl_GlobalInvocationID.x];
          if (gl_WorkGroupID.x == 1u) return;
          for (uint distance = 1u; distance < uint(data.length()) / gl_NumWorkGroups.x; distance *= 2u) {
            barrier();
            uint addend = own >= distance ? sums[own - distance] : 0u;
            barrier();
            sums[own] += addend;
          }
          data[gl_GlobalInvocationID.x] = sums[own];
        })");
    const Numbers input = counting(size_t{3} * size);
    Numbers expected = input;
    for (const uint32_t first : {0U, 2 * size}) std::partial_sum(&input[first], &input[first] + size, &expected[first]);
    EXPECT_EQ(dispatch(input, 3), expected) << size;
  }
}

TEST_F(ComputeTest, AllOfSharedMemoryIsUsableAndStartsAsZero) {
  const uint32_t words = get_integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE) / 4;
  use_shader(local_size(16) + "const uint words = " + std::to_string(words) + R"(u;
      shared uint memory[words];
      void main() {
        for (uint i = gl_LocalInvocationID.x; i < words; i += 16u) memory[i] += i;
        barrier();
        for (uint i = gl_LocalInvocationID.x; i < words; i += 16u) atomicAdd(data[gl_WorkGroupID.x], memory[words - 1u - i]);
      })");
  EXPECT_THAT(dispatch(Numbers(9), 9), Each(words * (words - 1) / 2));
}

TEST_F(ComputeTest, AtomicsFromAllThreadsLoseNothing) {
  use_shader(local_size(48) + R"(
      void main() {
        uint id = gl_GlobalInvocationID.x;
        data[16u + atomicAdd(data[0], 1u)] = id;
        atomicMax(data[1], id);
        atomicAdd(data[2u + id % 3u], 2u);
        for (uint seen = 0u, old; (old = atomicCompSwap(data[5], seen, seen + 1u)) != seen;) seen = old;
      })");
  constexpr uint32_t count = 48 * 500;
  Numbers result = dispatch(Numbers(16 + count), 500);
  EXPECT_THAT(Numbers(result.begin(), result.begin() + 6),
              ElementsAre(count, count - 1, count / 3 * 2, count / 3 * 2, count / 3 * 2, count));
  std::sort(result.begin() + 16, result.end());
  EXPECT_EQ(Numbers(result.begin() + 16, result.end()), counting(count));
}

TEST_F(ComputeTest, BuffersThatAreOnlyAccumulatedIntoEndUpWhole) {
  use_shader(local_size(64) + R"(
      layout(std430, binding = 1) buffer Lowest { int lowest[]; };
      layout(std430, binding = 2) buffer Alias { uint alias[]; };
      void main() {
        uint id = gl_GlobalInvocationID.x;
        atomicAdd(data[id % 5u], 1u);
        memoryBarrierBuffer();
        atomicMin(lowest[id & 1u], alias[id % 4u] > 0u ? -int(id) : -1000000);
      })");
  const GLuint lowest = bind_data({5, 5, 5}, 1);
  bind_data({1, 1, 1, 1}, 2);
  EXPECT_THAT(dispatch({10, 0, 0, 0}, 500), ElementsAre(6410, 6400, 6400, 6400));
  EXPECT_THAT(read_data(lowest), ElementsAre(-31998U, -31999U, 5));

  // Through a second binding, an invocation sees its own sums.
  const GLuint sums = bind_data({0, 1, 1, 1});
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, sums);
  glDispatchCompute(500, 1, 1);
  EXPECT_THAT(read_data(lowest), ElementsAre(-31998U, -31999U, 5));
}

TEST_F(ComputeTest, WildIndicesStayInsideTheBoundRange) {
  use_shader(local_size(64) + R"(
      layout(std430, binding = 1) buffer Unbound { uint nothing[]; };
      shared uint memory[4];
      void main() {
        uint wild = 4u + gl_LocalInvocationID.x * 1000003u;
        memory[wild] = 1u;
        nothing[wild] = atomicAdd(memory[wild], 1u);
        data[wild] = 9u;
        atomicAdd(data[wild], 9u);
        atomicOr(data[0], data[wild] | nothing[0] | uint(nothing.length()));
        data[1] = uint(data.length());
      })");
  const GLuint buffer = bind_data(Numbers(12));
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffer, 16, 16);
  glDispatchCompute(1, 1, 1);
  EXPECT_THAT(read_data(buffer), ElementsAre(0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0));
}

TEST_F(ComputeTest, AnIndirectDispatchReadsWhatAnEarlierOneWrote) {
  use_shader(local_size(1) + "void main() { data[1] = 2u; data[2] = 3u; data[3] = 4u; }");
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, bind_data({0, 0, 0, 0, 1U << 31}));
  glDispatchCompute(1, 1, 1);
  glMemoryBarrier(GL_COMMAND_BARRIER_BIT);
  use_shader(local_size(5) + "void main() { atomicAdd(data[0], 1u); }");
  const GLuint counter = bind_data({0});
  glDispatchComputeIndirect(4);
  glDispatchComputeIndirect(8);  // A count that is past the limit.
  EXPECT_THAT(read_data(counter), ElementsAre(2 * 3 * 4 * 5));

  EXPECT_GL_ERROR(GL_INVALID_VALUE, glDispatchComputeIndirect(-4));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glDispatchComputeIndirect(2));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDispatchComputeIndirect(12));
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, 0);
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDispatchComputeIndirect(0));
}

TEST_F(ComputeTest, EachDispatchMayGiveTheGroupSize) {
  const auto dispatch_sized = proc<PFNGLDISPATCHCOMPUTEGROUPSIZEARBPROC>("glDispatchComputeGroupSizeARB");
  use_shader(std::string("layout(local_size_variable) in;\n#define SIZE gl_LocalGroupSizeARB\n") + number_invocations,
             "GL_ARB_compute_variable_group_size");
  for (const uint32_t width : {3, 256}) {
    const GLuint buffer = bind_data(Numbers(size_t{24} * width));
    dispatch_sized(3, 1, 2, width, 2, 2);
    EXPECT_EQ(read_data(buffer), counting(size_t{24} * width));
  }
  EXPECT_GL_ERROR(GL_INVALID_VALUE, dispatch_sized(1, 1, 1, 0, 1, 1));
  EXPECT_GL_ERROR(GL_INVALID_VALUE, dispatch_sized(1, 1, 1, 64, 64, 1));
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDispatchCompute(1, 1, 1));
  EXPECT_THAT(last_message(), HasSubstr("variable work group size"));
  use_shader(local_size(1) + "void main() {}");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, dispatch_sized(1, 1, 1, 1, 1, 1));
}

TEST_F(ComputeTest, SubgroupsNeverSpanWorkGroups) {
  use_shader("#extension GL_ARB_gpu_shader_int64 : require\n" + local_size(6) +
                 "void main() { data[gl_GlobalInvocationID.x] = uint(ballotARB(true)); }",
             "GL_ARB_shader_ballot");
  EXPECT_THAT(dispatch(Numbers(12), 2), ElementsAre(15, 15, 15, 15, 3, 3, 15, 15, 15, 15, 3, 3));
}

TEST_F(ComputeTest, DrawsAndDispatchesTakeTurnsOnAnImage) {
  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, target_size, target_size);
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
  const GLuint show = use_fragment_shader(
      "uniform sampler2D picture; out vec4 colour; void main() { colour = texelFetch(picture, ivec2(gl_FragCoord), 0); "
      "}");
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDispatchCompute(1, 1, 1));
  const GLuint brighten = make_program({{GL_COMPUTE_SHADER, R"(
      layout(local_size_x = 8, local_size_y = 8) in;
      layout(rgba8) uniform image2D picture;
      void main() {
        ivec2 at = ivec2(gl_GlobalInvocationID);
        imageStore(picture, at, imageLoad(picture, at) + vec4(at, 1.0, 0.0) / 255.0);
      })"}});
  for (const uint8_t turn : {1, 2}) {
    glUseProgram(brighten);
    glDispatchCompute(3, 3, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    glUseProgram(show);
    fill_viewport();
    EXPECT_EQ(read_pixel(15, 9), (Rgba8{static_cast<uint8_t>(15 * turn), static_cast<uint8_t>(9 * turn), turn, 0}));
  }
}

}  // namespace
}  // namespace tessera::test
