#include "exec/compiler_process.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "exec/compile_queue.h"
#include "unit/base/temporary_folder.h"
#include "unit/exec/adding_kernel.h"

namespace tessera::exec {
namespace {

using testing::HasSubstr;

ir::CompileRequest small_request() {
  ir::Function kernel = adding_kernel(1);
  ir::optimise(kernel);
  return {.header = {.isa = settings().isa}, .bytes = ir::serialise(kernel)};
}

std::string reason(const ir::CompileResult& result) { return {result.bytes.begin(), result.bytes.end()}; }
std::string process_folder(pid_t id) { return "/proc/" + std::to_string(id); }

// An ended process has no program, whether or not init has collected it yet.
bool ends_soon(pid_t id) {
  for (int turn = 0; turn < 1000 && std::filesystem::exists(process_folder(id) + "/exe"); ++turn) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return !std::filesystem::exists(process_folder(id) + "/exe");
}

class CompilerProcessTest : public testing::Test {
 protected:
  bool compiles() { return process_.compile(small_request()).header.status == ir::CompileStatus::compiled; }

  CompilerProcess process_{installed_compiler_path()};
};

TEST_F(CompilerProcessTest, InheritsNoDescriptors) {
  const int inheritable = dup(STDERR_FILENO);
  ASSERT_TRUE(compiles());
  close(inheritable);
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(process_folder(process_.id()) + "/fd")) {
    files.push_back(std::filesystem::read_symlink(entry));
  }
  EXPECT_THAT(files, testing::UnorderedElementsAre(testing::StartsWith("socket:"), "/dev/null", "/dev/null"));
}

TEST_F(CompilerProcessTest, TheHostSeesNoChild) {
  static volatile sig_atomic_t signals_seen;
  signals_seen = 0;
  const auto previous = signal(SIGCHLD, [](int) { signals_seen = 1; });
  ASSERT_TRUE(compiles());
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG | __WALL), -1);
  const pid_t id = process_.id();
  process_.stop();
  EXPECT_TRUE(ends_soon(id));
  signal(SIGCHLD, previous);
  EXPECT_EQ(signals_seen, 0);
}

TEST_F(CompilerProcessTest, StartsAgainAfterItIsKilled) {
  ASSERT_TRUE(compiles());
  const pid_t first = process_.id();
  kill(first, SIGKILL);
  ASSERT_TRUE(ends_soon(first));
  EXPECT_TRUE(compiles());  // Writing to the dead one raises no SIGPIPE.
  EXPECT_NE(process_.id(), first);
}

TEST_F(CompilerProcessTest, LeavesWhenItsHostDies) {
  int ids[2];
  ASSERT_EQ(pipe(ids), 0);
  const pid_t host = fork();
  if (host == 0) {
    const pid_t id = compiles() ? process_.id() : 0;
    _exit(write(ids[1], &id, sizeof id) == sizeof id ? 0 : 1);
  }
  pid_t compiler = 0;
  ASSERT_EQ(read(ids[0], &compiler, sizeof compiler), ssize_t{sizeof compiler});
  waitpid(host, nullptr, 0);
  close(ids[0]);
  close(ids[1]);
  ASSERT_NE(compiler, 0);
  EXPECT_TRUE(ends_soon(compiler));
}

TEST_F(CompilerProcessTest, FailuresNameTheirCause) {
  EXPECT_THAT(reason(process_.compile({.bytes = {1, 2, 3}})), HasSubstr("another build"));
  EXPECT_THAT(reason(CompilerProcess("/nonexistent/jit").compile(small_request())),
              HasSubstr("cannot start /nonexistent/jit: No such file"));
  EXPECT_EQ(reason(CompilerProcess("/bin/true").compile(small_request())), "/bin/true died");
}

TEST(CodeCacheTest, FindsCodeOnlyForTheSameKernelInstructionSetAndCompiler) {
  const TemporaryFolder folder;
  const DiskCache disk(folder.path(), 1 << 24);
  const CodeCache cache(disk, installed_compiler_path());
  const Ref<CompileJob> job = make_ref<CompileJob>();
  job->request = small_request();
  CompileQueue queue(installed_compiler_path(), &cache);
  queue.add(job);
  queue.wait_for(*job);

  const std::optional<ir::CompileResult> found = CodeCache(disk, installed_compiler_path()).load(job->request);
  ASSERT_TRUE(found);
  int32_t item = 4;
  MachineCode(*found, "cached").run(&item, 1, nullptr);
  EXPECT_EQ(item, 5);

  EXPECT_FALSE(CodeCache(disk, "/bin/true").load(job->request));
  EXPECT_FALSE(cache.load({.header = job->request.header, .bytes = ir::serialise(adding_kernel(2))}));
  job->request.header.isa = settings().isa == Isa::baseline ? Isa::avx2 : Isa::baseline;
  EXPECT_FALSE(cache.load(job->request));
}

TEST(CompileQueueTest, WarnsOnceAndFinishesEveryJobWhenTheCompilerIsMissing) {
  testing::internal::CaptureStderr();
  CompileQueue queue("/nonexistent/jit");
  for (int turn = 0; turn < 5; ++turn) {
    const Ref<CompileJob> job = make_ref<CompileJob>();
    job->request = small_request();
    queue.add(job);
    queue.wait_for(*job);
    EXPECT_EQ(job->code, nullptr);
    EXPECT_THAT(job->failure, HasSubstr("cannot start"));
  }
  const std::string printed = testing::internal::GetCapturedStderr();
  EXPECT_THAT(printed, HasSubstr("tessera-jit"));
  EXPECT_EQ(std::ranges::count(printed, '\n'), 1);
}

}  // namespace
}  // namespace tessera::exec
