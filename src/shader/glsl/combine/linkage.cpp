#include "shader/glsl/combine/linkage.h"

namespace tessera::shader::glsl {
namespace {

void merge_layout(StageLayout& merged, const StageLayout& other) {
  merge_setting(merged.input_primitive, other.input_primitive, {}, "the input primitive");
  merge_setting(merged.output_primitive, other.output_primitive, {}, "the output primitive");
  merge_setting(merged.max_vertices, other.max_vertices, {}, "max_vertices");
  merge_setting(merged.invocations, other.invocations, {}, "the number of invocations");
  merge_setting(merged.patch_vertices, other.patch_vertices, {}, "the number of vertices");
  merge_setting(merged.domain, other.domain, {}, "the primitive mode");
  merge_setting(merged.spacing, other.spacing, {}, "the spacing");
  merge_setting(merged.clockwise, other.clockwise, {}, "the vertex order");
  merge_setting(merged.local_size, other.local_size, {}, "the local size");
  for (size_t i = 0; i < merged.xfb_strides.size(); ++i)
    merge_setting(merged.xfb_strides[i], other.xfb_strides[i], {}, "xfb_stride");
  for (const auto flag :
       {&StageLayout::point_mode, &StageLayout::variable_local_size, &StageLayout::has_xfb_qualifiers,
        &StageLayout::early_fragment_tests, &StageLayout::post_depth_coverage, &StageLayout::all_outputs_invariant}) {
    merged.*flag |= other.*flag;
  }
  merged.emitted_streams |= other.emitted_streams;
  merged.advanced_blends |= other.advanced_blends;
  if (other.per_vertex_inputs) merged.per_vertex_inputs = other.per_vertex_inputs;
  if (other.per_vertex_outputs) merged.per_vertex_outputs = other.per_vertex_outputs;
  if (merged.local_size && merged.variable_local_size) fail({}, "the local size is both fixed and variable");
}

}  // namespace

Linkage::Linkage(Units units) : stage(units.front()->stage) {
  for (const Unit* unit : units) merge_layout(layout, unit->layout);
  link_globals(*this, units);
  link_functions(*this, units);
  precise = find_precise_expressions(*this, units);
  for (const Unit* unit : units) {
    initializers.insert(initializers.end(), unit->global_initializers.begin(), unit->global_initializers.end());
  }
}

const Function& Linkage::definition(const Expression& call) const {
  const auto found = definition_of.find(call.function);
  if (found == definition_of.end()) fail(call.location, "{} is called, but never defined", call.function->signature());
  return *found->second;
}

}  // namespace tessera::shader::glsl
