#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/scratch.h"
#include "ir/shader.h"

// The tessellation primitive generator (GL 4.6 core, 11.2.2).
namespace tessera::render {

constexpr uint32_t max_tessellation_level = 64;

// A patch's levels, clamped, and rounded up too if the spacing is equal. Those that the domain ignores are zero, and so
// are all of a patch that is discarded.
struct TessellationLevels {
  TessellationLevels() = default;
  // From the four outer and two inner levels that a shader gave.
  TessellationLevels(const ir::TessellationInterface& interface, std::span<const float, 6> given);

  bool is_discarded() const { return outer[0] == 0; }
  // No fewer than the primitives that the patch makes, nor than its vertices.
  uint32_t size_bound(ir::TessellationDomain domain) const;
  bool operator==(const TessellationLevels&) const = default;

  std::array<float, 4> outer{};
  std::array<float, 2> inner{};
};

ir::PrimitiveKind tessellated_kind(const ir::TessellationInterface& interface);

// The vertices of a patch in its own coordinates, and the primitives between them. Coordinates are multiples of 2^-24,
// so that 1 - u and 1 - u - v are exact, as the invariance rules ask (GL 4.6 core, A.4).
struct TessellationPattern {
  std::span<const float> u;
  std::span<const float> v;
  std::span<const uint32_t> corners;
};

class Tessellator {
 public:
  // The result is valid until the next call. Repeating the levels costs nothing.
  const TessellationPattern& tessellate(const ir::TessellationInterface& interface, const TessellationLevels& levels);

 private:
  ir::TessellationInterface interface_;
  TessellationLevels levels_;
  TessellationPattern pattern_;
  Scratch<float> u_;
  Scratch<float> v_;
  Scratch<uint32_t> corners_;
};

}  // namespace tessera::render
