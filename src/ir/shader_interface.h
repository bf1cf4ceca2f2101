#pragma once

// Finds and renames what a shader reads and writes.

#include <cstdint>
#include <span>
#include <vector>

#include "base/function_ref.h"
#include "ir/shader.h"

namespace tessera::ir {

struct ShaderSummary {
  std::vector<uint32_t> inputs;              // The slots that are read, in ascending order.
  std::vector<uint32_t> outputs;             // The slots that are stored, likewise.
  std::vector<uint32_t> loaded_outputs;      // Those that load_output() reads, likewise.
  std::vector<uint32_t> framebuffer_inputs;  // Those that load_framebuffer() reads, likewise.
  std::vector<uint32_t> samplers;            // Those that are used, likewise, and so for the lists below.
  std::vector<uint32_t> uniform_buffers;
  std::vector<uint32_t> storage_buffers;
  std::vector<uint32_t> written_storage_buffers;
  std::vector<uint32_t> images;
  std::vector<uint32_t> written_images;
  uint64_t system_values = 0;  // A bit for each that is read.
  uint32_t operation_count = 0;
  uint8_t streams = 0;  // A bit for each that gets vertices.
  bool discards = false;
  bool has_loops = false;
  bool has_barriers = false;
  bool asks_if_helper = false;
  bool interpolates_at_centroid = false;  // Through load_input_at().
  bool interpolates_at_sample = false;    // Likewise.
  // A fragment shader's depth is frag_coord_z unchanged. That use of it does not count in `system_values`.
  bool copies_depth = false;

  bool reads(SystemValue which) const { return (system_values >> static_cast<uint32_t>(which) & 1) != 0; }
  bool has_side_effects() const { return !written_storage_buffers.empty() || !written_images.empty(); }
};
ShaderSummary summarise(const Function& shader);

// Whether a shader has quad operations, or lookups whose implicit level of detail matters to their sampler.
bool uses_quads(const Function& shader, FunctionRef<bool(uint32_t sampler)> minds_level_of_detail);

// The part of a fragment shader's work, from 0 to 1, that only its colours need.
float share_of_colors(const Function& shader);

// Input `i` becomes new_slots[i]; those past the end of the table stay. One that is mapped to `dropped_slot` reads
// zero.
constexpr uint32_t dropped_slot = ~0U;
void renumber_inputs(Function& shader, std::span<const uint32_t> new_slots);

}  // namespace tessera::ir
