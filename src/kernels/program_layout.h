#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/enum_array.h"
#include "base/ref.h"
#include "ir/shader.h"
#include "ir/shader_ops.h"

namespace tessera::kernels {

// How one stage's vertices lie in memory: a record of words holding only the slots that something reads. It starts
// with the position, which projection replaces by a VertexHeader, and the clip distances.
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
  std::array<uint16_t, ir::vertex_slot::count> words_{};  // One more than the word; zero for a slot that is absent.
};

// What the kernels and the renderer work out once about a linked program.
struct ProgramLayout {
  explicit ProgramLayout(Ref<const ir::Program> linked);

  bool has_stage(ir::Stage stage) const { return program->stages[stage] != nullptr; }
  bool captures_vertices() const { return !program->feedback.words.empty(); }
  const ir::ShaderSummary& fragment() const { return summaries[ir::Stage::fragment]; }
  const VertexLayout& vertex_stage_outputs() const {
    return has_stage(ir::Stage::geometry) ? geometry_inputs : raster_inputs;
  }

  Ref<const ir::Program> program;
  EnumArray<ir::Stage, ir::ShaderSummary> summaries{};
  VertexLayout geometry_inputs;
  VertexLayout raster_inputs;
  std::array<ir::Varying, ir::vertex_slot::count> varyings{};  // By slot.
  uint32_t attributes = 0;                                     // A bit for each location that is read.
  uint32_t color_outputs = 0;                                  // A bit for each that is written.
  bool reads_primitive_id = false;  // In the fragment stage, with no geometry stage to supply it.
  bool writes_second_color = false;
  bool writes_depth = false;
  bool has_centroid_varyings = false;
};

}  // namespace tessera::kernels
