#pragma once

#include "shader/legacy/legacy_stage.h"
#include "shader/link/planned_storage.h"

namespace tessera::shader {

// Applies the plan's Adaptation where a stage reads its inputs and writes its outputs.
class AdaptedStorage final : public PlannedStorage {
 public:
  AdaptedStorage(const StagePlan& plan, std::vector<VaryingInput>& varyings);

  void store_built_in(BuiltIn built_in, uint32_t component, ir::Value value) override;
  void finish();

 private:
  ir::Value read_built_in(const Declaration& input, const InputSite& site) override;
  void store_color(uint32_t slot, ir::Value value) override;
  ir::Value read_color(Declaration input, BuiltIn back, const InputSite& site);
  ir::Value read_sprite_coordinate(uint32_t component);
  void store_clip_distances();
  void apply_pixel_source();
  void test_alpha(ir::Float alpha);

  const Adaptation& adaptation_;
  BuiltIn clipped_output_ = BuiltIn::none;  // The one that clip planes apply to.
  Vector4 clipped_;
};

}  // namespace tessera::shader
