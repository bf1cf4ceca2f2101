#pragma once

#include <span>
#include <vector>

#include "shader/link_log.h"
#include "shader/linked_program.h"

namespace tessera::shader {

// A uniform, a block or a shared variable, for all the stages that declare it.
struct MatchedVariable {
  InterfaceVariable variable;
  const Module* module = nullptr;  // The first that declares it.
  StageMask used_by = 0;
};

struct MatchedVariables {
  std::vector<MatchedVariable> list;
  EnumArray<Stage, std::vector<uint32_t>> index_of;  // In that list, for each of a stage's variables.
};

// Finds which variables of a program's stages are the same, and reports those whose declarations disagree. Inputs and
// outputs are left out.
MatchedVariables match_uniforms(std::span<const Ref<const Module>> stages, LinkLog& log);

}  // namespace tessera::shader
