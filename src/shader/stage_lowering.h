#pragma once

#include "ir/function.h"
#include "shader/locations.h"
#include "shader/uniforms.h"
#include "shader/varyings.h"

namespace tessera::shader {

// Where a stage's interface lives, apart from the varyings that it reads.
struct StagePlan {
  const Module& module;
  UniformTable& uniforms;
  const Locations& locations;   // Of attributes or fragment outputs.
  const VaryingSlots& outputs;  // Outputs that have no slot are dropped.
};

struct LoweredStage {
  ir::Function function;  // Optimised.
  // What the function reads from each slot, starting at vertex_slot::first_varying. Not for the vertex stage.
  std::vector<InterfaceComponent> varyings;
};

LoweredStage lower_stage(const StagePlan& plan, LinkLog& log);

}  // namespace tessera::shader
