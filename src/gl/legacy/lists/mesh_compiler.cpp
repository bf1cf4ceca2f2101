// Turns the vertices of a display list into indexed buffers. Primitives keep their modes and their order, so a mesh
// draws exactly what immediate mode would, whatever the shade model, polygon mode or stipple at the time of the call.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "base/arithmetic.h"
#include "gl/context.h"
#include "gl/legacy/immediate/vertex_batch.h"
#include "gl/legacy/lists/display_list.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// The distinct vertices of a batch, in the order of their first use.
struct DistinctVertices {
  std::vector<AttributeValue> values;
  std::vector<uint32_t> index_of;  // By vertex of the batch.
};

DistinctVertices find_distinct_vertices(const VertexBatch& batch) {
  constexpr uint32_t empty = UINT32_MAX;
  const size_t width = batch.values_per_vertex();
  std::vector<uint32_t> slots(std::bit_ceil(2 * size_t{batch.vertex_count()}), empty);
  DistinctVertices distinct;
  distinct.index_of.reserve(batch.vertex_count());
  for (size_t index = 0; index < batch.vertex_count(); ++index) {
    const std::span<const AttributeValue> vertex = batch.values().subspan(index * width, width);
    size_t slot = XXH3_64bits(vertex.data(), vertex.size_bytes()) & (slots.size() - 1);
    while (slots[slot] != empty &&
           std::memcmp(&distinct.values[slots[slot] * width], vertex.data(), vertex.size_bytes()) != 0) {
      slot = (slot + 1) & (slots.size() - 1);
    }
    if (slots[slot] == empty) {
      slots[slot] = static_cast<uint32_t>(distinct.values.size() / width);
      distinct.values.insert(distinct.values.end(), vertex.begin(), vertex.end());
    }
    distinct.index_of.push_back(slots[slot]);
  }
  return distinct;
}

std::unique_ptr<const Mesh> make_mesh(render::Recorder& recorder, const VertexBatch& batch,
                                      std::vector<uint32_t> pair_sizes) {
  const DistinctVertices distinct = find_distinct_vertices(batch);
  const std::span<const std::byte> vertex_bytes = std::as_bytes(std::span(distinct.values));
  Mesh mesh = {make_ref<render::Buffer>(), batch.varying_locations(), {}, std::move(pair_sizes)};
  std::vector<uint32_t> indices;
  uint32_t pair = 0;
  uint32_t pair_start = 0;
  for (std::span<const PrimitiveRun> runs = batch.runs(); !runs.empty();) {
    const std::span<const PrimitiveRun> group = leading_group(runs);
    runs = runs.subspan(group.size());
    const size_t first = indices.size();
    append_group_indices(group, indices);
    while (pair_start < group[0].first) pair_start += mesh.pair_sizes[pair++];
    mesh.parts.push_back({group[0].mode, vertex_bytes.size() + first * sizeof(uint32_t),
                          static_cast<uint32_t>(indices.size() - first), group.size() > 1, pair});
  }
  for (uint32_t& index : indices) {
    if (index != batch_restart_index) index = distinct.index_of[index];
  }
  const std::span<const std::byte> index_bytes = std::as_bytes(std::span(indices));
  recorder.allocate_buffer(*mesh.buffer, vertex_bytes.size() + index_bytes.size(), nullptr);
  recorder.write_buffer(*mesh.buffer, 0, vertex_bytes);
  recorder.write_buffer(*mesh.buffer, vertex_bytes.size(), index_bytes);
  return std::make_unique<const Mesh>(std::move(mesh));
}

// A vertex can go into a mesh only if each attribute either has a value that the list itself set, or keeps the one it
// had at the call throughout the mesh.
class MeshCompiler {
 public:
  MeshCompiler(Context& context, DisplayList& list) : context_(context), list_(list) {}

  void compile(std::span<const Step> steps) {
    while (!steps.empty()) {
      if (const size_t length = add_primitive(steps)) {
        steps = steps.subspan(length);
      } else {
        add_step(steps[0]);
        steps = steps.subspan(1);
      }
    }
    end_mesh();
  }

 private:
  bool is_known(uint32_t location) const { return (known_ >> location & 1) != 0; }

  // Takes everything from a glBegin to its glEnd, if it can, and returns the number of those steps.
  size_t add_primitive(std::span<const Step> steps) {
    const auto* begin = std::get_if<BeginStep>(&steps[0]);
    const PrimitiveMode* mode = begin ? find_primitive_mode(context_, begin->mode) : nullptr;
    if (!mode || is_loose_primitive_open_) return 0;
    uint32_t set_so_far = 0;
    uint32_t set_in_time = 0;  // Before the first vertex.
    size_t end = 1;
    for (; end < steps.size() && std::holds_alternative<AttributeStep>(steps[end]); ++end) {
      set_so_far |= 1u << std::get<AttributeStep>(steps[end]).location;
      if (!(set_so_far & 1)) set_in_time = set_so_far;
    }
    if (end == steps.size() || !std::holds_alternative<EndStep>(steps[end])) return 0;
    if (!(set_so_far & 1) || (set_so_far & ~(set_in_time | known_ | 1))) return 0;

    if (set_in_time & ~known_) end_mesh();
    const uint32_t first_vertex = batch_.vertex_count();
    batch_.begin(*mode);
    for (const Step& step : steps.subspan(1, end - 1)) {
      const auto& attribute = std::get<AttributeStep>(step);
      if (attribute.location == legacy_attribute::position) {
        batch_.add_vertex(attribute.value, current_);
      } else {
        set_attribute(attribute);
      }
    }
    batch_.end();
    if (batch_.vertex_count() > first_vertex) pair_sizes_.push_back(batch_.vertex_count() - first_vertex);
    if (batch_.runs().empty()) end_mesh();
    return end + 1;
  }

  void add_step(const Step& step) {
    const auto* attribute = std::get_if<AttributeStep>(&step);
    if (attribute && attribute->location != legacy_attribute::position) {
      if (!is_known(attribute->location)) end_mesh();
      return set_attribute(*attribute);
    }
    end_mesh();
    list_.steps.push_back(step);
    if (std::holds_alternative<CallStep>(step)) known_ = 0;  // It may change any current value.
    if (std::holds_alternative<BeginStep>(step)) is_loose_primitive_open_ = true;
    if (std::holds_alternative<EndStep>(step)) is_loose_primitive_open_ = false;
  }

  void set_attribute(const AttributeStep& step) {
    CurrentAttribute& current = current_[step.location];
    if (batch_.vertex_count() == 0) {
      list_.steps.emplace_back(step);
    } else {
      batch_.note_change(step.location, current.bits, step.value);
      set_in_mesh_ |= 1u << step.location;
    }
    current = {step.value, step.type};
    known_ |= 1u << step.location;
  }

  void end_mesh() {
    if (!batch_.runs().empty()) {
      list_.meshes.push_back(make_mesh(context_.recorder(), batch_, std::exchange(pair_sizes_, {})));
      list_.steps.emplace_back(MeshStep{list_.meshes.back().get()});
    }
    // The last values that the list gave stay current.
    for_each_bit(std::exchange(set_in_mesh_, 0), [&](uint32_t location) {
      list_.steps.emplace_back(AttributeStep{location, current_[location].type, current_[location].bits});
    });
    batch_.drop_runs();
  }

  Context& context_;
  DisplayList& list_;
  VertexBatch batch_;
  std::vector<uint32_t> pair_sizes_;
  CurrentAttributes current_;
  uint32_t known_ = 0;        // The locations for which `current_` is sure to be right whenever the list runs.
  uint32_t set_in_mesh_ = 0;  // Those that were set after its first vertex.
  bool is_loose_primitive_open_ = false;
};

}  // namespace

void compile_meshes(Context& context, DisplayList& list) {
  MeshCompiler(context, list).compile(std::exchange(list.steps, {}));
}

}  // namespace tessera::gl
