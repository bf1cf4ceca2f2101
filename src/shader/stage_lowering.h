#pragma once

#include "ir/function.h"
#include "shader/legacy/adaptation.h"
#include "shader/locations.h"
#include "shader/uniforms.h"
#include "shader/varyings.h"

namespace tessera::shader {

// Where a stage's interface lives, apart from the slots of the varyings that it reads.
struct StagePlan {
  const Module& module;
  UniformTable& uniforms;
  const Locations& locations;  // Of attributes or fragment outputs.
  const VaryingMatches& matches;
  const VaryingSlots& outputs;  // Outputs that have no slot are dropped.
  const Adaptation& adaptation;
  bool feeds_rasteriser = false;
};

struct VaryingInput {
  InterfaceComponent source;  // An output of the stage before.
  Qualifiers qualifiers;
};

struct LoweredStage {
  ir::Function function;  // Optimised.
  // What the function reads from each slot, starting at vertex_slot::first_varying. Not for the vertex stage.
  std::vector<VaryingInput> varyings;
};

LoweredStage lower_stage(const StagePlan& plan, LinkLog& log);

}  // namespace tessera::shader
