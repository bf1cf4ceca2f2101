#include "render/tile/lane_depths.h"

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/tile/lane_depths.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "render/tile/sample_tests-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {
namespace {

void fill(const LaneLoad& load, kernels::LaneArray<float>& depths) {
  const Pipeline& pipeline = load.pipeline;
  load.for_each_fragment([&](uint32_t index, const FragmentPlace& place) HWY_ATTR {
    const DepthPlane plane = load.list.details[index].plane;
    Block<float> block;
    for (uint32_t part = 0; part < block_parts; ++part) {
      Floats depth = depth_at(plane, positions_in(load.list.fragments[index].block, part));
      if (load.sample) depth = depth + depth_step(pipeline, *load.sample, floats(plane.slope_x), floats(plane.slope_y));
      hn::StoreU(clamp_depth(pipeline, depth), FloatTag(), block.data() + part * lane_count);
    }
    place.to_lanes(block, depths);
  });
}

// With `fixed_samples` zero, the pipeline says how many samples there are.
template <TestKind kind, uint32_t fixed_samples>
class LateTester {
 public:
  static void run(const LaneLoad& load, const kernels::FragmentLanes& results, TestPlanes& planes) {
    const LateTester tester(load, results, planes);
    uint64_t passed = 0;
    load.for_each_fragment([&](uint32_t index, const FragmentPlace& place) HWY_ATTR {
      Coverage& coverage = load.list.coverage[index];
      if (coverage.is_empty()) return;
      coverage = tester.test(index, place, coverage);
      passed += coverage.count();
    });
    planes.samples_passed += passed;
  }

 private:
  HWY_INLINE LateTester(const LaneLoad& load, const kernels::FragmentLanes& results, const TestPlanes& planes)
      : load_(load),
        results_(results),
        tester_(load.pipeline, load.pipeline.late, planes),
        samples_(fixed_samples != 0 ? fixed_samples : load.pipeline.samples),
        shader_sets_depth_(load.pipeline.shader_sets_depth),
        shader_sets_stencil_(kind == TestKind::any && load.pipeline.shader_sets_stencil) {}

  HWY_INLINE Coverage test(uint32_t index, const FragmentPlace& place, const Coverage& covered) const {
    const Fragment fragment = load_.list.fragments[index];
    const DepthPlane plane = load_.list.details[index].plane;
    const bool is_back_facing =
        kind == TestKind::any && (load_.segment.primitives[fragment.primitive].label & kernels::back_facing_bit) != 0;
    Floats centre_depths[block_parts];
    find_centre_depths(fragment.block, plane, place, centre_depths);
    Block<uint32_t> room;
    const auto* references = reinterpret_cast<const int32_t*>(
        shader_sets_stencil_ ? place.in_block(results_.outputs[ir::fragment_slot::stencil], room) : nullptr);

    Coverage passed{};
    for (uint32_t sample = 0; sample < samples_; ++sample) {
      if (fixed_samples != 1 && covered.of(sample) == 0) continue;
      const Floats step = samples_ > 1 && !shader_sets_depth_
                              ? depth_step(load_.pipeline, sample, floats(plane.slope_x), floats(plane.slope_y))
                              : floats(0);
      uint32_t pixels = 0;
      for (uint32_t part = 0; part < block_parts; ++part) {
        const uint32_t texel = sample * plane_pitch + fragment.block * block_pixels + part * lane_count;
        pixels |= tester_.test(texel, lanes_of(covered.of(sample), part), centre_depths[part] + step, is_back_facing,
                               references ? references + part * lane_count : nullptr)
                  << part * lane_count;
      }
      passed.add(sample, pixels);
    }
    return passed;
  }

  HWY_INLINE void find_centre_depths(uint32_t block, const DepthPlane& plane, const FragmentPlace& place,
                                     Floats (&depths)[block_parts]) const {
    if (!shader_sets_depth_) {
      for (uint32_t part = 0; part < block_parts; ++part) depths[part] = depth_at(plane, positions_in(block, part));
      return;
    }
    Block<uint32_t> room;
    const auto* words =
        reinterpret_cast<const int32_t*>(place.in_block(results_.outputs[ir::fragment_slot::depth], room));
    for (uint32_t part = 0; part < block_parts; ++part) {
      const Floats given = hn::BitCast(FloatTag(), hn::LoadU(IntTag(), words + part * lane_count));
      depths[part] = hn::IfThenElseZero(given > floats(0), given);  // A NaN becomes zero.
    }
  }

  const LaneLoad load_;
  const kernels::FragmentLanes& results_;
  const SampleTester<kind> tester_;
  const uint32_t samples_;
  const bool shader_sets_depth_;
  const bool shader_sets_stencil_;
};

template <uint32_t fixed_samples>
auto late_tester_for(TestKind kind) {
  if (kind == TestKind::fixed_depth) return &LateTester<TestKind::fixed_depth, fixed_samples>::run;
  if (kind == TestKind::float_depth) return &LateTester<TestKind::float_depth, fixed_samples>::run;
  return &LateTester<TestKind::any, fixed_samples>::run;
}

void test_late(const LaneLoad& load, const kernels::FragmentLanes& results, TestPlanes& planes) {
  const TestKind kind = test_kind_for(load.pipeline.late, load.pipeline.depth_encoding);
  (load.pipeline.samples == 1 ? late_tester_for<1>(kind) : late_tester_for<0>(kind))(load, results, planes);
}

constexpr LaneDepthFunctions lane_depth_table = {fill, test_late};

}  // namespace
}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessera::render {

const LaneDepthFunctions& lane_depth_functions() {
  static const LaneDepthFunctions* const best = TESSERA_BEST_TARGET(lane_depth_table);
  return *best;
}

}  // namespace tessera::render
#endif
