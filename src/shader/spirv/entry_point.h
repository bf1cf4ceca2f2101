#pragma once

#include <map>

#include "shader/module.h"
#include "shader/spirv/declarations.h"
#include "shader/spirv/flow_graph.h"

namespace tessera::shader::spirv {

// A variable outside any function.
struct Global {
  const Instruction* declaration = nullptr;
  // Its place in EntryPoint::variables. A private variable has none, and a block of built-in variables one for each
  // member.
  uint32_t first_variable = 0;
  uint32_t variable_count = 0;
  bool is_split = false;
  bool is_used = false;
};

// What one entry point of a specialised module consists of.
struct EntryPoint {
  EntryPoint(const Declarations& declarations, const Instruction& instruction, Stage stage);

  Id main = 0;
  std::unordered_map<Id, FlowGraph> functions;  // Those that it calls, and itself.
  std::map<Id, Global> globals;
  // For the pointer type of each variable that has computed indices, the most parts that one chooses from.
  std::unordered_map<Id, uint32_t> dynamic_ranges;

  std::vector<InterfaceVariable> variables;
  StageLayout layout;
};

// execution_modes.cpp
void read_execution_modes(const Declarations& declarations, Stage stage, EntryPoint& entry);
// interface.cpp
void declare_global(const Declarations& declarations, const Instruction& declaration, Stage stage, EntryPoint& entry);

}  // namespace tessera::shader::spirv
