#include "shader/stage_lowering.h"

#include "ir/shader_ops.h"
#include "shader/uniform_access.h"

namespace tessera::shader {
namespace {

constexpr uint32_t slots_per_location = 4;

std::optional<ir::SystemValue> system_value_of(const Declaration& declaration) {
  const auto component_of = [&](ir::SystemValue first) {
    return static_cast<ir::SystemValue>(static_cast<uint32_t>(first) + declaration.component);
  };
  switch (declaration.qualifiers.built_in) {
    case BuiltIn::vertex_id: return ir::SystemValue::vertex_id;
    case BuiltIn::instance_id: return ir::SystemValue::instance_id;
    case BuiltIn::primitive_id_in: return ir::SystemValue::primitive_id;
    case BuiltIn::frag_coord: return component_of(ir::SystemValue::frag_coord_x);
    case BuiltIn::front_facing: return ir::SystemValue::front_facing;
    case BuiltIn::point_coord: return component_of(ir::SystemValue::point_coord_x);
    default: return std::nullopt;
  }
}

class PlannedStorage final : public StageStorage {
 public:
  PlannedStorage(const StagePlan& plan, std::vector<InterfaceComponent>& varyings) : plan_(plan), varyings_(varyings) {}

  ir::Value load_input(uint32_t variable, uint32_t component) override {
    const uint32_t vertex_size = per_vertex_type(plan_.module, plan_.module.variables[variable]).component_count();
    const InterfaceComponent place = {variable, component % vertex_size};
    const Declaration declaration = declaration_of(plan_.module, place);
    if (const std::optional<ir::SystemValue> system_value = system_value_of(declaration)) {
      return from_word(declaration.scalar, load_system_value(*system_value));
    }
    const uint32_t slot = input_slot(place, declaration);
    return from_word(declaration.scalar,
                     stage() == Stage::geometry ? ir::load_input(slot, component / vertex_size) : ir::load_input(slot));
  }

  void store_output(uint32_t variable, uint32_t component, ir::Value value) override {
    if (const std::optional<uint32_t> slot = output_slot({variable, component})) ir::store_output(*slot, value);
  }

  void load_uniform(uint32_t variable, std::span<const AccessStep> path, std::vector<ir::Value>& components) override {
    plan_.uniforms.load(stage(), variable, path, components);
  }

  Stage stage() const override { return plan_.module.stage; }
  std::vector<uint32_t> sampler_slots(BasicType type) const override { return plan_.uniforms.sampler_slots(type); }

 private:
  // Each column of an attribute or a fragment output starts a location.
  uint32_t located_slot(InterfaceComponent place) const {
    const uint32_t rows = plan_.module.variables[place.variable].type.without_arrays().rows;
    const uint32_t location = plan_.locations.of_variables[place.variable].location + place.component / rows;
    return location * slots_per_location + place.component % rows;
  }

  uint32_t input_slot(InterfaceComponent place, const Declaration& declaration) {
    if (stage() == Stage::vertex) return located_slot(place);
    if (const std::optional<uint32_t> slot = fixed_vertex_slot(declaration)) return *slot;
    const uint32_t slot = input_slots_.add(place);
    if (input_slots_.size() > varyings_.size()) varyings_.push_back(place);
    return slot;
  }

  std::optional<uint32_t> output_slot(InterfaceComponent place) const {
    const Declaration declaration = declaration_of(plan_.module, place);
    if (stage() != Stage::fragment) {
      const std::optional<uint32_t> slot = fixed_vertex_slot(declaration);
      return slot ? slot : plan_.outputs.find(place);
    }
    if (declaration.qualifiers.built_in == BuiltIn::frag_depth) return ir::fragment_slot::depth;
    const bool is_second_source = plan_.locations.of_variables[place.variable].index == 1;
    return (is_second_source ? ir::fragment_slot::second_color : ir::fragment_slot::color) + located_slot(place);
  }

  const StagePlan& plan_;
  std::vector<InterfaceComponent>& varyings_;
  VaryingSlots input_slots_;
};

}  // namespace

LoweredStage lower_stage(const StagePlan& plan, LinkLog& log) {
  LoweredStage lowered;
  ir::Builder builder;
  PlannedStorage storage(plan, lowered.varyings);
  plan.module.lower(builder, storage, log);
  if (log.failed()) return lowered;
  lowered.function = builder.finish();
  optimise(lowered.function);
  return lowered;
}

}  // namespace tessera::shader
