#include "render/private_tallies.h"

#include <algorithm>
#include <functional>

#include "base/settings.h"
#include "ir/function.h"
#include "ir/semantics.h"
#include "kernels/program_layout.h"

namespace tessera::render {

using kernels::StorageSource;

PrivateTallies::PrivateTallies(const kernels::ProgramLayout& layout, std::span<const ir::Tally> tallies,
                               const StorageSource* sources)
    : used_slots_(layout.summaries[ir::Stage::compute].storage_buffers),
      tallies_(tallies),
      sources_(sources, layout.program->storage_buffer_count),
      by_thread_(tallies.empty() ? 0 : settings().threads) {}

bool PrivateTallies::is_aliased(uint32_t slot) const {
  const StorageSource& own = sources_[slot];
  return std::ranges::any_of(used_slots_, [&](uint32_t other_slot) {
    const StorageSource& other = sources_[other_slot];
    return other_slot != slot && own.data < other.data + other.size && other.data < own.data + own.size;
  });
}

bool PrivateTallies::suits(uint64_t invocations) const {
  constexpr uint64_t most_words = 16 << 20;
  uint64_t words = 0;
  for (const ir::Tally& tally : tallies_) {
    if (is_aliased(tally.slot)) return false;
    words += sources_[tally.slot].size / sizeof(uint32_t) * by_thread_.size();
  }
  return by_thread_.size() > 1 && words <= std::min(invocations, most_words);
}

const StorageSource* PrivateTallies::sources_for(uint32_t thread) {
  Copies& copies = by_thread_[thread];
  if (!copies.sources.empty()) return copies.sources.data();
  Copies fresh{.sources = {sources_.begin(), sources_.end()}};
  for (const ir::Tally& tally : tallies_) {
    StorageSource& source = fresh.sources[tally.slot];
    fresh.words.emplace_back((source.size + ir::cluster_bytes) / sizeof(uint32_t), ir::identity_of(tally.op));
    source.data = reinterpret_cast<std::byte*>(fresh.words.back().data());
  }
  copies = std::move(fresh);
  return copies.sources.data();
}

void PrivateTallies::combine() const {
  for (const Copies& copies : by_thread_) {
    for (size_t index = 0; index < copies.words.size(); ++index) {
      const auto [slot, op] = tallies_[index];
      const std::span totals(reinterpret_cast<uint32_t*>(sources_[slot].data), sources_[slot].size / sizeof(uint32_t));
      const auto combine_by = [&](auto join) {
        std::ranges::transform(totals, copies.words[index], totals.begin(), join);
      };
      if (op == ir::AtomicOp::add) {  // Most are sums, and these vectorise.
        combine_by(std::plus());
      } else {
        combine_by([op = op](uint32_t total, uint32_t part) { return ir::evaluate(op, total, part, 0); });
      }
    }
  }
}

}  // namespace tessera::render
