#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "base/settings.h"

// Where the time goes. With TESSERA_STATS=1 this is printed as the process ends, and a trace has it in its spans.
// Otherwise it costs a branch.
namespace tessera::profile {

enum class Stage : uint8_t {
  vertices,
  binning,
  rasterising,
  shading,
  merging,
  tile_memory,
  compute,
  transfers,
  building,
  count
};

enum class Tally : uint8_t { passes, draws, primitives, binned_primitives, shaded_pixels, shaded_lanes, count };

struct ProgramCost {
  std::atomic<const char*> title{""};  // The name, and the label if there is one. The text lasts.
  std::atomic<uint64_t> vertex_nanoseconds{0};
  std::atomic<uint64_t> fragment_nanoseconds{0};
};

inline bool is_on() { return settings().times_stages; }
uint64_t now();

// Programs with the same name share one. Null unless the profile is on.
ProgramCost* cost_of_program(std::string_view name);
void label_program(std::string_view name, std::string_view label);
// The title of the program that this thread is running, or null.
const char* running_program();

void add(Tally tally, uint64_t amount);

// Charges its thread's time to a stage, and to a program's share of it, except while another Timer lives inside it.
class Timer {
 public:
  explicit Timer(Stage stage, ProgramCost* program = nullptr) : stage_(stage), program_(program) {
    if (is_on()) start();
  }
  ~Timer() {
    if (started_ != 0) stop();
  }
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

 private:
  friend const char* running_program();

  void start();
  void stop();

  Stage stage_;
  ProgramCost* program_;
  Timer* outer_ = nullptr;
  uint64_t started_ = 0;
  uint64_t inner_nanoseconds_ = 0;
};

// One parallel loop, for the prediction of what more cores would do. Times are in nanoseconds.
struct LoopTimes {
  uint64_t elapsed;
  uint64_t all_tasks;
  uint64_t longest_task;
  bool may_spread;
};
void add_loop(const LoopTimes& loop);

}  // namespace tessera::profile
