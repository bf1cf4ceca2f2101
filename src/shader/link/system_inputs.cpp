#include "shader/link/system_inputs.h"

#include <algorithm>

#include "ir/shader_ops.h"
#include "shader/variables/values.h"

namespace tessera::shader {
namespace {

using ir::SystemValue;
using ir::UInt;

// With the system value of the first component.
constexpr std::pair<BuiltIn, SystemValue> plain_inputs[] = {
    {BuiltIn::vertex_id, SystemValue::vertex_id},
    {BuiltIn::instance_id, SystemValue::instance_id},
    {BuiltIn::base_vertex, SystemValue::base_vertex},
    {BuiltIn::base_instance, SystemValue::base_instance},
    {BuiltIn::draw_id, SystemValue::draw_id},
    {BuiltIn::primitive_id_in, SystemValue::primitive_id},
    {BuiltIn::invocation_id, SystemValue::invocation_id},
    {BuiltIn::patch_vertices_in, SystemValue::patch_vertices},
    {BuiltIn::tess_coord, SystemValue::tess_coord_x},
    {BuiltIn::frag_coord, SystemValue::frag_coord_x},
    {BuiltIn::front_facing, SystemValue::front_facing},
    {BuiltIn::point_coord, SystemValue::point_coord_x},
    {BuiltIn::sample_id, SystemValue::sample_id},
    {BuiltIn::sample_position, SystemValue::sample_position_x},
    {BuiltIn::sample_mask_in, SystemValue::sample_mask_in},
    {BuiltIn::num_samples, SystemValue::sample_count},
    {BuiltIn::num_work_groups, SystemValue::work_group_count_x},
    {BuiltIn::work_group_id, SystemValue::work_group_id_x},
    {BuiltIn::local_invocation_id, SystemValue::local_invocation_id_x},
    {BuiltIn::local_invocation_index, SystemValue::local_invocation_index},
    {BuiltIn::local_group_size, SystemValue::work_group_size_x},
};

UInt load_component(SystemValue first, uint32_t component) {
  return load_system_value(static_cast<SystemValue>(static_cast<uint32_t>(first) + component));
}

UInt global_invocation_id(const StageLayout& layout, uint32_t axis) {
  const UInt size =
      layout.local_size ? UInt((*layout.local_size)[axis]) : load_component(SystemValue::work_group_size_x, axis);
  return load_component(SystemValue::work_group_id_x, axis) * size +
         load_component(SystemValue::local_invocation_id_x, axis);
}

UInt subgroup_mask(BuiltIn built_in) {
  const UInt own = UInt(1) << ir::subgroup_invocation();
  const UInt lower = own - 1;
  constexpr uint32_t all = (1 << ir::subgroup_size) - 1;
  switch (built_in) {
    case BuiltIn::subgroup_ge_mask: return ~lower & all;
    case BuiltIn::subgroup_gt_mask: return ~(lower | own) & all;
    case BuiltIn::subgroup_le_mask: return lower | own;
    case BuiltIn::subgroup_lt_mask: return lower;
    default: return own;
  }
}

UInt load_system_word(const Module& module, BuiltIn built_in, uint32_t component) {
  if (built_in == BuiltIn::primitive_id && module.stage != Stage::fragment) built_in = BuiltIn::primitive_id_in;
  if (built_in == BuiltIn::sample_mask_in && component > 0) return 0;
  const auto* plain = std::ranges::find(plain_inputs, built_in, &std::pair<BuiltIn, SystemValue>::first);
  if (plain != std::end(plain_inputs)) return load_component(plain->second, component);
  if (built_in >= BuiltIn::subgroup_eq_mask && built_in <= BuiltIn::subgroup_lt_mask) {
    return component == 0 ? subgroup_mask(built_in) : 0;
  }
  switch (built_in) {
    case BuiltIn::global_invocation_id: return global_invocation_id(module.layout, component);
    case BuiltIn::subgroup_size: return ir::subgroup_size;
    case BuiltIn::subgroup_invocation: return ir::subgroup_invocation();
    case BuiltIn::last_frag_data: return ir::load_framebuffer(ir::fragment_slot::color + component);
    case BuiltIn::frag_depth: return ir::load_framebuffer(ir::fragment_slot::depth);
    case BuiltIn::frag_stencil_ref: return ir::load_framebuffer(ir::fragment_slot::stencil);
    default: return {};
  }
}

}  // namespace

ir::Value load_system_input(const Module& module, const Declaration& input) {
  if (input.qualifiers.built_in == BuiltIn::helper_invocation) return ir::is_helper();
  const UInt word = load_system_word(module, input.qualifiers.built_in, input.component);
  return word.has_value() ? from_words(input.scalar, word, 0) : ir::Value();
}

void load_system_uniform(BuiltIn built_in, AccessPath path, std::vector<ir::Value>& components) {
  if (built_in == BuiltIn::subgroup_size) return components.push_back(UInt(ir::subgroup_size));
  if (built_in == BuiltIn::num_samples) return components.push_back(load_system_value(SystemValue::sample_count));
  const auto near = ir::bit_cast<ir::Float>(load_system_value(SystemValue::depth_range_near));
  const auto far = ir::bit_cast<ir::Float>(load_system_value(SystemValue::depth_range_far));
  const std::array<ir::Value, 3> members = {near, far, far - near};
  if (!path.empty()) return components.push_back(members[path[0].index]);
  components.insert(components.end(), members.begin(), members.end());
}

}  // namespace tessera::shader
