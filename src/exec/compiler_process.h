#pragma once

#include <sys/types.h>

#include <atomic>
#include <string>
#include <utility>

#include "ir/compiler_protocol.h"

namespace tessera::exec {

// Where tessera-jit is installed, beside the library or program that holds this code.
std::string installed_compiler_path();

// The driver's end of tessera-jit, for one thread at a time. The host program cannot tell that it runs: it is not the
// host's child, raises no signal there, and holds none of the host's descriptors.
class CompilerProcess {
 public:
  explicit CompilerProcess(std::string program) : program_(std::move(program)) {}
  ~CompilerProcess() { stop(); }

  // Starts the process if need be. If it cannot start, or dies, that is the result's reason for failure.
  ir::CompileResult compile(const ir::CompileRequest& request);

  void stop();
  // For the child of a fork, which must not keep its parent's compiler alive or talk to it.
  void hang_up();

  pid_t id() const { return id_; }  // Zero while there is no process.

 private:
  int start();

  std::string program_;
  std::atomic<int> socket_{-1};
  pid_t id_ = 0;
  bool is_child_ = false;
};

}  // namespace tessera::exec
