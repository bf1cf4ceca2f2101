#pragma once

#include "ir/builder.h"
#include "shader/link/stage_lowering.h"

namespace tessera::shader {

// Where an input is read. Both are optional.
struct InputSite {
  ir::Int vertex;  // Of a primitive or a patch.
  const ir::InterpolationPoint* point = nullptr;
};

// Turns a stage's accesses into the slots and buffers of its plan.
class PlannedStorage : public StageStorage {
 public:
  PlannedStorage(const StagePlan& plan, std::vector<VaryingInput>& varyings) : plan_(plan), varyings_(varyings) {}

  ir::Value load_input(uint32_t variable, uint32_t component) final;
  void store_output(uint32_t variable, uint32_t component, ir::Value value) final;
  ir::Value interpolate(uint32_t variable, uint32_t component, const ir::InterpolationPoint& point) final;
  void load(uint32_t variable, AccessPath path, std::vector<ir::Value>& components) final;
  void store(uint32_t variable, AccessPath path, std::span<const ir::Value> components) final;
  ir::Value atomic(uint32_t variable, AccessPath path, const ir::Atomic& operation) final;
  ir::Value counter_atomic(ir::Value counter, const ir::Atomic& operation) final;
  ir::Value load_counter(ir::Value counter) final;
  ir::Value runtime_length(uint32_t variable, AccessPath path) final;
  ir::Value load_built_in(BuiltIn built_in, uint32_t component) final;
  void store_built_in(BuiltIn built_in, uint32_t component, ir::Value value) override;
  ir::Value load_attribute(uint32_t location, uint32_t component) final;
  uint32_t unit_sampler(uint32_t unit, BasicType type) final { return plan_.uniforms.unit_sampler(unit, type); }
  ir::Value load_state(const StateValue& value, uint32_t component) final;
  ir::Value load_indexed_state(const StateValue& first, uint32_t count, ir::Value offset, uint32_t component) final;
  Stage stage() const final { return plan_.module.stage; }
  std::vector<uint32_t> sampler_slots(BasicType type) const final { return plan_.uniforms.slots_of(type); }

 protected:
  ~PlannedStorage() = default;

  const StagePlan& plan() const { return plan_; }
  virtual ir::Value read_built_in(const Declaration& input, const InputSite& site);
  virtual void store_color(uint32_t slot, ir::Value value);

 private:
  ir::Value read(InterfaceWord place, const InputSite& site);
  ir::UInt read_word(InterfaceWord place, const Declaration& declaration, const InputSite& site);
  ir::UInt read_varying(InterfaceWord source, const Qualifiers& qualifiers, const InputSite& site);
  std::optional<uint32_t> output_slot(InterfaceWord place, const Declaration& output);
  uint32_t located_slot(InterfaceWord place) const;
  ir::Value at_counter(ir::Value counter, FunctionRef<ir::UInt(uint16_t slot, ir::Int offset)> access) const;

  const StagePlan& plan_;
  std::vector<VaryingInput>& varyings_;
  std::map<InterfaceWord, uint32_t> varying_of_source_;
};

}  // namespace tessera::shader
