#include "render/geometry/tessellator.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tessera::render {
namespace {

using ir::TessellationDomain;
using ir::TessellationSpacing;

constexpr int32_t one = 1 << 24;  // Coordinates are fixed-point numbers.

// A NaN gives the least level.
float clamp_level(float level, TessellationSpacing spacing) {
  const float least = spacing == TessellationSpacing::fractional_even ? 2 : 1;
  const float greatest = max_tessellation_level - (spacing == TessellationSpacing::fractional_odd ? 1 : 0);
  const float clamped = level > least ? std::min(level, greatest) : least;
  return spacing == TessellationSpacing::equal ? std::ceil(clamped) : clamped;
}

// Where a level cuts an edge. The two short segments of a fractional level lie next to the middle, so each new vertex
// grows out of an old one.
struct Subdivision {
  Subdivision(float level, TessellationSpacing spacing, uint32_t least_segments = 1)
      : segments(std::max(static_cast<uint32_t>(std::ceil(level)), least_segments)) {
    if (spacing == TessellationSpacing::fractional_even) segments += segments % 2;
    if (spacing == TessellationSpacing::fractional_odd) segments |= 1;
    const double step = one / double{level};
    const uint32_t half = segments / 2;
    for (uint32_t cut = 0; cut < half; ++cut) at[cut] = static_cast<int32_t>(std::lround(cut * step));
    at[half] = segments % 2 == 0 ? one / 2 : static_cast<int32_t>(std::lround((one - step) / 2));
    for (uint32_t cut = 0; cut <= half; ++cut) at[segments - cut] = one - at[cut];
  }

  uint32_t segments;
  std::array<int32_t, max_tessellation_level + 1> at;
};

// The vertices along one side of a ring, anticlockwise. All but the last are evenly spaced in the list of vertices.
struct Side {
  uint32_t vertex(uint32_t index) const { return index == segments ? last : first + index * step; }

  uint32_t first;
  int32_t step;
  uint32_t segments;
  uint32_t last;
};

class PatternWriter {
 public:
  PatternWriter(const ir::TessellationInterface& interface, float* u, float* v, uint32_t* corners)
      : spacing_(interface.spacing), second_(interface.clockwise ? 2 : 1), u_(u), v_(v), next_corner_(corners) {}

  void write_isolines(const TessellationLevels& levels);
  void write_quad(const TessellationLevels& levels);
  void write_triangle(const TessellationLevels& levels);

  uint32_t vertex_count() const { return vertex_count_; }
  const uint32_t* corners_end() const { return next_corner_; }

 private:
  using TriangleRing = std::array<Side, 3>;

  void add_vertex(int32_t u, int32_t v) {
    u_[vertex_count_] = static_cast<float>(u) * (1.0f / one);
    v_[vertex_count_++] = static_cast<float>(v) * (1.0f / one);
  }
  void add_triangle(uint32_t a, uint32_t b, uint32_t c) {
    next_corner_[0] = a;
    next_corner_[second_] = b;
    next_corner_[3 - second_] = c;
    next_corner_ += 3;
  }
  // An inner level of one counts as infinitesimally more, once anything else is subdivided.
  Subdivision subdivide_inside(float level) const { return {level, spacing_, 2}; }
  Side add_triangle_side(uint32_t side, const Subdivision& cuts, uint32_t depth);
  void fill_grid(uint32_t first, uint32_t columns, uint32_t rows);
  void stitch(const Side& outer, const Side& inner);

  TessellationSpacing spacing_;
  uint32_t second_;  // Where a triangle's second corner goes, which decides its winding.
  float* u_;
  float* v_;
  uint32_t* next_corner_;
  uint32_t vertex_count_ = 0;
};

// Fills the band between two parallel sides, always moving along the one whose next segment comes first. That depends
// on the counts alone, so triangles do not flip while a fractional level glides.
void PatternWriter::stitch(const Side& outer, const Side& inner) {
  uint32_t along_outer = 0;
  uint32_t along_inner = 0;
  while (along_outer < outer.segments || along_inner < inner.segments) {
    const bool takes_outer = along_inner == inner.segments ||
                             (2 * along_outer + 1) * (inner.segments + 2) <= (2 * along_inner + 3) * outer.segments;
    const uint32_t from = outer.vertex(along_outer);
    const uint32_t to = inner.vertex(along_inner);
    if (takes_outer && along_outer < outer.segments) {
      add_triangle(from, outer.vertex(++along_outer), to);
    } else {
      add_triangle(from, inner.vertex(++along_inner), to);
    }
  }
}

void PatternWriter::write_isolines(const TessellationLevels& levels) {
  const Subdivision lines(levels.outer[0], TessellationSpacing::equal);
  const Subdivision cuts(levels.outer[1], spacing_);
  for (uint32_t line = 0; line < lines.segments; ++line) {
    for (uint32_t cut = 0; cut < cuts.segments; ++cut) {
      *next_corner_++ = vertex_count_;
      *next_corner_++ = vertex_count_ + 1;
      add_vertex(cuts.at[cut], lines.at[line]);
    }
    add_vertex(one, lines.at[line]);
  }
}

void PatternWriter::write_quad(const TessellationLevels& levels) {
  std::array<Side, 4> outer;  // Bottom, right, top and left.
  for (uint32_t side = 0; side < 4; ++side) {
    const Subdivision cuts(levels.outer[(side + 1) % 4], spacing_);
    outer[side] = {vertex_count_, 1, cuts.segments, side == 3 ? 0 : vertex_count_ + cuts.segments};
    for (const int32_t at : std::span(cuts.at).first(cuts.segments)) {
      const std::array<int32_t, 4> around = {at, one, one - at, 0};
      add_vertex(around[side], around[(side + 3) % 4]);
    }
  }
  if (vertex_count_ == 4 && levels.inner[0] == 1 && levels.inner[1] == 1) {
    add_triangle(0, 1, 2);
    return add_triangle(0, 2, 3);
  }

  const Subdivision across = subdivide_inside(levels.inner[0]);
  const Subdivision up = subdivide_inside(levels.inner[1]);
  const uint32_t columns = across.segments - 1;
  const uint32_t rows = up.segments - 1;
  const uint32_t first = vertex_count_;
  for (uint32_t row = 1; row <= rows; ++row) {
    for (uint32_t column = 1; column <= columns; ++column) add_vertex(across.at[column], up.at[row]);
  }
  const std::array<uint32_t, 4> ends = {first, first + columns - 1, vertex_count_ - 1, vertex_count_ - columns};
  const auto pitch = static_cast<int32_t>(columns);
  const std::array<int32_t, 4> steps = {1, pitch, -1, -pitch};
  for (uint32_t side = 0; side < 4; ++side) {
    stitch(outer[side], {ends[side], steps[side], (side % 2 == 0 ? columns : rows) - 1, ends[(side + 1) % 4]});
  }
  fill_grid(first, columns, rows);
}

// Diagonals point at the middle, so that the triangles form concentric rings.
void PatternWriter::fill_grid(uint32_t first, uint32_t columns, uint32_t rows) {
  for (uint32_t row = 0; row + 1 < rows; ++row) {
    for (uint32_t column = 0; column + 1 < columns; ++column) {
      const uint32_t below = first + row * columns + column;
      const uint32_t above = below + columns;
      const bool rises = (2 * column + 1 < columns) == (2 * row + 1 < rows);
      add_triangle(below, below + 1, above + rises);
      add_triangle(below + !rises, above + 1, above);
    }
  }
}

// Sides go v = 0, w = 0, u = 0. Ring `depth` has its corners where the perpendiculars through that cut of the outer
// edges meet, which is two thirds of the cut's coordinate away from them.
Side PatternWriter::add_triangle_side(uint32_t side, const Subdivision& cuts, uint32_t depth) {
  const uint32_t segments = cuts.segments - 2 * depth;
  const Side result = {vertex_count_, 1, segments, vertex_count_ + segments};
  const int32_t third = cuts.at[depth] / 3;
  for (const int32_t at : std::span(cuts.at).subspan(depth, segments)) {
    const std::array<int32_t, 3> around = {at - third, one - at - third, 2 * third};
    add_vertex(around[side], around[(side + 2) % 3]);
  }
  return result;
}

void PatternWriter::write_triangle(const TessellationLevels& levels) {
  TriangleRing outer;
  for (uint32_t side = 0; side < 3; ++side) {
    outer[side] = add_triangle_side(side, {levels.outer[(side + 1) % 3], spacing_}, 0);
  }
  outer[2].last = 0;
  if (vertex_count_ == 3 && levels.inner[0] == 1) return add_triangle(0, 1, 2);

  const Subdivision cuts = subdivide_inside(levels.inner[0]);
  for (uint32_t depth = 1; 2 * depth <= cuts.segments; ++depth) {
    TriangleRing inner;
    for (uint32_t side = 0; side < 3; ++side) inner[side] = add_triangle_side(side, cuts, depth);
    inner[2].last = inner[0].first;
    if (inner[0].segments == 0) add_vertex(one / 3, one / 3);
    for (uint32_t side = 0; side < 3; ++side) stitch(outer[side], inner[side]);
    outer = inner;
  }
  if (cuts.segments % 2 == 1) add_triangle(outer[0].first, outer[1].first, outer[2].first);
}

bool is_alike(const ir::TessellationInterface& a, const ir::TessellationInterface& b) {
  return a.domain == b.domain && a.spacing == b.spacing && a.clockwise == b.clockwise && a.point_mode == b.point_mode;
}

}  // namespace

TessellationLevels::TessellationLevels(const ir::TessellationInterface& interface, std::span<const float, 6> given) {
  const TessellationDomain domain = interface.domain;
  const size_t inner_count = domain == TessellationDomain::quads ? 2 : domain == TessellationDomain::triangles ? 1 : 0;
  const size_t outer_count = inner_count + 2;
  if (!std::ranges::all_of(given.first(outer_count), [](float level) { return level > 0; })) return;
  for (size_t at = 0; at < outer_count; ++at) outer[at] = clamp_level(given[at], interface.spacing);
  for (size_t at = 0; at < inner_count; ++at) inner[at] = clamp_level(given[4 + at], interface.spacing);
  if (domain == TessellationDomain::isolines) outer[0] = clamp_level(given[0], TessellationSpacing::equal);
}

uint32_t TessellationLevels::size_bound(TessellationDomain domain) const {
  if (is_discarded()) return 0;
  // A level is rounded up by less than two.
  const auto segments = [](float level) { return static_cast<uint32_t>(level) + 2; };
  if (domain == TessellationDomain::isolines) return segments(outer[0]) * (segments(outer[1]) + 1);
  const uint32_t rim = segments(outer[0]) + segments(outer[1]) + segments(outer[2]) + segments(outer[3]);
  if (domain == TessellationDomain::quads) return rim + 2 * segments(inner[0]) * segments(inner[1]);
  return rim + 3 * segments(inner[0]) * segments(inner[0]) / 2;
}

ir::PrimitiveKind tessellated_kind(const ir::TessellationInterface& interface) {
  if (interface.point_mode) return ir::PrimitiveKind::point;
  return interface.domain == TessellationDomain::isolines ? ir::PrimitiveKind::line : ir::PrimitiveKind::triangle;
}

const TessellationPattern& Tessellator::tessellate(const ir::TessellationInterface& interface,
                                                   const TessellationLevels& levels) {
  if (levels == levels_ && is_alike(interface, interface_)) return pattern_;
  const size_t bound = levels.size_bound(interface.domain);
  uint32_t* const corners = corners_.with_room_for(3 * bound);
  PatternWriter writer(interface, u_.with_room_for(bound), v_.with_room_for(bound), corners);
  if (!levels.is_discarded()) {
    if (interface.domain == TessellationDomain::triangles) writer.write_triangle(levels);
    if (interface.domain == TessellationDomain::quads) writer.write_quad(levels);
    if (interface.domain == TessellationDomain::isolines) writer.write_isolines(levels);
  }
  const uint32_t count = writer.vertex_count();
  pattern_ = {{u_.data(), count}, {v_.data(), count}, {corners, writer.corners_end()}};
  if (interface.point_mode) {
    std::iota(corners, corners + count, 0);
    pattern_.corners = {corners, count};
  }
  interface_ = interface;
  levels_ = levels;
  return pattern_;
}

}  // namespace tessera::render
