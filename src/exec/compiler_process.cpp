#include "exec/compiler_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>
#include <vector>

#include "base/blocked_signals.h"
#include "base/installation.h"

// clone under its other name. In a host that runs under ThreadSanitizer, that takes clone itself for a fork, and
// aborts. NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" decltype(clone) __clone;

namespace tessera::exec {
namespace {

struct Launch {
  const char* program;
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  pid_t id = 0;
  int error = 0;
  bool is_direct = false;
};

int spawn_and_exit(void* erased) {
  Launch& launch = *static_cast<Launch*>(erased);
  const char* arguments[] = {launch.program, "--serve", nullptr};
  char* environment[] = {nullptr};  // The host's LD_PRELOAD and LD_LIBRARY_PATH are not meant for the compiler.
  launch.error = posix_spawn(&launch.id, launch.program, &launch.files, &launch.attributes,
                             const_cast<char**>(arguments), environment);
  return 0;
}

// A child that calls exec always sends SIGCHLD, and shows in wait(). So a go-between, which does neither, starts the
// program and leaves it to init. Like the child of vfork, it borrows our memory while this thread stands still.
void spawn_through_go_between(Launch& launch) {
  std::vector<char> stack(64 << 10);
  const BlockedSignals blocked;
  const pid_t go_between = __clone(&spawn_and_exit, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, &launch);
  if (go_between >= 0) {
    waitpid(go_between, nullptr, __WCLONE);
  } else if (errno == EINVAL) {  // Emulators such as qemu-user know only the usual kinds of child.
    launch.is_direct = true;
    spawn_and_exit(&launch);
  } else {
    launch.error = errno;
  }
}

// As init does in a container. The compiler process then becomes the host's child after all.
bool host_adopts_orphans() {
  int is_reaper = 0;
  prctl(PR_GET_CHILD_SUBREAPER, &is_reaper);
  return is_reaper != 0 || getpid() == 1;
}

}  // namespace

std::string installed_compiler_path() { return installed_path("libexec/tessera/tessera-jit"); }

// Returns an errno value.
int CompilerProcess::start() {
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) return errno;
  socket_ = sockets[0];

  Launch launch{.program = program_.c_str()};
  posix_spawn_file_actions_init(&launch.files);
  posix_spawn_file_actions_adddup2(&launch.files, sockets[1], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&launch.files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&launch.files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&launch.files, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&launch.files, "/");
  // In a session of its own, it does not get the terminal's signals, which the host may handle and survive.
  posix_spawnattr_init(&launch.attributes);
  posix_spawnattr_setflags(&launch.attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  spawn_through_go_between(launch);
  posix_spawnattr_destroy(&launch.attributes);
  posix_spawn_file_actions_destroy(&launch.files);

  close(sockets[1]);
  id_ = launch.error == 0 ? launch.id : 0;
  is_child_ = launch.is_direct || host_adopts_orphans();
  if (launch.error != 0) hang_up();
  return launch.error;
}

ir::CompileResult CompilerProcess::compile(const ir::CompileRequest& request) {
  const bool was_running = socket_ >= 0;
  if (const int error = was_running ? 0 : start()) {
    return ir::CompileResult::failure(
        fmt::format("cannot start {}: {}", program_, std::generic_category().message(error)));
  }
  ir::CompileResult result;
  if (ir::send(socket_, request) && ir::receive(socket_, result)) {
    if (result.header.status == ir::CompileStatus::failed) stop();
    return result;
  }
  stop();
  // One that was running may have left for want of work, while the host was suspended.
  return was_running ? compile(request) : ir::CompileResult::failure(fmt::format("{} died", program_));
}

void CompilerProcess::hang_up() {
  const int socket = socket_.exchange(-1);
  if (socket >= 0) close(socket);
}

void CompilerProcess::stop() {
  if (socket_ >= 0) shutdown(socket_, SHUT_RDWR);  // The process hears this even if a fork has copied the socket.
  hang_up();
  // Unless the process is our child, init has collected it, and its id may by now be that of a child of the host's.
  const pid_t id = std::exchange(id_, 0);
  if (id != 0 && is_child_) waitpid(id, nullptr, 0);
}

}  // namespace tessera::exec
