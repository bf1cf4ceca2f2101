#include "exec/kernel.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/file.h"
#include "base/log.h"
#include "base/problems.h"
#include "base/profile.h"
#include "base/trace.h"
#include "exec/clocks.h"
#include "exec/compile_queue.h"
#include "exec/interpreter.h"
#include "exec/phase_runner.h"
#include "exec/thread_memory.h"
#include "ir/function.h"

namespace tessera::exec {
namespace {

using Nanoseconds = uint64_t;

Nanoseconds likely_compile_time(const ir::Function& function) {
  constexpr Nanoseconds per_kernel = 2'000'000;
  constexpr Nanoseconds per_instruction = 20'000;
  return per_kernel + per_instruction * function.size();
}

// A kernel is compiled once it has spent this much of its likely compile time in the interpreter. The work happens on
// another core if there is one, and a kernel that has run for this long usually goes on.
constexpr double least_heat_to_compile = 0.25;

// A process that has interpreted for less than it takes to start the compiler never starts it.
constexpr Nanoseconds compiler_start_time = 10'000'000;

// Looking in the disk cache costs a fraction of this, and a kernel that never gets so far has little to gain.
constexpr Nanoseconds time_until_warm = 200'000;

constinit std::atomic<Nanoseconds> interpreted_in_process{0};  // It stops counting at compiler_start_time.

bool has_process_earned_compiler() {
  return interpreted_in_process.load(std::memory_order_relaxed) >= compiler_start_time;
}

constinit std::atomic<size_t> bytes_in_kernels{0};

void write_file(const std::string& path, const void* bytes, size_t size) {
  const File file = open_for_writing(path);
  if (!file || fwrite(bytes, 1, size, file.get()) != size) log_message(fmt::format("cannot write {}", path));
}

void dump(const ir::Function& function, const CompileJob& job) {
  const std::string stem = fmt::format("{}/{}", settings().dump_kernels, job.name);
  const std::string text = ir::to_string(function);
  write_file(stem + ".txt", text.data(), text.size());
  write_file(stem + ".kernel", job.request.bytes.data(), job.request.bytes.size());
}

}  // namespace

struct Kernel::Tiers {
  Tiers(std::string_view name, const ir::Function& function);
  ~Tiers() { bytes_in_kernels -= memory_size(); }

  // The machine code takes about twice as much as the serial form.
  size_t memory_size() const {
    return interpreter.memory_size() + 3 * job->request.bytes.size() + sysconf(_SC_PAGESIZE);
  }

  const MachineCode* machine_code() const {
    if (const MachineCode* code = ready_cached_code.load(std::memory_order_acquire)) return code;
    return job->is_finished.load(std::memory_order_acquire) ? job->code.get() : nullptr;
  }
  bool load_from_cache();
  CompileQueue& request_compile();
  void compile_or_abort();
  void interpret(const void* arguments, uint32_t count);
  void report_if_left_behind();

  Interpreter interpreter;
  Ref<CompileJob> job = make_ref<CompileJob>();
  bool has_loops;
  std::atomic<CompileQueue*> queue{nullptr};  // The one that has the job. After a fork, it is not the shared one.
  std::atomic<bool> has_reported{false};
  std::atomic<bool> has_asked_cache{false};
  std::unique_ptr<const MachineCode> cached_code;  // Belongs to the thread that asks, until it is ready.
  std::atomic<const MachineCode*> ready_cached_code{nullptr};
};

Kernel::Tiers::Tiers(std::string_view name, const ir::Function& function)
    : interpreter(function),
      has_loops(std::ranges::count(function.instructions, ir::Op::begin_loop, &ir::Instruction::op) > 0) {
  static std::atomic<uint32_t> kernels_made{0};
  job->name = fmt::format("{}-{}", name, ++kernels_made);
  job->likely_compile_nanoseconds = likely_compile_time(function);
  job->request = {.header = {.isa = settings().isa}, .bytes = ir::serialise(function)};
  if (settings().dump_kernels) dump(function, *job);
  bytes_in_kernels += memory_size();
}

// Only the first call looks.
bool Kernel::Tiers::load_from_cache() {
  if (has_asked_cache.load(std::memory_order_relaxed) || has_asked_cache.exchange(true)) return false;
  const trace::Span span("look in the cache for", job->name);
  try {
    const std::optional<ir::CompileResult> compiled = CodeCache::shared().load(job->request);
    if (compiled) cached_code = std::make_unique<MachineCode>(*compiled, job->name);
  } catch (const std::exception&) {
    return false;  // Memory is short or cannot be executed. If the kernel gets hot, the queue will say so.
  }
  ready_cached_code.store(cached_code.get(), std::memory_order_release);
  return cached_code != nullptr;
}

CompileQueue& Kernel::Tiers::request_compile() {
  CompileQueue& shared = CompileQueue::shared();
  if (queue.load(std::memory_order_relaxed) != &shared && queue.exchange(&shared) != &shared) shared.add(job);
  return shared;
}

// Whoever asks for this executor is testing or timing it, and must not get the other one unawares.
void Kernel::Tiers::compile_or_abort() {
  if (machine_code() || load_from_cache()) return;
  if (!job->is_finished.load(std::memory_order_acquire)) request_compile().wait_for(*job);
  if (job->failure.empty()) return;
  log_message(fmt::format("stopping, because TESSERA_EXECUTOR=jit and tessera-jit did not compile {}: {}", job->name,
                          job->failure));
  std::abort();
}

void Kernel::Tiers::interpret(const void* arguments, uint32_t count) {
  std::byte* const scratch = thread_memory(ThreadMemory::scratch, interpreter.scratch_size());
  // On a busy machine, waiting for a core must not earn the compiler. Later on, the cheaper clock will do.
  const bool has_earned = has_process_earned_compiler();
  const clockid_t clock = has_earned ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
  const int64_t start = nanoseconds_on(clock);
  interpreter.run(arguments, count, scratch);
  const Nanoseconds spent = nanoseconds_on(clock) - start;
  if (!has_earned) interpreted_in_process.fetch_add(spent, std::memory_order_relaxed);
  if (settings().executor != Executor::tiered) return;
  if (job->is_finished.load(std::memory_order_acquire)) return report_if_left_behind();
  const Nanoseconds total = job->interpreted_nanoseconds.fetch_add(spent, std::memory_order_relaxed) + spent;
  if (total >= time_until_warm && load_from_cache()) return;
  if (has_process_earned_compiler() && job->heat() >= least_heat_to_compile && !machine_code()) request_compile();
}

void Kernel::Tiers::report_if_left_behind() {
  if (!reports_problems() || job->code || has_reported.exchange(true)) return;
  const char* program = profile::running_program();
  const char* declined = "it is too large to compile, or needs instructions that this CPU lacks";
  const std::string cause = job->failure.empty() ? declined : job->failure;
  report_problem(cause, fmt::format("slow path: the kernel {}{}{} is hot, but stays in the interpreter: {}", job->name,
                                    program ? " of " : "", program ? program : "", cause));
}

Kernel::Kernel(std::string_view name, ir::Function function) {
  const trace::Span span("optimise", name);
  ir::optimise(function);
  if (ir::has_barriers(function)) {
    phases_ = std::make_unique<PhaseRunner>(name, function);
  } else {
    tiers_ = std::make_unique<Tiers>(name, function);
  }
}

Kernel::~Kernel() = default;

bool Kernel::is_compiled() const { return phases_ ? phases_->is_compiled() : tiers_->machine_code() != nullptr; }

size_t Kernel::memory_size() const { return phases_ ? phases_->memory_size() : tiers_->memory_size(); }

void Kernel::run_with_scratch(const void* arguments, uint32_t count) const {
  if (phases_) return phases_->run(arguments, count);
  if (settings().executor == Executor::jit) tiers_->compile_or_abort();
  const MachineCode* code = tiers_->machine_code();
  // One call of a kernel with loops may take any time, so it does not wait to be warm.
  if (!code && tiers_->has_loops && settings().executor == Executor::tiered && tiers_->load_from_cache()) {
    code = tiers_->machine_code();
  }
  if (!code) return tiers_->interpret(arguments, count);
  if (code->scratch_size() == 0) entry_.store(code->entry(), std::memory_order_release);
  code->run(arguments, count, thread_memory(ThreadMemory::scratch, code->scratch_size()));
}

bool is_kernel_memory_tight() { return bytes_in_kernels.load(std::memory_order_relaxed) > size_t{128} << 20; }

}  // namespace tessera::exec
