#include "render/pipeline.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/problems.h"
#include "kernels/program_layout.h"

namespace tessera::render {
namespace {

using kernels::subpixels;

// The first pixel whose centre is not below `edge`.
int32_t first_pixel_from(double edge) { return static_cast<int32_t>(std::clamp(std::ceil(edge - 0.5), -1e9, 1e9)); }

DepthEncoding encoding_of(Format format) {
  if (format != Format::depth16 && format != Format::depth24) return {};
  const float scale = format == Format::depth16 ? 65535.0f : 16777215.0f;
  // Two steps, since depths one step apart can round to the same integer.
  return {.is_float = false, .scale = scale, .resolution = 2 / scale};
}

bool changes_stencil(const StencilFace& face) {
  return face.write_mask != 0 &&
         (face.on_fail != StencilOp::keep || face.on_depth_fail != StencilOp::keep || face.on_pass != StencilOp::keep);
}

void add_depth_bounds(SampleTests& tests, const std::array<float, 2>& bounds, const DepthEncoding& encoding) {
  if (!tests.tests_depth) tests.depth = rule_for(Comparison::always);
  tests.tests_depth = tests.tests_depth_bounds = true;
  tests.keeps_least = tests.keeps_greatest = false;
  std::ranges::transform(bounds, tests.depth_bounds.begin(), [&](float bound) {
    return encoding.is_float ? std::bit_cast<int32_t>(bound + 0.0f) : std::lround(double{bound} * encoding.scale);
  });
}

SampleTests tests_for(const DepthStencilState& state, const Framebuffer& framebuffer) {
  SampleTests tests;
  tests.tests_depth = state.tests_depth && framebuffer.depth.image;
  tests.writes_depth = tests.tests_depth && state.writes_depth;
  tests.tests_stencil = state.tests_stencil && framebuffer.stencil.image;
  tests.writes_stencil = tests.tests_stencil && (changes_stencil(state.front) || changes_stencil(state.back));
  const Comparison comparison = state.depth_comparison;
  tests.keeps_least = tests.writes_depth && (comparison == Comparison::less || comparison == Comparison::less_equal);
  tests.keeps_greatest =
      tests.writes_depth && (comparison == Comparison::greater || comparison == Comparison::greater_equal);
  tests.depth = rule_for(comparison);
  tests.stencil = {{{state.front, rule_for(state.front.comparison)}, {state.back, rule_for(state.back.comparison)}}};
  if (state.tests_depth_bounds && framebuffer.depth.image) {
    add_depth_bounds(tests, state.depth_bounds, encoding_of(framebuffer.depth.format));
  }
  return tests;
}

// Whether blending a colour whose alpha is 1 is the same as writing it.
bool overwrites_where_opaque(const kernels::BlendState& state, Format format) {
  using enum kernels::BlendFactor;
  const auto overwrites = [](const kernels::BlendRule& rule) {
    return rule.equation == kernels::BlendEquation::add &&
           (rule.source_factor == one || rule.source_factor == source_alpha) &&
           (rule.destination_factor == zero || rule.destination_factor == one_minus_source_alpha);
  };
  return state.blends && state.advanced == kernels::AdvancedBlend::none && !state.uses_logic_op &&
         format_info(format).layout.is_unsigned_normalized() && overwrites(state.color) && overwrites(state.alpha);
}

}  // namespace

ComparisonRule rule_for(Comparison comparison) {
  // A bias of INT32_MIN or INT32_MAX wraps the differences from 0 or from 1 upwards round to the negative end.
  constexpr ComparisonRule rules[] = {
      {0, INT32_MIN},              // never
      {0, 0},                      // less
      {INT32_MIN, INT32_MIN + 1},  // equal
      {0, 1},                      // less_equal
      {INT32_MAX, 0},              // greater
      {INT32_MAX, INT32_MAX},      // not_equal
      {INT32_MIN, 0},              // greater_equal
      {0, INT32_MAX},              // always
  };
  return rules[static_cast<size_t>(comparison)];
}

Pipeline::Pipeline(const FixedState& state, const kernels::ProgramLayout& program, const Viewport& view,
                   bool bets_on_opaque)
    : layout(&program),
      log(state.log.get()),
      raster(state.raster),
      patches(state.patches),
      may_discard(program.fragment().discards && !bets_on_opaque),
      is_bet(bets_on_opaque),
      blend_constant(state.color.blend_constant) {
  std::ranges::transform(state.queries, queries.begin(), &Ref<Query>::get);
  derive_geometry(state, view);
  derive_samples(state.framebuffer);
  derive_lines_and_points();
  if (raster.stipples_polygons) polygon_stipple = state.polygon_stipple;
  derive_shading(state.framebuffer);
  derive_tests(state);
  derive_colors(state);
  choose_shortcuts(state.depth_stencil.depth_comparison);
}

Pipeline Pipeline::tests_only() const {
  Pipeline half = *this;
  half.target_count = 0;
  return half;
}

Pipeline Pipeline::colors_only() const {
  Pipeline half = *this;
  half.tests_late = half.may_discard = half.shader_cuts_coverage = false;
  half.occludes = overwrites_colors_;
  return half;
}

void Pipeline::derive_geometry(const FixedState& state, const Viewport& view) {
  const float depth_span = view.far - view.near;
  projection.scale = {view.width / 2, view.height / (view.origin_upper_left ? -2.0f : 2.0f),
                      view.depth_zero_to_one ? depth_span : depth_span / 2};
  projection.offset = {view.x + view.width / 2, view.y + view.height / 2,
                       view.depth_zero_to_one ? view.near : (view.near + view.far) / 2};
  projection.near_plane = view.depth_zero_to_one ? 0.0f : -1.0f;
  for (size_t axis = 0; axis < 2; ++axis) {
    // An empty viewport draws nothing, whatever its guard band.
    const float scale = projection.scale[axis] == 0 ? 1 : projection.scale[axis];
    const float low = (kernels::guard_band_low - projection.offset[axis]) / scale;
    const float high = (kernels::guard_band_high - projection.offset[axis]) / scale;
    projection.guard_band[2 * axis] = std::min(low, high);
    projection.guard_band[2 * axis + 1] = std::max(low, high);
  }
  if (log) projection.guard_band = {-1, 1, -1, 1};  // No rasteriser will do the rest of the clipping.
  raster.front_is_clockwise ^= view.origin_upper_left;
  fills_polygons = (raster.culls_front || raster.front_mode == PolygonMode::fill) &&
                   (raster.culls_back || raster.back_mode == PolygonMode::fill);
  needs_places = !fills_polygons || raster.stipples_lines || layout->reads_primitive_id || log;
  id_bits = (raster.stipples_lines ? 1U << kernels::stipple_phase_shift : kernels::back_facing_bit) - 1;

  constexpr uint32_t depth_planes = 1U << kernels::clip_near | 1U << kernels::clip_far;
  clip_planes = (~0U << kernels::clip_w | raster.clip_distances) & ~(raster.clamps_depth ? depth_planes : 0);

  viewport = {first_pixel_from(view.x), first_pixel_from(view.y), first_pixel_from(double{view.x} + view.width),
              first_pixel_from(double{view.y} + view.height)};
  scissor = view.scissor.intersection(Rect::sized(0, 0, state.framebuffer.width, state.framebuffer.height));
  bounds = scissor.intersection(viewport);
  if (raster.clamps_depth) {
    min_depth = std::min(view.near, view.far) + 0.0f;  // Adding makes a negative zero positive.
    max_depth = std::max(view.near, view.far) + 0.0f;
  }
}

void Pipeline::derive_samples(const Framebuffer& framebuffer) {
  samples = framebuffer.samples;
  is_multisampled = samples > 1 && raster.multisample;
  // Alpha decides nothing if draw buffer 0 holds integers (GL 4.6 core, 17.3.1).
  const bool uses_alpha = is_multisampled && !format_info(framebuffer.colors[0].format).is_integer();
  raster.alpha_to_coverage &= uses_alpha && (layout->color_outputs & 1) != 0;
  raster.alpha_to_one &= uses_alpha;
  if (is_multisampled) {
    sample_mask = raster.sample_mask | ~0U << samples;
    for (uint32_t sample = 0; sample < samples; ++sample) {
      const SamplePosition position =
          framebuffer.sample_positions ? (*framebuffer.sample_positions)[sample] : sample_position(samples, sample);
      sample_x[sample] = (position.x - 8) * subpixels / 16;
      sample_y[sample] = (position.y - 8) * subpixels / 16;
      sample_reach = std::max({sample_reach, std::abs(sample_x[sample]), std::abs(sample_y[sample])});
    }
  }
  // A smooth polygon makes a fragment wherever it touches a pixel's square (GL 4.6 core, 14.6.3).
  smooths_polygons = raster.smooth_polygons && !is_multisampled;
  if (smooths_polygons) sample_reach = subpixels / 2 - 1;
}

void Pipeline::derive_lines_and_points() {
  smooths_lines = raster.smooth_lines && !is_multisampled;
  draws_lines_as_rectangles = smooths_lines || is_multisampled;
  raster.line_width = std::min(max_line_width, raster.line_width);
  const float width = draws_lines_as_rectangles ? raster.line_width + (smooths_lines ? 1.0f : 0.0f)
                                                : std::max(1.0f, std::round(raster.line_width));
  line_half_width = static_cast<int32_t>(std::lround(width * subpixels / 2));

  smooths_points = raster.smooth_points && !raster.points_are_sprites && !is_multisampled;
  draws_round_points = smooths_points || (is_multisampled && !raster.points_are_sprites);
  raster.point_size = std::min(max_point_size, std::max(kernels::min_point_size, raster.point_size));
  if (raster.program_sets_point_size) {
    point_size_offset = 4 * layout->raster_inputs.word_of(ir::vertex_slot::point_size).value_or(0);
  }
}

void Pipeline::derive_shading(const Framebuffer& framebuffer) {
  const ir::ShaderSummary& shader = layout->fragment();
  const ir::FragmentInterface& interface = layout->program->fragment;
  const auto writes = [&](uint32_t slot) { return std::ranges::binary_search(shader.outputs, slot); };
  for (const uint32_t slot : shader.framebuffer_inputs) {
    const uint32_t index = slot == ir::fragment_slot::depth     ? depth_attachment
                           : slot == ir::fragment_slot::stencil ? stencil_attachment
                                                                : slot / 4;
    const Attachment& attachment = attachment_at(framebuffer, index);
    fetched |= 1U << index;
    fetched_formats[index] = attachment.image ? attachment.format : Format::none;
  }
  const bool asks_for_samples = interface.per_sample || raster.min_sample_shading * static_cast<float>(samples) > 1;
  shades_samples = (is_multisampled && asks_for_samples) || (samples > 1 && fetched != 0);
  if (shades_samples && reports_problems()) {
    report_slow_call("runs its fragment shader for every sample, because of sample shading or a framebuffer fetch");
  }
  const bool shades_pixels_of_samples = is_multisampled && !shades_samples;
  has_centroids = shades_pixels_of_samples && (layout->has_centroid_varyings || shader.interpolates_at_centroid);
  shader_reads_coverage = shader.reads(ir::SystemValue::sample_mask_in);
  const bool reads_samples = shades_pixels_of_samples && shader_reads_coverage;
  needs_inside_samples = has_centroids || (reads_samples && !interface.post_depth_coverage);
  has_effects =
      shader.has_side_effects() || (queries[Counter::fragment_invocations] && layout->has_stage(ir::Stage::fragment));
  may_be_hidden = !has_effects && !(reads_samples && interface.post_depth_coverage);

  // Copying the fragment's depth changes nothing, unless its samples would have had depths of their own.
  shader_sets_depth = layout->writes_depth && (!shader.copies_depth || is_multisampled) && !interface.early_tests;
  shader_reads_depth = shader.reads(ir::SystemValue::frag_coord_z) || (shader.copies_depth && shader_sets_depth);
  shader_sets_stencil = writes(ir::fragment_slot::stencil) && !interface.early_tests;
  shader_sets_coverage = writes(ir::fragment_slot::sample_mask) && is_multisampled;
}

void Pipeline::derive_tests(const FixedState& state) {
  depth_encoding = encoding_of(state.framebuffer.depth.format);
  // Planes that are one float apart can round to the same depth at a pixel, yet one unit of polygon offset has to keep
  // them distinct (GL 4.6 core, 14.6.5). That section also fixes the size of a unit, so add one instead of scaling.
  if (depth_encoding.is_float && raster.offset_units != 0)
    raster.offset_units += std::copysign(1.0f, raster.offset_units);

  const SampleTests tests = tests_for(state.depth_stencil, state.framebuffer);
  const bool may_lose_samples = may_discard || raster.alpha_to_coverage || shader_sets_coverage;
  const bool tests_leave_traces = tests.writes_depth || tests.writes_stencil || queries[Counter::samples_passed];
  // A shader with side effects runs even for the fragments that fail (GL 4.6 core, 15.2.4).
  const bool needs_every_fragment =
      (shader_sets_depth && tests.tests_depth) ||
      (layout->fragment().has_side_effects() && (tests.tests_depth || tests.tests_stencil));
  tests_late = !layout->program->fragment.early_tests &&
               (needs_every_fragment || fetched >> depth_attachment != 0 ||
                (shader_sets_stencil && tests.tests_stencil) || (may_lose_samples && tests_leave_traces));
  shader_cuts_coverage = tests_late || (may_lose_samples && samples > 1);
  keeps_fragment_details = tests_late || needs_inside_samples || shader_reads_depth;
  if (!tests_late) {
    early = tests;
    return;
  }
  late = tests;
  // A sample that fails now fails later too, unless the draw's own writes can turn the test in its favour.
  early.tests_depth = tests.tests_depth && !needs_every_fragment && !tests.writes_stencil &&
                      state.depth_stencil.depth_comparison != Comparison::not_equal;
  early.depth = tests.depth;
}

void Pipeline::derive_colors(const FixedState& state) {
  is_worth_a_bet = may_discard && late.writes_depth;
  for (uint32_t index = 0; index < ir::max_color_outputs; ++index) {
    const Attachment& attachment = state.framebuffer.colors[index];
    if (!attachment.image) continue;
    const uint32_t draw_buffer = state.framebuffer.repeats_first_color ? 0 : index;
    const uint32_t output = layout->program->fragment.broadcasts_color ? 0 : draw_buffer;
    kernels::BlendState blend = kernels::normalize(state.color.targets[draw_buffer], attachment.format);
    if ((layout->color_outputs >> output & 1) == 0 || blend.write_mask == 0) {
      overwrites_colors_ = false;
      continue;
    }
    if (overwrites_where_opaque(blend, attachment.format)) {
      is_worth_a_bet |= early.writes_depth;
      if (is_bet) {
        blend = {.write_mask = blend.write_mask};
        opaque_outputs |= 1U << output;
      }
    }
    const bool reads_destination = kernels::reads_destination(blend, attachment.format);
    overwrites_colors_ &= !reads_destination;
    shows_nans |= !format_info(attachment.format).layout.is_normalized();
    targets[target_count++] = {
        .attachment = index,
        .output = output,
        .reads_destination = reads_destination,
        .key = {.format = attachment.format, .blend = blend, .reads_kept = may_discard && !shader_cuts_coverage},
    };
  }
  occludes = overwrites_colors_ && !may_discard && !shader_cuts_coverage && fetched == 0;
  shades = target_count > 0 || tests_late || is_bet || has_effects;
  draws_only_depth = !shades && early.writes_depth && !early.tests_stencil && !early.tests_depth_bounds &&
                     !raster.stipples_polygons && !smooths_polygons && !queries[Counter::samples_passed];
}

void Pipeline::choose_shortcuts(Comparison depth_comparison) {
  const bool can_shade_twice =
      !has_effects && fetched == 0 && !shades_samples && !shader_reads_coverage && !layout->fragment().asks_if_helper;
  is_worth_halving = shader_sets_depth && layout->has_cheap_depth && (late.keeps_least || late.keeps_greatest) &&
                     can_shade_twice && target_count > 0 && !raster.alpha_to_coverage;
  is_worth_a_bet &= may_be_hidden && !layout->program->fragment.early_tests;
  if (occludes && !early.tests_stencil && (early.keeps_least || early.keeps_greatest)) {
    keeps_nearest_by = depth_comparison;
  }
}

}  // namespace tessera::render
