#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/shader.h"
#include "render/pass_items.h"

// Primitive assembly: which vertices make up each primitive of a draw.
namespace tessera::render {

ir::PrimitiveKind kind_of(Topology topology);
constexpr uint32_t corner_count(ir::PrimitiveKind kind) { return static_cast<uint32_t>(kind) + 1; }

// An unbroken sequence of a draw's vertices: all of them, unless primitives restart.
struct VertexRun {
  uint32_t first_element = 0;
  uint32_t length = 0;
  uint32_t first_primitive = 0;
};

// The same primitives of one or more consecutive instances: the unit whose vertices are shaded together.
struct Chunk {
  std::span<const VertexRun> runs;  // Of the whole draw.
  uint32_t first_primitive;
  uint32_t primitive_count;
  uint32_t first_instance;
  uint32_t instance_count;
};

// How a primitive belongs to the larger ones that the application drew.
struct PrimitivePlace {
  uint32_t id = 0;          // A quad or a polygon has one, however many triangles it makes.
  uint8_t outer_edges = 7;  // A bit for the edge from each corner, unless it is a diagonal.
  bool obeys_edge_flags = false;
  bool continues_strip = false;  // The line stipple carries on from the primitive before.
};

class Assembler {
 public:
  // The provoking vertex comes first or last in each primitive, as the convention has it.
  Assembler(Topology topology, bool keeps_adjacency, bool first_vertex_provokes, uint32_t patch_vertices = 0);

  uint32_t corners_per_primitive() const { return corners_; }
  uint32_t primitives_in(uint32_t run_length) const;
  // Whether the corners of a run's primitives are simply its elements, in order.
  bool is_plain_list() const;

  // Writes the elements of `count` primitives of a run, from the run's primitive `first` on. Returns their end.
  uint32_t* assemble(const VertexRun& run, uint32_t first, uint32_t count, uint32_t* elements) const;

  PrimitivePlace place_of(const VertexRun& run, uint32_t run_number, uint32_t primitive) const;

 private:
  std::array<uint32_t, 6> quad_elements(uint32_t primitive) const;
  std::array<uint32_t, 6> elements_of(uint32_t primitive, uint32_t run_length) const;
  std::array<uint32_t, 6> strip_adjacency_elements(uint32_t primitive, uint32_t run_length) const;

  Topology topology_;
  bool first_vertex_provokes_;
  uint32_t all_corners_;  // With the adjacent vertices.
  uint32_t step_;
  uint32_t corners_;
  uint32_t first_corner_ = 0;  // These two skip the adjacent vertices that no geometry shader wants.
  uint32_t corner_step_ = 1;
};

// Whether what follows a stage needs to know the places of its primitives.
bool needs_places_from(ir::Stage stage, const Pipeline& pipeline);

Assembler assembler_for(const DrawItem& draw);

// The runs between a draw's restart indices that hold at least one primitive.
std::vector<VertexRun> find_runs(const DrawItem& draw);

}  // namespace tessera::render
