#pragma once

#include "base/check.h"
#include "ir/builder.h"
#include "shader/stage_lowering.h"

namespace tessera::shader {

// Turns a stage's accesses into the slots and buffers of its plan.
class PlannedStorage : public StageStorage {
 public:
  PlannedStorage(const StagePlan& plan, std::vector<VaryingInput>& varyings) : plan_(plan), varyings_(varyings) {}

  ir::Value load_input(uint32_t variable, uint32_t component) final;
  void store_output(uint32_t variable, uint32_t component, ir::Value value) final;
  void load(uint32_t variable, AccessPath path, std::vector<ir::Value>& components) final;
  ir::Value interpolate(uint32_t, uint32_t, const ir::InterpolationPoint&) final { unreachable(); }
  void store(uint32_t, AccessPath, std::span<const ir::Value>) final { unreachable(); }
  ir::Value atomic(uint32_t, AccessPath, const ir::Atomic&) final { unreachable(); }
  ir::Value counter_atomic(ir::Value, const ir::Atomic&) final { unreachable(); }
  ir::Value load_counter(ir::Value) final { unreachable(); }
  ir::Value runtime_length(uint32_t, AccessPath) final { unreachable(); }
  ir::Value load_built_in(BuiltIn built_in, uint32_t component) final;
  void store_built_in(BuiltIn built_in, uint32_t component, ir::Value value) override;
  ir::Value load_attribute(uint32_t location, uint32_t component) final;
  uint32_t unit_sampler(uint32_t unit, BasicType type) final { return plan_.uniforms.unit_sampler(unit, type); }
  ir::Value load_state(const StateValue& value, uint32_t component) final;
  ir::Value load_indexed_state(const StateValue& first, uint32_t count, ir::Value offset, uint32_t component) final;
  Stage stage() const final { return plan_.module.stage; }
  std::vector<uint32_t> sampler_slots(BasicType type) const final { return plan_.uniforms.sampler_slots(type); }

 protected:
  ~PlannedStorage() = default;

  const StagePlan& plan() const { return plan_; }
  // `vertex` is that of a geometry shader's primitive.
  virtual ir::Value read_built_in(const Declaration& input, uint32_t vertex);
  virtual void store_color(uint32_t slot, ir::Value value);

 private:
  uint32_t located_slot(InterfaceComponent place) const;
  ir::Value read_slot(uint32_t slot, Scalar scalar, uint32_t vertex) const;
  ir::Value read_varying(InterfaceComponent source, const Declaration& input, uint32_t vertex);

  const StagePlan& plan_;
  std::vector<VaryingInput>& varyings_;
  VaryingSlots input_slots_;
};

}  // namespace tessera::shader
