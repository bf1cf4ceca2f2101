#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/enum_array.h"
#include "kernels/merge_kernel.h"
#include "kernels/vertex_record.h"
#include "render/draw_state.h"
#include "render/framebuffer.h"
#include "render/pass_items.h"

namespace tessera::kernels {
struct ProgramLayout;
}

namespace tessera::render {

class MergeKernels;

static_assert(max_samples == kernels::max_samples);

// A comparison of two integers below 2^30, without a branch: it holds if a - b + bias, wrapping, is less than limit.
struct ComparisonRule {
  int32_t bias = 0;
  int32_t limit = INT32_MAX;
};
ComparisonRule rule_for(Comparison comparison);

// Tiles hold depth as integers that order like it: a fixed-point value, or the bits of a float.
struct DepthEncoding {
  bool is_float = true;
  float scale = 1;
  float resolution = 0;  // For polygon offset, if the format is fixed-point.
};

struct StencilRule {
  StencilFace face;
  ComparisonRule comparison;
};

// What to do with a sample's depth and stencil.
struct SampleTests {
  bool tests_depth = false;
  bool writes_depth = false;
  bool tests_stencil = false;
  bool writes_stencil = false;
  bool keeps_least = false;  // All that the depth test leaves behind is the lesser depth, or the greater.
  bool keeps_greatest = false;
  bool tests_depth_bounds = false;  // Implies `tests_depth`.
  ComparisonRule depth;
  std::array<int32_t, 2> depth_bounds{};
  std::array<StencilRule, 2> stencil;  // Front, then back.
};

// An attachment that a draw changes.
struct ColorTarget {
  uint32_t attachment = 0;
  uint32_t output = 0;
  bool reads_destination = false;
  kernels::MergeKey key;
  const MergeKernels* kernels = nullptr;
};

// The state that the application set, which a Pipeline is derived from.
struct FixedState {
  Framebuffer framebuffer;
  RasterState raster;
  std::array<Viewport, viewport_count> viewports;
  DepthStencilState depth_stencil;
  ColorState color;
  PatchState patches;
  std::array<uint32_t, 32> polygon_stipple{};
  EnumArray<Counter, Ref<Query>> queries{};
  Ref<PrimitiveLog> log;
};

// The fixed stages, in the form that geometry and tiles use. Draws share one until the state changes.
struct Pipeline {
  // With `bets_on_opaque`, it assumes that the shader never discards, and that blending by alpha always meets 1.
  Pipeline(const FixedState& state, const kernels::ProgramLayout& program, const Viewport& view, bool bets_on_opaque);

  // The two halves of a pipeline that tests late. The second takes the fragments that the first has let pass.
  Pipeline tests_only() const;
  Pipeline colors_only() const;

  std::span<const ColorTarget> color_targets() const { return std::span(targets).first(target_count); }
  const Rect& bounds_for(ir::PrimitiveKind kind) const {
    return kind == ir::PrimitiveKind::point && !raster.cuts_points_at_viewport ? scissor : bounds;
  }
  bool smooths(ir::PrimitiveKind kind) const {
    if (kind == ir::PrimitiveKind::triangle) return smooths_polygons;
    return kind == ir::PrimitiveKind::line ? smooths_lines : smooths_points;
  }
  void count(Counter counter, uint64_t amount) const {
    if (Query* query = queries[counter]) query->value.fetch_add(amount, std::memory_order_relaxed);
  }

  const kernels::ProgramLayout* layout;
  EnumArray<Counter, Query*> queries{};
  PrimitiveLog* log;

  // Geometry
  RasterState raster;
  PatchState patches;
  kernels::Projection projection{};
  uint32_t clip_planes = 0;    // The bits of a clip code that count.
  bool fills_polygons = true;  // All those that are not culled.
  bool needs_places = false;
  uint32_t id_bits = 0;  // Of a primitive's label.
  Rect viewport;
  Rect scissor;  // Within the framebuffer.
  Rect bounds;   // Within the viewport too. Wide points are the one primitive that may reach outside that.

  // Rasterisation. Lengths are in subpixels.
  uint32_t samples = 1;
  bool is_multisampled = false;  // If not, every sample is at the pixel's centre.
  bool smooths_polygons = false;
  bool smooths_lines = false;
  bool smooths_points = false;
  bool draws_lines_as_rectangles = false;
  bool draws_round_points = false;
  int32_t sample_reach = 0;  // How far a sample may lie from its pixel's centre, along either axis.
  int32_t line_half_width = 0;
  uint32_t point_size_offset = 0;  // In a vertex record, in bytes. Zero if all points have the same size.
  uint32_t sample_mask = ~0U;
  std::array<int32_t, max_samples> sample_x{};  // From the pixel's centre.
  std::array<int32_t, max_samples> sample_y{};
  std::array<uint32_t, 32> polygon_stipple;  // Set only if polygons are stippled.

  // Depth and stencil
  DepthEncoding depth_encoding;
  float min_depth = 0;
  float max_depth = 1;
  SampleTests early;  // As primitives are rasterised. If the real tests are late, this only spares some shading.
  SampleTests late;
  bool tests_late = false;  // The shader has a say in the tests or in the count of samples.

  // Shading and colour
  bool shades = false;
  bool draws_only_depth = false;  // In a way that tile/depth_recipe.h can describe.
  bool has_effects = false;       // Every fragment that reaches the shader must run it, and only once.
  bool shades_samples = false;
  bool has_centroids = false;
  bool shader_reads_coverage = false;
  bool needs_inside_samples = false;  // See FragmentDetails.
  bool may_be_hidden = true;          // By later opaque fragments, before it is shaded.
  bool shader_reads_depth = false;
  bool shader_sets_depth = false;
  bool shader_sets_stencil = false;
  bool shader_sets_coverage = false;
  uint32_t fetched = 0;  // A bit for each attachment that the shader reads.
  std::array<Format, attachment_count> fetched_formats{};
  bool shows_nans = false;  // See kernels::FragmentKey.
  bool keeps_fragment_details = false;
  bool may_discard;
  bool is_worth_a_bet = false;
  bool is_bet;                  // The tile must be drawn again if a visible pixel is not opaque after all.
  uint32_t opaque_outputs = 0;  // A bit for each whose alpha the bet is about.
  // If the draw leaves in each sample simply the fragment that this comparison prefers; otherwise `never`.
  Comparison keeps_nearest_by = Comparison::never;
  const Pipeline* opaque_twin = nullptr;  // This pipeline's betting twin, if a bet can be made.
  bool occludes = false;                  // The colours that were there before do not show through what this draws.
  bool shader_cuts_coverage = false;      // By discard, alpha or a mask, in a way that must be known before merging.
  bool is_worth_halving = false;
  const Pipeline* testing_half = nullptr;
  const Pipeline* coloring_half = nullptr;
  uint32_t target_count = 0;
  std::array<ColorTarget, ir::max_color_outputs> targets;
  std::array<float, 4> blend_constant{};

 private:
  void derive_geometry(const FixedState& state, const Viewport& view);
  void derive_samples(const Framebuffer& framebuffer);
  void derive_lines_and_points();
  void derive_shading(const Framebuffer& framebuffer);
  void derive_tests(const FixedState& state);
  void derive_colors(const FixedState& state);
  void choose_shortcuts(Comparison depth_comparison);

  bool overwrites_colors_ = true;  // Of every attachment, wherever a fragment passes.
};

}  // namespace tessera::render
