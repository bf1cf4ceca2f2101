#include "base/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <new>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/enum_array.h"
#include "base/log.h"
#include "base/process_mutex.h"
#include "base/text.h"
#include "base/trace.h"

namespace tessera::profile {
namespace {

constexpr EnumArray<Stage, const char*> stage_names = {
    "vertex and geometry shaders",
    "culling, clipping and binning",
    "rasterising and depth tests",
    "fragment shaders",
    "blending and packing",
    "loading and storing tiles",
    "compute shaders",
    "uploads, read-back and blits",
    "building kernels",
};
constexpr std::array<uint64_t, 3> predicted_cores = {16, 64, UINT32_MAX};
constexpr size_t listed_programs = 5;

// Not among the totals, which are allocated: a Timer adds to these as it is destroyed, and must not fail.
constinit EnumArray<Stage, std::atomic<uint64_t>> stage_nanoseconds{};

struct Totals {
  EnumArray<Tally, std::atomic<uint64_t>> tallies{};

  ProcessMutex mutex;
  std::map<std::string, ProgramCost, std::less<>> programs;
  std::set<std::string> titles;
  // Of the time from the first draw to the end of the last loop.
  uint64_t first_draw = 0;
  uint64_t last_loop = 0;
  uint64_t in_loops = 0;
  std::array<uint64_t, predicted_cores.size()> in_predicted_loops{};
};

Totals& totals() {
  static auto* const all = new Totals;
  return *all;
}

thread_local Timer* innermost_timer = nullptr;

double milliseconds(uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e6; }
double ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1));
}

void report_work(const Totals& all) {
  const auto count = [&](Tally tally) { return all.tallies[tally].load(); };
  log_message(fmt::format("{} draws in {} passes; {} primitives, of which {} reached the tiles", count(Tally::draws),
                          count(Tally::passes), count(Tally::primitives), count(Tally::binned_primitives)));
  log_message(fmt::format("{} pixels shaded, in {:.0f}% of the lanes that ran", count(Tally::shaded_pixels),
                          100 * ratio(count(Tally::shaded_pixels), count(Tally::shaded_lanes))));
  uint64_t total = 0;
  for (const std::atomic<uint64_t>& stage : stage_nanoseconds) total += stage;
  log_message("time on all threads:");
  for (size_t index = 0; index < stage_names.size(); ++index) {
    const uint64_t time = stage_nanoseconds.data()[index];
    log_message(fmt::format("{:12.1f} ms {:3.0f}%  {}", milliseconds(time), 100 * ratio(time, total),
                            stage_names.data()[index]));
  }
}

void report_programs(const Totals& all) {
  std::vector<std::pair<uint64_t, const std::string*>> costliest;
  for (const auto& [name, cost] : all.programs)
    costliest.emplace_back(cost.vertex_nanoseconds + cost.fragment_nanoseconds, &name);
  std::ranges::sort(costliest, std::greater());
  costliest.resize(std::min(costliest.size(), listed_programs));
  log_message("costliest programs:");
  for (const auto& [time, name] : costliest) {
    if (time == 0) break;
    const ProgramCost& cost = all.programs.at(*name);
    log_message(fmt::format("{:12.1f} ms       {} ({:.0f}% on fragments)", milliseconds(time), cost.title.load(),
                            100 * ratio(cost.fragment_nanoseconds, time)));
  }
}

// With more threads, recording overlaps the loops and the two cannot be told apart.
void report_scaling(const Totals& all) {
  if (settings().threads != 1 || all.last_loop <= all.first_draw) return;
  const uint64_t elapsed = all.last_loop - all.first_draw;
  const uint64_t serial = elapsed - std::min(elapsed, all.in_loops);
  const auto speed_up = [&](size_t index) { return ratio(elapsed, serial + all.in_predicted_loops[index]); };
  log_message(fmt::format(
      "since the first draw: {:.1f}% outside tasks (the program and its GL calls), {:.1f}% on the longest chain",
      100 * ratio(serial, elapsed), 100 / speed_up(2)));
  log_message(fmt::format("predicted speed-up: {:.1f}x on {} cores, {:.1f}x on {}", speed_up(0), predicted_cores[0],
                          speed_up(1), predicted_cores[1]));
}

// Set only with TESSERA_STATS. A process that never drew reports nothing.
std::atomic<bool> has_drawn{false};

[[gnu::destructor]] void report() {
  if (!has_drawn) return;
  const std::lock_guard lock(totals().mutex);
  try {
    report_work(totals());
    report_programs(totals());
    report_scaling(totals());
  } catch (const std::bad_alloc&) {
    log_message("memory has run out, and the rest of the statistics are lost");
  }
}

}  // namespace

uint64_t now() {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

ProgramCost* cost_of_program(std::string_view name) {
  if (!is_on()) return nullptr;
  const std::lock_guard lock(totals().mutex);
  const auto [entry, is_new] = totals().programs.try_emplace(std::string(name));
  if (is_new) entry->second.title = entry->first.c_str();
  return &entry->second;
}

void label_program(std::string_view name, std::string_view label) {
  ProgramCost* cost = cost_of_program(name);
  if (!cost) return;
  std::string title = label.empty() ? std::string(name) : fmt::format("{} {}", name, in_quotes(label));
  const std::lock_guard lock(totals().mutex);
  cost->title = totals().titles.insert(std::move(title)).first->c_str();
}

const char* running_program() {
  return innermost_timer && innermost_timer->program_ ? innermost_timer->program_->title.load() : nullptr;
}

void add(Tally tally, uint64_t amount) {
  if (!settings().stats) return;
  totals().tallies[tally] += amount;
  if (tally != Tally::draws || has_drawn.exchange(true)) return;
  const std::lock_guard lock(totals().mutex);
  totals().first_draw = now();
}

void add_loop(const LoopTimes& loop) {
  Totals& all = totals();
  const std::lock_guard lock(all.mutex);
  if (all.first_draw == 0) return;
  all.last_loop = now();
  all.in_loops += loop.elapsed;
  for (size_t index = 0; index < predicted_cores.size(); ++index) {
    all.in_predicted_loops[index] +=
        std::max(loop.longest_task, loop.all_tasks / (loop.may_spread ? predicted_cores[index] : 1));
  }
}

void Timer::start() {
  outer_ = std::exchange(innermost_timer, this);
  started_ = now();
}

void Timer::stop() {
  const uint64_t elapsed = now() - started_;
  innermost_timer = outer_;
  if (outer_) outer_->inner_nanoseconds_ += elapsed;
  const uint64_t own = elapsed - inner_nanoseconds_;
  stage_nanoseconds[stage_] += own;
  trace::Span::charge(stage_names[stage_], own);
  if (!program_) return;
  (stage_ == Stage::shading ? program_->fragment_nanoseconds : program_->vertex_nanoseconds) += own;
  trace::Span::charge(program_->title, own);
}

}  // namespace tessera::profile
