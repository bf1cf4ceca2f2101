#include "kernels/vertex_output.h"

#include <limits>

#include "ir/splice.h"
#include "kernels/arguments.h"
#include "kernels/program_layout.h"
#include "kernels/vertex_record.h"

namespace tessera::kernels {

using namespace ir;

namespace {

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

}  // namespace

// The loads of neighbouring slots merge into one.
UInt load_slot(const VertexLayout& layout, uint32_t slot, Pointer records, Int offset) {
  const std::optional<uint32_t> word = layout.word_of(slot);
  if (!word) return 0;
  return load_record(records, offset + *word / 4 * 16, 4, Access::constant_all_lanes)[*word % 4];
}

UInt load_corner_slot(const VertexLayout& layout, uint32_t slot, Pointer records, Pointer corners, UInt corner) {
  const Int index = load<Int>(corners, Int(corner * 4), Access::constant_all_lanes);
  return load_slot(layout, slot, records, index * layout.stride());
}

void store_vertex(Pointer records, Int offset, std::span<const UInt> words) {
  for (uint32_t first = 0; first < words.size(); first += 4) {
    store_record(records, offset + 4 * first, words.subspan(first, 4));
  }
}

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

ItemVertex::ItemVertex(const ProgramLayout& layout, Stage stage)
    : layout_(layout),
      outputs_(layout.outputs_of(stage)),
      projects_(stage == layout.last_stage && layout.last_stage_projects),
      words_(outputs_.stride() / 4, UInt(0)) {}

void ItemVertex::set(uint32_t slot, UInt value) {
  // Feedback, later shaders and flat varyings pass bits on. Clipping and interpolation only compute with them.
  const bool passes_bits = !projects_ || layout_.varyings[slot].interpolation == Interpolation::flat;
  if (const std::optional<uint32_t> word = outputs_.word_of(slot))
    words_[*word] = passes_bits ? value : with_any_nan(value);
}

void ItemVertex::store(Pointer target) {
  if (projects_) project(target, words_, outputs_.clip_distance_count());
  store_vertex(field<Pointer>(target, offsetof(ProjectionTarget, records)), item_index() * outputs_.stride(), words_);
}

VariableVertex::VariableVertex(const VertexLayout& outputs) : outputs_(outputs) {
  for (uint32_t word = 0; word < outputs.stride() / 4; ++word) words_.emplace_back(UInt(0));
}

void VariableVertex::set(uint32_t slot, UInt value) const {
  if (const std::optional<uint32_t> word = outputs_.word_of(slot)) words_[*word].set(value);
}

void VariableVertex::store(Pointer records, Int offset) const {
  std::vector<UInt> words;
  words.reserve(words_.size());
  for (const Variable<UInt>& word : words_) words.push_back(word.get());
  store_vertex(records, offset, words);
}

}  // namespace tessera::kernels
