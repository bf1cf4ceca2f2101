#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/ref.h"
#include "exec/code_cache.h"
#include "exec/compiler_process.h"
#include "exec/machine_code.h"

namespace tessera::exec {

// One kernel's way to machine code.
struct CompileJob : RefCounted {
  // The hottest job goes first, which keeps short kernels from waiting behind a long one that has run for as long.
  double heat() const {
    return static_cast<double>(interpreted_nanoseconds.load(std::memory_order_relaxed)) /
           static_cast<double>(likely_compile_nanoseconds);
  }

  std::string name;
  ir::CompileRequest request;
  uint64_t likely_compile_nanoseconds = 1;
  std::atomic<uint64_t> interpreted_nanoseconds{0};

  std::atomic<bool> is_finished{false};
  // Set before `is_finished`. With neither, the compiler declined the kernel.
  std::unique_ptr<const MachineCode> code;
  std::string failure;
};

// Compiles jobs on a thread of its own. The thread and the compiler process last only while there is work.
class CompileQueue {
 public:
  // The process's queue, which is never destroyed. The child of a fork gets a new one.
  static CompileQueue& shared();

  // What is compiled goes into `cache`, if there is one.
  explicit CompileQueue(std::string compiler_path, const CodeCache* cache = nullptr)
      : process_(std::move(compiler_path)), cache_(cache) {}
  ~CompileQueue();

  // A job that nobody else holds when its turn comes is dropped.
  void add(Ref<CompileJob> job);
  void wait_for(const CompileJob& job);

 private:
  void start_thread();
  void work();
  Ref<CompileJob> take_hottest();
  void compile(CompileJob& job);
  void note_failure(CompileJob& job, std::string reason);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Ref<CompileJob>> jobs_;
  bool has_thread_ = false;
  bool is_closing_ = false;

  // These belong to the thread.
  CompilerProcess process_;
  const CodeCache* cache_;
  uint32_t failures_in_a_row_ = 0;
  std::string last_failure_;
};

}  // namespace tessera::exec
