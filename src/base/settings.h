#pragma once

#include <cstdint>
#include <string_view>

namespace tessera {

// The instruction sets that vector code is built for, weakest first. On arm64 the baseline is NEON.
enum class Isa : uint8_t { baseline, avx2, avx512 };
std::string_view isa_name(Isa isa);
Isa best_isa();  // Of this CPU.

// `tiered` starts a kernel in the interpreter and moves it to machine code once it is hot.
enum class Executor : uint8_t { tiered, interpreter, jit };
std::string_view executor_name(Executor executor);

constexpr uint32_t max_threads = 256;

struct Settings {
  Executor executor = Executor::tiered;  // TESSERA_EXECUTOR
  Isa isa = Isa::baseline;               // The best that the CPU has, capped by TESSERA_ISA.
  uint32_t threads = 1;                  // TESSERA_THREADS. Counts the calling thread, which helps when it waits.
  uint32_t shader_timeout = 10;          // TESSERA_SHADER_TIMEOUT. In seconds of CPU time, for one invocation.
  const char* trace_file = nullptr;      // TESSERA_TRACE
  const char* capture_folder = nullptr;  // TESSERA_CAPTURE
  bool debug = false;                    // TESSERA_DEBUG
  bool stats = false;                    // TESSERA_STATS. Prints a profile at exit.
  bool times_stages = false;             // For a profile, a trace, or a warning that names the running program.
  bool perf_map = false;                 // TESSERA_PERF_MAP. Names compiled kernels in /tmp/perf-PID.map.
  const char* dump_kernels = nullptr;    // TESSERA_DUMP_KERNELS. A folder that gets a copy of each kernel.
  const char* cache_folder = nullptr;    // Under XDG_CACHE_HOME, or else HOME.
  uint32_t cache_megabytes = 128;        // TESSERA_CACHE_SIZE. Zero switches the disk cache off.
};

// Read from the environment at the first call. A bad value gets a message, and the default; see variables.h.
const Settings& settings();

}  // namespace tessera
