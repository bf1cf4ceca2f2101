#include "kernels/program_layout.h"

#include <algorithm>
#include <utility>

namespace tessera::kernels {
namespace {

namespace vertex_slot = ir::vertex_slot;
namespace fragment_slot = ir::fragment_slot;

bool writes(const ir::ShaderSummary& stage, uint32_t slot) { return std::ranges::binary_search(stage.outputs, slot); }

VertexLayout layout_with_position() {
  VertexLayout layout;
  for (uint32_t component = 0; component < 4; ++component) layout.add(vertex_slot::position + component);
  return layout;
}

VertexLayout layout_for_geometry_stage(const ir::ShaderSummary& vertex, const ir::ShaderSummary& geometry) {
  VertexLayout layout = layout_with_position();
  for (const uint32_t slot : geometry.inputs) {
    if (writes(vertex, slot)) layout.add(slot);
  }
  return layout;
}

VertexLayout layout_for_rasteriser(const ir::ShaderSummary& last, const ir::ShaderSummary& fragment,
                                   const ir::FeedbackInterface& feedback) {
  VertexLayout layout = layout_with_position();
  uint32_t clip_distances = ir::max_clip_distances;
  while (clip_distances > 0 && !writes(last, vertex_slot::clip_distance + clip_distances - 1)) --clip_distances;
  for (uint32_t index = 0; index < clip_distances; ++index) layout.add(vertex_slot::clip_distance + index);

  const auto add_if_written = [&](uint32_t slot) {
    if (writes(last, slot)) layout.add(slot);
  };
  std::ranges::for_each(fragment.inputs, add_if_written);
  add_if_written(vertex_slot::point_size);
  add_if_written(vertex_slot::layer);
  add_if_written(vertex_slot::edge_flag);
  for (const ir::CapturedWord& word : feedback.words) add_if_written(word.slot);
  return layout;
}

}  // namespace

void VertexLayout::add(uint32_t slot) {
  if (word_of(slot)) return;
  slots_.push_back(static_cast<uint16_t>(slot));
  words_[slot] = static_cast<uint16_t>(slots_.size());
}

uint32_t VertexLayout::clip_distance_count() const {
  uint32_t count = 0;
  while (count < ir::max_clip_distances && word_of(vertex_slot::clip_distance + count)) ++count;
  return count;
}

ProgramLayout::ProgramLayout(Ref<const ir::Program> linked) : program(std::move(linked)) {
  using ir::Stage;
  for (const Stage stage : {Stage::vertex, Stage::geometry, Stage::fragment}) {
    if (has_stage(stage)) summaries[stage] = ir::summarise(*program->stages[stage]);
  }
  geometry_inputs = layout_for_geometry_stage(summaries[Stage::vertex], summaries[Stage::geometry]);
  const Stage last = has_stage(Stage::geometry) ? Stage::geometry : Stage::vertex;
  raster_inputs = layout_for_rasteriser(summaries[last], fragment(), program->feedback);

  varyings[vertex_slot::layer].interpolation = ir::Interpolation::flat;
  varyings[vertex_slot::primitive_id].interpolation = ir::Interpolation::flat;
  for (const ir::Varying& varying : program->fragment.varyings) {
    varyings[varying.slot] = varying;
    has_centroid_varyings |= varying.centroid;
  }

  reads_primitive_id =
      last == Stage::vertex && std::ranges::binary_search(fragment().inputs, vertex_slot::primitive_id);
  for (const uint32_t slot : summaries[Stage::vertex].inputs) attributes |= 1U << (slot / 4);
  for (const uint32_t slot : fragment().outputs) {
    if (slot < fragment_slot::second_color) color_outputs |= 1U << (slot / 4);
    writes_second_color |= slot >= fragment_slot::second_color && slot < fragment_slot::depth;
    writes_depth |= slot == fragment_slot::depth;
  }
}

}  // namespace tessera::kernels
