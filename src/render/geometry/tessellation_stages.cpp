#include "render/geometry/tessellation_stages.h"

#include <algorithm>
#include <cstring>

#include "kernels/tessellation_kernels.h"
#include "render/geometry/geometry_stage.h"
#include "render/geometry/indices.h"
#include "render/kernel_sets.h"
#include "render/pipeline.h"

namespace tessera::render {
namespace {

using ir::Stage;
using kernels::PatchHeader;

constexpr size_t piece_bytes = 384 << 10;     // To stay in the second-level cache, like a chunk.
constexpr size_t most_piece_bytes = 4 << 20;  // Past this a patch is cut, though each part evaluates all its vertices.
constexpr uint32_t most_piece_primitives = 4096;

const kernels::ProgramLayout& layout_of(const PatchGroup& group) { return *group.draw->pipeline->layout; }

PatchHeader& header_of(const PatchGroup& group, uint32_t patch) {
  return *reinterpret_cast<PatchHeader*>(group.record(patch));
}

TessellationLevels levels_of(const PatchGroup& group, uint32_t patch) {
  return {layout_of(group).program->tessellation, header_of(group, patch).levels};
}

void run_control_kernel(const Mesh& input, const PatchGroup& group) {
  const DrawItem& draw = *group.draw;
  const uint32_t input_vertices = draw.pipeline->patches.vertices;
  // A barrier keeps the values of every item of a call.
  constexpr uint32_t most_items = 1024;
  const uint32_t step = most_items / group.vertices;
  for (uint32_t first = 0; first < group.patch_count; first += step) {
    const uint32_t items = std::min(step, group.patch_count - first) * group.vertices;
    const kernels::ControlArguments arguments{
        .resources = draw.resources,
        .input_records = input.records,
        .corners = input.corners + size_t{first} * input_vertices,
        .patches = group.record(first),
        .input_vertices = input_vertices,
        .last_item = items - 1,
    };
    draw.geometry_kernels->control().run(&arguments, items);
  }
  draw.pipeline->count(Counter::control_patches, group.patch_count);
}

void pass_patches_through(const Mesh& input, const PatchGroup& group) {
  const PatchState& state = group.draw->pipeline->patches;
  const uint32_t* corner = input.corners;
  for (uint32_t patch = 0; patch < group.patch_count; ++patch) {
    std::ranges::copy(state.inner_levels,
                      std::ranges::copy(state.outer_levels, header_of(group, patch).levels.begin()).out);
    std::byte* to = group.record(patch) + layout_of(group).patch_outputs.stride();
    for (uint32_t vertex = 0; vertex < group.vertices; ++vertex, to += input.stride) {
      std::memcpy(to, input.record(*corner++), input.stride);
    }
  }
}

void cut_into_pieces(PatchGroup& group) {
  const kernels::ProgramLayout& layout = layout_of(group);
  const size_t vertex_bytes = std::max(layout.outputs_of(Stage::tess_evaluation).stride(), 16U);
  const size_t most_alone = std::max<size_t>(most_piece_bytes / (vertex_bytes + amplified_bytes(layout)), 1);
  const size_t most_together = std::min<size_t>({piece_bytes / vertex_bytes, most_piece_primitives, most_alone});
  group.pieces.emplace_back();
  if (!layout.has_stage(Stage::tess_evaluation)) return;
  for (uint32_t patch = 0; patch < group.patch_count; ++patch) {
    const uint32_t size = levels_of(group, patch).size_bound(layout.program->tessellation.domain);
    if (group.pieces.back().size_bound != 0 && group.pieces.back().size_bound + size > most_together) {
      group.pieces.push_back({.first_patch = patch});
    }
    PatchPiece& piece = group.pieces.back();
    ++piece.patch_count;
    piece.size_bound += size;
    if (size <= most_alone) continue;
    const auto slice = static_cast<uint32_t>(most_alone);
    piece.most_primitives = slice;
    for (uint32_t first = slice; first < size; first += slice) group.pieces.push_back({patch, 1, size, first, slice});
  }
}

}  // namespace

PatchGroup::PatchGroup(const DrawItem& draw, const Chunk& chunk, Arena& arena)
    : draw(&draw),
      chunk(chunk),
      patch_count(chunk.primitive_count * chunk.instance_count),
      vertices(layout_of(*this).has_stage(Stage::tess_control) ? layout_of(*this).program->tessellation.output_vertices
                                                               : draw.pipeline->patches.vertices),
      stride(layout_of(*this).patch_stride(vertices)),
      records(arena.allocate(size_t{patch_count} * stride)) {}

void run_control_stage(const Mesh& input, PatchGroup& group) {
  const profile::Timer timer(profile::Stage::vertices, group.draw->geometry_kernels->cost());
  std::memset(group.records, 0, size_t{group.patch_count} * group.stride);
  for (uint32_t patch = 0; patch < group.patch_count; ++patch)
    header_of(group, patch).primitive_id = input.places[patch].id;
  if (layout_of(group).has_stage(Stage::tess_control)) {
    run_control_kernel(input, group);
  } else {
    pass_patches_through(input, group);
  }
  cut_into_pieces(group);
}

Mesh EvaluationStage::shade(const PatchGroup& group, const PatchPiece& piece, Arena& arena, ClipData& clip_data) {
  const profile::Timer timer(profile::Stage::vertices, group.draw->geometry_kernels->cost());
  Mesh mesh = tessellate(group, piece);
  const uint32_t skipped = std::min(piece.first_primitive, mesh.primitive_count);
  mesh.primitive_count = std::min(mesh.primitive_count - skipped, piece.most_primitives);
  mesh.corners += size_t{skipped} * corner_count(mesh.kind);
  if (mesh.places) mesh.places += skipped;
  mesh.allocate_records(arena);
  if (mesh.primitive_count != 0) run_kernel(group, mesh, clip_data);
  return mesh;
}

Mesh EvaluationStage::tessellate(const PatchGroup& group, const PatchPiece& piece) {
  const kernels::ProgramLayout& layout = layout_of(group);
  const ir::TessellationInterface& interface = layout.program->tessellation;
  Mesh mesh{.kind = tessellated_kind(interface), .stride = layout.outputs_of(Stage::tess_evaluation).stride()};
  const uint32_t corners_each = corner_count(mesh.kind);
  float* const u = u_.with_room_for(piece.size_bound);
  float* const v = v_.with_room_for(piece.size_bound);
  uint32_t* const corners = corners_.with_room_for(size_t{piece.size_bound} * corners_each);
  PrimitivePlace* const places = needs_places_from(Stage::tess_evaluation, *group.draw->pipeline)
                                     ? places_.with_room_for(piece.size_bound)
                                     : nullptr;
  extents_.clear();
  for (uint32_t patch = piece.first_patch; patch < piece.first_patch + piece.patch_count; ++patch) {
    const TessellationLevels levels = levels_of(group, patch);
    if (levels.is_discarded()) continue;
    const TessellationPattern& pattern = tessellator_.tessellate(interface, levels);
    const auto primitives = static_cast<uint32_t>(pattern.corners.size()) / corners_each;
    std::ranges::copy(pattern.u, u + mesh.vertex_count);
    std::ranges::copy(pattern.v, v + mesh.vertex_count);
    index_functions().add(pattern.corners, mesh.vertex_count, corners + size_t{mesh.primitive_count} * corners_each);
    if (places)
      std::fill_n(places + mesh.primitive_count, primitives, PrimitivePlace{header_of(group, patch).primitive_id});
    mesh.vertex_count += pattern.u.size();
    mesh.primitive_count += primitives;
    extents_.push_back({patch, mesh.vertex_count});
  }
  mesh.corners = corners;
  mesh.places = places;
  return mesh;
}

// Large patches get a call each, which spares gathering their inputs. Small ones share vectors.
void EvaluationStage::run_kernel(const PatchGroup& group, const Mesh& mesh, ClipData& clip_data) {
  const DrawItem& draw = *group.draw;
  const kernels::EvaluationArguments whole{
      .resources = draw.resources,
      .patches = group.records,
      .patch_offsets = patch_offsets_.with_room_for(mesh.vertex_count),
      .u = u_.data(),
      .v = v_.data(),
      .patch_vertices = group.vertices,
      .target = clip_data.target_for(draw.pipeline->projection, mesh.records, mesh.vertex_count),
  };
  constexpr uint32_t vertices_worth_a_call = 40;
  const bool calls_for_each = mesh.vertex_count >= vertices_worth_a_call * extents_.size();
  const exec::Kernel& kernel = draw.geometry_kernels->evaluation(calls_for_each);
  uint32_t first = 0;
  for (const auto [patch, end] : extents_) {
    if (calls_for_each) {
      kernels::EvaluationArguments part = whole;
      part.patches = group.record(patch);
      part.u += first;
      part.v += first;
      part.target.records = mesh.record(first);
      part.target.clip_codes += first;
      for (float*& positions : part.target.clip_position) positions += first;
      kernel.run(&part, end - first);
    } else {
      std::fill(&patch_offsets_[first], &patch_offsets_[end], patch * group.stride);
    }
    first = end;
  }
  if (!calls_for_each) {
    std::fill_n(&patch_offsets_[first], Scratch<uint32_t>::padding, 0);
    kernel.run(&whole, mesh.vertex_count);
  }
  draw.pipeline->count(Counter::evaluation_invocations, mesh.vertex_count);
}

}  // namespace tessera::render
