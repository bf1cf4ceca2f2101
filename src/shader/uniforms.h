#pragma once

#include <span>
#include <vector>

#include "shader/link_log.h"
#include "shader/linked_program.h"

namespace tessera::shader {

// The uniforms and uniform blocks of all of a program's stages: matches them, places them, loads them, and reflects
// those that were loaded.
class UniformTable {
 public:
  UniformTable(std::span<const Ref<const Module>> stages, LinkLog& log);

  // See StageStorage.
  void load(Stage stage, uint32_t variable, std::span<const AccessStep> path, std::vector<ir::Value>& components);
  std::vector<uint32_t> sampler_slots(BasicType type) const;

  uint32_t unit_sampler(uint32_t unit, BasicType type);
  // The byte offset in the default block of `count` state values with consecutive indices.
  uint32_t place_state(StateValue first, uint32_t count);

  // Once every stage is lowered.
  void reflect(LinkedProgram& program) const;

 private:
  // One uniform or block, for all the stages that declare it.
  struct Entry {
    InterfaceVariable variable;
    StageMask used_by = 0;
    uint32_t offset = 0;         // In the default block.
    uint32_t first_sampler = 0;  // A slot.
    uint32_t first_buffer = 0;   // For a block.
    // For the default block: the stages that load each leaf, by component.
    std::vector<StageMask> loaded_by;
  };

  uint32_t declare(const InterfaceVariable& variable, Stage stage);
  void merge(InterfaceVariable& known, const InterfaceVariable& variable);
  void check_global_names() const;
  void place_block(Entry& entry);
  void place_uniform(Entry& entry);
  void reflect_block(const Entry& entry, LinkedProgram& program) const;
  void reflect_uniform(const Entry& entry, LinkedProgram& program) const;

  LinkLog& log_;
  std::vector<Entry> entries_;
  EnumArray<Stage, std::vector<uint32_t>> entry_of_variable_;
  uint32_t default_block_size_ = 0;
  uint32_t buffer_count_ = 1;
  std::vector<SamplerSlot> samplers_;
  size_t declared_sampler_count_ = 0;  // Unit samplers come after these.
  std::vector<StateValue> state_;
};

}  // namespace tessera::shader
