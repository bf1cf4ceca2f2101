// Textures, renderbuffers and buffers that contexts on several threads share.
#include <atomic>
#include <functional>
#include <future>
#include <thread>

#include "api/texture_helpers.h"

namespace tessera::test {
namespace {

using testing::AnyOf;

class SharedObjectThreadTest : public Gl46Test {
 protected:
  // Runs `work` on a thread of its own, in a context that shares with the test's.
  std::jthread start(std::function<void(std::stop_token)> work) const {
    return std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
      const TestContext other({.share = &context()});
      other.make_current();
      work(stop);
      TestContext::release();
    });
  }

  // Has another thread call `change` with a rising count, while this one calls `use` until both have done so often.
  void race(const std::function<void(int)>& change, const std::function<void()>& use) const {
    constexpr int rounds = 300;
    std::atomic<int> changes = 0;
    const std::jthread changer = start([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++changes) change(changes);
    });
    for (int uses = 0; uses < rounds || changes < rounds; ++uses) use();
  }
};

TEST_F(SharedObjectThreadTest, ATextureIsRedefinedWhileAnotherThreadSamplesIt) {
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  draw_lookup("sampler2D", "texture(image, uv).rgb, 1");
  race(
      [&](int round) {
        glBindTexture(GL_TEXTURE_2D, texture);
        define_solid(GL_TEXTURE_2D, round % 3, 1 + round % 37, 1 + round % 11, green);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, round % 2);
        if (round % 5 == 0) glGenerateMipmap(GL_TEXTURE_2D);
      },
      [&] {
        glBindTexture(GL_TEXTURE_2D, texture);
        fill_viewport();
        const Rgba8 seen = read_pixel(3, 3);
        ASSERT_EQ(seen.r + seen.b, 0);
      });
}

TEST_F(SharedObjectThreadTest, AttachmentsAreRedefinedWhileAnotherThreadDrawsToThem) {
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  const GLuint framebuffer = bind_new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  const GLuint depth = attach_new_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 8, 8);
  glViewport(0, 0, 200, 200);
  race(
      [&](int round) {
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, round % 2 ? GL_R8 : GL_RGBA32F, round % 200, 1 + round % 90, 0, GL_RGBA,
                     GL_FLOAT, nullptr);
        glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT16, 1 + round % 150, 1 + round % 170);
      },
      [&] {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        draw_solid_rect({0, 0, 200, 200}, {1, 0, 0, 1});
        read_pixels({0, 0, 200, 90});
        ASSERT_THAT(glGetError(), AnyOf(GL_NO_ERROR, GL_INVALID_FRAMEBUFFER_OPERATION));
      });
}

TEST_F(SharedObjectThreadTest, ABufferTextureChangesItsBufferWhileAnotherThreadReadsIt) {
  const GLuint texture = make_texture(GL_TEXTURE_BUFFER);
  draw_lookup("samplerBuffer", "texelFetch(image, 5).rgb, 1");
  race(
      [&](int round) {
        const GLuint buffer = make_buffer(GL_TEXTURE_BUFFER, std::vector<Rgba8>(1 + round % 9, green));
        glTextureBuffer(texture, GL_RGBA8, buffer);
        glDeleteBuffers(1, &buffer);
      },
      [&] {
        glBindTexture(GL_TEXTURE_BUFFER, texture);
        fill_viewport();
        ASSERT_THAT(read_pixel(0, 0), AnyOf(green, black));
      });
}

TEST_F(SharedObjectThreadTest, ABufferGetsNewStorageWhileAnotherThreadDrawsFromIt) {
  const GLuint buffer = make_buffer(GL_UNIFORM_BUFFER, std::vector<Vec4>(1, {0, 1, 0, 1}));
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
  make_texture(GL_TEXTURE_2D);
  use_fragment_shader("uniform B { vec4 value; }; out vec4 colour; void main() { colour = value; }");
  race(
      [&](int round) {
        const std::vector<Vec4> values(1 + round % 500, {0, 1, 0, 1});
        glNamedBufferData(buffer, values.size() * sizeof(Vec4), values.data(), GL_STREAM_DRAW);
        glNamedBufferSubData(buffer, 0, sizeof(Vec4), values.data());
      },
      [&] {
        fill_viewport();
        ASSERT_EQ(read_pixel(0, 0), green);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 250, 1, 0, GL_RGBA, GL_FLOAT, nullptr);
        ASSERT_THAT(glGetError(), AnyOf(GL_NO_ERROR, GL_INVALID_OPERATION));
      });
}

TEST_F(SharedObjectThreadTest, AFenceHandsOverWhatAnotherThreadDrew) {
  const GLuint texture = make_texture(GL_TEXTURE_2D);
  define_solid(GL_TEXTURE_2D, 0, 256, 256, red);
  draw_lookup("sampler2D", "texture(image, uv)");
  for (uint8_t shade = 1; shade <= 10; ++shade) {
    glFinish();
    std::promise<GLsync> drawn;
    const std::jthread producer = start([&](const std::stop_token&) {
      bind_new_framebuffer();
      glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
      clear_to({0, shade, 0, 255});
      drawn.set_value(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    });
    GLsync fence = drawn.get_future().get();
    glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(fence);
    glBindTexture(GL_TEXTURE_2D, texture);
    fill_viewport();
    EXPECT_EQ(read_pixel(9, 9), (Rgba8{0, shade, 0, 255}));
  }
}

}  // namespace
}  // namespace tessera::test
