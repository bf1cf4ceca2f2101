#include "ir/splice.h"
#include "ir/shader_interface.h"
#include "unit/ir/map_kernel.h"

namespace tessera::ir {
namespace {

using testing::ElementsAre;

// Every input is the item, and the result is output 0, or -1 if the lane was discarded.
struct MapEnvironment : ShaderEnvironment {
  Value load_input(uint32_t slot, Int) override { return input + slot; }
  void store_output(uint32_t slot, UInt value) override {
    if (slot == 0) output = Int(value);
  }
  Words texture(const TextureRequest& request) override {
    EXPECT_FALSE(request.reference.has_value());
    return {UInt(request.coordinates[1]), UInt(request.offsets[0]), request.sampler,
            request.target == TextureTarget::cube ? 1 : 0};
  }
  Mask is_abandoned() override { return has_run_out; }

  Int input;
  Int output = 0;
  bool has_run_out = false;
};

template <class Environment = MapEnvironment>
Function kernel_of(const Function& shader, bool has_run_out = false) {
  return build_map([&](Int item) {
    Environment environment;
    environment.input = item;
    environment.has_run_out = has_run_out;
    const Mask alive = splice(shader, environment);
    return select(alive, environment.output, -1);
  });
}

TEST(SpliceTest, ADiscardedLaneKeepsNoLoopAlive) {
  const Function shader = build([] {
    const Int start(load_input(0));
    if_then(start < 1, &discard);
    const Int steps = collatz_steps(start);
    store_output(0, steps + 1000 * quad_broadcast(start, 0));
  });
  EXPECT_TRUE(summarise(shader).discards);
  EXPECT_THAT(run(kernel_of(shader), {6, 0, 2, -1}), ElementsAre(6008, -1, 6001, -1));
}

TEST(SpliceTest, AnEndlessLoopCanBeAbandoned) {
  const Function shader = build([] {
    loop([](Label) {});
    store_output(0, Int(4));
  });
  EXPECT_THAT(run(kernel_of(shader, /*has_run_out=*/true), {0}), ElementsAre(4));
}

TEST(SpliceTest, ATextureRequestArrivesWhole) {
  const Function shader = build([] {
    TextureRequest request{.op = TextureOp::fetch, .target = TextureTarget::cube, .sampler = 3};
    request.coordinates = {Int(0), load_input(0)};
    request.offsets[0] = 2;
    const Words words = texture(request);
    store_output(0, 1000 * words[0] + 100 * words[1] + 10 * words[2] + words[3]);
  });
  EXPECT_THAT(summarise(shader).samplers, ElementsAre(3));
  EXPECT_FALSE(uses_quads(shader, [](uint32_t) { return true; }));
  EXPECT_THAT(run(kernel_of(shader), {7}), ElementsAre(7231));
}

TEST(SpliceTest, ALookupInABranchIsRightInTheLanesThatADerivativeReads) {
  // Gives the coordinate's magnitude, with a fast path for batches in which none is negative.
  struct FastPathEnvironment final : MapEnvironment {
    Words texture(const TextureRequest& request) override {
      const Int coordinate(request.coordinates[0]);
      return {UInt(select(any(coordinate < 0), abs(coordinate), coordinate)), 0, 0, 0};
    }
  };
  const Function shader = build([] {
    const Int input(load_input(0));
    const Variable<UInt> result(0);
    if_then(input == 1,
            [&] { result.set(quad_broadcast(texture({.op = TextureOp::fetch, .coordinates = {input}})[0], 1)); });
    store_output(0, result.get());
  });
  EXPECT_THAT(run(kernel_of<FastPathEnvironment>(shader), {1, -7, 2, 3}), ElementsAre(7, 0, 0, 0));
}

TEST(SpliceTest, ARenumberedInputReadsItsNewSlotAndADroppedOneZero) {
  Function shader = build([] { store_output(0, load_input(0) + load_input(1)); });
  renumber_inputs(shader, std::array{20U, dropped_slot});
  optimise(shader);
  EXPECT_THAT(summarise(shader).inputs, ElementsAre(20));
  EXPECT_THAT(run(kernel_of(shader), {1}), ElementsAre(21));
}

}  // namespace
}  // namespace tessera::ir
