#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "ir/tallies.h"
#include "kernels/shader_resources.h"

namespace tessera::kernels {
struct ProgramLayout;
}

namespace tessera::render {

// Gives each thread of a dispatch its own copy of the buffers that the shader only accumulates into. Threads that fight
// over the cache lines of a histogram are many times slower than one alone.
class PrivateTallies {
 public:
  PrivateTallies(const kernels::ProgramLayout& layout, std::span<const ir::Tally> tallies,
                 const kernels::StorageSource* sources);

  // Whether the copies cost little beside the dispatch, and the shader cannot reach their memory another way.
  bool suits(uint64_t invocations) const;
  // For one slot of the pool: what takes the place of ShaderResources::storage_buffers.
  const kernels::StorageSource* sources_for(uint32_t thread);
  void combine() const;

 private:
  struct Copies {
    std::vector<kernels::StorageSource> sources;
    std::vector<std::vector<uint32_t>> words;  // For each tally.
  };

  bool is_aliased(uint32_t slot) const;

  std::span<const uint32_t> used_slots_;
  std::span<const ir::Tally> tallies_;
  std::span<const kernels::StorageSource> sources_;
  std::vector<Copies> by_thread_;
};

}  // namespace tessera::render
