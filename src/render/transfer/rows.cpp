#include "render/transfer/rows.h"

#include <algorithm>
#include <cstring>

#include "base/arithmetic.h"
#include "base/profile.h"
#include "base/task_pool.h"
#include "base/trace.h"

namespace tessera::render {
namespace {

constexpr size_t effort_per_task = 32 << 10;

// One core cannot use all the bandwidth of the shared cache, so even plain copies gain from more.
bool is_worth_spreading(size_t effort) {
  constexpr size_t worth_waking_workers = 512 << 10;
  constexpr size_t worth_sharing = 128 << 10;
  return effort >= worth_waking_workers || (effort >= worth_sharing && is_short_loop_worth_spreading());
}

// glibc may copy more than 2 KiB with `rep movsb`, which on AMD's cores takes twice as long at some alignments.
void copy_row(std::byte* to, const std::byte* from, size_t bytes) {
  constexpr size_t piece = 2 << 10;
  const bool would_overtake = reinterpret_cast<uintptr_t>(to) - reinterpret_cast<uintptr_t>(from) < bytes;
  for (; bytes > piece && !would_overtake; bytes -= piece, to += piece, from += piece) std::memmove(to, from, piece);
  std::memmove(to, from, bytes);
}

}  // namespace

void for_each_strip(uint32_t height, uint32_t layers, size_t row_effort, FunctionRef<void(const Strip&)> visit) {
  const trace::Span span("transfer");
  const uint32_t rows = height * layers;
  if (!is_worth_spreading(rows * row_effort)) {
    const profile::Timer timer(profile::Stage::transfers);
    for (uint32_t layer = 0; layer < layers; ++layer) visit({0, height, layer});
    return;
  }
  const auto rows_per_task = static_cast<uint32_t>(divide_rounding_up(effort_per_task, row_effort));
  parallel_for(divide_rounding_up(rows, rows_per_task), [&](uint32_t task) {
    const profile::Timer timer(profile::Stage::transfers);
    const uint32_t end = std::min((task + 1) * rows_per_task, rows);
    for (uint32_t row = task * rows_per_task; row < end;) {
      const Strip strip{row % height, std::min(end - row, height - row % height), row / height};
      visit(strip);
      row += strip.height;
    }
  });
}

void copy_rows(const Rows& to, const Rows& from, size_t row_bytes, uint32_t height) {
  for (uint32_t y = 0; y < height; ++y) copy_row(to.row(y), from.row(y), row_bytes);
}

void copy_bytes(const Rows& to, const Rows& from, const Extent& bytes) {
  for_each_strip(bytes.height, bytes.layers, bytes.width,
                 [&](const Strip& strip) { copy_rows(to.of(strip), from.of(strip), bytes.width, strip.height); });
}

}  // namespace tessera::render
