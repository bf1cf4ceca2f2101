#include "kernels/geometry_kernels.h"

#include <bit>
#include <limits>
#include <vector>

#include "base/arithmetic.h"
#include "ir/function.h"
#include "kernels/program_layout.h"
#include "kernels/stage_environment.h"

namespace tessera::kernels {
namespace {

using namespace ir;

using Position = std::array<Float, 4>;

// With depth clamping nothing else bounds z, and the slopes that the rasteriser derives from it must stay finite.
constexpr float depth_limit = 1e18f;

UInt clip_code(Pointer projection, const Position& position, std::span<const UInt> clip_distances) {
  const auto& [x, y, z, w] = position;
  const auto guard = [&](size_t side) { return field<Float>(projection, offsetof(Projection, guard_band) + 4 * side); };
  UInt code = 0;
  const auto mark = [&](uint32_t plane, Mask is_outside) { code |= select(is_outside, UInt(1U << plane), 0); };
  for (uint32_t plane = 0; plane < clip_distances.size(); ++plane) {
    mark(plane, !(bit_cast<Float>(clip_distances[plane]) >= 0.0f));
  }
  mark(clip_w, w < least_w);
  mark(clip_near, z < w * field<Float>(projection, offsetof(Projection, near_plane)));
  mark(clip_far, z > w);
  mark(clip_left, x < w * guard(0));
  mark(clip_right, x > w * guard(1));
  mark(clip_bottom, y < w * guard(2));
  mark(clip_top, y > w * guard(3));
  mark(clip_not_finite, !(abs((x + y) + (z + w)) < std::numeric_limits<float>::infinity()));
  return code;
}

// Stores the clip data of the vertex whose record is `words`, and replaces its position by a VertexHeader.
void project(Pointer target, std::span<UInt> words, uint32_t clip_distances) {
  const Pointer projection = field<Pointer>(target, offsetof(ProjectionTarget, projection));
  Position position;
  for (size_t axis = 0; axis < 4; ++axis) {
    position[axis] = bit_cast<Float>(words[axis]);
    store_item(field<Pointer>(target, offsetof(ProjectionTarget, clip_position) + axis * sizeof(float*)), words[axis]);
  }
  store_item(field<Pointer>(target, offsetof(ProjectionTarget, clip_codes)),
             clip_code(projection, position, words.subspan(VertexLayout::first_clip_distance, clip_distances)));

  const auto to_window = [&](size_t axis, Float normalized) {
    return fma(normalized, field<Float>(projection, offsetof(Projection, scale) + 4 * axis),
               field<Float>(projection, offsetof(Projection, offset) + 4 * axis));
  };
  const Float inverse_w = 1.0f / position[3];
  for (size_t axis = 0; axis < 2; ++axis) {
    const Float window = clamp(to_window(axis, position[axis] * inverse_w), guard_band_low, guard_band_high);
    words[axis] = UInt(bits_of_number(round_even(window * subpixels) * (1.0f / subpixels)));
  }
  // A true division, so that z = w lands exactly on the far plane.
  words[2] = UInt(bits_of_number(clamp(to_window(2, position[2] / position[3]), -depth_limit, depth_limit)));
  words[3] = UInt(bits_of_number(inverse_w));
}

void store_vertex(Pointer records, Int offset, std::span<const UInt> words) {
  for (uint32_t first = 0; first < words.size(); first += 4) {
    store_record(records, offset + 4 * first, words.subspan(first, 4));
  }
}

// The words of a record before the shader has stored any.
std::vector<UInt> empty_record(const VertexLayout& layout) { return std::vector<UInt>(layout.stride() / 4, UInt(0)); }

class VertexEnvironment final : public StageEnvironment {
 public:
  VertexEnvironment(const ProgramLayout& layout, const AttributeKeys& keys, std::span<const SamplerKey> samplers)
      : StageEnvironment(samplers, layout.program->sampler_count),
        layout_(layout),
        outputs_(layout.vertex_stage_outputs()),
        record_(empty_record(outputs_)) {
    ids_.vertex = load_item<UInt>(argument<Pointer>(offsetof(VertexArguments, vertex_ids)));
    ids_.instance = load_item<UInt>(argument<Pointer>(offsetof(VertexArguments, instance_ids)));
    ids_.base_instance = argument<UInt>(offsetof(VertexArguments, base_instance));
    Pointer source = argument<Pointer>(offsetof(VertexArguments, attributes));
    for_each_bit(layout.attributes, [&](unsigned location) {
      attributes_[location] = fetch_attribute(keys[location], source, ids_);
      source = source + static_cast<int32_t>(sizeof(AttributeSource));
    });
  }

  Value load_input(uint32_t slot, Int /*vertex*/) override { return attributes_[slot / 4][slot % 4]; }

  void store_output(uint32_t slot, UInt value) override {
    // Feedback, a geometry shader and flat varyings pass bits on. Clipping and interpolation only compute with them.
    const bool passes_bits =
        !vertex_kernel_projects(layout_) || layout_.varyings[slot].interpolation == Interpolation::flat;
    if (const std::optional<uint32_t> word = outputs_.word_of(slot))
      record_[*word] = passes_bits ? value : with_any_nan(value);
  }

  Value load_system_value(SystemValue which) override {
    if (which == SystemValue::vertex_id) return ids_.vertex;
    if (which == SystemValue::instance_id) return ids_.instance;
    return StageEnvironment::load_system_value(which);
  }

  std::span<UInt> record() { return record_; }

 private:
  const ProgramLayout& layout_;
  const VertexLayout& outputs_;
  std::vector<UInt> record_;
  VertexIds ids_;
  std::array<Words, max_vertex_attributes> attributes_;
};

class GeometryEnvironment final : public StageEnvironment {
 public:
  GeometryEnvironment(const ProgramLayout& layout, std::span<const SamplerKey> samplers)
      : StageEnvironment(samplers, layout.program->sampler_count),
        layout_(layout),
        interface_(layout.program->geometry) {
    for (const UInt word : empty_record(layout.raster_inputs)) record_.emplace_back(word);
  }

  Value load_input(uint32_t slot, Int vertex) override {
    const std::optional<uint32_t> word = layout_.geometry_inputs.word_of(slot);
    if (!word) return UInt(0);
    const UInt corner = item_ * interface_.input_vertices + min(UInt(vertex), interface_.input_vertices - 1);
    const Pointer corners = argument<Pointer>(offsetof(GeometryArguments, corners));
    const Int index = load<Int>(corners, Int(corner * 4), Access::constant_all_lanes);
    const Pointer records = argument<Pointer>(offsetof(GeometryArguments, input_records));
    const Int offset = index * layout_.geometry_inputs.stride() + *word / 4 * 16;
    return load_record(records, offset, 4, Access::constant_all_lanes)[*word % 4];
  }

  void store_output(uint32_t slot, UInt value) override {
    if (const std::optional<uint32_t> word = layout_.raster_inputs.word_of(slot)) record_[*word].set(value);
  }

  Value load_system_value(SystemValue which) override {
    if (which == SystemValue::primitive_id) return primitive_id_;
    return StageEnvironment::load_system_value(which);
  }

  void emit_vertex(uint32_t /*stream*/) override {
    const UInt count = count_.get();
    if_then(count < interface_.max_vertices, [&] {
      const Int index(item_ * interface_.max_vertices + count);
      std::vector<UInt> words;
      for (const Variable<UInt>& word : record_) words.push_back(word.get());
      const Pointer records = argument<Pointer>(offsetof(GeometryArguments, output_records));
      store_vertex(records, index * layout_.raster_inputs.stride(), words);
      store(argument<Pointer>(offsetof(GeometryArguments, starts_strip)), index, convert<UInt8>(starts_strip_.get()));
      count_.set(count + 1);
      starts_strip_.set(0);
    });
  }

  void end_primitive(uint32_t /*stream*/) override { starts_strip_.set(1); }

  UInt emitted_count() const { return count_.get(); }

 private:
  const ProgramLayout& layout_;
  const GeometryInterface& interface_;
  // Lanes past the end repeat the last item, so that their addresses are valid.
  const UInt item_ = min(UInt(item_index()), argument<UInt>(offsetof(GeometryArguments, last_item)));
  const UInt primitive_id_ = load_item<UInt>(argument<Pointer>(offsetof(GeometryArguments, primitive_ids)));
  const Variable<UInt> count_{0};
  const Variable<UInt> starts_strip_{1};
  std::vector<Variable<UInt>> record_;
};

}  // namespace

bool vertex_kernel_projects(const ProgramLayout& layout) {
  return !layout.has_stage(Stage::geometry) && !layout.captures_vertices();
}

Function build_vertex_kernel(const ProgramLayout& layout, const AttributeKeys& attributes,
                             std::span<const SamplerKey> samplers) {
  Builder builder;
  VertexEnvironment environment(layout, attributes, samplers);
  splice(*layout.program->stages[Stage::vertex], environment);

  const VertexLayout& outputs = layout.vertex_stage_outputs();
  const Pointer target = argument_address(offsetof(VertexArguments, target));
  if (vertex_kernel_projects(layout)) project(target, environment.record(), outputs.clip_distance_count());
  store_vertex(field<Pointer>(target, offsetof(ProjectionTarget, records)), item_index() * outputs.stride(),
               environment.record());
  return builder.finish();
}

Function build_geometry_kernel(const ProgramLayout& layout, std::span<const SamplerKey> samplers) {
  Builder builder;
  GeometryEnvironment environment(layout, samplers);
  splice(*layout.program->stages[Stage::geometry], environment);
  store_item(argument<Pointer>(offsetof(GeometryArguments, output_counts)), environment.emitted_count());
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
