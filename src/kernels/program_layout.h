#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/enum_array.h"
#include "base/ref.h"
#include "ir/shader.h"
#include "ir/shader_interface.h"

namespace tessera::kernels {

// How one stage's vertices lie in memory: a record of words holding only the slots that something reads. For the
// rasteriser it starts with the position, which projection replaces by a VertexHeader, and the clip distances.
class VertexLayout {
 public:
  static constexpr uint32_t first_clip_distance = 4;

  void add(uint32_t slot);

  const std::vector<uint16_t>& slots() const { return slots_; }  // By word.
  std::optional<uint32_t> word_of(uint32_t slot) const {
    return words_[slot] == 0 ? std::nullopt : std::optional<uint32_t>(words_[slot] - 1);
  }
  uint32_t stride() const { return static_cast<uint32_t>((slots_.size() + 3) / 4 * 16); }
  uint32_t clip_distance_count() const;

 private:
  std::vector<uint16_t> slots_;
  std::array<uint16_t, ir::patch_slot::end> words_{};  // One more than the word; zero for a slot that is absent.
};

// Up to four consecutive words of a record that transform feedback puts next to each other.
struct CapturedRun {
  std::optional<uint32_t> first_word;  // None for slots that were not written.
  uint32_t word_count;
  uint32_t offset;  // In bytes, from the start of the vertex in the buffer.
};

// What the kernels and the renderer work out once about a linked program.
struct ProgramLayout {
  explicit ProgramLayout(Ref<const ir::Program> linked);

  bool has_stage(ir::Stage stage) const { return program->stages[stage] != nullptr; }
  bool captures_vertices() const { return !program->feedback.words.empty(); }
  const ir::ShaderSummary& fragment() const { return summaries[ir::Stage::fragment]; }

  // For the stages before the rasteriser.
  const VertexLayout& outputs_of(ir::Stage stage) const {
    return stage == last_stage ? raster_inputs : passed_on[static_cast<size_t>(stage)];
  }
  const VertexLayout& inputs_of(ir::Stage stage) const;
  uint32_t patch_stride(uint32_t vertices) const {
    return patch_outputs.stride() + vertices * inputs_of(ir::Stage::tess_evaluation).stride();
  }

  // Samplers and images share one array of keys and one of descriptors.
  uint32_t texture_count() const { return program->sampler_count + program->image_count; }
  uint32_t entry_of_image(uint32_t slot) const { return program->sampler_count + slot; }

  Ref<const ir::Program> program;
  EnumArray<ir::Stage, ir::ShaderSummary> summaries{};
  EnumArray<ir::Stage, std::vector<uint32_t>> texture_entries{};  // Those that each stage uses.
  std::bitset<ir::max_storage_buffers> written_storage_buffers;
  std::bitset<ir::max_image_slots> written_images;

  ir::Stage last_stage = ir::Stage::vertex;  // Before the rasteriser.
  bool has_patches = false;
  bool last_stage_projects = false;     // Otherwise something needs the clip positions first.
  std::vector<VertexLayout> passed_on;  // By stage, up to the last.
  VertexLayout patch_outputs;
  std::vector<uint32_t> cull_distance_words;
  std::array<std::vector<CapturedRun>, ir::max_feedback_buffers> captured_runs;
  VertexLayout raster_inputs;
  std::array<ir::Varying, ir::vertex_slot::count> varyings{};  // By slot.
  uint32_t attributes = 0;                                     // A bit for each location that is read.
  uint32_t color_outputs = 0;                                  // A bit for each that is written.
  bool reads_primitive_id = false;  // In the fragment stage, with no geometry stage to supply it.
  bool any_stage_reads_primitive_id = false;
  bool writes_second_color = false;
  bool writes_depth = false;
  bool has_cheap_depth = false;  // The depth that it writes costs much less without its colours.
  bool has_centroid_varyings = false;
};

}  // namespace tessera::kernels
