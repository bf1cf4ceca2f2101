// The depth and stencil tests, on a vector of samples. Compiled once for each instruction set.
#if defined(TESSERA_RENDER_TILE_SAMPLE_TESTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSERA_RENDER_TILE_SAMPLE_TESTS_INL_H
#undef TESSERA_RENDER_TILE_SAMPLE_TESTS_INL_H
#else
#define TESSERA_RENDER_TILE_SAMPLE_TESTS_INL_H
#endif

#include "base/check.h"
#include "render/primitive_bounds-inl.h"
#include "render/tile/rasteriser.h"

HWY_BEFORE_NAMESPACE();
namespace tessera::render::HWY_NAMESPACE {

// A block is this many vectors.
constexpr uint32_t block_parts = block_pixels / lane_count;

// For each column of blocks the x of a block's pixels, and for each row their y.
struct BlockPositions {
  alignas(64) float x[blocks_across][block_pixels];
  alignas(64) float y[blocks_across][block_pixels];
};

constexpr BlockPositions block_positions = [] {
  BlockPositions positions{};
  for (uint32_t block = 0; block < blocks_across; ++block) {
    for (uint32_t pixel = 0; pixel < block_pixels; ++pixel) {
      positions.x[block][pixel] = static_cast<float>(block * block_size + x_in_block(pixel));
      positions.y[block][pixel] = static_cast<float>(block * block_size + y_in_block(pixel));
    }
  }
  return positions;
}();

// In pixels from the tile's corner.
struct PixelPositions {
  Floats x;
  Floats y;
};

HWY_INLINE PixelPositions positions_in(uint32_t block, uint32_t part) {
  // Side by side in memory are a block's lower and upper halves, so with wide vectors x is the same in every part.
  const uint32_t x_part = lane_count >= block_pixels / 2 ? 0 : part;
  return {hn::Load(FloatTag(), block_positions.x[block % blocks_across] + x_part * lane_count),
          hn::Load(FloatTag(), block_positions.y[block / blocks_across] + part * lane_count)};
}

HWY_INLINE Lanes all_lanes() { return hn::MaskFromVec(ints(-1)); }

HWY_INLINE Lanes lanes_of(PixelMask pixels, uint32_t part) {
  return hn::TestBit(ints(pixels), ints(1 << part * lane_count) << hn::Iota(IntTag(), 0));
}

// For the first part of a block. Two samples share a broadcast.
HWY_INLINE Lanes lanes_of(const Coverage& coverage, uint32_t sample) {
  return hn::TestBit(ints(static_cast<int32_t>(coverage.of_pair(sample / 2))), ints(1 << sample % 2 * 16)
                                                                                   << hn::Iota(IntTag(), 0));
}

HWY_INLINE Floats depth_at(const DepthPlane& plane, const PixelPositions& at) {
  return floats(plane.depth) + (floats(plane.slope_x) * (at.x - floats(plane.origin_x)) +
                                floats(plane.slope_y) * (at.y - floats(plane.origin_y)));
}

// What to add to the depth at a pixel's centre for that of a sample.
HWY_INLINE Floats depth_step(const Pipeline& pipeline, uint32_t sample, Floats slope_x, Floats slope_y) {
  constexpr float per_subpixel = 1.0f / kernels::subpixels;
  return slope_x * floats(static_cast<float>(pipeline.sample_x[sample]) * per_subpixel) +
         slope_y * floats(static_cast<float>(pipeline.sample_y[sample]) * per_subpixel);
}

HWY_INLINE Floats clamp_depth(const Pipeline& pipeline, Floats depth) {
  return hn::Min(hn::Max(depth, floats(pipeline.min_depth)), floats(pipeline.max_depth));
}

HWY_INLINE Lanes holds(const ComparisonRule& rule, Ints difference) {
  return difference + ints(rule.bias) < ints(rule.limit);
}

HWY_INLINE Ints apply(StencilOp op, Ints stored, Ints reference) {
  const Ints most = ints(0xff);
  switch (op) {
    case StencilOp::keep: return stored;
    case StencilOp::zero: return ints(0);
    case StencilOp::replace: return reference;
    case StencilOp::increment: return hn::Min(stored + ints(1), most);
    case StencilOp::decrement: return hn::Max(stored - ints(1), ints(0));
    case StencilOp::invert: return stored ^ most;
    case StencilOp::increment_wrap: return stored + ints(1);  // The write mask cuts these two back to a byte.
    case StencilOp::decrement_wrap: return stored - ints(1);
  }
  unreachable();
}

// `references` is null unless the shader gave them.
HWY_INLINE Lanes test_stencil(const StencilRule& rule, bool writes, int32_t* values, const int32_t* references,
                              Lanes covered, Lanes passes_depth) {
  const StencilFace& face = rule.face;
  const Ints stored = hn::Load(IntTag(), values);
  const Ints reference = references ? hn::LoadU(IntTag(), references) : ints(face.reference);
  const Lanes passes =
      holds(rule.comparison, (reference & ints(face.compare_mask)) - (stored & ints(face.compare_mask)));
  if (writes) {
    Ints result = stored;
    const auto apply_where = [&](StencilOp op, Lanes lanes) HWY_ATTR {
      if (op != StencilOp::keep) result = hn::IfThenElse(lanes, apply(op, stored, reference), result);
    };
    apply_where(face.on_pass, hn::And(passes, passes_depth));
    apply_where(face.on_depth_fail, hn::AndNot(passes_depth, passes));
    apply_where(face.on_fail, hn::Not(passes));
    const Ints written = hn::IfThenElseZero(covered, ints(face.write_mask));
    hn::Store(stored ^ ((stored ^ result) & written), IntTag(), values);
  }
  return passes;
}

// What a loop's tests are specialised for. Branches between the steps of a test would cost more than the steps.
enum class TestKind : uint8_t { none, fixed_depth, float_depth, any };

constexpr TestKind test_kind_for(const SampleTests& tests, const DepthEncoding& encoding) {
  if (tests.tests_stencil || tests.tests_depth_bounds) return TestKind::any;
  return !tests.tests_depth ? TestKind::none : encoding.is_float ? TestKind::float_depth : TestKind::fixed_depth;
}

// Runs one draw's tests. It is a copy of all that they need, so that stores into the tile do not force reloads.
template <TestKind kind>
class SampleTester {
 public:
  HWY_INLINE SampleTester(const Pipeline& pipeline, const SampleTests& tests, const TestPlanes& planes)
      : tests_(tests),
        rule_(tests.depth),
        written_bits_(tests.writes_depth ? -1 : 0),
        encoding_(pipeline.depth_encoding),
        min_depth_(pipeline.min_depth),
        max_depth_(pipeline.max_depth),
        depth_(planes.depth),
        stencil_(planes.stencil) {}

  // Tests and updates the samples from `texel` on, and returns a bit for each that passes.
  HWY_INLINE uint32_t test(uint32_t texel, Lanes covered, Floats depth, bool is_back_facing,
                           const int32_t* references = nullptr) const {
    if constexpr (kind != TestKind::any) {
      return bits_of(test_depth(texel, covered, encode(depth, kind == TestKind::float_depth),
                                [](Lanes passed) HWY_ATTR { return passed; }));
    } else {
      if (tests_.tests_depth_bounds) covered = hn::And(covered, is_within_bounds(texel));
      const auto apply_stencil = [&](Lanes passed) HWY_ATTR {
        const StencilRule& rule = tests_.stencil[is_back_facing];
        return hn::And(passed,
                       test_stencil(rule, tests_.writes_stencil, stencil_ + texel, references, covered, passed));
      };
      if (!depth_) return bits_of(stencil_ ? apply_stencil(covered) : covered);
      const Ints incoming = encode(depth, encoding_.is_float);
      if (stencil_) return bits_of(test_depth(texel, covered, incoming, apply_stencil));
      return bits_of(test_depth(texel, covered, incoming, [](Lanes passed) HWY_ATTR { return passed; }));
    }
  }

  // The test of covered samples, when nobody asks which of them pass.
  template <bool keeps_least>
  HWY_INLINE void keep_nearer(uint32_t texel, Floats depth) const {
    const Ints incoming = encode(depth, kind == TestKind::float_depth);
    const Ints stored = hn::Load(IntTag(), depth_ + texel);
    hn::Store(keeps_least ? hn::Min(incoming, stored) : hn::Max(incoming, stored), IntTag(), depth_ + texel);
  }

 private:
  HWY_INLINE Ints encode(Floats depth, bool is_float) const {
    const Floats clamped = hn::Min(hn::Max(depth, floats(min_depth_)), floats(max_depth_));
    return is_float ? hn::BitCast(IntTag(), clamped) : round_in_range(clamped * floats(encoding_.scale));
  }

  HWY_INLINE Lanes is_within_bounds(uint32_t texel) const {
    const Ints stored = hn::Load(IntTag(), depth_ + texel);
    return ((stored - ints(tests_.depth_bounds[0])) | (ints(tests_.depth_bounds[1]) - stored)) > ints(-1);
  }

  // `narrow` has a say between the comparison and the write.
  template <class Narrow>
  HWY_INLINE Lanes test_depth(uint32_t texel, Lanes covered, Ints incoming, Narrow narrow) const {
    const Ints stored = hn::Load(IntTag(), depth_ + texel);
    const Ints change = incoming - stored;
    const Lanes passed = narrow(hn::And(covered, holds(rule_, change)));
    hn::Store(stored + hn::IfThenElseZero(passed, change & ints(written_bits_)), IntTag(), depth_ + texel);
    return passed;
  }

  const SampleTests& tests_;
  ComparisonRule rule_;
  int32_t written_bits_;
  DepthEncoding encoding_;
  float min_depth_;
  float max_depth_;
  int32_t* depth_;
  int32_t* stencil_;
};

}  // namespace tessera::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
