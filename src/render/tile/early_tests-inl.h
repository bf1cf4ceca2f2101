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

// With `fixed_samples` zero, the pipeline says how many samples there are. It holds copies of what it needs, which the
// stores to the tile cannot be suspected of changing.
template <TestKind kind, uint32_t fixed_samples, bool are_whole>
class EarlyTester {
 public:
  static void run(const RasterJob& job, const PrimitiveGroup& group, uint32_t begin) {
    const EarlyTester tester(job, group);
    FragmentList& list = job.fragments;
    const Owner of_all = tester.owner_of(list.fragments[begin]);
    for (size_t index = begin, end = list.count; index < end; ++index) {
      const Fragment fragment = list.fragments[index];
      const Owner owner = are_whole ? of_all : tester.owner_of(fragment);
      if constexpr (fixed_samples == 1) {
        list.fragments[index].pixels = tester.test_pixels(owner, fragment);
      } else {
        list.set_coverage(index, tester.test_samples(owner, fragment, list.coverage[index]));
      }
    }
  }

 private:
  struct Owner {
    uint32_t member;
    DepthPlane plane;
    bool is_back_facing;
  };

  HWY_INLINE EarlyTester(const RasterJob& job, const PrimitiveGroup& group)
      : tester_(job.pipeline, job.pipeline.early, job.planes),
        group_(group),
        primitives_(job.segment.primitives),
        first_primitive_(group.first_primitive),
        samples_(fixed_samples != 0 ? fixed_samples : job.pipeline.samples) {}

  HWY_INLINE Owner owner_of(const Fragment& fragment) const {
    const uint32_t member = fragment.primitive - first_primitive_;
    return {member, group_.plane(member),
            kind == TestKind::any && (primitives_[fragment.primitive].label & kernels::back_facing_bit) != 0};
  }

  HWY_INLINE PixelMask test_pixels(const Owner& owner, const Fragment& fragment) const {
    uint32_t passed = 0;
    for (uint32_t part = 0; part < block_parts; ++part) {
      const Floats depth = depth_at(owner.plane, positions_in(fragment.block, part));
      const Lanes covered = are_whole ? all_lanes() : lanes_of(fragment.pixels, part);
      passed |= tester_.test(fragment.block * block_pixels + part * lane_count, covered, depth, owner.is_back_facing)
                << part * lane_count;
    }
    return static_cast<PixelMask>(passed);
  }

  // With several samples, a part of a block costs enough that a branch should skip it if it is empty.
  HWY_INLINE Coverage test_samples(const Owner& owner, const Fragment& fragment, const Coverage covered) const {
    Coverage passed{};
    for (uint32_t rest = are_whole ? whole_block : fragment.pixels; rest != 0;) {
      const uint32_t part = std::countr_zero(rest) / lane_count;
      rest &= ~0U << (part + 1) * lane_count;
      const Floats at_centre = depth_at(owner.plane, positions_in(fragment.block, part));
      const Coverage in_part = covered.shifted_down(part * lane_count);
      Coverage found{};
      for (uint32_t sample = 0; sample < samples_; ++sample) {
        const uint32_t texel = sample * plane_pitch + fragment.block * block_pixels + part * lane_count;
        const Floats depth = at_centre + floats(group_.depth_steps[sample][owner.member]);
        const Lanes lanes = are_whole ? all_lanes() : lanes_of(in_part, sample);
        found.add(sample, tester_.test(texel, lanes, depth, owner.is_back_facing));
      }
      passed = passed | found.shifted_up(part * lane_count);
    }
    return passed;
  }

  const SampleTester<kind> tester_;
  const PrimitiveGroup& group_;
  const Primitive* const primitives_;
  const uint32_t first_primitive_;
  const uint32_t samples_;
};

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
constexpr EarlyTests early_tests = {EarlyTester<kind, fixed_samples, false>::run,
                                    EarlyTester<kind, fixed_samples, true>::run};

template <TestKind kind>
EarlyTests early_tests_of_kind(const Pipeline& pipeline) {
  if (pipeline.samples != 1) return pipeline.samples == 4 ? early_tests<kind, 4> : early_tests<kind, 0>;
  EarlyTests tests = early_tests<kind, 1>;
  if (kind == TestKind::any) return tests;
  if (pipeline.draws_only_depth && pipeline.early.keeps_least) tests.for_whole = keep_nearer_depths<kind, true>;
  if (pipeline.draws_only_depth && pipeline.early.keeps_greatest) tests.for_whole = keep_nearer_depths<kind, false>;
  return tests;
}

// The functions are null if there is nothing to test.
inline EarlyTests early_tests_for(const Pipeline& pipeline) {
  switch (test_kind_for(pipeline.early, pipeline.depth_encoding)) {
    case TestKind::none: return {};
    case TestKind::fixed_depth: return early_tests_of_kind<TestKind::fixed_depth>(pipeline);
    case TestKind::float_depth: return early_tests_of_kind<TestKind::float_depth>(pipeline);
    case TestKind::any: return early_tests_of_kind<TestKind::any>(pipeline);
  }
  unreachable();
}

}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
