#include "kernels/geometry_kernels.h"

#include <vector>

#include "base/arithmetic.h"
#include "ir/function.h"
#include "kernels/program_layout.h"
#include "kernels/stage_environment.h"
#include "kernels/vertex_output.h"

namespace tessera::kernels {
namespace {

using namespace ir;

class VertexEnvironment final : public StageEnvironment {
 public:
  VertexEnvironment(const ProgramLayout& layout, const AttributeKeys& keys, std::span<const SamplerKey> samplers)
      : StageEnvironment(samplers, layout.program->sampler_count), output_(layout, Stage::vertex) {
    ids_.vertex = load_item<UInt>(argument<Pointer>(offsetof(VertexArguments, vertex_ids)));
    ids_.instance = load_item<UInt>(argument<Pointer>(offsetof(VertexArguments, instance_ids)));
    ids_.base_instance = argument<UInt>(offsetof(VertexArguments, base_instance));
    Pointer source = argument<Pointer>(offsetof(VertexArguments, attributes));
    for_each_bit(layout.attributes, [&](unsigned location) {
      const AttributeWords words = fetch_attribute(keys[location], source, ids_);
      for (uint32_t word = 0; word < words.size(); ++word) inputs_[attribute_slot(location, word)] = words[word];
      source = source + static_cast<int32_t>(sizeof(AttributeSource));
    });
  }

  Value load_input(uint32_t slot, Int /*vertex*/) override { return inputs_[slot]; }
  void store_output(uint32_t slot, UInt value) override { output_.set(slot, value); }

  Value load_system_value(SystemValue which) override {
    switch (which) {
      case SystemValue::vertex_id: return ids_.vertex;
      case SystemValue::instance_id: return ids_.instance;
      case SystemValue::base_instance: return ids_.base_instance;
      case SystemValue::base_vertex: return argument<UInt>(offsetof(VertexArguments, base_vertex));
      case SystemValue::draw_id: return argument<UInt>(offsetof(VertexArguments, draw_id));
      default: return StageEnvironment::load_system_value(which);
    }
  }

  void finish() { output_.store(argument_address(offsetof(VertexArguments, target))); }

 private:
  ItemVertex output_;
  VertexIds ids_;
  std::array<UInt, max_vertex_attributes * std::tuple_size_v<AttributeWords>> inputs_;
};

class GeometryEnvironment final : public StageEnvironment {
 public:
  GeometryEnvironment(const ProgramLayout& layout, std::span<const SamplerKey> samplers)
      : StageEnvironment(samplers, layout.program->sampler_count),
        inputs_(layout.inputs_of(Stage::geometry)),
        stride_(layout.raster_inputs.stride()),
        interface_(layout.program->geometry),
        output_(layout.raster_inputs) {}

  Value load_input(uint32_t slot, Int vertex) override {
    const UInt corner = primitive_ * interface_.input_vertices + min(UInt(vertex), interface_.input_vertices - 1);
    return load_corner_slot(inputs_, slot, argument<Pointer>(offsetof(GeometryArguments, input_records)),
                            argument<Pointer>(offsetof(GeometryArguments, corners)), corner);
  }

  void store_output(uint32_t slot, UInt value) override { output_.set(slot, value); }

  Value load_system_value(SystemValue which) override {
    if (which == SystemValue::primitive_id) return primitive_id_;
    if (which == SystemValue::invocation_id) return item_ - primitive_ * interface_.invocations;
    return StageEnvironment::load_system_value(which);
  }

  void emit_vertex(uint32_t stream) override {
    const UInt count = count_.get();
    if_then(count < interface_.max_vertices, [&] {
      output_.store(argument<Pointer>(offsetof(GeometryArguments, output_records)),
                    Int((item_ * interface_.max_vertices + count) * stride_));
      add_mark(count, interface_.output == PrimitiveKind::point ? UInt(stream) : starts_strip_.get());
      count_.set(count + 1);
      starts_strip_.set(0);
    });
  }

  void end_primitive(uint32_t /*stream*/) override { starts_strip_.set(1); }

  void finish() {
    store_item(argument<Pointer>(offsetof(GeometryArguments, output_counts)), count_.get());
    if (mark_words(interface_) == 1) store_item(marks_array(), marks_.get());
  }

 private:
  static Pointer marks_array() { return argument<Pointer>(offsetof(GeometryArguments, marks)); }

  void add_mark(UInt vertex, UInt mark) {
    if (mark_words(interface_) == 1) return marks_.set(marks_.get() | mark << vertex * mark_bits);
    const UInt place = vertex % marks_per_word;
    const UInt marks = select(place == 0, UInt(0), marks_.get()) | mark << place * mark_bits;
    marks_.set(marks);
    store(marks_array(), Int((item_ * mark_words(interface_) + vertex / marks_per_word) * 4), marks);
  }

  const VertexLayout& inputs_;
  const uint32_t stride_;
  const GeometryInterface& interface_;
  // Lanes past the end repeat the last item, so that their addresses are valid.
  const UInt item_ = min(UInt(item_index()), argument<UInt>(offsetof(GeometryArguments, last_item)));
  const UInt primitive_ = item_ / interface_.invocations;
  const UInt primitive_id_ = load_item<UInt>(argument<Pointer>(offsetof(GeometryArguments, primitive_ids)));
  const Variable<UInt> count_{0};
  const Variable<UInt> starts_strip_{1};
  const Variable<UInt> marks_{0};
  const VariableVertex output_;
};

}  // namespace

Function build_vertex_kernel(const ProgramLayout& layout, const AttributeKeys& attributes,
                             std::span<const SamplerKey> samplers) {
  Builder builder;
  VertexEnvironment environment(layout, attributes, samplers);
  splice(*layout.program->stages[Stage::vertex], environment);
  environment.finish();
  return builder.finish();
}

Function build_geometry_kernel(const ProgramLayout& layout, std::span<const SamplerKey> samplers) {
  Builder builder;
  GeometryEnvironment environment(layout, samplers);
  splice(*layout.program->stages[Stage::geometry], environment);
  environment.finish();
  return builder.finish();
}

Function build_projection_kernel(const ProjectionKey& key) {
  Builder builder;
  const Pointer records = argument<Pointer>(offsetof(ProjectionTarget, records));
  const Int offset = item_index() * key.stride;
  std::vector<UInt> words;
  for (uint32_t first = 0; first < VertexLayout::first_clip_distance + key.clip_distances; first += 4) {
    for (const UInt word : load_record(records, offset + 4 * first, 4)) words.push_back(word);
  }
  project(arguments(), words, key.clip_distances);
  store_vertex(records, offset, std::span(words).first(4));
  return builder.finish();
}

}  // namespace tessera::kernels
