#include "kernels/tessellation_kernels.h"

#include <algorithm>

#include "ir/function.h"
#include "kernels/program_layout.h"
#include "kernels/stage_environment.h"
#include "kernels/vertex_output.h"

namespace tessera::kernels {
namespace {

using namespace ir;

bool is_patch_slot(uint32_t slot) { return slot >= patch_slot::first; }

// Where the record of one vertex lies in its patch's.
Int vertex_offset(const ProgramLayout& layout, Int vertex, UInt vertex_count) {
  return Int(min(UInt(vertex), vertex_count - 1) * layout.inputs_of(Stage::tess_evaluation).stride() +
             layout.patch_outputs.stride());
}

UInt load_primitive_id(Pointer patches, Int patch) {
  return load<UInt>(patches, patch + offsetof(PatchHeader, primitive_id), Access::constant_all_lanes);
}

class ControlEnvironment final : public StageEnvironment {
 public:
  ControlEnvironment(const ProgramLayout& layout, std::span<const SamplerKey> samplers)
      : StageEnvironment(samplers, layout.program->sampler_count), layout_(layout) {}

  Value load_input(uint32_t slot, Int vertex) override {
    const VertexLayout& inputs = layout_.inputs_of(Stage::tess_control);
    const UInt corner = patch_ * input_vertices_ + min(UInt(vertex), input_vertices_ - 1);
    return load_corner_slot(inputs, slot, argument<Pointer>(offsetof(ControlArguments, input_records)),
                            argument<Pointer>(offsetof(ControlArguments, corners)), corner);
  }

  // What no invocation reads back waits in a variable, to be stored with the whole record.
  void store_output(uint32_t slot, UInt value) override {
    if (!is_patch_slot(slot)) {
      output_.set(slot, value);
      if (!std::ranges::binary_search(layout_.summaries[Stage::tess_control].loaded_outputs, slot)) return;
    }
    if (const std::optional<Int> offset = offset_of(slot, invocation_)) store(patches_, *offset, value);
  }

  Value load_output(uint32_t slot, Int vertex) override {
    const std::optional<Int> offset = offset_of(slot, vertex);
    return offset ? load<UInt>(patches_, *offset, Access::all_lanes) : UInt(0);
  }

  Value load_system_value(SystemValue which) override {
    switch (which) {
      case SystemValue::invocation_id: return invocation_;
      case SystemValue::patch_vertices: return input_vertices_;
      case SystemValue::primitive_id: return load_primitive_id(patches_, patch_offset_);
      default: return StageEnvironment::load_system_value(which);
    }
  }

  void finish() { output_.store(patches_, patch_offset_ + vertex_offset(layout_, invocation_, output_vertices_)); }

 private:
  std::optional<Int> offset_of(uint32_t slot, Int vertex) const {
    const VertexLayout& outputs = is_patch_slot(slot) ? layout_.patch_outputs : layout_.outputs_of(Stage::tess_control);
    const std::optional<uint32_t> word = outputs.word_of(slot);
    if (!word) return std::nullopt;
    return patch_offset_ + (is_patch_slot(slot) ? Int(0) : vertex_offset(layout_, vertex, output_vertices_)) +
           4 * *word;
  }

  const ProgramLayout& layout_;
  const uint32_t output_vertices_ = layout_.program->tessellation.output_vertices;
  const UInt input_vertices_ = argument<UInt>(offsetof(ControlArguments, input_vertices));
  const Pointer patches_ = argument<Pointer>(offsetof(ControlArguments, patches));
  // Lanes past the end repeat the last item, so that their addresses are valid.
  const UInt item_ = min(UInt(item_index()), argument<UInt>(offsetof(ControlArguments, last_item)));
  const UInt patch_ = item_ / output_vertices_;
  const Int invocation_{item_ - patch_ * output_vertices_};
  const Int patch_offset_{patch_ * layout_.patch_stride(output_vertices_)};
  const VariableVertex output_{layout_.outputs_of(Stage::tess_control)};
};

class EvaluationEnvironment final : public StageEnvironment {
 public:
  EvaluationEnvironment(const ProgramLayout& layout, bool has_one_patch, std::span<const SamplerKey> samplers)
      : StageEnvironment(samplers, layout.program->sampler_count),
        layout_(layout),
        patch_offset_(has_one_patch ? Int(0)
                                    : load_item<Int>(argument<Pointer>(offsetof(EvaluationArguments, patch_offsets)))),
        patch_vertices_(layout.has_stage(Stage::tess_control)
                            ? UInt(layout.program->tessellation.output_vertices)
                            : argument<UInt>(offsetof(EvaluationArguments, patch_vertices))) {}

  Value load_input(uint32_t slot, Int vertex) override {
    if (is_patch_slot(slot)) return load_slot(layout_.patch_outputs, slot, patches_, patch_offset_);
    return load_slot(layout_.inputs_of(Stage::tess_evaluation), slot, patches_,
                     patch_offset_ + vertex_offset(layout_, vertex, patch_vertices_));
  }

  void store_output(uint32_t slot, UInt value) override { output_.set(slot, value); }

  Value load_system_value(SystemValue which) override {
    const bool is_triangle = layout_.program->tessellation.domain == TessellationDomain::triangles;
    switch (which) {
      case SystemValue::tess_coord_x: return u_;
      case SystemValue::tess_coord_y: return v_;
      case SystemValue::tess_coord_z: return is_triangle ? 1.0f - u_ - v_ : Float(0);
      case SystemValue::patch_vertices: return patch_vertices_;
      case SystemValue::primitive_id: return load_primitive_id(patches_, patch_offset_);
      default: return StageEnvironment::load_system_value(which);
    }
  }

  void finish() { output_.store(argument_address(offsetof(EvaluationArguments, target))); }

 private:
  const ProgramLayout& layout_;
  const Int patch_offset_;
  const UInt patch_vertices_;
  const Pointer patches_ = argument<Pointer>(offsetof(EvaluationArguments, patches));
  const Float u_ = load_item<Float>(argument<Pointer>(offsetof(EvaluationArguments, u)));
  const Float v_ = load_item<Float>(argument<Pointer>(offsetof(EvaluationArguments, v)));
  ItemVertex output_{layout_, Stage::tess_evaluation};
};

}  // namespace

Function build_control_kernel(const ProgramLayout& layout, std::span<const SamplerKey> samplers) {
  Builder builder;
  ControlEnvironment environment(layout, samplers);
  splice(*layout.program->stages[Stage::tess_control], environment);
  environment.finish();
  return builder.finish();
}

Function build_evaluation_kernel(const ProgramLayout& layout, bool has_one_patch,
                                 std::span<const SamplerKey> samplers) {
  Builder builder;
  EvaluationEnvironment environment(layout, has_one_patch, samplers);
  splice(*layout.program->stages[Stage::tess_evaluation], environment);
  environment.finish();
  return builder.finish();
}

}  // namespace tessera::kernels
