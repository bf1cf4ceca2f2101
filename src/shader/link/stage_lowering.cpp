#include "shader/link/stage_lowering.h"

#include "shader/link/adapted_storage.h"

namespace tessera::shader {

LoweredStage lower_stage(const StagePlan& plan, LinkLog& log) {
  LoweredStage lowered;
  ir::Builder builder;
  AdaptedStorage storage(plan, lowered.varyings);
  plan.module.lower(builder, storage, log);
  if (log.failed()) return lowered;
  storage.finish();
  lowered.function = builder.finish();
  optimise(lowered.function);
  return lowered;
}

}  // namespace tessera::shader
