#include "ir/shader_interface.h"

#include <algorithm>

#include "ir/passes.h"
#include "ir/shader_encoding.h"

namespace tessera::ir {
namespace {

void sort_and_merge(std::vector<uint32_t>& numbers) {
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

void note_copied_depth(const Function& shader, ShaderSummary& summary) {
  constexpr auto depth = static_cast<uint32_t>(SystemValue::frag_coord_z);
  const auto is_depth = [&](ValueId id) {
    return shader[id].op == Op::load_system_value && shader[id].immediate == depth;
  };
  bool has_other_use = false;
  for (ValueId id = 0; id < shader.size(); ++id) {
    if (std::ranges::none_of(shader.operands(id), is_depth)) continue;
    const bool is_copy = shader[id].op == Op::store_output && shader[id].immediate == fragment_slot::depth;
    (is_copy ? summary.copies_depth : has_other_use) = true;
  }
  if (!has_other_use) summary.system_values &= ~(uint64_t{1} << depth);
}

void note_memory(const Instruction& instruction, ShaderSummary& summary) {
  const Memory memory = MemoryImmediate::from_bits(instruction.immediate).memory;
  if (memory.is_shared()) return;
  summary.storage_buffers.push_back(memory.slot);
  if (instruction.op != Op::read_memory) summary.written_storage_buffers.push_back(memory.slot);
}

void note(const Instruction& instruction, ShaderSummary& summary) {
  const uint64_t immediate = instruction.immediate;
  switch (instruction.op) {
    case Op::load_input_at:
      summary.interpolates_at_centroid |= instruction.operand_count == 0;
      summary.interpolates_at_sample |= instruction.operand_count == 1;
      [[fallthrough]];
    case Op::load_input: summary.inputs.push_back(immediate); break;
    case Op::store_output: summary.outputs.push_back(immediate); break;
    case Op::load_output: summary.loaded_outputs.push_back(immediate); break;
    case Op::load_framebuffer: summary.framebuffer_inputs.push_back(immediate); break;
    case Op::load_uniform: summary.uniform_buffers.push_back(UniformImmediate::from_bits(immediate).buffer); break;
    case Op::load_system_value: summary.system_values |= uint64_t{1} << immediate; break;
    case Op::texture: summary.samplers.push_back(TextureImmediate::from_bits(immediate).sampler); break;
    case Op::write_image: summary.written_images.push_back(ImageImmediate::from_bits(immediate).image); [[fallthrough]];
    case Op::read_image: summary.images.push_back(ImageImmediate::from_bits(immediate).image); break;
    case Op::read_memory:
    case Op::write_memory:
    case Op::memory_atomic: note_memory(instruction, summary); break;
    case Op::storage_size: summary.storage_buffers.push_back(immediate); break;
    case Op::emit_vertex: summary.streams |= 1U << immediate; break;
    case Op::discard: summary.discards = true; break;
    case Op::is_helper: summary.asks_if_helper = true; break;
    case Op::barrier: summary.has_barriers = true; break;
    case Op::begin_loop: summary.has_loops = true; break;
    default: break;
  }
}

}  // namespace

ShaderSummary summarise(const Function& shader) {
  ShaderSummary summary;
  summary.operation_count = shader.size();
  for (const Instruction& instruction : shader.instructions) note(instruction, summary);
  if (summary.reads(SystemValue::frag_coord_z)) note_copied_depth(shader, summary);
  for (std::vector<uint32_t>* slots :
       {&summary.inputs, &summary.outputs, &summary.loaded_outputs, &summary.framebuffer_inputs, &summary.samplers,
        &summary.uniform_buffers, &summary.storage_buffers, &summary.written_storage_buffers, &summary.images,
        &summary.written_images}) {
    sort_and_merge(*slots);
  }
  return summary;
}

bool uses_quads(const Function& shader, FunctionRef<bool(uint32_t sampler)> minds_level_of_detail) {
  return std::ranges::any_of(shader.instructions, [&](const Instruction& instruction) {
    return reads_quad(instruction, minds_level_of_detail);
  });
}

float share_of_colors(const Function& shader) {
  Function colorless = shader;
  for (Instruction& instruction : colorless.instructions) {
    if (instruction.op == Op::store_output && instruction.immediate < fragment_slot::depth) instruction = {};
  }
  const std::vector<bool> is_needed = find_live(colorless);
  uint32_t whole = 0;
  uint32_t of_colors = 0;
  for (ValueId id = find_prologue_size(shader); id < shader.size(); ++id) {
    whole += info(shader[id].op).cost;
    if (!is_needed[id]) of_colors += info(shader[id].op).cost;
  }
  return static_cast<float>(of_colors) / static_cast<float>(std::max(whole, 1U));
}

void renumber_inputs(Function& shader, std::span<const uint32_t> new_slots) {
  for (Instruction& instruction : shader.instructions) {
    const bool is_input = instruction.op == Op::load_input || instruction.op == Op::load_input_at;
    if (!is_input || instruction.immediate >= new_slots.size()) continue;
    instruction.immediate = new_slots[instruction.immediate];
    if (instruction.immediate == dropped_slot) instruction = {.op = Op::constant, .type = instruction.type};
  }
}

}  // namespace tessera::ir
