// Runs the depth and stencil tests on fragments before they are shaded. Compiled once for each instruction set.
#if defined(TESSERA_RENDER_TILE_EARLY_TESTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_RENDER_TILE_EARLY_TESTS_INL_H
#undef TESSERA_RENDER_TILE_EARLY_TESTS_INL_H
#else
#define TESSERA_RENDER_TILE_EARLY_TESTS_INL_H
#endif

#include "render/tile/setup-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {

// Each function tests the fragments from `begin` on, and takes from them the samples that fail.
struct EarlyTests {
  using Function = void (*)(const RasterJob& job, const PrimitiveGroup& group, uint32_t begin);

  Function for_any = nullptr;
  Function for_whole = nullptr;  // All are whole, and of one primitive.
};

// With `fixed_samples` zero, the pipeline says how many samples there are.
template <TestKind kind, uint32_t fixed_samples, bool are_whole>
void test_early(const RasterJob& job, const PrimitiveGroup& group, uint32_t begin) {
  const SampleTester<kind> tester(job.pipeline, job.pipeline.early, job.planes);
  // Copies, which the stores to the tile cannot be suspected of changing.
  FragmentList& list = job.fragments;
  const Primitive* const primitives = job.segment.primitives;
  const uint32_t samples = fixed_samples != 0 ? fixed_samples : job.pipeline.samples;
  const uint32_t first_primitive = group.first_primitive;
  const uint32_t first_member = list.fragments[begin].primitive - first_primitive;
  const DepthPlane first_plane = group.plane(first_member);

  for (size_t index = begin, end = list.count; index < end; ++index) {
    const Fragment fragment = list.fragments[index];
    const uint32_t member = are_whole ? first_member : fragment.primitive - first_primitive;
    const DepthPlane plane = are_whole ? first_plane : group.plane(member);
    const bool is_back_facing =
        kind == TestKind::any && (primitives[fragment.primitive].label & kernels::back_facing_bit) != 0;
    Floats at_centre[block_parts];
    for (uint32_t part = 0; part < block_parts; ++part)
      at_centre[part] = depth_at(plane, positions_in(fragment.block, part));

    const auto test_sample = [&](uint32_t sample, PixelMask covered) HWY_ATTR {
      const uint32_t texel = sample * plane_pitch + fragment.block * block_pixels;
      const Floats step = floats(fixed_samples == 1 ? 0 : group.depth_steps[sample][member]);
      uint32_t passed = 0;
      for (uint32_t part = 0; part < block_parts; ++part) {
        const Lanes lanes = are_whole ? all_lanes() : lanes_of(covered, part);
        const Floats depth = fixed_samples == 1 ? at_centre[part] : at_centre[part] + step;
        passed |= tester.test(texel + part * lane_count, lanes, depth, is_back_facing) << part * lane_count;
      }
      return static_cast<PixelMask>(passed);
    };
    if constexpr (fixed_samples == 1) {
      list.fragments[index].pixels = test_sample(0, fragment.pixels);
    } else {
      const Coverage covered = list.coverage[index];
      Coverage passed{};
      for (uint32_t sample = 0; sample < samples; ++sample) passed.add(sample, test_sample(sample, covered.of(sample)));
      list.set_coverage(index, passed);
    }
  }
}

// What most of a shadow map is: whole fragments, of which nobody asks which samples pass.
template <TestKind kind, bool keeps_least>
void keep_nearer_depths(const RasterJob& job, const PrimitiveGroup& group, uint32_t begin) {
  const SampleTester<kind> tester(job.pipeline, job.pipeline.early, job.planes);
  const FragmentList& list = job.fragments;
  const DepthPlane plane = group.plane(list.fragments[begin].primitive - group.first_primitive);
  for (const Fragment& fragment : std::span(list.fragments).subspan(begin, list.count - begin)) {
    const uint32_t block = fragment.block;
    for (uint32_t part = 0; part < block_parts; ++part) {
      tester.template keep_nearer<keeps_least>(block * block_pixels + part * lane_count,
                                               depth_at(plane, positions_in(block, part)));
    }
  }
}

template <TestKind kind, uint32_t fixed_samples>
constexpr EarlyTests early_tests = {test_early<kind, fixed_samples, false>, test_early<kind, fixed_samples, true>};

template <TestKind kind>
EarlyTests depth_tests_for(const Pipeline& pipeline) {
  if (pipeline.samples != 1) return pipeline.samples == 4 ? early_tests<kind, 4> : early_tests<kind, 0>;
  EarlyTests tests = early_tests<kind, 1>;
  if (pipeline.draws_only_depth && pipeline.early.keeps_least) tests.for_whole = keep_nearer_depths<kind, true>;
  if (pipeline.draws_only_depth && pipeline.early.keeps_greatest) tests.for_whole = keep_nearer_depths<kind, false>;
  return tests;
}

// The functions are null if there is nothing to test.
inline EarlyTests early_tests_for(const Pipeline& pipeline) {
  switch (test_kind_for(pipeline.early, pipeline.depth_encoding)) {
    case TestKind::none: return {};
    case TestKind::fixed_depth: return depth_tests_for<TestKind::fixed_depth>(pipeline);
    case TestKind::float_depth: return depth_tests_for<TestKind::float_depth>(pipeline);
    case TestKind::any: return pipeline.samples == 1 ? early_tests<TestKind::any, 1> : early_tests<TestKind::any, 0>;
  }
  unreachable();
}

}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
