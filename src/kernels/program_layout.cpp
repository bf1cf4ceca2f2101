#include "kernels/program_layout.h"

#include <algorithm>
#include <utility>

namespace tessera::kernels {
namespace {

namespace vertex_slot = ir::vertex_slot;
namespace patch_slot = ir::patch_slot;
namespace fragment_slot = ir::fragment_slot;
using ir::Stage;

bool writes(const ir::ShaderSummary& stage, uint32_t slot) { return std::ranges::binary_search(stage.outputs, slot); }

VertexLayout layout_with_position() {
  VertexLayout layout;
  for (uint32_t component = 0; component < 4; ++component) layout.add(vertex_slot::position + component);
  return layout;
}

// Adds the slots from `first` to before `end` that `writer` writes, and that it or `reader` reads.
void add_passed_slots(VertexLayout& layout, const ir::ShaderSummary& writer, const ir::ShaderSummary& reader,
                      uint32_t first, uint32_t end) {
  for (const std::vector<uint32_t>* slots : {&reader.inputs, &writer.loaded_outputs}) {
    for (const uint32_t slot : *slots) {
      if (slot >= first && slot < end && writes(writer, slot)) layout.add(slot);
    }
  }
}

void lay_out_passed_vertices(ProgramLayout& layout) {
  layout.passed_on.resize(static_cast<size_t>(layout.last_stage));
  Stage writer = Stage::vertex;
  for (const Stage reader : {Stage::tess_control, Stage::tess_evaluation, Stage::geometry}) {
    if (reader > layout.last_stage || (reader != layout.last_stage && !layout.has_stage(reader))) continue;
    VertexLayout& passed = layout.passed_on[static_cast<size_t>(writer)];
    add_passed_slots(passed, layout.summaries[writer], layout.summaries[reader], 0, vertex_slot::count);
    writer = reader;
  }
  if (!layout.has_patches) return;
  // The PatchHeader.
  for (uint32_t slot = patch_slot::first; slot < patch_slot::first_varying; ++slot) layout.patch_outputs.add(slot);
  add_passed_slots(layout.patch_outputs, layout.summaries[Stage::tess_control],
                   layout.summaries[Stage::tess_evaluation], patch_slot::first_varying, patch_slot::end);
}

void find_captured_runs(ProgramLayout& layout) {
  for (const ir::CapturedWord& captured : layout.program->feedback.words) {
    std::vector<CapturedRun>& runs = layout.captured_runs[captured.buffer];
    const std::optional<uint32_t> word = layout.raster_inputs.word_of(captured.slot);
    const auto continues = [&](const CapturedRun& run) {
      return run.word_count < 4 && run.first_word && word == *run.first_word + run.word_count &&
             captured.offset == run.offset + 4 * run.word_count;
    };
    if (runs.empty() || !continues(runs.back())) runs.push_back({word, 0, captured.offset});
    ++runs.back().word_count;
  }
}

void note_resources(ProgramLayout& layout, Stage stage) {
  const ir::ShaderSummary& summary = layout.summaries[stage];
  layout.texture_entries[stage] = summary.samplers;
  for (const uint32_t slot : summary.images) layout.texture_entries[stage].push_back(layout.entry_of_image(slot));
  for (const uint32_t slot : summary.written_images) layout.written_images.set(slot);
  for (const uint32_t slot : summary.written_storage_buffers) layout.written_storage_buffers.set(slot);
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
  add_if_written(vertex_slot::viewport_index);
  add_if_written(vertex_slot::edge_flag);
  for (uint32_t index = 0; index < ir::max_cull_distances; ++index) add_if_written(vertex_slot::cull_distance + index);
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

const VertexLayout& ProgramLayout::inputs_of(Stage stage) const {
  auto writer = static_cast<size_t>(stage) - 1;
  while (!has_stage(static_cast<Stage>(writer))) --writer;
  return passed_on[writer];
}

ProgramLayout::ProgramLayout(Ref<const ir::Program> linked) : program(std::move(linked)) {
  for (size_t index = 0; index < summaries.size(); ++index) {
    const auto stage = static_cast<Stage>(index);
    if (!has_stage(stage)) continue;
    summaries[stage] = ir::summarise(*program->stages[stage]);
    note_resources(*this, stage);
    if (stage <= Stage::geometry) last_stage = stage;
  }
  has_patches = has_stage(Stage::tess_control) || has_stage(Stage::tess_evaluation);
  // Patches that no shader evaluates go no further, as if one made nothing of them.
  if (has_patches && !has_stage(Stage::tess_evaluation)) last_stage = Stage::tess_evaluation;
  lay_out_passed_vertices(*this);
  raster_inputs = layout_for_rasteriser(summaries[last_stage], fragment(), program->feedback);
  last_stage_projects =
      last_stage != Stage::geometry && !captures_vertices() && !raster_inputs.word_of(vertex_slot::viewport_index);
  for (uint32_t index = 0; index < ir::max_cull_distances; ++index) {
    if (const auto word = raster_inputs.word_of(vertex_slot::cull_distance + index))
      cull_distance_words.push_back(*word);
  }
  find_captured_runs(*this);

  varyings[vertex_slot::layer].interpolation = ir::Interpolation::flat;
  varyings[vertex_slot::viewport_index].interpolation = ir::Interpolation::flat;
  varyings[vertex_slot::primitive_id].interpolation = ir::Interpolation::flat;
  for (const ir::Varying& varying : program->fragment.varyings) {
    varyings[varying.slot] = varying;
    has_centroid_varyings |= varying.centroid;
  }

  reads_primitive_id =
      last_stage != Stage::geometry && std::ranges::binary_search(fragment().inputs, vertex_slot::primitive_id);
  any_stage_reads_primitive_id =
      reads_primitive_id || std::ranges::any_of(summaries, [](const ir::ShaderSummary& stage) {
        return stage.reads(ir::SystemValue::primitive_id);
      });
  for (const uint32_t slot : summaries[Stage::vertex].inputs)
    attributes |= 1U << (slot / 4 % ir::max_vertex_attributes);
  for (const uint32_t slot : fragment().outputs) {
    if (slot < fragment_slot::second_color) color_outputs |= 1U << (slot / 4);
    writes_second_color |= slot >= fragment_slot::second_color && slot < fragment_slot::depth;
    writes_depth |= slot == fragment_slot::depth;
  }
  has_cheap_depth = writes_depth && ir::share_of_colors(*program->stages[Stage::fragment]) >= 0.5f;
}

}  // namespace tessera::kernels
