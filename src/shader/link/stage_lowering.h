#pragma once

#include "ir/function.h"
#include "shader/legacy/adaptation.h"
#include "shader/link/locations.h"
#include "shader/link/uniform_table.h"
#include "shader/link/varyings.h"

namespace tessera::shader {

// Where a stage's interface lives, apart from the slots of the varyings that it reads.
struct StagePlan {
  const Module& module;
  UniformTable& uniforms;
  const Locations& locations;  // Of attributes or fragment outputs.
  const VaryingMatches& matches;
  VaryingSlots& outputs;  // Outputs that have no slot are dropped.
  const Adaptation& adaptation;
  bool feeds_rasteriser = false;
};

struct VaryingInput {
  InterfaceWord source;  // An output of the stage before.
  Qualifiers qualifiers;
};

// Until the linker knows which varyings are live, they have slots past all the real ones.
inline constexpr uint32_t first_unpacked_slot = ir::patch_slot::end;

struct LoweredStage {
  ir::Function function;  // Optimised.
  // What the function reads from each slot, starting at first_unpacked_slot. Not for the vertex stage.
  std::vector<VaryingInput> varyings;
};

LoweredStage lower_stage(const StagePlan& plan, LinkLog& log);

}  // namespace tessera::shader
