#pragma once

#include <span>
#include <vector>

#include "shader/link/address.h"
#include "shader/link/uniform_matching.h"

namespace tessera::shader {

struct PlacedVariable : MatchedVariable {
  uint32_t offset = 0;         // In the default block, or in shared memory.
  uint32_t first_sampler = 0;  // A slot.
  uint32_t first_image = 0;
  uint32_t first_buffer = 0;  // For a block or a counter.
  // The stages that reach each part. In the default block, a leaf is marked at the first component of an element; a
  // block has a mark for each member, and then one for each element of its array.
  std::vector<StageMask> reached_by;
};

// The uniforms, blocks and shared variables of all of a program's stages: places them, and finds their parts. Each
// group's words, slots and blocks follow those of the group before, and lie as they do in its own program.
class UniformTable {
 public:
  UniformTable(std::span<const StageGroup> groups, LinkLog& log);

  // Makes the part active.
  Address find(Stage stage, uint32_t variable, AccessPath path);
  // Every slot that a sampler, an image or a counter of this type can have.
  std::vector<uint32_t> slots_of(BasicType type) const;

  uint32_t unit_sampler(uint32_t unit, BasicType type);
  // The byte offset in the default block of `count` state values with consecutive indices.
  uint32_t place_state(StateValue first, uint32_t count);

  // Once every stage is lowered.
  void describe(LinkedProgram& program) const;
  std::span<const PlacedVariable> variables() const { return variables_; }

 private:
  void place(PlacedVariable& placed);
  void place_block(PlacedVariable& placed);
  void place_shared(PlacedVariable& placed);
  void place_counter(PlacedVariable& placed);
  void place_uniform(PlacedVariable& placed);
  void add_slots(const InterfaceVariable& variable, Packing kind);

  LinkLog& log_;
  std::vector<PlacedVariable> variables_;
  EnumArray<Stage, std::vector<uint32_t>> index_of_;
  MemberOffsets member_offsets_;
  uint32_t default_block_size_ = 0;
  uint32_t shared_size_ = 0;
  uint32_t uniform_buffer_count_ = 1;
  uint32_t storage_buffer_count_ = 0;
  uint32_t declared_block_count_ = 0;
  uint64_t block_leaf_count_ = 0;
  std::vector<std::pair<uint32_t, uint32_t>> counter_slots_;  // A binding, and its slot.
  std::vector<OpaqueSlot> samplers_;
  std::vector<OpaqueSlot> images_;
  size_t declared_sampler_count_ = 0;  // Unit samplers come after these.
  std::vector<StateValue> state_;
};

}  // namespace tessera::shader
