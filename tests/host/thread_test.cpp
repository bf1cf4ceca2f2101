// Many contexts on many threads. `scripts/sanitize thread` is what makes these tests strict.
#include <barrier>
#include <mutex>
#include <thread>
#include <utility>

#include "host/scene.h"

namespace tessera::test {
namespace {

constexpr int thread_count = 4;

void on_each_thread(const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  for (int index = 0; index < thread_count; ++index) threads.emplace_back(work, index);
}

class ThreadTest : public LegacyTest {
 protected:
  void in_sharing_contexts(const std::function<void(int)>& work) const {
    glFinish();
    on_each_thread([&](int index) {
      const TestContext own(
          {.width = scene_size, .height = scene_size, .share = &context(), .api = Api::compatibility});
      own.make_current();
      work(index);
      EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
    });
  }
};

TEST_F(ThreadTest, ContextsOfTheirOwnGiveOnePicture) {
  std::array<std::vector<Rgba8>, thread_count> pictures;
  on_each_thread([&](int index) {
    for (int turn = 0; turn < 3; ++turn) pictures[index] = render_scene_in_new_context();
  });
  const std::vector<Rgba8> alone = render_scene_in_new_context();
  for (const std::vector<Rgba8>& picture : pictures) EXPECT_TRUE(picture == alone);
}

// More threads than the driver has quick ways to their contexts. The second round reuses the stacks of the first.
TEST_F(ThreadTest, EachOfHundredsOfThreadsCallsItsOwnContext) {
  constexpr int count = 260;
  for (int round = 0; round < 2; ++round) {
    std::barrier all_have_set(count);
    std::vector<std::jthread> threads;
    for (int index = 0; index < count; ++index) {
      threads.emplace_back([&, index] {
        const TestContext own({.width = 0});
        own.make_current();
        glClearStencil(index);
        all_have_set.arrive_and_wait();
        EXPECT_EQ(get_integer(GL_STENCIL_CLEAR_VALUE), index);
      });
    }
  }
}

TEST_F(ThreadTest, ContextsOfOneShareGroupComeAndGoAndGiveOnePicture) {
  const std::vector<Rgba8> alone = render_scene_in_new_context();
  context().make_current();
  for (int turn = 0; turn < 3; ++turn) in_sharing_contexts([&](int) { EXPECT_TRUE(render_scene() == alone); });
}

TEST_F(ThreadTest, AllDrawWithOneProgramListSamplerAndCompressedTexture) {
  const GLuint program = make_program({{GL_FRAGMENT_SHADER, R"(#version 120
      uniform sampler2D image;
      void main() { gl_FragColor = texture2D(image, gl_FragCoord.xy / 64.0) * gl_Color; })"}});
  const GLuint texture = generate(glGenTextures), sampler = generate(glGenSamplers), list = glGenLists(1);
  const std::vector<Rgba8> texels(64 * 64, white);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glNewList(list, GL_COMPILE);
  glRectf(-1, -1, 1, 1);
  glEndList();
  in_sharing_contexts([&](int index) {
    for (uint8_t turn = 0; turn < 20; ++turn) {
      glUseProgram(program);
      glBindTexture(GL_TEXTURE_2D, texture);
      glBindSampler(0, sampler);
      // Each of these states needs a kernel, or a variant of the program, that another thread may be making.
      (turn % 2 ? glEnable : glDisable)(GL_BLEND);
      glEnable(GL_ALPHA_TEST);
      glAlphaFunc(turn % 3 ? GL_GREATER : GL_NOTEQUAL, 0);
      glColor3ub(index, turn, 0);
      glCallList(list);
      EXPECT_EQ(read_pixel(100, 100), (Rgba8{static_cast<uint8_t>(index), turn, 0, 255}));
    }
  });
}

TEST_F(ThreadTest, FencesPassABufferRoundTheThreads) {
  const GLuint program = make_program({{GL_COMPUTE_SHADER, R"(#version 430
      layout(local_size_x = 64) in;
      layout(binding = 0, std430) buffer Counts { uint counts[]; };
      void main() { ++counts[gl_GlobalInvocationID.x]; })"}});
  constexpr GLuint groups = 256, turns = 24;
  std::vector<GLuint> counts(64 * groups);
  const GLuint buffer = make_buffer(GL_SHADER_STORAGE_BUFFER, counts);
  std::array<GLsync, turns + 1> fences = {glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)};
  std::barrier turn_ends(thread_count);
  in_sharing_contexts([&](int index) {
    for (GLuint turn = 0; turn < turns; ++turn) {
      if (std::cmp_equal(turn % thread_count, index)) {
        glWaitSync(fences[turn], 0, GL_TIMEOUT_IGNORED);
        glUseProgram(program);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
        glDispatchCompute(groups, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        fences[turn + 1] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
      } else {
        EXPECT_THAT(glClientWaitSync(fences[turn], 0, UINT64_MAX),
                    testing::AnyOf(GL_ALREADY_SIGNALED, GL_CONDITION_SATISFIED));
      }
      turn_ends.arrive_and_wait();
    }
  });
  glWaitSync(fences.back(), 0, GL_TIMEOUT_IGNORED);
  glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, counts.size() * sizeof(GLuint), counts.data());
  EXPECT_EQ(std::ranges::count(counts, turns), std::ssize(counts));
}

TEST_F(ThreadTest, ObjectsAreDeletedWhileOthersDrawWithThem) {
  const GLuint program = make_program({{GL_FRAGMENT_SHADER, R"(#version 120
      uniform sampler2D image;
      void main() { gl_FragColor = texture2D(image, vec2(0.5)); })"}});
  const GLuint texture = generate(glGenTextures);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &green);
  glBindTexture(GL_TEXTURE_2D, 0);
  std::barrier all_have_bound(thread_count);
  in_sharing_contexts([&](int index) {
    glUseProgram(program);
    glBindTexture(GL_TEXTURE_2D, texture);
    all_have_bound.arrive_and_wait();
    if (index == 0) {
      glDeleteProgram(program);
      return glDeleteTextures(1, &texture);
    }
    for (int turn = 0; turn < 20; ++turn) {
      glRectf(-1, -1, 1, 1);
      EXPECT_EQ(read_pixel(0, 0), green);
    }
  });
  EXPECT_FALSE(glIsProgram(program));
}

TEST_F(ThreadTest, AContextMovesBetweenThreadsInMidFrame) {
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glColor4ub(1, 0, 0, 0);
  TestContext::release();
  std::mutex turn;
  on_each_thread([&](int) {
    for (int count = 0; count < 25; ++count) {
      const std::lock_guard lock(turn);
      context().make_current();
      glRectf(-1, -1, 1, 1);
      TestContext::release();
    }
  });
  context().make_current();
  EXPECT_EQ(read_pixel(0, 0).r, 25 * thread_count);
}

}  // namespace
}  // namespace tessera::test
