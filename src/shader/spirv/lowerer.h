#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "shader/spirv/entry_point.h"
#include "shader/spirv/operations.h"
#include "shader/variables/place.h"

namespace tessera::shader::spirv {

// Emits the IR of an entry point, with its calls inlined.
class Lowerer {
 public:
  Lowerer(const Declarations& declarations, const EntryPoint& entry, ir::Builder& builder, StageStorage& storage)
      : declarations_(declarations),
        binary_(declarations.binary()),
        entry_(entry),
        builder_(builder),
        storage_(storage) {}

  void run();

 private:
  using Variables = std::vector<ir::Variable<>>;

  struct Pointer {
    std::vector<Place> places;
    bool is_writable = true;
    bool is_split = false;  // It has a place for each member of a block of built-in variables, rather than just one.
  };

  struct Result {
    Values values;
    uint32_t scope = 0;  // Only inside it can the IR use them.
  };

  // A block that a branch reaches by leaving a construct.
  struct Exit {
    ir::Label label;
    // For a case of a switch, there is no label: the branch chooses the case to run next.
    const ir::Variable<ir::UInt>* next_case = nullptr;
  };

  // One call of a function.
  struct Frame {
    const FlowGraph& graph;
    std::unordered_map<Id, Result> results;
    std::unordered_map<Id, Pointer> pointers;  // The variables and parameters.
    std::unordered_map<Id, Variables> shared_values;
    std::unordered_map<Id, Variables> phi_inputs;
    std::unordered_map<Id, Exit> exits;
    std::unordered_set<Id> emitted_blocks;
    Variables returned;
    ir::Label on_return;
  };

  class Scope;

  // lowering.cpp
  void declare_global(Id id, const Global& global);
  Place make_variable(const Instruction& declaration);
  Values initial_values(const Instruction& declaration);
  Cells::Use use_of(const Instruction& declaration, bool is_written) const;
  void store_outputs();
  Variables make_variables(Id type);
  static Values read(const Variables& variables);
  static void assign(const Variables& variables, const Values& values);
  Values value_of(Id id);
  void define(Id id, Values values);
  void check_type(Id type, std::span<const ir::Value> values, Id user) const;
  void spend(size_t work);

  // lower_instructions.cpp
  void run_instruction(const Instruction& instruction);
  Values run_for_result(const Instruction& instruction);
  Pointer locate(Id id);
  void follow_indices(Pointer& pointer, const Instruction& chain);
  spv::StorageClass storage_class_of(Id pointer) const;
  Values load(Id pointer);
  void store(Id id, std::span<const ir::Value> values);
  Values array_length(const Instruction& instruction);
  Values run_extended(const Instruction& instruction);
  Values run_atomic(const Instruction& instruction);
  Values run_on_texel(const Instruction& pointer, const ir::Atomic& operation);
  void run_barrier(const Instruction& instruction);
  void run_geometry(const Instruction& instruction);

  // lower_flow.cpp
  Values call(Id function, std::span<const Id> arguments);
  void run_region(Id first, Id end);
  Id run_loop(Id header);
  Id run_block(Id label, Id end);
  Id run_conditional(const Block& block, Id end);
  Id run_switch(const Block& block);
  Id follow(Id target, Id end);

  const Declarations& declarations_;
  const Binary& binary_;
  const EntryPoint& entry_;
  ir::Builder& builder_;
  StageStorage& storage_;

  std::unordered_map<Id, Pointer> globals_;
  std::vector<std::pair<uint32_t, Place>> outputs_;  // Those that are stored on leaving, by their interface index.
  Frame* frame_ = nullptr;
  std::vector<uint32_t> open_scopes_ = {0};  // In ascending order.
  uint32_t scope_count_ = 1;
  size_t work_ = 0;  // Counts what takes time but may emit nothing.
};

}  // namespace tessera::shader::spirv
