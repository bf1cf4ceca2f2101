// Forks, exits, signals and threads of the host.
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "host/scene.h"

namespace tessera::test {
namespace {

using namespace std::chrono_literals;

// There are workers even on a machine of one core.
const int has_workers = setenv("TESSERA_THREADS", "3", /*overwrite=*/0);

// Leaves enough work queued to wake them.
void start_heavy_frame() {
  for (int layer = 0; layer < 2000; ++layer) {
    glColor3ub(0, layer == 1999 ? 255 : 0, 0);
    glLoadIdentity();
    glRectf(-1, -1, 1, 1);
  }
  glFlush();
}

class ProcessTest : public testing::Test {
 protected:
  ProcessTest() {
    context.make_current();
    picture = render_scene();
  }

  const TestContext context{scene_context};
  std::vector<Rgba8> picture;
};

TEST_F(ProcessTest, TheSceneHasManyColoursAndNoError) {
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
  std::set<int> colours;
  for (const Rgba8& pixel : picture) colours.insert(pixel.r << 16 | pixel.g << 8 | pixel.b);
  EXPECT_GT(colours.size(), 1000u);
}

TEST_F(ProcessTest, AChildCanExitInMidFrame) {
  start_heavy_frame();
  EXPECT_EQ(status_of_child([] { return true; }), 0);
  EXPECT_EQ(read_pixel(0, 0), green);
}

TEST_F(ProcessTest, AChildGoesOnWithTheInheritedContext) {
  start_heavy_frame();
  EXPECT_EQ(status_of_child([&] { return read_pixel(0, 0) == green && render_scene() == picture; }), 0);
}

TEST_F(ProcessTest, AChildAndItsChildMakeContextsOfTheirOwn) {
  const auto renders = [&] { return render_scene_in_new_context() == picture; };
  EXPECT_EQ(status_of_child([&] { return renders() && status_of_child(renders) == 0; }), 0);
}

TEST_F(ProcessTest, AChildRendersWhateverOtherThreadsWereDoing) {
  std::atomic<bool> is_done = false;
  std::vector<std::thread> threads;
  for (int count = 0; count < 2; ++count) {
    threads.emplace_back([&] {
      while (!is_done) EXPECT_TRUE(render_scene_in_new_context() == picture);
    });
  }
  for (int turn = 0; turn < 20; ++turn) EXPECT_EQ(status_of_child([&] { return render_scene() == picture; }), 0);
  is_done = true;
  for (std::thread& thread : threads) thread.join();
}

TEST_F(ProcessTest, ExitIsCleanWhileAnotherThreadDrawsAndCompiles) {
  for (int delay = 0; delay < 8; ++delay) {
    const auto exits_meanwhile = [&] {
      static std::atomic<bool> has_context = false;
      std::thread([] {
        const TestContext own(scene_context);
        own.make_current();
        has_context = true;
        while (true) render_scene();
      }).detach();
      while (!has_context) std::this_thread::yield();
      std::this_thread::sleep_for(delay * 3ms);
      return true;
    };
    EXPECT_EQ(status_of_child(exits_meanwhile), 0);
  }
}

TEST_F(ProcessTest, TheDisplayCanBeTerminatedAgainAndAgain) {
  const auto terminates = [&] {
    for (int turn = 0; turn < 5; ++turn) {
      if (render_scene_in_new_context() != picture) return false;
      for (int repeat = 0; repeat < 3; ++repeat) eglTerminate(eglGetDisplay(EGL_DEFAULT_DISPLAY));
    }
    return true;
  };
  EXPECT_EQ(status_of_child(terminates), 0);
}

// Zero if this process has no running child.
pid_t running_child() {
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::string name, state;
    pid_t id = 0, parent = 0;
    std::ifstream(process.path() / "stat") >> id >> name >> state >> parent;
    if (parent == getpid() && state != "Z") return id;
  }
  return 0;
}

TEST_F(ProcessTest, KillingTheCompilerProcessLosesNoFrame) {
  const auto draws_while_killing = [] {
    prctl(PR_SET_CHILD_SUBREAPER, 1);  // Makes the compiler process a child, which can be told from other programs'.
    for (int kills = 0, turn = 0; kills < 3; ++turn) {
      // No cache has this shader, and it soon gets hot.
      use_fragment_shader("uniform int turns = 50; out vec4 colour; void main() { float x = gl_FragCoord.x + " +
                          std::to_string(getpid() + turn) +
                          "; for (int i = 0; i < turns; ++i) x = sin(x); colour = vec4(0, x + 2, 0, 1); }");
      for (int frame = 0; frame < 10; ++frame) {
        glClear(GL_COLOR_BUFFER_BIT);
        fill_viewport();
        if (read_pixel(99, 99) != green) return false;
        if (const pid_t compiler = running_child()) kills += kill(compiler, SIGKILL) == 0;
      }
    }
    return true;
  };
  EXPECT_EQ(status_of_child(draws_while_killing), 0);
}

TEST_F(ProcessTest, TheDriversThreadsBlockSignals) {
  start_heavy_frame();
  glFinish();
  int count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    if (task.path().filename() == std::to_string(getpid())) continue;
    std::ifstream status(task.path() / "status");
    for (std::string line; std::getline(status, line);) {
      if (!line.starts_with("SigBlk:")) continue;
      const uint64_t blocked = std::stoull(line.substr(7), nullptr, 16);
      for (const int signal : {SIGINT, SIGTERM, SIGALRM, SIGCHLD, SIGUSR1, SIGPROF})
        EXPECT_TRUE(blocked >> (signal - 1) & 1);
      ++count;
    }
  }
  EXPECT_GT(count, 0);
}

TEST_F(ProcessTest, IdleWorkersUseNoCpu) {
  start_heavy_frame();
  glFinish();
  std::this_thread::sleep_for(100ms);
  const std::clock_t start = std::clock();
  std::this_thread::sleep_for(300ms);
  EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC / 50);
}

}  // namespace
}  // namespace tessera::test
